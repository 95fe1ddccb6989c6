#include "import/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <glm/geometric.hpp>
#include <map>

#include "source/names.hpp"

namespace repnet::convert {
namespace {

float longest(const Bounds& bounds) {
  const glm::vec3 size = bounds.size();
  return std::max({size.x, size.y, size.z});
}

struct Plausible {
  std::string_view what;
  float min_m;
  float max_m;
  float typical_m;

  [[nodiscard]] bool holds(double size_m) const { return size_m >= min_m && size_m <= max_m; }
};

Plausible plausible_for(std::span<const EntityType> types) {
  const EntityType type = types.empty() ? EntityType{} : types.front();
  if (type.kind == 2) return {"a munition", 0.005F, 40, 2};
  if (type.kind == 3) return {"a life form", 0.1F, 35, 1.8F};
  if (type.kind > 3) return {"an entity", 0.01F, 20'000, 10};
  if (type.kind == 1 && type.domain == 1) return {"a land vehicle", 0.3F, 60, 6};
  if (type.kind == 1 && type.domain == 2) return {"an aircraft", 0.1F, 125, 15};
  if (type.kind == 1 && type.domain == 3) return {"a ship", 1, 460, 80};
  if (type.kind == 1 && type.domain == 4) return {"a submarine", 0.5F, 200, 70};
  return {"a vehicle", 0.3F, 420, 7};
}

constexpr std::string_view scenery_words =
    "sky skybox skydome sea ocean water wake ground terrain backdrop";

struct Outlier {
  std::size_t node = 0;
  float rest_m = 0;  ///< The size of the model without it.
};

/// Of the named nodes with at most this share of the triangles, the one whose removal shrinks the
/// model most.
std::optional<Outlier> find_outlier(const View& view, double share) {
  const std::vector<Node>& nodes = view.scene->nodes;
  std::vector<Bulk> from(nodes.size() + 1);
  for (std::size_t i = nodes.size(); i-- > 0;) {
    from[i] = from[i + 1];
    from[i].include(view.own_bulk(i));
  }
  const auto most_triangles =
      static_cast<std::size_t>(share * static_cast<double>(view.bulk[0].triangles));
  std::optional<Outlier> best;
  Bulk before;
  for (std::size_t i = 0; i < nodes.size(); before.include(view.own_bulk(i++))) {
    if (nodes[i].name.empty() || view.bulk[i].triangles > most_triangles) continue;
    Bulk rest = before;
    rest.include(from[nodes[i].end]);
    if (!best || longest(rest.bounds) < best->rest_m) best = Outlier{i, longest(rest.bounds)};
  }
  return best;
}

std::string units_remedy(float size_m, const Frame& frame, const Plausible& plausible) {
  const auto size_in = [&](double unit) { return size_m / frame.metres_per_unit * unit; };
  std::vector<double> units{1, 0.01, 0.001, 0.3048, 0.0254};
  std::erase_if(units, [&](double unit) { return !plausible.holds(size_in(unit)); });
  if (units.empty()) return "give its units with --units, or leave scenery out with --exclude";
  std::ranges::sort(units, {}, [&](double unit) {
    return std::abs(std::log(size_in(unit) / plausible.typical_m));
  });
  const auto offer = [&](double unit) {
    return fmt::format("--units {} makes it {:.3g} m", *unit_name(unit), size_in(unit));
  };
  return "give its units: " + offer(units[0]) + (units.size() > 1 ? ", " + offer(units[1]) : "");
}

/// Adds `name` unless it is there.
void list_once(Words& names, const std::string& name) {
  if (std::ranges::find(names, name) == names.end()) names.push_back(name);
}

/// The width of what lies between two stations along the vehicle.
float beam_between(const View& view, float aft_m, float fore_m) {
  Bounds slice;
  for (std::size_t i = 0; i < view.nodes.size(); ++i) {
    if (!view.nodes[i]) continue;
    for (const Surface& surface : view.scene->nodes[i].surfaces) {
      for (const glm::vec3& point : surface.geometry.positions) {
        if (point.z >= aft_m && point.z <= fore_m) slice.include(point);
      }
    }
  }
  return slice.size().x;
}

void check_hidden_nodes(const Scene& scene, const NodeSet& shown, const NodeSet& moving,
                        Workspace& workspace) {
  const View everything{scene, NodeSet(scene.nodes.size(), true)};
  Words frames;
  std::map<std::size_t, Words> hidden;  // By parent.
  for (std::size_t i = 1; i < scene.nodes.size(); ++i) {
    const Node& node = scene.nodes[i];
    const bool in_range = node.distances.from < node.distances.to;
    if ((shown[i] && in_range) || !shown[node.parent] || everything.bulk[i].triangles == 0)
      continue;
    const bool is_frame = scene.nodes[node.parent].kind == Node::Kind::flip_book;
    if (is_frame && moving[node.parent]) {
      workspace.note("a flip-book that is a part keeps its first frame, and turns instead");
      continue;
    }
    list_once(is_frame ? frames : hidden[node.parent], scene.label(i));
  }
  for (const auto& [parent, names] : hidden) {
    const bool is_switch = scene.nodes[parent].kind == Node::Kind::choice;
    workspace.warn(
        loss::dropped_node, scene.file,
        fmt::format("no state shows {}, under {} '{}'", quoted_list(names),
                    is_switch ? "the switch" : "the node", scene.label(parent)),
        "show each in a [[switch]] or a [[state]] of vehicle.toml, or leave it out with --exclude");
  }
  if (frames.empty()) return;
  workspace.warn(
      loss::dropped_frames, scene.file,
      fmt::format("a flip-book animation keeps its first frame and loses {}", quoted_list(frames)),
      "make it a [[part]] in vehicle.toml so that it turns, or give --accept dropped_frames");
}

void check_dropped_features(const Scene& scene, const NodeSet& shown, Workspace& workspace) {
  std::map<std::string, Words> holders;  // By feature.
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    if (!shown[i]) continue;
    for (const std::string& feature : scene.nodes[i].dropped) {
      Words& names = holders[feature];
      if (const std::string label = scene.label(i); !label.empty()) list_once(names, label);
    }
  }
  for (const auto& [feature, names] : holders) {
    workspace.warn(
        loss::dropped_feature, scene.file,
        fmt::format("{} is not carried{}{}", feature, names.empty() ? "" : ", in ",
                    quoted_list(names)),
        feature.ends_with("animation")
            ? "make what moves a [[part]] in vehicle.toml, and give --accept dropped_feature"
            : "remove it, or give --accept dropped_feature");
  }
}

/// Every triangle that the file declares must be in a node, or have been counted as dropped.
void check_declared_triangles(const Scene& scene, Workspace& workspace) {
  std::uint64_t accounted = 0;
  for (const Node& node : scene.nodes) {
    accounted += node.non_finite_triangles;
    for (const Surface& surface : node.surfaces) accounted += surface.geometry.triangle_count();
  }
  if (std::ranges::any_of(scene.nodes, &Node::excluded)) accounted = scene.added_triangles;
  if (scene.declared_triangles.value_or(accounted) == accounted) return;
  workspace.warn(loss::bad_geometry, scene.file,
                 fmt::format("it declares {} triangles, but {} were read",
                             *scene.declared_triangles, accounted),
                 "export it again, or in another format");
}

}  // namespace

void check_size(const View& view, const Frame& frame, std::span<const EntityType> types,
                Workspace& workspace) {
  const Plausible plausible = plausible_for(types);
  const float size_m = longest(view.bulk[0].bounds);
  std::optional<Outlier> outlier = find_outlier(view, 0.1);
  // A sky dome can have as many triangles as a simple vehicle, but it is far larger.
  if (const auto dome = find_outlier(view, 0.5); dome && !plausible.holds(size_m) &&
                                                 plausible.holds(dome->rest_m) &&
                                                 size_m > 50 * dome->rest_m) {
    outlier = dome;
  }
  const std::string name = outlier ? view.scene->nodes[outlier->node].name : "";
  // A rotor or a boom can be a few times the size of the rest.
  const bool is_suspect = !plausible.holds(size_m) || any_among(words_of(name), scenery_words);
  if (outlier && size_m > (is_suspect ? 1.5F : 4.0F) * outlier->rest_m) {
    workspace.warn(loss::implausible_size, view.scene->file,
                   fmt::format("its size is {:.4g} m, but {:.3g} m without the node '{}'", size_m,
                               outlier->rest_m, name),
                   fmt::format("if that is scenery, leave it out with --exclude '{}'", name));
  } else if (!plausible.holds(size_m)) {
    workspace.warn(loss::implausible_size, view.scene->file,
                   fmt::format("its size is {:.{}f} m, which is implausible for {}", size_m,
                               size_m < 10 ? 3 : 0, plausible.what),
                   units_remedy(size_m, frame, plausible));
  }
}

void check_heading(const View& view, const Frame& frame, std::span<const EntityType> types,
                   Workspace& workspace) {
  const Bounds& bounds = view.bulk[0].bounds;
  const glm::vec3 size = bounds.size();
  const bool is_ship = types.empty() ? size.z > 30 && size.z > 4 * size.x
                                     : types.front().kind == 1 && types.front().domain == 3;
  const float end_m = 0.05F * size.z;
  const float front_m = beam_between(view, bounds.max.z - end_m, bounds.max.z);
  const float back_m = beam_between(view, bounds.min.z, bounds.min.z + end_m);
  if (!is_ship || front_m < 0.5F * size.x || front_m < 1.5F * back_m) return;
  const auto reversed = static_cast<Axis>((static_cast<int>(frame.forward) + 3) % 6);
  workspace.warn(loss::doubtful_axes, view.scene->file,
                 "it is blunt in front and sharp behind, like a ship that faces backwards",
                 fmt::format("give --forward {} to turn it round, or --forward {} if it is right",
                             to_string(reversed), to_string(frame.forward)));
}

void check_losses(const Scene& scene, const NodeSet& shown, const NodeSet& moving,
                  Workspace& workspace) {
  check_hidden_nodes(scene, shown, moving, workspace);
  check_dropped_features(scene, shown, workspace);
  check_declared_triangles(scene, workspace);
  Words with_lines;
  Words with_bad_numbers;
  std::size_t lines = 0;
  std::size_t bad = 0;
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    const Node& node = scene.nodes[i];
    if (!shown[i]) continue;
    lines += node.lines_and_points;
    bad += node.non_finite_triangles;
    if (node.lines_and_points > 0) list_once(with_lines, scene.label(i));
    if (node.non_finite_triangles > 0) list_once(with_bad_numbers, scene.label(i));
    if (node.unsupported.empty()) continue;
    workspace.warn(loss::dropped_node, scene.file,
                   fmt::format("the {} in '{}' is dropped: it is not made of triangles",
                               node.unsupported, scene.label(i)),
                   "leave it out with --exclude, or give --accept dropped_node");
  }
  if (lines > 0) {
    workspace.warn(
        loss::dropped_lines, scene.file,
        fmt::format("{} lines and points are dropped, in {}", lines, quoted_list(with_lines)),
        "model them as triangles, leave them out with --exclude, or give --accept dropped_lines");
  }
  if (bad > 0) {
    workspace.warn(loss::bad_geometry, scene.file,
                   fmt::format("{} triangles are dropped for corners that are not finite, in {}",
                               bad, quoted_list(with_bad_numbers)),
                   "export the model again, or leave them out with --exclude");
  }
}

void check_clips(const Scene& scene, const std::set<const SourceClip*>& played, bool is_rigged,
                 Workspace& workspace) {
  if (scene.has_bending_skin && !is_rigged)
    workspace.note("a skin that bends is drawn in its default pose");
  Words unplayed;
  for (const SourceClip& clip : scene.clips) {
    if (!played.contains(&clip)) {
      unplayed.push_back(clip.name);
    } else if (clip.changes_more) {
      workspace.warn(
          loss::dropped_feature, scene.file,
          fmt::format("the clip '{}' also changes morph weights or materials, which is not carried",
                      clip.name),
          "animate only nodes, or give --accept dropped_feature");
    }
  }
  if (unplayed.empty()) return;
  // An Entity State has no way to ask for most of a character's clips.
  if (is_rigged) return workspace.note(fmt::format("no posture plays {}", quoted_list(unplayed)));
  workspace.warn(
      loss::dropped_feature, scene.file,
      fmt::format("keyframe animations are not carried: {}", quoted_list(unplayed)),
      "give each a [[clip]] in vehicle.toml, or a person an entity type of kind 3, or give "
      "--accept dropped_feature");
}

void check_joints(std::span<const FoundPart> parts, const std::filesystem::path& model,
                  Workspace& workspace) {
  Words still_gear;
  bool gear_moves = false;
  for (const FoundPart& found : parts) {
    const Part& part = found.part;
    if (!found.doubt.empty()) {
      workspace.warn(loss::doubtful_joint, model, fmt::format("'{}' {}", part.name, found.doubt),
                     "give it a 'joint' or another 'class' in a [[part]] of vehicle.toml");
    }
    if (found.ignored_a_range) {
      workspace.note(
          fmt::format("'{}' turns as its class does, and not through a range that its "
                      "DOF does not switch on",
                      part.name));
    }
    if (found.lost_a_rate) {
      workspace.warn(
          loss::dropped_feature, model,
          fmt::format("a rate of '{}' is not carried: only a DOF's free turns keep one", part.name),
          "give it a 'joint' in a [[part]] of vehicle.toml");
    }
    if (part.dis_class != part_class::landing_gear) continue;
    const bool is_users = found.setting != nullptr && !found.setting->joints.empty();
    if (!is_users) still_gear.push_back(part.name);
    gear_moves |= std::ranges::count(part.joints, Metric::position, &Joint::metric) > 0;
  }
  if (gear_moves || still_gear.empty()) return;
  workspace.warn(loss::doubtful_joint, model,
                 fmt::format("the landing gear {} has no travel, so its DIS position moves nothing",
                             quoted_list(still_gear)),
                 "in a [[part]] of vehicle.toml, give it a 'joint' with metric = \"position\", or "
                 "fixed = true");
}

Error no_triangles(const Scene& scene, std::string_view state) {
  std::size_t lines = 0;
  std::size_t bad = 0;
  std::string other;
  for (const Node& node : scene.nodes) {
    lines += node.lines_and_points;
    bad += node.non_finite_triangles;
    if (!node.dropped.empty()) other = node.dropped.front();
    if (!node.unsupported.empty()) other = node.unsupported;
  }
  Error error{.code = Errc::malformed,
              .file = scene.file,
              .cause = fmt::format("the model is empty: state '{}' has no triangles", state),
              .remedy = "export it again, with its faces"};
  if (std::ranges::any_of(scene.nodes, &Node::excluded)) {
    error.remedy = "exclude fewer nodes";
  } else if (scene.added_triangles > bad) {
    error.cause = fmt::format("state '{}' shows none of its triangles: all are hidden", state);
    error.remedy = "show them in the modelling tool, or in a [[state]] of vehicle.toml";
  } else if (bad > 0) {
    error.cause = "every triangle has a corner that is not a finite number";
  } else if (lines > 0 || !other.empty()) {
    error.code = Errc::unsupported;
    error.cause = "it has no triangles, but only " +
                  (lines > 0 ? fmt::format("{} lines and points", lines) : other);
    error.remedy = "export a model that is made of faces";
  }
  return error;
}

void count_triangles(const View& view, const Mesh& mesh, PackReport& report) {
  for (std::size_t i = 0; i < view.nodes.size(); ++i) {
    if (view.nodes[i]) report.non_finite_triangles += view.scene->nodes[i].non_finite_triangles;
  }
  report.source_triangles = mesh.triangle_count() + report.non_finite_triangles;
  using Corner = std::array<float, 3>;
  for (const Primitive& primitive : mesh.primitives) {
    std::vector<std::array<Corner, 3>> triangles;
    for (std::size_t i = 0; i < primitive.indices.size(); i += 3) {
      const auto p = [&](std::size_t c) { return primitive.positions[primitive.indices[i + c]]; };
      if (glm::cross(p(1) - p(0), p(2) - p(0)) == glm::vec3{0}) {
        ++report.degenerate_triangles;
        continue;
      }
      std::array<Corner, 3>& corners = triangles.emplace_back();
      for (std::size_t c = 0; c < 3; ++c) corners.at(c) = {p(c).x, p(c).y, p(c).z};
      std::ranges::rotate(corners, std::ranges::min_element(corners));
    }
    std::ranges::sort(triangles);
    report.repeated_triangles += std::ranges::unique(triangles).size();
  }
}

}  // namespace repnet::convert

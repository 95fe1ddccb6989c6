#include "import/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "import/comments.hpp"
#include "import/pivots.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

bool is_near(const glm::vec3& point, const Bounds& bounds, float share_of_size) {
  return !bounds.empty() && glm::distance(glm::clamp(point, bounds.min, bounds.max), point) <=
                                share_of_size * glm::length(bounds.size());
}

bool touch(const Bounds& a, const Bounds& b) {
  return glm::all(glm::lessThanEqual(glm::max(a.min, b.min), glm::min(a.max, b.max)));
}

std::optional<unsigned> number_in_name(std::string_view name) {
  for (const std::string& word : words_of(name)) {
    if (const std::optional<unsigned> number = whole_number(word)) return number;
  }
  return std::nullopt;
}

const PartKind* kind_of_motion(const Node& node) {
  const Motion& motion = *node.motion;
  if (motion.dis_class || !motion.follows.empty())
    return kind_of_class(motion.dis_class.value_or(0));
  if (std::ranges::count(motion.joints, Metric::position, &Joint::metric) > 0) {
    return kind_of_class(part_class::landing_gear);
  }
  if (const PartKind* named = kind_mentioned(node.name)) return named;
  // The pedals and the pilot's legs follow the rudder's property too.
  const PartKind* const kind = kind_mentioned(motion.hint);
  const bool is_a_control = kind != nullptr && kind->pivot == PartKind::Pivot::unknown &&
                            contradicts_kind(motion.joints, *kind);
  return is_a_control ? nullptr : kind;
}

/// Old helicopters blur their rotors with flip-books, whose names say nothing. A main rotor is a
/// wide, flat one above the hull.
bool is_rotor_book(const View& view, std::size_t node) {
  if (view.scene->nodes[node].kind != Node::Kind::flip_book) return false;
  const Bounds& book = view.bulk[node].bounds;
  const Bounds& vehicle = view.bulk[0].bounds;
  const float span = std::max(book.size().x, book.size().z);
  return !book.empty() && book.min.y > vehicle.centre().y && book.size().y < 0.2F * span &&
         span > 0.4F * vehicle.size().z;
}

/// A ship's ensign looks the same, so this holds only for a vehicle that has a main rotor.
bool is_tail_rotor_book(const View& view, std::size_t node) {
  if (view.scene->nodes[node].kind != Node::Kind::flip_book) return false;
  const Bounds& book = view.bulk[node].bounds;
  const Bounds& vehicle = view.bulk[0].bounds;
  return !book.empty() && book.size().x < 0.25F * std::max(book.size().y, book.size().z) &&
         book.centre().z < vehicle.min.z + 0.25F * vehicle.size().z;
}

/// The origin of the node, or of the nodes that wrap it and nothing else.
std::optional<glm::vec3> own_origin(const Scene& scene, std::size_t node) {
  while (!scene.nodes[node].origin) {
    const std::size_t parent = scene.nodes[node].parent;
    const bool only_child = node == parent + 1 && scene.nodes[node].end == scene.nodes[parent].end;
    if (!only_child || !scene.nodes[parent].surfaces.empty()) return std::nullopt;
    node = parent;
  }
  return *scene.nodes[node].origin;
}

void take_motion(const Node& node, const Annotation& annotation, FoundPart& found) {
  const glm::dvec3 rates = annotation.turn_rates_deg.value_or(glm::dvec3{0});
  if (node.motion) {
    found.part.joints = with_turn_rates(*node.motion, rates);
    found.follows = node.motion->follows;
    found.rates_are_stated = annotation.turn_rates_deg.has_value();
    found.turns_are_stated = node.motion->turns_are_stated || rates != glm::dvec3{0};
  }
  const auto turning = std::ranges::count_if(
      found.part.joints, [](const Joint& joint) { return joint.idle_rate != 0; });
  const int wanted = (rates.x != 0 ? 1 : 0) + (rates.y != 0 ? 1 : 0) + (rates.z != 0 ? 1 : 0);
  found.lost_a_rate = annotation.has_other_rates || turning < wanted;
}

/// Whether it is long when seen from the side, or has its surface off its middle.
bool is_lopsided(const View& view, std::size_t node) {
  glm::dvec3 moment{0};
  double area = 0;
  for (std::size_t i = node; i < view.scene->nodes[node].end; ++i) {
    if (!view.nodes[i]) continue;
    for (const Surface& surface : view.scene->nodes[i].surfaces) {
      const Primitive& faces = surface.geometry;
      for (std::size_t first = 0; first < faces.indices.size(); first += 3) {
        const auto at = [&](std::size_t c) {
          return glm::dvec3{faces.positions[faces.indices[first + c]]};
        };
        const double size = glm::length(glm::cross(at(1) - at(0), at(2) - at(0)));
        moment += size * (at(0) + at(1) + at(2)) / 3.0;
        area += size;
      }
    }
  }
  const Bounds& bounds = view.bulk[node].bounds;
  const glm::dvec3 off = moment / area - glm::dvec3{bounds.centre()};
  const auto [least, most] = std::minmax({bounds.size().y, bounds.size().z});
  // Along the axle, a hub on one side moves the surface a little, and a leg moves it far.
  return most > 1.5F * least || std::hypot(off.y, off.z) > 0.08 * most ||
         std::abs(off.x) > 0.25 * most;
}

/// The joints of vehicle.toml, or else the file's as DIS means them.
void settle(FoundPart& found, const Frame& frame) {
  if (found.setting == nullptr || found.setting->joints.empty()) {
    SettledJoints settled =
        settle_joints(found.part, {found.bounds, found.turns_are_stated, found.rates_are_stated});
    found.part.joints = std::move(settled.joints);
    found.doubt = std::move(settled.doubt);
    if (found.is_lopsided_wheel)
      found.doubt = "is named as a wheel, but is not round: it may have its leg";
    found.ignored_a_range = settled.ignored_a_range;
    return;
  }
  found.part.joints.clear();
  found.lost_a_rate = false;
  for (const auto& [joint, axis] : found.setting->joints) {
    found.part.joints.push_back(joint);
    if (axis) found.part.joints.back().axis = frame.direction(*axis);
  }
}

/// Whether two nodes that are drawn together are pieces of one part, as "gun" and "gun_barrel".
bool are_pieces(const FoundPart& a, const FoundPart& b) {
  if (a.setting != nullptr || b.setting != nullptr) return a.setting == b.setting;
  if (a.origin != "name" || b.origin != "name" || a.kind != b.kind) return false;
  if (number_in_name(a.node) != number_in_name(b.node) || a.part.parent != b.part.parent)
    return false;
  return a.kind->sided ? is_near(a.bounds.centre(), b.bounds, 0) : touch(a.bounds, b.bounds);
}

/// How far a node of another level or state is from being the known part, if it may be that part.
std::optional<float> mismatch(const FoundPart& known, const FoundPart& met, float tolerance_m) {
  const bool guessed = known.pivot_is_guessed || met.pivot_is_guessed;
  const float apart = guessed && !known.bounds.empty() && !met.bounds.empty()
                          ? glm::distance(known.bounds.centre(), met.bounds.centre())
                          : glm::distance(known.part.pivot, met.part.pivot);
  if (met.setting != nullptr && known.setting != met.setting) return std::nullopt;
  if (known.stated_class && met.stated_class && known.stated_class != met.stated_class &&
      known.setting == nullptr) {
    return std::nullopt;
  }
  const bool named_alike = met.setting != nullptr || known.node == met.node ||
                           (met.stated_class && known.stated_class == met.stated_class);
  if (named_alike) return apart <= tolerance_m ? std::optional{apart} : std::nullopt;
  const float slack_m = guessed ? 0.25F * glm::length(known.bounds.size()) : 0.02F;
  if (known.kind != met.kind || apart > slack_m) return std::nullopt;
  return apart + 1000;  // Any that is named alike comes first.
}

/// Parts of a kind are numbered as the modeller did. Failing that, wheels go from the front,
/// propellers from the left, and the rest from the largest.
std::pair<unsigned, float> rank(const FoundPart& found) {
  const unsigned number = number_in_name(found.part.name).value_or(0);
  if (found.kind->sided) return {number, -found.part.pivot.z};
  if (found.kind->first_class == part_class::propeller) return {number, -found.part.pivot.x};
  return {number, -glm::length(found.bounds.size())};
}

/// As a propeller's blades do with its blurred disc. One record must turn both.
bool share_a_shaft(const FoundPart& a, const FoundPart& b) {
  constexpr float tolerance_m = 0.02F;
  return a.kind == b.kind && a.kind->pivot == PartKind::Pivot::centre &&
         a.part.parent == b.part.parent && touch(a.bounds, b.bounds) &&
         glm::distance(a.part.pivot, b.part.pivot) <= tolerance_m;
}

}  // namespace

struct PartFinder::ViewScan {
  const View* view;
  PartMap* map;
  bool is_first_view;
  bool is_first_state;
  PartNames names;
  std::vector<const PartSetting*> settings;  ///< By node.
  std::vector<const PartKind*> within;       ///< By node: the kind of part that it is inside.
  std::set<const PartKind*> articulated;     ///< Kinds for which the file says what moves.
  std::set<PartIndex> met;
  bool has_rotor_book = false;

  [[nodiscard]] const PartKind* kind_of_book(std::size_t node) const {
    if (!has_rotor_book || within[node] != nullptr) return nullptr;
    if (is_rotor_book(*view, node)) return kind_of_class(part_class::main_rotor);
    return is_tail_rotor_book(*view, node) ? kind_of_class(part_class::tail_rotor) : nullptr;
  }
};

std::optional<FoundPart> PartFinder::candidate(const ViewScan& view_scan, std::size_t index) const {
  const View& view = *view_scan.view;
  const Node& node = view.scene->nodes[index];
  const Annotation annotation = read_annotation(node.comment);
  FoundPart found{
      .node = node.name, .setting = view_scan.settings[index], .bounds = view.bulk[index].bounds};
  found.stated_class =
      node.motion && node.motion->dis_class ? node.motion->dis_class : annotation.part_class;
  found.kind = node.motion ? kind_of_motion(node) : kind_mentioned(node.name);
  if (found.setting != nullptr) {
    found.origin = "vehicle.toml";
    if (found.setting->dis_class) found.stated_class = found.setting->dis_class;
    if (found.kind == nullptr) found.kind = kind_mentioned(found.setting->name);
  } else if (annotation.is_part || node.motion) {
    found.origin = annotation.is_part ? "comment" : node.motion->origin;
  } else if (const PartKind* rotor = view_scan.kind_of_book(index)) {
    found.origin = "flip-book";
    found.kind = rotor;
  } else {
    found.origin = "name";
    found.kind = view_scan.names.kind_of(index);
    const std::size_t triangles = view.bulk[index].triangles;
    if (found.kind == nullptr || found.kind == view_scan.within[index] || triangles == 0 ||
        triangles == view.bulk[0].triangles || view_scan.articulated.contains(found.kind)) {
      return std::nullopt;
    }
  }
  if (found.stated_class.value_or(0) != 0) found.kind = kind_of_class(*found.stated_class);
  found.part = {.name = found.setting ? found.setting->name : node.name,
                .parent = (*view_scan.map)[index]};
  take_motion(node, annotation, found);
  locate(found, view_scan, index);
  const bool hinge_unknown =
      found.origin == "name" && found.kind->pivot == PartKind::Pivot::unknown;
  if (hinge_unknown && found.pivot_is_guessed) return std::nullopt;
  return found;
}

void PartFinder::locate(FoundPart& found, const ViewScan& view_scan, std::size_t index) const {
  const Scene& scene = *view_scan.view->scene;
  const std::optional<glm::vec3> origin = own_origin(scene, index);
  if (found.setting != nullptr && found.setting->pivot && view_scan.is_first_view) {
    found.part.pivot = frame_.point(*found.setting->pivot);
  } else if (scene.nodes[index].motion) {
    found.part.pivot = scene.nodes[index].motion->pivot;
  } else if (origin && (found.bounds.empty() || is_near(*origin, found.bounds, 0.5F))) {
    found.part.pivot = *origin;
  } else {
    const std::optional<PartIndex> parent = found.part.parent;
    const glm::vec3 mount = parent ? parts_[at(*parent)].part.pivot : vehicle_.centre();
    found.part.pivot = guess_pivot(*view_scan.view, view_scan.names, index, found.kind, mount);
    found.pivot_is_guessed = true;
    found.is_lopsided_wheel = found.kind != nullptr &&
                              found.kind->first_class == part_class::left_wheel &&
                              is_lopsided(*view_scan.view, index);
  }
}

std::optional<PartIndex> PartFinder::admit(FoundPart found, ViewScan& view_scan) {
  // A wreck's turret that lies on the ground must not swing about the intact one's ring.
  const float tolerance_m = view_scan.is_first_state ? std::numeric_limits<float>::infinity()
                                                     : 0.05F * glm::length(vehicle_.size());
  std::optional<std::pair<float, PartIndex>> best;
  for (std::uint32_t i = 0; i < parts_.size(); ++i) {
    const PartIndex index{i};
    if (view_scan.met.contains(index)) {
      if (!are_pieces(parts_[i], found)) continue;
      if (view_scan.is_first_view && found.part.parent != index) parts_[i].in_pieces = true;
      return index;
    }
    const bool placed_by_user = parts_[i].setting != nullptr && parts_[i].setting->pivot;
    found.pivot_is_guessed |= placed_by_user && found.setting == parts_[i].setting;
    const std::optional<float> cost = mismatch(parts_[i], found, tolerance_m);
    if (cost && (!best || *cost < best->first)) best = {*cost, index};
  }
  if (!best) {
    const bool displaced = std::ranges::any_of(parts_, [&](const FoundPart& known) {
      return found.setting != nullptr && known.setting == found.setting;
    });
    if (displaced || (!view_scan.is_first_view && found.origin == "name")) return found.part.parent;
    best = {0, PartIndex{static_cast<std::uint32_t>(parts_.size())}};
    parts_.push_back(std::move(found));
  }
  view_scan.met.insert(best->second);
  return best->second;
}

void PartFinder::scan(const View& view, bool is_first_state, PartMap& map) {
  const std::vector<Node>& nodes = view.scene->nodes;
  ViewScan view_scan{&view, &map, maps_.empty(), is_first_state, PartNames{view}};
  if (view_scan.is_first_view) vehicle_ = view.bulk[0].bounds;
  maps_.push_back(&map);
  map.assign(nodes.size(), std::nullopt);
  view_scan.settings.resize(nodes.size());
  view_scan.within.resize(nodes.size());
  for (const PartSetting& setting : settings_) {
    for (const std::string& pattern : setting.nodes) {
      for (const std::size_t node : view.scene->matching(pattern))
        view_scan.settings[node] = &setting;
    }
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (view.nodes[i] && nodes[i].motion) view_scan.articulated.insert(kind_of_motion(nodes[i]));
    if (view.nodes[i] && is_rotor_book(view, i)) view_scan.has_rotor_book = true;
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (!view.nodes[i] || nodes[i].excluded) continue;
    map[i] = map[nodes[i].parent];
    view_scan.within[i] = view_scan.within[nodes[i].parent];
    std::optional<FoundPart> found = candidate(view_scan, i);
    if (!found) continue;
    view_scan.within[i] = found->kind;
    if (found->setting == nullptr || !found->setting->fixed)
      map[i] = admit(*std::move(found), view_scan);
  }
}

void PartFinder::assign_classes() {
  std::set<std::uint32_t> taken;
  std::vector<FoundPart*> open;
  for (FoundPart& found : parts_) {
    found.part.dis_class = found.stated_class.value_or(part_class::none);
    taken.insert(found.part.dis_class);
    if (!found.stated_class && found.kind != nullptr) open.push_back(&found);
  }
  std::ranges::stable_sort(open, {}, [](const FoundPart* found) { return rank(*found); });
  const float margin_m = 0.02F * vehicle_.size().x;
  // A wheel's pivot may be anywhere along its axle, so its side is that of its shape.
  const auto leftwards_m = [&](const FoundPart& found) {
    return (found.bounds.empty() ? found.part.pivot : found.bounds.centre()).x -
           vehicle_.centre().x;
  };
  const auto is_right = [&](const FoundPart& found) { return leftwards_m(found) < -margin_m; };
  // A nose wheel goes last, or the main wheels would not be a pair.
  std::ranges::stable_partition(open, [&](const FoundPart* found) {
    return !found->kind->sided || std::abs(leftwards_m(*found)) > margin_m;
  });
  for (auto next = open.begin(); next != open.end(); ++next) {
    FoundPart& found = **next;
    const PartKind& kind = *found.kind;
    const bool right = is_right(found);
    const auto twin = std::find_if(open.begin(), next, [&](const FoundPart* other) {
      return share_a_shaft(*other, found) && is_right(*other) == right;
    });
    std::uint32_t position = 0;
    while (kind.count > 1 && position < kind.count &&
           taken.contains(kind.dis_class(position, right))) {
      ++position;
    }
    found.part.dis_class = twin != next ? (*twin)->part.dis_class : kind.dis_class(position, right);
    taken.insert(found.part.dis_class);
  }
}

Result<> PartFinder::assign_parents() {
  for (FoundPart& found : parts_) {
    if (found.setting != nullptr && found.setting->parent) {
      found.part.parent.reset();
      if (*found.setting->parent == "hull") continue;
      REPNET_TRY(found.part.parent,
                 part_named(parts_, *found.setting->parent, found.setting->where));
    } else if (!found.part.parent && found.part.joints.empty() && found.kind != nullptr &&
               found.kind->pivot == PartKind::Pivot::breech) {
      // OBJ has no hierarchy, but a gun whose breech is in a turret rides on it.
      const auto turret = std::ranges::find_if(parts_, [&](const FoundPart& other) {
        return other.kind != nullptr && other.kind->name.ends_with("turret") &&
               !other.part.parent && is_near(found.part.pivot, other.bounds, 0.15F);
      });
      if (turret != parts_.end()) found.part.parent = PartIndex(turret - parts_.begin());
    }
  }
  return {};
}

Result<std::vector<FoundPart>> PartFinder::finish() {
  assign_classes();
  std::set<std::string> names;
  for (FoundPart& found : parts_) {
    std::string& name = found.part.name;
    if (name.empty()) name = found.kind != nullptr ? found.kind->name : "part";
    const std::string stem = name;
    for (int copy = 2; !names.insert(name).second; ++copy) name = fmt::format("{}#{}", stem, copy);
  }
  REPNET_CHECK(assign_parents());

  std::vector<FoundPart> ordered;
  PartMap moved(parts_.size());
  for (std::size_t placed = 0; ordered.size() < parts_.size(); placed = ordered.size()) {
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const std::optional<PartIndex> parent = parts_[i].part.parent;
      if (moved[i] || (parent && !moved[at(*parent)])) continue;
      moved[i] = PartIndex(ordered.size());
      ordered.push_back(parts_[i]);
      if (parent) ordered.back().part.parent = moved[at(*parent)];
    }
    if (placed < ordered.size()) continue;
    const FoundPart& stuck =
        parts_[std::ranges::find(moved, std::optional<PartIndex>{}) - moved.begin()];
    return Error{.file = stuck.setting != nullptr ? stuck.setting->where : "",
                 .cause = fmt::format("the parents of part '{}' form a loop", stuck.part.name),
                 .remedy = "give one of them parent = \"hull\""};
  }
  for (PartMap* map : maps_) {
    for (std::optional<PartIndex>& part : *map) part = part ? moved[at(*part)] : part;
  }

  for (FoundPart& found : ordered) {
    if (found.setting != nullptr && found.setting->pivot) {
      found.part.pivot = frame_.point(*found.setting->pivot);
      found.pivot_is_guessed = false;
    }
    settle(found, frame_);
  }
  return ordered;
}

Result<PartIndex> part_named(std::span<const FoundPart> parts, const std::string& name,
                             const std::string& where) {
  Words names;
  for (const FoundPart& found : parts) {
    if (folded(found.part.name) == folded(name)) return PartIndex(names.size());
    names.push_back(found.part.name);
  }
  return Error{.code = Errc::not_found,
               .file = where,
               .cause = fmt::format("there is no part named '{}'", name),
               .remedy = names.empty() ? "add a [[part]] table for it"
                                       : fmt::format("did you mean '{}'?", nearest(name, names))};
}

}  // namespace repnet::convert

// FlightGear keeps a model's moving parts and ranges in an XML file beside it. Its axes are x aft,
// y right and z up, and an AC3D model is turned from y up to suit.

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <pugixml.hpp>

#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "scene/scene.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

double number(const pugi::xml_node& parent, const std::string& name, double fallback = 0) {
  return parent.child(name.c_str()).text().as_double(fallback);
}

/// The point in the children x`suffix`, y`suffix` and z`suffix`, in the AC3D file's axes.
glm::dvec3 point(const pugi::xml_node& parent, const std::string& suffix) {
  return {number(parent, "x" + suffix), number(parent, "z" + suffix),
          -number(parent, "y" + suffix)};
}

/// An animation's output, in degrees or metres, against the property that drives it.
struct Response {
  double at_zero = 0;
  double at_one = 1;
  std::optional<Range> span;
};

Response read_response(const pugi::xml_node& animation, const std::string& unit) {
  std::vector<std::pair<double, double>> table;
  for (const pugi::xml_node& entry : animation.child("interpolation").children("entry")) {
    table.emplace_back(number(entry, "ind"), number(entry, "dep"));
  }
  const auto range = [](double a, double b) {
    return Range{static_cast<float>(std::min(a, b)), static_cast<float>(std::max(a, b))};
  };
  if (!table.empty()) {
    std::ranges::sort(table);
    const auto [low, high] = std::ranges::minmax(table, {}, &std::pair<double, double>::second);
    return {table.front().second, table.back().second, range(low.second, high.second)};
  }
  const double factor = number(animation, "factor", 1);
  const double offset = number(animation, "offset-" + unit, factor * number(animation, "offset"));
  Response response{offset, offset + factor};
  if (animation.child(("min-" + unit).c_str()) && animation.child(("max-" + unit).c_str())) {
    response.span = range(number(animation, "min-" + unit), number(animation, "max-" + unit));
  }
  return response;
}

/// The ends of the line that an animation names as its axis. It is a guide, so nothing is lost by
/// not drawing it.
std::optional<std::array<glm::dvec3, 2>> take_axis_line(std::string_view name, Scene& scene) {
  const auto node = std::ranges::find(scene.nodes, name, &Node::name);
  if (name.empty() || node == scene.nodes.end() || !node->line) return std::nullopt;
  node->lines_and_points = 0;
  std::array<glm::dvec3, 2> ends = *node->line;
  for (glm::dvec3& end : ends) end = node->to_file * glm::dvec4{end, 1};
  return ends;
}

std::optional<Motion> read_motion(const pugi::xml_node& animation, std::string_view type,
                                  Scene& scene) {
  const pugi::xml_node axis = animation.child("axis");
  glm::dvec3 direction = point(axis, "");
  Motion motion{.origin = "side XML", .hint = std::string{trim(animation.child_value("property"))}};
  if (axis.child("x1-m") || axis.child("y1-m") || axis.child("z1-m")) {
    direction = point(axis, "2-m") - point(axis, "1-m");
    motion.pivot = point(axis, "1-m") + direction / 2.0;
  }
  if (const auto ends = take_axis_line(trim(axis.child_value("object-name")), scene)) {
    direction = ends->back() - ends->front();
    motion.pivot = ends->front() + direction / 2.0;
  }
  if (animation.child("center")) motion.pivot = point(animation.child("center"), "-m");
  if (!(glm::length(direction) > 0)) return std::nullopt;

  const bool turns = type != "translate";
  const double unit = turns ? glm::radians(1.0) : 1.0;
  const Response response = read_response(animation, turns ? "deg" : "m");
  const double travel = response.at_one - response.at_zero;
  Joint joint{.kind = turns ? Joint::Kind::turn : Joint::Kind::slide,
              .axis = glm::normalize(direction)};
  if (motion.hint.ends_with("elapsed-sec")) {
    joint.idle_rate = static_cast<float>(travel * (type == "spin" ? 0 : unit));
  } else if (motion.hint.find("gear/gear") != std::string::npos &&
             motion.hint.ends_with("position-norm") && travel != 0) {
    joint.metric = Metric::position;
    joint.scale = static_cast<float>(travel * unit);
    joint.rest = static_cast<float>(-response.at_zero / travel);
    joint.limits = Range{0, 1};
  } else if (response.span && type != "spin") {
    joint.limits = Range{static_cast<float>(response.span->min * unit),
                         static_cast<float>(response.span->max * unit)};
  }
  motion.joints.push_back(joint);
  return motion;
}

/// A part has one pivot, so a second turn fits only if its axis passes through the first's.
bool merge(Motion& motion, const Motion& more) {
  constexpr double tolerance_m = 0.02;
  const Joint& joint = more.joints.front();
  const auto is_turn = [](const Joint& other) { return other.kind == Joint::Kind::turn; };
  if (is_turn(joint) && std::ranges::none_of(motion.joints, is_turn)) motion.pivot = more.pivot;
  const double miss = glm::length(glm::cross(motion.pivot - more.pivot, glm::dvec3{joint.axis}));
  if (is_turn(joint) && miss > tolerance_m) return false;
  motion.joints.push_back(joint);
  return true;
}

/// Returns the names of the objects for which the animation could not be kept.
Words apply_animation(const pugi::xml_node& animation, Scene& scene) {
  const std::string_view type = trim(animation.child_value("type"));
  const std::optional<Motion> motion =
      among(type, "rotate spin translate") ? read_motion(animation, type, scene) : std::nullopt;
  Words skipped;
  for (const pugi::xml_node& object : animation.children("object-name")) {
    const std::string_view name = trim(object.child_value());
    bool kept = false;
    for (Node& node : scene.nodes) {
      if (node.name != name) continue;
      if (type == "range") {
        node.distances = {number(animation, "min-m"), number(animation, "max-m", Distances{}.to)};
        kept = true;
      } else if (motion && node.motion) {
        kept = merge(*node.motion, *motion);
      } else if (motion) {
        node.motion = motion;
        kept = true;
      }
    }
    if (!kept) skipped.push_back(fmt::format("{} {}", type, name));
  }
  return skipped;
}

/// The XML files that may belong to the model: the one of the same name first.
std::vector<fs::path> candidates_for(const fs::path& model, const Workspace& workspace) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : list_folder(model.parent_path())) {
    if (extension_of(entry) == "xml" && workspace.permit(entry)) files.push_back(entry);
  }
  std::ranges::stable_partition(files, [&](const fs::path& file) {
    return folded(file.stem().string()) == folded(model.stem().string());
  });
  return files;
}

}  // namespace

void apply_flightgear_xml(Scene& scene, Workspace& workspace) {
  if (!among(extension_of(scene.file), "ac ac3d")) return;
  for (const fs::path& file : candidates_for(scene.file, workspace)) {
    const bool namesake = folded(file.stem().string()) == folded(scene.file.stem().string());
    const Result<std::string> text = read_text_file(file);
    pugi::xml_document document;
    if (!text || !document.load_string(text->c_str())) {
      if (!namesake) continue;
      static_cast<void>(workspace.read(file));
      workspace.warn(loss::missing_file, file, "it is not well-formed XML, so its parts are lost",
                     "mend or remove it, or give --accept missing_file");
      continue;
    }
    const pugi::xml_node root = document.child("PropertyList");
    const std::vector<std::string_view> path = split(trim(root.child_value("path")), "/\\");
    const bool names_model =
        !path.empty() && folded(path.back()) == folded(scene.file.filename().string());
    if (!root || !(names_model || namesake) || !workspace.read(file)) continue;

    Words skipped;
    for (const pugi::xml_node& animation : root.children("animation")) {
      std::ranges::move(apply_animation(animation, scene), std::back_inserter(skipped));
    }
    if (!skipped.empty()) {
      workspace.note(fmt::format("{}: animations not carried: {}", workspace.shown(file),
                                 quoted_list(skipped)));
    }
    for (const pugi::xml_node& model : root.children("model")) {
      workspace.warn(loss::dropped_node, file,
                     fmt::format("the sub-model '{}' is left out", trim(model.child_value("path"))),
                     "merge it into the model, or give --accept dropped_node");
    }
    return;
  }
}

}  // namespace repnet::convert

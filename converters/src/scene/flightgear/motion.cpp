#include "scene/flightgear/motion.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include <set>
#include "scene/flightgear/situation.hpp"

namespace repnet::convert::flightgear {
namespace {

struct Line {
  glm::dvec3 point{0};
  glm::dvec3 direction{0};
};

/// A line object that an animation names is a guide, so nothing is lost by not drawing it.
std::optional<Line> take_guide(const std::string& name, Piece& model) {
  for (Piece* named : model.find({name})) {
    // A reader may give a placed object a child of no name that holds its line.
    Piece* guide = named;
    while (guide->node != nullptr && !guide->node->line && guide->children.size() == 1) {
      guide = &guide->children.front();
    }
    if (guide->node == nullptr || !guide->node->line) continue;
    guide->is_guide = true;
    const glm::dvec3 from = guide->node->to_file * glm::dvec4{guide->node->line->front(), 1};
    const glm::dvec3 to = guide->node->to_file * glm::dvec4{guide->node->line->back(), 1};
    return Line{(from + to) / 2.0, to - from};
  }
  return std::nullopt;
}

Line axis_of(const Property& animation, Piece& model) {
  const Property& axis = animation["axis"];
  const std::string guide =
      animation.has("axis") ? axis["object-name"].value : animation["object-name"].value + "-axis";
  if (const std::optional<Line> line = take_guide(guide, model)) return *line;
  Line line{.direction = point_in(axis, "")};
  const bool has_ends = axis.has("x1-m") || axis.has("y1-m") || axis.has("z1-m");
  if (has_ends) {
    line.direction = point_in(axis, "2-m") - point_in(axis, "1-m");
    line.point = point_in(axis, "1-m") + line.direction / 2.0;
  }
  // Exporters write a centre of zeros beside the two ends, where they mean none.
  const glm::dvec3 centre = point_in(animation["center"], "-m");
  if (!has_ends || centre != glm::dvec3{0}) line.point = centre;
  return line;
}

/// The first property that an animation or its expression reads.
std::string driver_of(const Property& term) {
  if (term.has("property")) return term["property"].value;
  for (const Property& child : term.children) {
    std::string found = child.name == "condition" ? "" : driver_of(child);
    if (!found.empty()) return found;
  }
  return {};
}

/// "gear[0]_compression" for gear/gear[0]/compression-norm.
std::string label_for(std::string_view driver) {
  if (driver.ends_with("-norm")) driver.remove_suffix(5);
  const std::vector<std::string_view> steps = split(driver, "/");
  if (steps.size() < 2) return std::string{driver};
  return std::string{steps[steps.size() - 2]} + "_" + std::string{steps.back()};
}

/// What spins, by its driver and its axis, since its name may be in any language.
std::string spinner_for(std::string_view driver, const glm::dvec3& axis) {
  constexpr double aligned = 0.9;
  const Words words = words_of(driver);
  if (any_among(words, "rotors")) return any_among(words, "tail") ? " tail rotor" : " main rotor";
  if (std::abs(axis.x) > aligned && any_among(words, "engines airspeed")) return " propeller";
  const bool rolls = any_among(words, "rollspeed groundspeed airspeed");
  return rolls && std::abs(axis.z) > aligned ? " wheel" : "";
}

/// The least and the greatest output, if the animation bounds them.
std::optional<std::pair<double, double>> span_of(const Property& animation,
                                                 const std::string& unit) {
  if (const auto table = table_of(animation); !table.empty()) {
    const auto [low, high] = std::ranges::minmax(table, {}, &std::pair<double, double>::second);
    return std::pair{low.second, high.second};
  }
  if (!animation.has("min" + unit) || !animation.has("max" + unit)) return std::nullopt;
  return std::minmax({animation.number("min" + unit), animation.number("max" + unit)});
}

/// FlightGear's traffic has no gear property, so its models retract their gear by airspeed. The
/// result is the output with the gear up, for an animation that moves gear in either way.
std::optional<double> retracted_output(const Property& animation, const Words& objects,
                                       std::string_view driver, const std::string& unit) {
  if (is_gear_position(driver)) return Situation{.gear_position = 0}.output_of(animation, unit);
  const auto is_wing = [](const std::string& name) {
    return any_among(words_of(name), "wing flap flaps slat slats aileron elevator rudder");
  };
  const auto table = table_of(animation);
  if (!is_airspeed(driver) || table.empty() || std::ranges::any_of(objects, is_wing)) return {};
  return table.back().second;
}

/// An animation that pitches the whole aircraft as it gathers speed does the host's job.
bool moves_the_hull(const Words& objects, std::string_view driver, Piece& model) {
  if (!is_airspeed(driver)) return false;
  std::uint64_t moved = 0;
  for (const Piece* piece : model.find(objects)) moved += piece->triangles();
  return objects.empty() || 2 * moved > model.triangles();
}

void gather_bounds(const Piece& piece, glm::dmat4 placement, Bounds& bounds) {
  placement *= piece.placement;
  for (const Piece& child : piece.children) gather_bounds(child, placement, bounds);
  if (piece.node == nullptr) return;
  placement *= piece.node->to_file;
  for (const Surface& surface : piece.node->surfaces) {
    for (const glm::vec3& point : surface.geometry.positions) {
      bounds.include(placement * glm::dvec4{point, 1});
    }
  }
}

/// A slide has no centre, but its part's class may turn it too, as a sprung wheel's does.
glm::dvec3 centre_of(const Words& objects, Piece& model) {
  Bounds bounds;
  for (const Piece* piece : model.find(objects)) gather_bounds(*piece, glm::dmat4{1}, bounds);
  return bounds.empty() ? glm::vec3{0} : bounds.centre();
}

/// How an animation departs from its parked pose as its property goes from 0 to 1, with the points
/// that lie in line left out.
std::vector<glm::vec2> travel_curve(const Property& animation, const std::string& unit,
                                    const std::string& driver, double parked, double scale) {
  // An expression may bend anywhere, and a table bends only at its entries.
  std::set<double> inputs{0, 1};
  for (int step = 1; step < 20 && !animation.has("interpolation"); ++step)
    inputs.insert(step / 20.0);
  for (const auto& [input, output] : table_of(animation))
    inputs.insert(std::clamp(input, 0.0, 1.0));

  std::vector<glm::vec2> curve;
  for (const double input : inputs) {
    const double output =
        Situation{.varied = driver, .varied_value = input}.output_of(animation, unit);
    const glm::vec2 point{input, std::round((output - parked) * scale * 1000) / 1000};
    if (curve.size() > 1) {
      const glm::vec2 from = curve[curve.size() - 2];
      const float in_line =
          std::lerp(from.y, point.y, (curve.back().x - from.x) / (point.x - from.x));
      if (std::abs(in_line - curve.back().y) < 0.005F) curve.pop_back();
    }
    curve.push_back(point);
  }
  return curve;
}

bool follows_gear(const Motion& motion) {
  return std::ranges::count(motion.joints, Metric::position, &Joint::metric) > 0;
}

}  // namespace

Piece moving_group(const Property& animation, const Words& objects, Piece& model) {
  const std::string& type = animation["type"].value;
  const std::string driver = driver_of(animation);
  Piece group{.label = label_for(driver), .is_animation = true};
  const Line line = axis_of(animation, model);
  if (!std::isnormal(glm::length(line.direction))) return group;  // It moves nothing.
  const glm::dvec3 axis = glm::normalize(line.direction);
  const bool turns = type != "translate";
  Joint joint{.kind = turns ? Joint::Kind::turn : Joint::Kind::slide, .axis = axis};
  Motion motion{.pivot = turns ? line.point : centre_of(objects, model),
                .origin = "side XML",
                .hint = driver};
  // The objects of a strut that steers or compresses are often listed wheel first.
  group.is_named_by_member =
      type == "spin" || is_gear_position(driver) || !any_among(words_of(driver), "gear");
  if (type == "spin") {
    motion.joints = {joint};
    motion.hint += spinner_for(driver.empty() ? driver_of(animation["condition"]) : driver, axis);
    group.motion = motion;
    return group;
  }
  if (!Situation{}.holds(animation["condition"])) {
    group.lost_animations = {type};
    return group;
  }

  const std::string unit = turns ? "-deg" : "-m";
  const double scale = turns ? glm::radians(1.0) : 1.0;
  double parked = Situation{}.output_of(animation, unit);
  if (is_opaque(driver) && parked != 0) {
    parked = 0;
    group.lost_animations = {type};
  }
  const glm::dmat4 unmoved{1};
  group.placement = turns ? glm::translate(unmoved, line.point) *
                                glm::rotate(unmoved, parked * scale, axis) *
                                glm::translate(unmoved, -line.point)
                          : glm::translate(unmoved, parked * axis);
  if (driver.empty() && parked != 0) return group;  // It only places its objects.

  const std::optional<double> retracted = retracted_output(animation, objects, driver, unit);
  const std::string_view fields = fields_for_property(driver);
  const bool is_door = driver.ends_with("norm") && among(fields, "canopy hatch cargo_doors");
  std::vector<glm::vec2> curve;
  if (is_door || is_gear_position(driver))
    curve = travel_curve(animation, unit, driver, parked, scale);
  const bool bends = curve.size() > 2;
  if (moves_the_hull(objects, driver, model) ||
      (is_gear_position(driver) && retracted == parked && !bends)) {
    group.lost_animations = {type};
    return group;
  }
  if (driver.ends_with("elapsed-sec")) {
    joint.idle_rate = static_cast<float>(animation.number("factor", 1) * scale);
  } else if (is_door) {
    motion.follows = fields;
    joint.metric = Metric::position;
    joint.scale = curve.back().y;
    joint.limits = Range{0, 1};
  } else if (retracted && (*retracted != parked || bends)) {
    joint.metric = Metric::position;
    joint.scale = static_cast<float>((parked - *retracted) * scale);
    joint.rest = 1;
    joint.limits = Range{0, 1};
  } else if (const auto span = span_of(animation, unit)) {
    joint.limits = Range{static_cast<float>((span->first - parked) * scale),
                         static_cast<float>((span->second - parked) * scale)};
  }
  if (bends) joint.curve = curve;
  motion.joints = {joint};
  group.motion = motion;
  return group;
}

bool merge_motions(Motion& outer, const Motion& inner) {
  constexpr double tolerance_m = 0.02;
  // A part has one class and one pivot, so a second turn's axis must pass through the first's.
  if (follows_gear(outer) != follows_gear(inner) || outer.follows != inner.follows) return false;
  const auto is_turn = [](const Joint& joint) { return joint.kind == Joint::Kind::turn; };
  const glm::dvec3 pivot = std::ranges::any_of(outer.joints, is_turn) ? outer.pivot : inner.pivot;
  const auto misses = [&](const Joint& joint) {
    return is_turn(joint) &&
           glm::length(glm::cross(pivot - inner.pivot, glm::dvec3{joint.axis})) > tolerance_m;
  };
  if (std::ranges::any_of(inner.joints, misses)) return false;
  outer.pivot = pivot;
  outer.hint += " " + inner.hint;
  outer.joints.insert(outer.joints.end(), inner.joints.begin(), inner.joints.end());
  return true;
}

}  // namespace repnet::convert::flightgear

#include "import/frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <glm/gtc/matrix_inverse.hpp>
#include <map>

#include "import/cloud.hpp"
#include "repnet/text.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

constexpr std::array<std::string_view, 6> axis_names{"x", "y", "z", "-x", "-y", "-z"};

struct Unit {
  std::string_view names;
  double metres;
};
constexpr std::array<Unit, 8> units{{
    {"m metre metres meter meters", 1},
    {"dm decimetre decimetres decimeter decimeters", 0.1},
    {"cm centimetre centimetres centimeter centimeters", 0.01},
    {"mm millimetre millimetres millimeter millimeters", 0.001},
    {"km kilometre kilometres kilometer kilometers", 1000},
    {"in inch inches", 0.0254},
    {"ft foot feet", 0.3048},
    {"yd yard yards", 0.9144},
}};

template <class Vector>
bool is_finite(const Vector& v) {
  return !glm::any(glm::isnan(v)) && !glm::any(glm::isinf(v));
}

/// Returns how many triangles it dropped.
std::size_t place_surface(Primitive& geometry, const glm::dmat4& to_model) {
  for (glm::vec3& position : geometry.positions) position = to_model * glm::dvec4{position, 1};
  const glm::dmat3 for_normals = glm::inverseTranspose(glm::dmat3{to_model});
  for (glm::vec3& normal : geometry.normals) {
    normal = glm::normalize(for_normals * glm::dvec3{normal});
  }
  for (glm::vec2& uv : geometry.uvs) uv = is_finite(uv) ? uv : glm::vec2{0};
  for (glm::vec2& uv : geometry.second_uvs) uv = is_finite(uv) ? uv : glm::vec2{0};
  for (glm::vec4& colour : geometry.colours) colour = is_finite(colour) ? colour : glm::vec4{1};

  const bool mirrored = glm::determinant(glm::dmat3{to_model}) < 0;
  std::vector<std::uint32_t> kept;
  for (std::size_t i = 0; i < geometry.indices.size(); i += 3) {
    std::array corners{geometry.indices[i], geometry.indices[i + 1], geometry.indices[i + 2]};
    if (mirrored) std::swap(corners[1], corners[2]);
    const auto corner = [&](int c) { return geometry.positions[corners.at(c)]; };
    const glm::vec3 face = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
    if (!is_finite(face)) continue;
    kept.insert(kept.end(), corners.begin(), corners.end());
    for (const std::uint32_t c : corners) {
      if (geometry.normals.empty() || is_finite(geometry.normals[c])) continue;
      geometry.normals[c] = glm::normalize(face);
    }
  }
  // Only vertices that nothing draws can still be bad.
  for (glm::vec3& position : geometry.positions) {
    if (!is_finite(position)) position = glm::vec3{0};
  }
  for (glm::vec3& normal : geometry.normals)
    normal = is_finite(normal) ? normal : glm::vec3{0, 1, 0};
  const std::size_t dropped = geometry.triangle_count() - kept.size() / 3;
  geometry.indices = std::move(kept);
  return dropped;
}

/// The format has no depth offset, so a decal must stand clear of what it is painted on. Corners
/// that meet move together, so that no crack opens between its faces.
void lift(Primitive& decal, unsigned layer) {
  const float clearance_m = 0.003F * static_cast<float>(layer);
  std::vector<glm::vec3> outwards(decal.positions.size(), glm::vec3{0});
  for (std::size_t i = 0; i < decal.indices.size(); i += 3) {
    const auto corner = [&](std::size_t c) { return decal.positions[decal.indices[i + c]]; };
    const glm::vec3 face = glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
    for (std::size_t c = 0; c < 3 && is_finite(face); ++c) outwards[decal.indices[i + c]] += face;
  }
  const auto place_of = [](const glm::vec3& p) { return std::array{p.x, p.y, p.z}; };
  std::map<std::array<float, 3>, glm::vec3> shared;
  for (std::size_t i = 0; i < outwards.size(); ++i) {
    outwards[i] = glm::normalize(outwards[i]);
    if (!is_finite(outwards[i])) continue;
    shared.try_emplace(place_of(decal.positions[i]), 0.0F).first->second += outwards[i];
  }
  for (std::size_t i = 0; i < outwards.size(); ++i) {
    if (!is_finite(outwards[i])) continue;
    const glm::vec3 together = glm::normalize(shared[place_of(decal.positions[i])]);
    // Faces that lie back to back must part.
    const bool agrees = glm::dot(together, outwards[i]) > 0.3F;
    decal.positions[i] += clearance_m * (agrees ? together : outwards[i]);
  }
}

void place_motion(Motion& motion, const Frame& frame) {
  motion.pivot = frame.point(motion.pivot);
  motion.axes = frame.rotation() * motion.axes;
  std::erase_if(motion.joints, [](const Joint& joint) { return !is_finite(joint.axis); });
  const auto unit = static_cast<float>(frame.metres_per_unit);
  for (Joint& joint : motion.joints) {
    joint.axis = frame.direction(joint.axis);
    if (joint.kind == Joint::Kind::turn) continue;
    if (joint.metric == Metric::position) {
      stretch(joint, unit);
      continue;
    }
    joint.rest *= unit;
    if (joint.limits) joint.limits = Range{joint.limits->min * unit, joint.limits->max * unit};
  }
}

}  // namespace

Result<Axis> parse_axis(std::string_view text) {
  const std::string name = to_lower(trim(text));
  const auto* const found =
      std::ranges::find(axis_names, name.substr(name.starts_with('+') ? 1 : 0));
  if (found != axis_names.end()) return static_cast<Axis>(found - axis_names.begin());
  return Error{.cause = fmt::format("'{}' is not an axis", text),
               .remedy = "give x, y, z, -x, -y or -z"};
}

std::string_view to_string(Axis axis) noexcept {
  return axis_names[static_cast<std::size_t>(axis)];
}

Result<double> parse_units(std::string_view text) {
  const std::string name = to_lower(trim(text));
  for (const Unit& unit : units) {
    if (among(name, unit.names)) return unit.metres;
  }
  double metres = 0;
  const char* const last = name.data() + name.size();
  if (std::from_chars(name.data(), last, metres).ptr == last && metres >= 1e-9 && metres <= 1e9) {
    return metres;
  }
  return Error{
      .cause = fmt::format("'{}' is not a unit of length", text),
      .remedy = "give m, dm, cm, mm, km, in, ft or yd, or the metres in a unit, as in 0.5"};
}

std::optional<std::string_view> unit_name(double metres_per_unit) {
  const auto* const found = std::ranges::find(units, metres_per_unit, &Unit::metres);
  if (found == units.end()) return std::nullopt;
  return found->names.substr(0, found->names.find(' '));
}

glm::dmat3 Frame::rotation() const {
  const glm::dvec3 left = glm::cross(to_vector(up), to_vector(forward));
  return datum.trim * glm::transpose(glm::dmat3{left, to_vector(up), to_vector(forward)});
}

// Adding zero turns -0 into 0, which reads better in a description.
glm::vec3 Frame::point(const glm::dvec3& in_file) const {
  return rotation() * glm::dvec3{offsets * glm::dvec4{in_file, 1}} * metres_per_unit -
         datum.origin_m + 0.0;
}

glm::dvec3 Frame::point_in_file(const glm::vec3& in_model) const {
  const glm::dvec3 moved = (glm::dvec3{in_model} + datum.origin_m) * rotation() / metres_per_unit;
  return glm::inverse(offsets) * glm::dvec4{moved, 1};
}

glm::vec3 Frame::direction(const glm::dvec3& in_file) const {
  return glm::normalize(rotation() * glm::dmat3{offsets} * in_file) + 0.0;
}

void place_in_model_axes(Scene& scene, const Frame& frame) {
  glm::dmat4 to_model{frame.rotation() * frame.metres_per_unit};
  to_model[3] -= glm::dvec4{frame.datum.origin_m, 0};
  scene.to_model = to_model;
  for (Node& node : scene.nodes) {
    for (auto& [light, hint] : node.lights) {
      Place& place = light.place;
      place.position = to_model * node.to_file * glm::dvec4{place.position, 1};
      place.direction =
          glm::normalize(glm::dmat3{to_model * node.to_file} * glm::dvec3{place.direction});
      if (light.cone_deg >= 360 || !is_finite(place.direction)) place.direction = Place{}.direction;
    }
    std::erase_if(node.lights,
                  [](const SourceLight& one) { return !is_finite(one.light.place.position); });
    for (Surface& surface : node.surfaces) {
      Primitive& geometry = surface.geometry;
      node.non_finite_triangles += place_surface(geometry, to_model * node.to_file);
      if (surface.layer > 0) lift(geometry, surface.layer);
      for (const std::uint32_t corner : geometry.indices) {
        node.bounds.include(geometry.positions[corner]);
      }
    }
    if (node.origin) node.origin = frame.point(*node.origin);
    if (node.motion) place_motion(*node.motion, frame);
    if (node.origin && !is_finite(*node.origin)) node.origin.reset();
    if (node.motion && !is_finite(node.motion->pivot)) node.motion.reset();
  }
}

}  // namespace repnet::convert

#include "import/frame.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <glm/gtc/matrix_inverse.hpp>
#include <set>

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

int dimension(Axis axis) {
  return static_cast<int>(axis) % 3;
}

glm::dvec3 to_vector(Axis axis) {
  glm::dvec3 vector{0};
  vector[dimension(axis)] = axis < Axis::minus_x ? 1 : -1;
  return vector;
}

template <class Vector>
bool is_finite(const Vector& v) {
  return !glm::any(glm::isnan(v)) && !glm::any(glm::isinf(v));
}

/// The vertices that are on show, in the file's axes.
struct Cloud {
  std::vector<glm::vec3> points;
  Bounds bounds;
  std::size_t triangles = 0;

  explicit Cloud(const Scene& scene) {
    const NodeSet shown = scene.reachable(scene.as_saved());
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
      if (!shown[i]) continue;
      for (const Surface& surface : scene.nodes[i].surfaces) {
        triangles += surface.geometry.triangle_count();
        for (const glm::vec3& position : surface.geometry.positions) {
          const glm::vec3 point{scene.nodes[i].to_file * glm::dvec4{position, 1}};
          if (is_finite(point)) bounds.include(points.emplace_back(point));
        }
      }
    }
  }

  /// The share of the occupied space whose mirror image, along `axis`, is occupied too.
  [[nodiscard]] double symmetry(int axis) const {
    const float cell = glm::length(bounds.size()) / 64;
    if (!std::isnormal(cell)) return 1;
    std::set<std::array<long, 3>> cells;
    for (const glm::vec3& point : points) {
      const glm::vec3 place = (point - bounds.centre()) / cell;
      cells.insert({std::lround(place.x), std::lround(place.y), std::lround(place.z)});
    }
    const auto mirrored = std::ranges::count_if(cells, [&](std::array<long, 3> place) {
      place.at(axis) = -place.at(axis);
      return cells.contains(place);
    });
    return static_cast<double>(mirrored) / static_cast<double>(cells.size());
  }
};

/// With fewer triangles a shape says too little about what it is.
constexpr std::size_t least_triangles_to_guess = 100;

Axis usual_forward(const Scene& scene, Axis up) {
  if (dimension(up) != dimension(scene.forward)) return scene.forward;
  if (dimension(up) != 2) return Axis::z;
  return scene.forward_is_y_when_z_is_up ? Axis::y : Axis::minus_y;
}

int across_of(const Frame& frame) {
  return 3 - dimension(frame.up) - dimension(frame.forward);
}

/// A vehicle's sides mirror each other and its ends do not.
bool is_plainly_crosswise(const Cloud& cloud, const Frame& frame) {
  return cloud.symmetry(across_of(frame)) <= 0.4 &&
         cloud.symmetry(dimension(frame.forward)) >= 0.75;
}

/// Wings are wide too, but they mirror each other.
bool seems_crosswise(const Cloud& cloud, const Frame& frame) {
  const glm::vec3 size = cloud.bounds.size();
  return size[across_of(frame)] > 2 * size[dimension(frame.forward)] &&
         cloud.symmetry(across_of(frame)) + 0.1 < cloud.symmetry(dimension(frame.forward));
}

/// For a vehicle that lies crosswise. Its highest point is usually aft.
Axis likely_forward(const Cloud& cloud, const Frame& frame) {
  const int across = across_of(frame);
  const glm::vec3 up = to_vector(frame.up);
  const glm::vec3 top =
      std::ranges::max(cloud.points, {}, [&](const glm::vec3& p) { return glm::dot(p, up); });
  return static_cast<Axis>(across + (top[across] > cloud.bounds.centre()[across] ? 3 : 0));
}

/// Returns how many triangles it dropped.
std::size_t place_surface(Primitive& geometry, const glm::dmat4& to_model) {
  for (glm::vec3& position : geometry.positions) position = to_model * glm::dvec4{position, 1};
  const glm::dmat3 for_normals = glm::inverseTranspose(glm::dmat3{to_model});
  for (glm::vec3& normal : geometry.normals) {
    normal = glm::normalize(for_normals * glm::dvec3{normal});
  }
  for (glm::vec2& uv : geometry.uvs) uv = is_finite(uv) ? uv : glm::vec2{0};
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

/// The format has no depth offset, so a decal must stand clear of what it is painted on.
void lift(Primitive& decal) {
  constexpr float clearance_m = 0.003F;
  std::vector<glm::vec3> outwards(decal.positions.size(), glm::vec3{0});
  for (std::size_t i = 0; i < decal.indices.size(); i += 3) {
    const auto corner = [&](std::size_t c) { return decal.positions[decal.indices[i + c]]; };
    const glm::vec3 face = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
    for (std::size_t c = 0; c < 3; ++c) outwards[decal.indices[i + c]] += face;
  }
  for (std::size_t i = 0; i < outwards.size(); ++i) {
    const glm::vec3 step = glm::normalize(outwards[i]) * clearance_m;
    if (is_finite(step)) decal.positions[i] += step;
  }
}

void place_motion(Motion& motion, const Frame& frame) {
  motion.pivot = frame.point(motion.pivot);
  std::erase_if(motion.joints, [](const Joint& joint) { return !is_finite(joint.axis); });
  const auto unit = static_cast<float>(frame.metres_per_unit);
  for (Joint& joint : motion.joints) {
    joint.axis = frame.direction(joint.axis);
    if (joint.kind == Joint::Kind::turn) continue;
    if (joint.metric == Metric::position) {
      joint.scale *= unit;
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
  return glm::transpose(glm::dmat3{left, to_vector(up), to_vector(forward)});
}

// Adding zero turns -0 into 0, which reads better in a description.
glm::vec3 Frame::point(const glm::dvec3& in_file) const {
  return rotation() * in_file * metres_per_unit + 0.0;
}

glm::vec3 Frame::direction(const glm::dvec3& in_file) const {
  return glm::normalize(rotation() * in_file) + 0.0;
}

Result<Frame> choose_frame(const Scene& scene, const PackOptions& options, Workspace& workspace) {
  Frame frame{options.metres_per_unit.value_or(scene.metres_per_unit.value_or(1)),
              options.up.value_or(scene.up)};
  std::optional<Cloud> cloud;
  if (!(options.up && options.forward)) cloud.emplace(scene);
  if (cloud && cloud->triangles < least_triangles_to_guess) cloud.reset();

  if (!options.up && options.forward && dimension(*options.forward) == dimension(frame.up)) {
    frame.up = dimension(frame.up) == 1 ? Axis::z : Axis::y;
  } else if (!options.up && cloud && !scene.axes_are_customary && !scene.metres_per_unit &&
             frame.up == Axis::y && dimension(options.forward.value_or(Axis::x)) != 2 &&
             cloud->bounds.size().y > 1.5F * cloud->bounds.size().z) {
    frame.up = Axis::z;
    workspace.note("took z as up, because y would stand the model on end; --up overrides this");
  }
  frame.forward = options.forward.value_or(usual_forward(scene, frame.up));
  if (dimension(frame.forward) == dimension(frame.up)) {
    return Error{.cause = fmt::format("up ({}) and forward ({}) lie along one axis",
                                      to_string(frame.up), to_string(frame.forward)),
                 .remedy = "give --up and --forward two different axes"};
  }
  if (!cloud || options.forward) return frame;
  if (!scene.axes_are_customary && is_plainly_crosswise(*cloud, frame)) {
    frame.forward = likely_forward(*cloud, frame);
    workspace.note(
        fmt::format("took {} as forward, by the model's symmetry; --forward overrides this",
                    to_string(frame.forward)));
  } else if (seems_crosswise(*cloud, frame)) {
    workspace.warn(
        loss::doubtful_axes, scene.file,
        fmt::format("it seems to lie crosswise with {} as forward", to_string(frame.forward)),
        fmt::format("give its forward axis, perhaps --forward {}",
                    to_string(likely_forward(*cloud, frame))));
  }
  return frame;
}

void place_in_model_axes(Scene& scene, const Frame& frame) {
  const glm::dmat4 to_model{frame.rotation() * frame.metres_per_unit};
  for (Node& node : scene.nodes) {
    for (Surface& surface : node.surfaces) {
      Primitive& geometry = surface.geometry;
      node.non_finite_triangles += place_surface(geometry, to_model * node.to_file);
      if (surface.layer > 0) lift(geometry);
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

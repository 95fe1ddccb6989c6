#include "repnet/normals.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <map>
#include <numeric>
#include <span>
#include <tuple>

namespace repnet {
namespace {

using Normals = std::vector<glm::vec3>;
using Primitives = std::vector<const Primitive*>;

// Both bound the work at a vertex that a great many faces share, which would be quadratic.
constexpr std::size_t max_neighbours = 64;
constexpr int max_copies_searched = 16;

/// Twice the area of the triangle that starts at `corner`, along its normal. In doubles, so that
/// no finite position can overflow it.
glm::dvec3 area_vector(const Primitive& primitive, std::size_t corner) {
  const glm::dvec3 a = primitive.positions[primitive.indices[corner]];
  const glm::dvec3 b = primitive.positions[primitive.indices[corner + 1]];
  const glm::dvec3 c = primitive.positions[primitive.indices[corner + 2]];
  return glm::cross(b - a, c - a);
}

/// The triangles of one part, numbered through its primitives.
struct Faces {
  Normals normals;             ///< A face; zero if it has no area.
  std::vector<float> weights;  ///< A corner.
};

/// Weighting by the corner's angle makes the result independent of how a polygon was cut up, and
/// by the face's size silences slivers, whose direction is mostly rounding error.
Faces measure_faces(const Primitives& part) {
  Faces faces;
  for (const Primitive* primitive : part) {
    for (std::size_t first = 0; first + 2 < primitive->indices.size(); first += 3) {
      const glm::dvec3 across = area_vector(*primitive, first);
      const double size = glm::length(across);
      faces.normals.emplace_back(size > 0 ? across / size : glm::dvec3{0});
      const auto point = [&](std::size_t corner) {
        return glm::dvec3{primitive->positions[primitive->indices[first + corner % 3]]};
      };
      for (std::size_t i = 0; i < 3; ++i) {
        const double along = glm::dot(point(i + 1) - point(i), point(i + 2) - point(i));
        const double weight = std::atan2(size, along) * std::sqrt(size);
        faces.weights.push_back(static_cast<float>(std::min(weight, 1e30)));
      }
    }
  }
  return faces;
}

/// For each corner, a number that the corners at the same position share. Sorted, not hashed:
/// a sender could choose positions that collide.
std::vector<std::uint32_t> number_places(const Primitives& part) {
  std::vector<std::tuple<float, float, float, std::uint32_t>> vertices;
  for (const Primitive* primitive : part) {
    for (const glm::vec3& point : primitive->positions) {
      vertices.emplace_back(point.x, point.y, point.z, static_cast<std::uint32_t>(vertices.size()));
    }
  }
  std::ranges::sort(vertices);

  std::vector<std::uint32_t> vertex_places(vertices.size());
  std::uint32_t place = 0;
  glm::vec3 previous{0};
  for (const auto& [x, y, z, vertex] : vertices) {
    if (glm::vec3{x, y, z} != previous) ++place;
    previous = {x, y, z};
    vertex_places[vertex] = place;
  }

  std::vector<std::uint32_t> places;
  std::size_t base = 0;
  for (const Primitive* primitive : part) {
    for (const std::uint32_t index : primitive->indices) {
      places.push_back(vertex_places[base + index]);
    }
    base += primitive->positions.size();
  }
  return places;
}

glm::vec3 smooth(const Faces& faces, std::uint32_t corner,
                 std::span<const std::uint32_t> neighbours, float min_cosine) {
  const glm::vec3 own = faces.normals[corner / 3];
  const bool has_area = own != glm::vec3{0};
  const std::size_t stride = 1 + (neighbours.size() - 1) / max_neighbours;
  glm::dvec3 sum{0};
  for (std::size_t i = 0; i < neighbours.size(); i += stride) {
    const glm::vec3& other = faces.normals[neighbours[i] / 3];
    if (!has_area || glm::dot(own, other) >= min_cosine) {
      sum += other * faces.weights[neighbours[i]];
    }
  }
  if (glm::length(sum) > 0) return glm::normalize(sum);
  return has_area ? own : glm::vec3{0, 1, 0};
}

/// A normal for each corner of the part.
Normals corner_normals(const Primitives& part, float crease_angle_deg) {
  const Faces faces = measure_faces(part);
  const std::vector<std::uint32_t> places = number_places(part);
  if (places.empty()) return {};

  // A counting sort, after which place p's corners are those from starts[p] to starts[p + 1].
  std::vector<std::uint32_t> starts(std::ranges::max(places) + 3);
  for (const std::uint32_t place : places) ++starts[place + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> corners(places.size());
  for (std::uint32_t i = 0; i < places.size(); ++i) corners[starts[places[i] + 1]++] = i;

  // The margin keeps an octagon smooth all round at 45 degrees, whatever rounding did to it.
  const float min_cosine = std::cos(glm::radians(std::min(crease_angle_deg + 0.5F, 180.0F)));
  Normals normals(places.size());
  for (std::uint32_t i = 0; i < places.size(); ++i) {
    const std::uint32_t first = starts[places[i]];
    const auto neighbours = std::span{corners}.subspan(first, starts[places[i] + 1] - first);
    normals[i] = smooth(faces, i, neighbours, min_cosine);
  }
  return normals;
}

/// Calls `visit(position in the mesh, a normal for each corner)` for the wanted primitives.
void visit_rebuilt(const Mesh& mesh, float crease_angle_deg, auto wanted, auto visit) {
  std::map<std::optional<PartIndex>, Primitives> parts;
  for (const Primitive& primitive : mesh.primitives) parts[primitive.part].push_back(&primitive);
  for (const auto& [index, part] : parts) {
    if (std::ranges::none_of(part, wanted)) continue;
    const Normals normals = corner_normals(part, crease_angle_deg);
    std::span rest{normals};
    for (const Primitive* primitive : part) {
      const auto own = rest.first(primitive->indices.size());
      rest = rest.subspan(own.size());
      if (wanted(primitive)) visit(primitive - mesh.primitives.data(), own);
    }
  }
}

template <class T>
void append_copy(std::vector<T>& attribute, std::uint32_t vertex) {
  if (!attribute.empty()) attribute.push_back(attribute[vertex]);
}

/// A vertex keeps the first normal asked of it, and is copied for each other.
void assign_normals(Primitive& primitive, std::span<const glm::vec3> corners) {
  constexpr std::uint32_t unused = ~0U;
  primitive.normals.assign(primitive.positions.size(), {0, 1, 0});
  std::vector<std::uint32_t> next_copy(primitive.positions.size(), unused);  // Rings.
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const std::uint32_t original = primitive.indices[i];
    if (next_copy[original] == unused) {
      next_copy[original] = original;
      primitive.normals[original] = corners[i];
    }
    std::uint32_t vertex = original;
    for (int n = 0; n < max_copies_searched && primitive.normals[vertex] != corners[i]; ++n) {
      vertex = next_copy[vertex];
    }
    if (primitive.normals[vertex] != corners[i]) {
      vertex = static_cast<std::uint32_t>(primitive.positions.size());
      append_copy(primitive.positions, original);
      append_copy(primitive.uvs, original);
      append_copy(primitive.second_uvs, original);
      append_copy(primitive.colours, original);
      append_copy(primitive.influences, original);
      primitive.normals.push_back(corners[i]);
      append_copy(next_copy, original);
      next_copy[original] = vertex;
    }
    primitive.indices[i] = vertex;
  }
}

float rms_angle_deg(const Primitive& primitive, std::span<const glm::vec3> corners) {
  double squares = 0;
  double total = 0;
  for (std::size_t first = 0; first + 2 < corners.size(); first += 3) {
    const double size = glm::length(area_vector(primitive, first));
    for (std::size_t i = first; i < first + 3; ++i) {
      const float cosine = glm::dot(primitive.normals[primitive.indices[i]], corners[i]);
      const double angle = std::acos(std::clamp(cosine, -1.0F, 1.0F));
      squares += size * angle * angle;
      total += size;
    }
  }
  return total > 0 ? static_cast<float>(glm::degrees(std::sqrt(squares / total))) : 0;
}

}  // namespace

void rebuild_normals(Mesh& mesh) {
  visit_rebuilt(
      mesh, mesh.crease_angle_deg, [](const Primitive* one) { return one->normals.empty(); },
      [&](std::size_t i, auto corners) { assign_normals(mesh.primitives[i], corners); });
}

std::vector<float> rebuilt_normal_errors_deg(const Mesh& mesh, float crease_angle_deg) {
  std::vector<float> errors(mesh.primitives.size());
  visit_rebuilt(
      mesh, crease_angle_deg, [](const Primitive* one) { return !one->normals.empty(); },
      [&](std::size_t i, auto corners) { errors[i] = rms_angle_deg(mesh.primitives[i], corners); });
  return errors;
}

}  // namespace repnet

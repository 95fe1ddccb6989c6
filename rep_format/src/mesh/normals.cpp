#include "repnet/normals.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <map>
#include <numbers>
#include <numeric>
#include <span>
#include <utility>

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
  std::size_t corners = 0;
  for (const Primitive* primitive : part) corners += primitive->indices.size();
  Faces faces;
  faces.normals.reserve(corners / 3);
  faces.weights.reserve(corners);
  for (const Primitive* primitive : part) {
    for (std::size_t first = 0; first + 2 < primitive->indices.size(); first += 3) {
      const glm::dvec3 across = area_vector(*primitive, first);
      const double size = glm::length(across);
      faces.normals.emplace_back(size > 0 ? across / size : glm::dvec3{0});
      // In single precision, whose arctangent is far quicker. The third angle is what is left.
      const auto angle_at = [&](std::size_t corner) {
        const auto point = [&](std::size_t i) {
          return glm::dvec3{primitive->positions[primitive->indices[first + (corner + i) % 3]]};
        };
        const double along = glm::dot(point(1) - point(0), point(2) - point(0));
        const double cotangent = size > 0 ? std::clamp(along / size, -1e9, 1e9) : 0;
        return std::numbers::pi_v<float> / 2 - std::atan(static_cast<float>(cotangent));
      };
      const glm::vec2 angles{angle_at(0), angle_at(1)};
      const auto scale = static_cast<float>(std::min(std::sqrt(size), 1e29));
      for (const float angle :
           {angles.x, angles.y, std::max(std::numbers::pi_v<float> - angles.x - angles.y, 0.0F)}) {
        faces.weights.push_back(angle * scale);
      }
    }
  }
  return faces;
}

/// For each corner, a number that the corners at the same position share. Sorted, not hashed:
/// a sender could choose positions that collide.
std::vector<std::uint32_t> number_places(const Primitives& part) {
  // The bits of x and y, and then those of z and the vertex's number. Adding 0 turns -0 into 0.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> vertices;
  const auto bits = [](float value) -> std::uint64_t {
    return std::bit_cast<std::uint32_t>(value + 0.0F);
  };
  for (const Primitive* primitive : part) {
    for (const glm::vec3& point : primitive->positions)
      vertices.emplace_back(bits(point.x) << 32 | bits(point.y),
                            bits(point.z) << 32 | vertices.size());
  }
  std::ranges::sort(vertices, [](const auto& one, const auto& other) {
    return one.first != other.first ? one.first < other.first : one.second < other.second;
  });

  std::vector<std::uint32_t> vertex_places(vertices.size());
  std::uint32_t place = 0;
  std::pair<std::uint64_t, std::uint64_t> previous;
  for (const auto& [xy, z_and_vertex] : vertices) {
    const std::pair position{xy, z_and_vertex >> 32};
    if (std::exchange(previous, position) != position) ++place;
    vertex_places[static_cast<std::uint32_t>(z_and_vertex)] = place;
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

/// The faces round one position, or an even sample of them.
class Neighbourhood {
 public:
  void gather(const Faces& faces, std::span<const std::uint32_t> corners) {
    const std::size_t stride = 1 + (corners.size() - 1) / max_neighbours;
    count_ = 0;
    last_taken_ = 0;
    for (std::size_t i = 0; i < corners.size(); i += stride)
      neighbours_[count_++] = {faces.normals[corners[i] / 3], faces.weights[corners[i]]};
  }

  /// For the corner here of the face with this normal.
  glm::vec3 smooth(const glm::vec3& own, float min_cosine) {
    const bool has_area = own != glm::vec3{0};
    const std::span<const glm::vec4> all{neighbours_.data(), count_};
    std::uint64_t taken = 0;
    for (const glm::vec4& other : all)
      taken = taken << 1 | (!has_area || glm::dot(own, glm::vec3{other}) >= min_cosine ? 1U : 0U);
    // On a smooth surface every corner takes the same faces.
    if (taken != 0 && taken == last_taken_) return last_normal_;

    glm::dvec3 sum{0};
    for (std::size_t bit = count_; const glm::vec4& other : all) {
      if ((taken >> --bit & 1U) != 0) sum += glm::vec3{other} * other.w;
    }
    if (!(glm::length(sum) > 0)) return has_area ? own : glm::vec3{0, 1, 0};
    last_taken_ = taken;
    return last_normal_ = glm::normalize(sum);
  }

 private:
  std::array<glm::vec4, max_neighbours> neighbours_{};  ///< Each normal, and its weight.
  std::size_t count_ = 0;
  std::uint64_t last_taken_ = 0;  ///< A bit for each.
  glm::vec3 last_normal_{0};
};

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
  Neighbourhood neighbourhood;
  for (std::size_t place = 0; place + 2 < starts.size(); ++place) {
    const auto here = std::span{corners}.subspan(starts[place], starts[place + 1] - starts[place]);
    if (!here.empty()) neighbourhood.gather(faces, here);
    for (const std::uint32_t corner : here)
      normals[corner] = neighbourhood.smooth(faces.normals[corner / 3], min_cosine);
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

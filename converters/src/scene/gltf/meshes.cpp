#include "scene/gltf/meshes.hpp"

#include <fmt/format.h>

#include <boost/pending/disjoint_sets.hpp>
#include <glm/gtc/matrix_inverse.hpp>
#include "repnet/animation.hpp"

namespace repnet::convert::gltf_file {
namespace {

// A primitive's mode. Those below are points and lines.
constexpr std::size_t triangles_mode = 4;
constexpr std::size_t strip_mode = 5;
constexpr std::size_t fan_mode = 6;

std::vector<std::uint32_t> to_triangles(std::vector<std::uint32_t> indices, std::size_t mode) {
  require(mode <= fan_mode, "a primitive has an unknown mode");
  if (mode == triangles_mode) {
    indices.resize(indices.size() / 3 * 3);
    return indices;
  }
  std::vector<std::uint32_t> corners;
  for (std::size_t i = 0; i + 2 < indices.size(); ++i) {
    const std::size_t odd = mode == strip_mode ? i % 2 : 0;
    corners.insert(corners.end(),
                   {indices[mode == fan_mode ? 0 : i], indices[i + 1 + odd], indices[i + 2 - odd]});
  }
  return corners;
}

void morph(Document& document, const Json& primitive, std::span<const Json> weights,
           Vertices& vertices) {
  const std::span targets = rows(primitive, "targets");
  if (!targets.empty()) document.note("morph targets are drawn at their default weights");
  for (std::size_t target = 0; target < std::min(targets.size(), weights.size()); ++target) {
    const double weight = real(weights[target]);
    for (auto& [name, column] : vertices.attributes) {
      if (weight == 0 || !targets[target].contains(name)) continue;
      const Column change = read_accessor(document, targets[target].at(name));
      require(change.size() == column.size(), "a morph target differs in length from its mesh");
      for (std::size_t row = 0; row < column.size(); ++row) {
        for (std::size_t i = 0; i < std::min(column.width, change.width); ++i)
          column.values[row * column.width + i] += weight * change.values[row * change.width + i];
      }
    }
  }
}

template <class Vector>
std::vector<Vector> values_of(const Column* column) {
  std::vector<Vector> values(column != nullptr ? column->size() : 0);
  for (std::size_t row = 0; row < values.size(); ++row) values[row] = Vector{column->at(row)};
  return values;
}

Primitive geometry_of(const Vertices& vertices, const Paint& paint) {
  Primitive geometry{.positions = values_of<glm::vec3>(vertices.find("POSITION")),
                     .normals = values_of<glm::vec3>(vertices.find("NORMAL")),
                     .colours = values_of<glm::vec4>(vertices.find("COLOR_0"))};
  for (std::size_t set = 0; set < paint.uv_sources.size(); ++set) {
    const auto& [texcoord, transform] = paint.uv_sources[set];
    std::vector<glm::vec2>& uvs = set == 0 ? geometry.uvs : geometry.second_uvs;
    uvs = values_of<glm::vec2>(vertices.find(fmt::format("TEXCOORD_{}", texcoord)));
    for (glm::vec2& uv : uvs) {
      uv = transform * glm::vec3{uv, 1};
      if (!std::isfinite(uv.x + uv.y)) uv = {};
    }
  }
  return geometry;
}

/// Moves the vertices, and gives them their influences. Returns, for each, the joint that alone
/// moves it.
std::vector<std::optional<std::size_t>> skin(const Vertices& vertices,
                                             std::span<const glm::dmat4> joints,
                                             Primitive& geometry) {
  std::vector<std::pair<const Column*, const Column*>> sets;
  while (const Column* bones = vertices.find(fmt::format("JOINTS_{}", sets.size()))) {
    const Column* weights = vertices.find(fmt::format("WEIGHTS_{}", sets.size()));
    require(weights != nullptr, "a primitive has joints and no weights");
    sets.emplace_back(bones, weights);
  }
  std::vector<std::optional<std::size_t>> sole(geometry.positions.size());
  for (std::size_t vertex = 0; vertex < sole.size(); ++vertex) {
    std::map<std::size_t, double> shares;
    double total = 0;
    for (const auto& [bones, weights] : sets) {
      for (int i = 0; i < 4; ++i) {
        const double bone = bones->at(vertex, glm::dvec4{0})[i];
        const double weight = weights->at(vertex, glm::dvec4{0})[i];
        if (!(weight > 0)) continue;
        require(bone >= 0 && bone < static_cast<double>(joints.size()), "a joint is out of range");
        shares[static_cast<std::size_t>(bone)] += weight;
        total += weight;
      }
    }
    if (!shares.empty() && joints.size() <= Animation::max_tracks)
      geometry.influences.push_back(Influence::heaviest({shares.begin(), shares.end()}));
    glm::dmat4 blend{shares.empty() ? 1.0 : 0.0};
    for (const auto& [bone, weight] : shares) {
      blend += joints[bone] * (weight / total);
      if (weight > 0.99 * total) sole[vertex] = bone;
    }
    geometry.positions[vertex] = blend * glm::dvec4{geometry.positions[vertex], 1};
    if (geometry.normals.empty()) continue;
    glm::vec3& normal = geometry.normals[vertex];
    normal = glm::normalize(glm::inverseTranspose(glm::dmat3{blend}) * glm::dvec3{normal});
  }
  if (geometry.influences.size() != sole.size()) geometry.influences.clear();
  return sole;
}

/// Keeps a vertex's joint only if all that it is joined to, by faces or by place, has the same.
void keep_rigid(const Primitive& geometry, std::vector<std::optional<std::size_t>>& bones) {
  boost::disjoint_sets_with_storage<> joined{bones.size()};
  std::map<std::array<std::uint32_t, 3>, std::size_t> by_place;
  for (std::size_t vertex = 0; vertex < bones.size(); ++vertex) {
    const auto place = std::bit_cast<std::array<std::uint32_t, 3>>(geometry.positions[vertex]);
    const std::size_t twin = by_place.try_emplace(place, vertex).first->second;
    // Rigid pieces on different bones may touch.
    if (bones[twin] == bones[vertex]) joined.union_set(twin, vertex);
  }
  for (std::size_t i = 0; i < geometry.indices.size(); ++i) {
    joined.union_set(std::size_t{geometry.indices[i]}, std::size_t{geometry.indices[i / 3 * 3]});
  }
  std::vector<bool> bends(bones.size());
  for (std::size_t vertex = 0; vertex < bones.size(); ++vertex) {
    if (bones[vertex] != bones[joined.find_set(vertex)]) bends[joined.find_set(vertex)] = true;
  }
  for (std::size_t vertex = 0; vertex < bones.size(); ++vertex) {
    if (bends[joined.find_set(vertex)]) bones[vertex].reset();
  }
}

/// These triangles of `from`, with only the vertices that they use. Without normals glTF shades
/// each face flat, so then every corner gets a vertex and a normal of its own.
Primitive select(const Primitive& from, std::span<const std::uint32_t> corners) {
  Primitive out;
  const bool is_flat = from.normals.empty();
  std::vector<std::uint32_t> moved(from.positions.size(), UINT32_MAX);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const std::uint32_t vertex = corners[i];
    if (is_flat || moved[vertex] == UINT32_MAX) {
      moved[vertex] = static_cast<std::uint32_t>(out.positions.size());
      const auto copy = [&](auto Primitive::* attribute) {
        if (!(from.*attribute).empty()) (out.*attribute).push_back((from.*attribute)[vertex]);
      };
      for (const auto attribute : {&Primitive::positions, &Primitive::normals}) copy(attribute);
      for (const auto attribute : {&Primitive::uvs, &Primitive::second_uvs}) copy(attribute);
      copy(&Primitive::colours);
      copy(&Primitive::influences);
    }
    out.indices.push_back(moved[vertex]);
    if (!is_flat || i % 3 != 2) continue;
    const auto corner = [&](std::size_t back) { return glm::dvec3{out.positions[i - back]}; };
    const glm::vec3 normal =
        glm::normalize(glm::cross(corner(1) - corner(2), corner(0) - corner(2)));
    out.normals.insert(out.normals.end(), 3, normal);
  }
  return out;
}

bool has_positions(const Json& primitive) {
  return member(primitive, "attributes").contains("POSITION");
}

}  // namespace

MeshPieces read_mesh(Document& document, Materials& materials, const Json& node,
                     std::span<const glm::dmat4> joints) {
  const Json& mesh = document.row("meshes", node.at("mesh"));
  MeshPieces out;
  for (const Json& primitive : rows(mesh, "primitives")) {
    if (!has_positions(primitive)) continue;
    Vertices vertices = read_vertices(document, primitive);
    const std::size_t mode = whole(primitive, "mode", triangles_mode);
    if (mode < triangles_mode) {
      out.lines_and_points += mode == 1 ? vertices.indices.size() / 2 : vertices.indices.size();
      continue;
    }
    morph(document, primitive, rows(node.contains("weights") ? node : mesh, "weights"), vertices);
    const Paint paint = materials.of(primitive);
    Primitive geometry = geometry_of(vertices, paint);
    const bool is_draco = !extension(primitive, "KHR_draco_mesh_compression").is_null();
    geometry.indices = to_triangles(std::move(vertices.indices), is_draco ? triangles_mode : mode);

    std::map<std::optional<std::size_t>, std::vector<std::uint32_t>> by_bone;
    if (joints.empty()) {
      by_bone[std::nullopt] = geometry.indices;
    } else {
      std::vector<std::optional<std::size_t>> bones = skin(vertices, joints, geometry);
      keep_rigid(geometry, bones);
      for (const std::uint32_t corner : geometry.indices) by_bone[bones[corner]].push_back(corner);
    }
    for (const auto& [bone, corners] : by_bone) {
      out.pieces.push_back({paint.surface, bone});
      out.pieces.back().surface.geometry = select(geometry, corners);
    }
  }
  return out;
}

std::uint64_t count_triangles(const Document& document, const Json& node) {
  std::uint64_t triangles = 0;
  for (const Json& primitive : rows(document.row("meshes", node.at("mesh")), "primitives")) {
    const std::size_t mode = whole(primitive, "mode", triangles_mode);
    if (!has_positions(primitive) || mode < triangles_mode) continue;
    const Json& counted = primitive.contains("indices") ? primitive.at("indices")
                                                        : primitive.at("attributes").at("POSITION");
    const std::size_t count = whole(document.row("accessors", counted).at("count"));
    triangles += mode == triangles_mode ? count / 3 : std::max<std::size_t>(count, 2) - 2;
  }
  return triangles;
}

}  // namespace repnet::convert::gltf_file

#include "repnet/lod/clean.hpp"

#include <fmt/format.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "geometry.hpp"
#include "repnet/try.hpp"
#include "tidy.hpp"

namespace repnet::lod {
namespace {

/// Beyond this, squares of areas overflow a float.
constexpr float largest_number = 1e9F;

template <class Vector>
bool is_usable(const Vector& vector) {
  for (int i = 0; i < Vector::length(); ++i) {
    if (!(std::abs(vector[i]) <= largest_number)) return false;
  }
  return true;
}

Error bad_mesh(std::string cause) {
  return {.code = Errc::malformed,
          .cause = std::move(cause),
          .remedy = "mend the model in a modelling tool, or leave that piece out"};
}

template <class Vector>
Result<> check_attribute(const std::vector<Vector>& values, const Primitive& primitive,
                         std::string_view name, std::string_view material) {
  if (values.empty()) return {};
  if (values.size() != primitive.positions.size()) {
    return bad_mesh(fmt::format("a surface of material '{}' has {} vertices but {} {}s", material,
                                primitive.positions.size(), values.size(), name));
  }
  for (const std::uint32_t index : primitive.indices) {
    if (is_usable(values[index])) continue;
    return bad_mesh(
        fmt::format("vertex {} of material '{}' has a {} that is not finite, or is huge", index,
                    material, name));
  }
  return {};
}

Result<> check(const Primitive& primitive, const Mesh& mesh) {
  if (primitive.material >= mesh.materials.size()) {
    return bad_mesh(fmt::format("a surface names material {}, but there are {}", primitive.material,
                                mesh.materials.size()));
  }
  const Material& material = mesh.materials[primitive.material];
  if (!is_usable(material.colour) || !is_usable(material.emissive) ||
      !is_usable(glm::vec2{material.metallic, material.roughness})) {
    return bad_mesh(fmt::format("material '{}' has a number that is not finite", material.name));
  }
  const auto is_missing = [&](std::uint32_t index) { return index >= primitive.positions.size(); };
  if (primitive.indices.size() % 3 != 0 || std::ranges::any_of(primitive.indices, is_missing)) {
    return bad_mesh(fmt::format("a triangle of material '{}' lacks a vertex", material.name));
  }
  REPNET_CHECK(check_attribute(primitive.positions, primitive, "position", material.name));
  if (!primitive.influences.empty() && primitive.influences.size() != primitive.positions.size())
    return bad_mesh(fmt::format("a vertex of material '{}' lacks its bones", material.name));
  REPNET_CHECK(check_attribute(primitive.colours, primitive, "colour", material.name));
  if (material.reads_uv_set(1)) {
    REPNET_CHECK(
        check_attribute(primitive.second_uvs, primitive, "texture coordinate", material.name));
  }
  if (!material.reads_uv_set(0)) return {};
  return check_attribute(primitive.uvs, primitive, "texture coordinate", material.name);
}

bool has_usable_normals(const Primitive& primitive) {
  return primitive.normals.size() == primitive.positions.size() &&
         std::ranges::all_of(primitive.indices, [&](std::uint32_t index) {
           const glm::vec3& normal = primitive.normals[index];
           return is_usable(normal) && length_squared(normal) > 0;
         });
}

template <class Value>
void append(std::vector<Value>& to, const std::vector<Value>& from) {
  to.insert(to.end(), from.begin(), from.end());
}

/// One primitive for each material, part, zone, switch and set of attributes, with no flat
/// triangles.
Mesh join_primitives(const Mesh& mesh) {
  Mesh joined{.crease_angle_deg = mesh.crease_angle_deg};
  using Key = std::tuple<std::uint32_t, std::optional<PartIndex>, std::optional<ZoneIndex>,
                         std::optional<SwitchIndex>, bool, bool, bool, bool, bool>;
  std::map<Key, std::size_t> places;
  for (const Primitive& from : mesh.primitives) {
    std::vector<std::uint32_t> kept;
    for (std::size_t i = 0; i < from.triangle_count(); ++i) {
      const Corners corners = corners_of(from, i);
      if (area(gather(from.positions, corners)) == 0) continue;
      kept.insert(kept.end(), corners.begin(), corners.end());
    }
    if (kept.empty()) continue;

    const Material& material = mesh.materials[from.material];
    const std::uint32_t slot = find_or_add(joined.materials, material);
    const bool normals = has_usable_normals(from);
    const bool uvs = material.reads_uv_set(0) && !from.uvs.empty();
    const bool second_uvs = material.reads_uv_set(1) && !from.second_uvs.empty();
    const auto [place, is_new] =
        places.try_emplace({slot, from.part, from.zone, from.shown_by, normals, uvs, second_uvs,
                            from.colours.empty(), from.influences.empty()},
                           places.size());
    if (is_new)
      joined.primitives.push_back(
          {.material = slot, .part = from.part, .zone = from.zone, .shown_by = from.shown_by});

    Primitive& to = joined.primitives[place->second];
    const auto base = static_cast<std::uint32_t>(to.positions.size());
    for (const std::uint32_t index : kept) to.indices.push_back(base + index);
    append(to.positions, from.positions);
    append(to.colours, from.colours);
    append(to.influences, from.influences);
    if (normals) append(to.normals, from.normals);
    if (uvs) append(to.uvs, from.uvs);
    if (second_uvs) append(to.second_uvs, from.second_uvs);
  }
  return joined;
}

/// Numbers the vertices in use so that those with equal attributes share a number.
std::vector<std::uint32_t> number_vertices(const Primitive& primitive, bool compare_normals) {
  std::vector<meshopt_Stream> streams;
  const auto compare = [&]<class Value>(const std::vector<Value>& values) {
    if (!values.empty()) streams.push_back({values.data(), sizeof(Value), sizeof(Value)});
  };
  compare(primitive.positions);
  compare(primitive.uvs);
  compare(primitive.second_uvs);
  compare(primitive.colours);
  compare(primitive.influences);
  if (compare_normals) compare(primitive.normals);
  std::vector<std::uint32_t> numbers(primitive.positions.size());
  meshopt_generateVertexRemapMulti(numbers.data(), primitive.indices.data(),
                                   primitive.indices.size(), numbers.size(), streams.data(),
                                   streams.size());
  return numbers;
}

void drop_repeats(Primitive& primitive) {
  const std::vector<std::uint32_t> numbers = number_vertices(primitive, false);
  std::vector<std::pair<Corners, std::uint32_t>> keys;
  keys.reserve(primitive.triangle_count());
  for (std::uint32_t i = 0; i < primitive.triangle_count(); ++i) {
    Corners key = gather(numbers, corners_of(primitive, i));
    std::ranges::rotate(key, std::ranges::min_element(key));
    keys.emplace_back(key, i);
  }
  std::ranges::stable_sort(keys, {}, [](const auto& key) -> const Corners& { return key.first; });
  for (std::size_t i = 1; i < keys.size(); ++i) {
    if (keys[i].first != keys[i - 1].first) continue;
    std::fill_n(&primitive.indices[3 * keys[i].second], 3, no_index);
  }
  std::erase(primitive.indices, no_index);
}

void join_vertices(Primitive& primitive) {
  const std::vector<std::uint32_t> numbers = number_vertices(primitive, true);
  std::vector<std::uint32_t> originals;  // Numbers are given in the order of first use.
  for (std::uint32_t& index : primitive.indices) {
    if (numbers[index] == originals.size()) originals.push_back(index);
    index = numbers[index];
  }
  const auto select = [&]<class Value>(std::vector<Value>& values) {
    if (values.empty()) return;
    std::vector<Value> kept;
    kept.reserve(originals.size());
    for (const std::uint32_t original : originals) kept.push_back(values[original]);
    values = std::move(kept);
  };
  select(primitive.positions);
  select(primitive.normals);
  select(primitive.uvs);
  select(primitive.second_uvs);
  select(primitive.colours);
  select(primitive.influences);
}

}  // namespace

Mesh tidy(const Mesh& mesh) {
  Mesh tidied = join_primitives(mesh);
  for (Primitive& primitive : tidied.primitives) {
    // Vertices are compared as bytes, and adding zero turns -0 into 0.
    for (glm::vec3& position : primitive.positions) position += 0.0F;
    drop_repeats(primitive);
    join_vertices(primitive);
    for (glm::vec3& normal : primitive.normals) {
      if (std::abs(length_squared(normal) - 1) > 1e-4F) normal = direction(normal);
    }
  }
  return tidied;
}

Result<Mesh> clean(const Mesh& mesh) {
  for (const Primitive& primitive : mesh.primitives) REPNET_CHECK(check(primitive, mesh));
  Mesh cleaned = tidy(mesh);
  if (cleaned.primitives.empty()) {
    return Error{.code = Errc::malformed,
                 .cause = "there is no triangle with any area",
                 .remedy = "give a model of surfaces, not of points or lines"};
  }
  return cleaned;
}

}  // namespace repnet::lod

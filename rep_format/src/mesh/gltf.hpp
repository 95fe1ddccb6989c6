#pragma once

#include <bit>
#include <nlohmann/json.hpp>

#include "repnet/bytes.hpp"
#include "repnet/detail/gltf_names.hpp"
#include "repnet/mesh.hpp"

/// What mesh blobs and plain GLBs share of glTF 2.0.
namespace repnet::gltf {

static_assert(std::endian::native == std::endian::little, "glTF data is copied as it lies");

using Json = nlohmann::json;

// An accessor's componentType.
inline constexpr unsigned i8 = 5120;
inline constexpr unsigned u8 = 5121;
inline constexpr unsigned i16 = 5122;
inline constexpr unsigned u16 = 5123;
inline constexpr unsigned u32 = 5125;
inline constexpr unsigned f32 = 5126;

inline constexpr const char* meshopt = "EXT_meshopt_compression";
inline constexpr const char* quantization = "KHR_mesh_quantization";

struct Chunks {
  std::string_view json;
  ByteView binary;
};

[[nodiscard]] Bytes join_glb(const Json& document, ByteView binary);

/// Nothing unless `glb` is exactly a header, a JSON chunk and at most one binary chunk.
[[nodiscard]] std::optional<Chunks> split_glb(ByteView glb);

/// Pads `buffer` to a multiple of four bytes, appends `bytes`, and returns where they start.
std::size_t append_aligned(Bytes& buffer, ByteView bytes);

template <class T>
[[nodiscard]] ByteView bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * sizeof(T)};
}

/// Appends to one of the top-level arrays, and returns the position of the new row.
std::size_t add_row(Json& document, const char* table, Json row);

/// The shortest number that reads back as `value`.
[[nodiscard]] Json number(float value);

template <glm::length_t Length>
[[nodiscard]] Json numbers(const glm::vec<Length, float>& vector) {
  Json array = Json::array();
  for (glm::length_t i = 0; i < Length; ++i) array.push_back(number(vector[i]));
  return array;
}

/// Everything but the images and the transmission, with glTF's defaults left out.
[[nodiscard]] Json material_json(const Material& material);

/// Adds a name to the document's "extensionsUsed", unless it is there.
void note_extension(Json& document, const std::string& name);

/// Adds a row of "materials", and notes its extensions.
void add_material(Json& document, Json material);

}  // namespace repnet::gltf

#include "mesh/gltf.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "repnet/byte_io.hpp"
#include "repnet/text.hpp"

namespace repnet::gltf {
namespace {

constexpr std::uint32_t glb_magic = 0x46546C67;     // "glTF"
constexpr std::uint32_t json_magic = 0x4E4F534A;    // "JSON"
constexpr std::uint32_t binary_magic = 0x004E4942;  // "BIN"
constexpr std::uint32_t glb_version = 2;

using Word = std::array<std::uint8_t, 4>;

std::size_t aligned(std::size_t size) {
  return (size + 3) / 4 * 4;
}

void write_word(Bytes& out, std::size_t value) {
  ByteWriter{out}.append(std::bit_cast<Word>(static_cast<std::uint32_t>(value)));
}

std::uint32_t read_word(ByteReader& reader) {
  return std::bit_cast<std::uint32_t>(reader.array<4>());
}

void write_chunk(Bytes& out, std::uint32_t magic, ByteView content, std::uint8_t padding) {
  write_word(out, aligned(content.size()));
  write_word(out, magic);
  ByteWriter{out}.append(content);
  out.resize(aligned(out.size()), padding);
}

std::optional<ByteView> read_chunk(ByteReader& reader, std::uint32_t magic) {
  const std::uint32_t size = read_word(reader);
  if (read_word(reader) != magic) return std::nullopt;
  const ByteView content = reader.take(size);
  return reader.ok() ? std::optional{content} : std::nullopt;
}

}  // namespace

Bytes join_glb(const Json& document, ByteView binary) {
  const std::string json = document.dump();
  Bytes glb;
  write_word(glb, glb_magic);
  write_word(glb, glb_version);
  write_word(glb, 20 + aligned(json.size()) + (binary.empty() ? 0 : 8 + aligned(binary.size())));
  write_chunk(glb, json_magic, as_bytes(json), ' ');
  if (!binary.empty()) write_chunk(glb, binary_magic, binary, 0);
  return glb;
}

std::optional<Chunks> split_glb(ByteView glb) {
  ByteReader reader{glb};
  const std::uint32_t magic = read_word(reader);
  const std::uint32_t version = read_word(reader);
  const std::uint32_t size = read_word(reader);
  if (magic != glb_magic || version != glb_version || size != glb.size()) return std::nullopt;
  const auto json = read_chunk(reader, json_magic);
  const auto binary = reader.rest().empty() ? ByteView{} : read_chunk(reader, binary_magic);
  if (!json || !binary || !reader.rest().empty()) return std::nullopt;
  return Chunks{.json = as_text(*json), .binary = *binary};
}

std::size_t append_aligned(Bytes& buffer, ByteView bytes) {
  const std::size_t start = aligned(buffer.size());
  buffer.resize(start);
  ByteWriter{buffer}.append(bytes);
  return start;
}

std::size_t add_row(Json& document, const char* table, Json row) {
  Json& rows = document[table];
  rows.push_back(std::move(row));
  return rows.size() - 1;
}

Json number(float value) {
  if (value == std::trunc(value) && std::abs(value) < 1e7F) return static_cast<int>(value);
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.begin(), digits.end(), value).ptr;
  double shortest = 0;
  std::from_chars(digits.data(), end, shortest);
  return static_cast<float>(shortest) == value ? shortest : value;
}

Json material_json(const Material& material) {
  Json json;
  Json& surface = json["pbrMetallicRoughness"];
  surface["metallicFactor"] = number(std::clamp(material.metallic, 0.0F, 1.0F));
  surface["roughnessFactor"] = number(std::clamp(material.roughness, 0.0F, 1.0F));
  if (material.colour != glm::vec4{1}) {
    surface["baseColorFactor"] = numbers(glm::clamp(material.colour, 0.0F, 1.0F));
  }
  if (material.emissive != glm::vec3{0}) {
    json["emissiveFactor"] = numbers(glm::clamp(material.emissive, 0.0F, 1.0F));
  }
  if (!material.name.empty()) json["name"] = to_utf8(material.name);
  if (material.alpha != Material::Alpha::opaque)
    json["alphaMode"] = alpha_modes[at(material.alpha)];
  if (material.two_sided) json["doubleSided"] = true;

  const Material usual;
  if (material.alpha == Material::Alpha::mask && material.alpha_cutoff != usual.alpha_cutoff)
    json["alphaCutoff"] = number(std::clamp(material.alpha_cutoff, 0.0F, 2.0F));
  if (material.unlit) json["extensions"][khr_unlit] = Json::object();
  for (const auto& [extension, key, member, max] : number_factors) {
    if (material.*member != usual.*member)
      json["extensions"][extension][key] = number(std::clamp(material.*member, 0.0F, max));
  }
  for (const auto& [extension, key, member, max] : colour_factors) {
    if (material.*member != usual.*member)
      json["extensions"][extension][key] = numbers(glm::clamp(material.*member, 0.0F, max));
  }
  return json;
}

void note_extension(Json& document, const std::string& name) {
  Json& used = document["extensionsUsed"];
  if (std::ranges::count(used, Json(name)) == 0) used.push_back(name);
}

void add_material(Json& document, Json material) {
  if (material.contains("extensions")) {
    for (const auto& extension : material["extensions"].items())
      note_extension(document, extension.key());
  }
  add_row(document, "materials", std::move(material));
}

}  // namespace repnet::gltf

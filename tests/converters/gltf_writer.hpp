#pragma once

// Writes glTF from the specification, so that the fixtures owe nothing to repnet's own writers.

#include <nlohmann/json.hpp>

#include "repnet/image.hpp"
#include "repnet/mesh.hpp"
#include "repnet/texture_codec.hpp"
#include "support/expect.hpp"

namespace repnet::test {

struct GltfWriter {
  using Json = nlohmann::json;

  Json json{{"asset", {{"version", "2.0"}}}};
  std::string binary;

  std::size_t add(const char* table, Json row) {
    json[table].push_back(std::move(row));
    return json[table].size() - 1;
  }

  template <class T>
  std::size_t view(const std::vector<T>& values) {
    const std::size_t offset = binary.size();
    binary.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    const std::size_t length = binary.size() - offset;
    binary.resize((binary.size() + 3) / 4 * 4);
    return add("bufferViews", {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", length}});
  }

  template <class T>
  std::size_t accessor(const std::vector<T>& values, const char* type, int component = 5126) {
    return add("accessors", {{"bufferView", view(values)},
                             {"componentType", component},
                             {"count", values.size()},
                             {"type", type}});
  }

  std::size_t texture(const Image& image) {
    const std::size_t source =
        add("images", {{"bufferView", view(must(encode_png(image)))}, {"mimeType", "image/png"}});
    return add("textures", {{"source", source}});
  }

  /// A mesh of one primitive.
  std::size_t mesh(const Primitive& faces, const Json& material = Json::object()) {
    Json attributes{{"POSITION", accessor(faces.positions, "VEC3")}};
    if (!faces.normals.empty()) attributes["NORMAL"] = accessor(faces.normals, "VEC3");
    if (!faces.uvs.empty()) attributes["TEXCOORD_0"] = accessor(faces.uvs, "VEC2");
    if (!faces.second_uvs.empty()) attributes["TEXCOORD_1"] = accessor(faces.second_uvs, "VEC2");
    const Json primitive{{"attributes", attributes},
                         {"indices", accessor(faces.indices, "SCALAR", 5125)},
                         {"material", add("materials", material)}};
    return add("meshes", {{"primitives", Json::array({primitive})}});
  }

  /// Adds a node at the top of the scene.
  void show(Json node) { json["scenes"][0]["nodes"].push_back(add("nodes", std::move(node))); }

  [[nodiscard]] std::string glb() const {
    Json whole = json;
    whole["buffers"][0]["byteLength"] = binary.size();
    std::string text = whole.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto word = [](std::size_t value) {
      const auto bytes = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(value));
      return std::string{bytes.begin(), bytes.end()};
    };
    return "glTF" + word(2) + word(28 + text.size() + binary.size()) + word(text.size()) + "JSON" +
           text + word(binary.size()) + std::string{"BIN\0", 4} + binary;
  }
};

}  // namespace repnet::test

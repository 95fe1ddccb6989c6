#include <fmt/format.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/geometric.hpp>

#include "mesh/blob_material.hpp"
#include "mesh/quantise.hpp"
#include "repnet/compression.hpp"
#include "repnet/mesh_codec.hpp"
#include "repnet/normals.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

using gltf::Json;

/// Bytes of memory that one byte of JSON can become, at worst, once parsed.
constexpr std::uint64_t json_swelling = 64;

/// Keeps every position finite, with room for a renderer's arithmetic.
constexpr double max_coordinate_m = 1e12;

Error malformed_mesh(std::string_view problem) {
  return {.code = Errc::malformed,
          .cause = fmt::format("a mesh blob {}", problem),
          .remedy = "pack the model again"};
}

/// How deeply brackets nest, found without building anything.
std::uint64_t nesting_of(std::string_view json) {
  std::int64_t depth = 0;
  std::int64_t deepest = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const char letter = json[i];
    if (letter == '\\') ++i;
    if (letter == '"') quoted = !quoted;
    if (quoted) continue;
    if (letter == '[' || letter == '{') deepest = std::max(deepest, ++depth);
    if (letter == ']' || letter == '}') --depth;
  }
  return deepest;
}

std::size_t component_size(unsigned type) {
  if (type == gltf::i8 || type == gltf::u8) return 1;
  return type == gltf::i16 || type == gltf::u16 ? 2 : 4;
}

/// A buffer view, decompressed.
struct View {
  Bytes bytes;
  std::size_t stride = 0;
};

/// An accessor, known to lie within its view.
struct Column {
  ByteView bytes;
  std::size_t stride = 0;
  std::size_t count = 0;
  unsigned type = 0;

  template <class T>
  [[nodiscard]] T get(std::size_t row) const {
    T value{};
    std::memcpy(&value, bytes.subspan(row * stride, sizeof value).data(), sizeof value);
    return value;
  }
};

glm::vec3 normal_at(const Column& column, std::size_t row) {
  const glm::vec3 stored = column.type == gltf::i8
                               ? glm::vec3{column.get<glm::vec<3, std::int8_t>>(row)}
                               : glm::vec3{column.get<glm::vec<3, std::int16_t>>(row)};
  return stored == glm::vec3{0} ? glm::vec3{0, 1, 0} : glm::normalize(stored);
}

glm::vec4 colour_at(const Column& column, std::size_t row) {
  if (column.type == gltf::u8) return glm::vec4{column.get<glm::vec<4, std::uint8_t>>(row)} / 255.F;
  return glm::vec4{column.get<glm::vec<4, std::uint16_t>>(row)} / 65535.F;
}

std::uint32_t index_at(const Column& column, std::size_t row) {
  return column.type == gltf::u16 ? column.get<std::uint16_t>(row) : column.get<std::uint32_t>(row);
}

class BlobReader : BlobFields {
 public:
  BlobReader(const gltf::Chunks& chunks, const Limits& limits) : chunks_{chunks}, limits_{limits} {}

  Result<Mesh> read_mesh() {
    REPNET_CHECK(parse());
    Mesh mesh;
    read(member(document_, "extras"), "crease", 0, 180, mesh.crease_angle_deg);
    const auto soot_slot = optional_whole(member(document_, "extras"), "soot");
    for (const Json& json : rows(document_, "materials")) {
      REPNET_CHECK(spend(sizeof(Material)));
      Material& material = mesh.materials.emplace_back(read_blob_material(json, *this));
      if (material.texture == soot_slot) material.texture.reset();
    }
    for (const Json& json : rows(document_, "bufferViews")) {
      REPNET_TRY(View view, read_view(member(member(json, "extensions"), gltf::meshopt)));
      views_.push_back(std::move(view));
    }
    for (const Json& json : read_scene()) {
      REPNET_TRY(Primitive primitive, read_primitive(json));
      require(primitive.material < mesh.materials.size(), "material");
      mesh.primitives.push_back(std::move(primitive));
    }
    REPNET_CHECK(fields_valid());
    return mesh;
  }

 private:
  Result<> parse() {
    REPNET_CHECK(spend(chunks_.json.size() * json_swelling));
    REPNET_CHECK(
        limits_.check(&Limits::nesting, nesting_of(chunks_.json), "the nesting of a mesh's JSON"));
    document_ = Json::parse(chunks_.json, nullptr, false);
    if (!document_.is_object()) return malformed_mesh("holds no valid JSON");
    require(member(member(document_, "asset"), "version") == "2.0", "asset");
    for (const Json& name : rows(document_, "extensionsRequired")) {
      if (!require(name.is_string(), "extensionsRequired")) break;
      if (name == gltf::meshopt || name == gltf::quantization) continue;
      return Error{
          .code = Errc::unsupported,
          .cause = "a mesh blob needs the glTF extension " + name.get<std::string>().substr(0, 80),
          .remedy = "use a newer repnet, or pack the model with this one"};
    }
    return fields_valid();
  }

  /// meshoptimizer checks the coded bytes, but asserts on the counts and strides that it is given.
  Result<View> read_view(const Json& json) {
    const std::size_t offset = optional_whole(json, "byteOffset").value_or(0);
    const std::size_t length = whole(json, "byteLength");
    const std::size_t stride = whole(json, "byteStride");
    const std::size_t count = whole(json, "count");
    const bool triangles = member(json, "mode") == "TRIANGLES";
    std::string filter = "NONE";
    read(json, "filter", filter);
    require(whole(json, "buffer") == 0, "buffer");
    require(offset + length <= chunks_.binary.size(), "byteLength");
    require(triangles || member(json, "mode") == "ATTRIBUTES", "mode");
    require(stride == 4 || stride == (triangles ? 2 : 8), "byteStride");
    require(count > 0 && (!triangles || count % 3 == 0), "count");
    require(filter == "NONE" || (!triangles && (filter == "OCTAHEDRAL" || filter == "EXPONENTIAL")),
            "filter");
    REPNET_CHECK(fields_valid());
    REPNET_CHECK(spend(count * stride));

    View view{.bytes = Bytes(count * stride), .stride = stride};
    const std::uint8_t* coded = chunks_.binary.subspan(offset).data();
    const int status =
        triangles ? meshopt_decodeIndexBuffer(view.bytes.data(), count, stride, coded, length)
                  : meshopt_decodeVertexBuffer(view.bytes.data(), count, stride, coded, length);
    if (status != 0) return malformed_mesh("has damaged vertices or indices");
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(view.bytes.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(view.bytes.data(), count, stride);
    return view;
  }

  /// Takes the grid from the one node, and returns the primitives of the one mesh.
  std::span<const Json> read_scene() {
    const std::span nodes = rows(document_, "nodes");
    const std::span meshes = rows(document_, "meshes");
    if (meshes.empty()) return {};
    if (!require(nodes.size() == 1, "nodes") || !require(meshes.size() == 1, "meshes")) return {};
    glm::vec3 scale{1};
    read(nodes[0], "scale", 0, max_coordinate_m, scale);
    read(nodes[0], "translation", -max_coordinate_m, max_coordinate_m, grid_.origin);
    require(scale == glm::vec3{scale.x}, "scale");
    grid_.step = scale.x;
    return rows(meshes[0], "primitives");
  }

  /// The accessor that `key` names. It has no rows if it is absent or at fault.
  Column column(const Json& owner, const char* key, std::size_t components,
                std::initializer_list<unsigned> types) {
    const auto index = optional_whole(owner, key);
    const std::span accessors = rows(document_, "accessors");
    if (!index || !require(*index < accessors.size(), key)) return {};
    const Json& json = accessors[*index];
    const std::size_t view_index = whole(json, "bufferView");
    if (!require(view_index < views_.size(), "bufferView")) return {};

    const View& view = views_[view_index];
    const std::size_t offset = optional_whole(json, "byteOffset").value_or(0);
    const std::size_t count = whole(json, "count");
    const unsigned type = whole(json, "componentType");
    const std::string shape = components == 1 ? "SCALAR" : fmt::format("VEC{}", components);
    const bool valid = std::ranges::count(types, type) > 0 && member(json, "type") == shape &&
                       components * component_size(type) <= view.stride && count > 0 &&
                       offset + count * view.stride <= view.bytes.size();
    if (!require(valid, key)) return {};
    return {ByteView{view.bytes}.subspan(offset), view.stride, count, type};
  }

  Result<Primitive> read_primitive(const Json& json) {
    Primitive primitive{.material = whole(json, "material")};
    const Json& extras = member(json, "extras");
    if (const auto part = optional_whole(extras, "part")) primitive.part = PartIndex{*part};
    if (const auto zone = optional_whole(extras, "zone")) primitive.zone = ZoneIndex{*zone};
    if (const auto index = optional_whole(extras, "switch"))
      primitive.shown_by = SwitchIndex{*index};
    require(optional_whole(json, "mode").value_or(4) == 4, "mode");

    const Column indices = column(json, "indices", 1, {gltf::u16, gltf::u32});
    require(indices.count > 0 && indices.count % 3 == 0, "indices");
    REPNET_CHECK(fields_valid());
    REPNET_CHECK(spend(sizeof(Primitive) + indices.count * sizeof(std::uint32_t)));
    primitive.indices.resize(indices.count);
    for (std::size_t i = 0; i < indices.count; ++i) primitive.indices[i] = index_at(indices, i);

    const auto [first, last] = std::ranges::minmax(primitive.indices);
    for (std::uint32_t& index : primitive.indices) index -= first;
    REPNET_CHECK(read_vertices(member(json, "attributes"), first, last, primitive));
    return primitive;
  }

  Result<> read_vertices(const Json& json, std::size_t first, std::size_t last, Primitive& out) {
    const Column positions = column(json, "POSITION", 3, {gltf::u16});
    const Column normals = column(json, "NORMAL", 3, {gltf::i8, gltf::i16});
    const Column uvs = column(json, "TEXCOORD_0", 2, {gltf::f32});
    const Column second_uvs = column(json, "TEXCOORD_1", 2, {gltf::f32});
    const Column colours = column(json, "COLOR_0", 4, {gltf::u8, gltf::u16});
    const Column bones = column(json, "JOINTS_0", 4, {gltf::u8});
    const Column weights = column(json, "WEIGHTS_0", 4, {gltf::u8});
    require(bones.count == weights.count, "WEIGHTS_0");
    require(last < positions.count, "indices");
    for (const Column* other : {&normals, &uvs, &second_uvs, &colours, &bones}) {
      require(other->count == 0 || other->count == positions.count, "count");
    }
    REPNET_CHECK(fields_valid());

    // Rebuilding normals can give every corner a vertex of its own.
    const std::size_t count = last - first + 1;
    const std::size_t most = count + (normals.count == 0 ? out.indices.size() : 0);
    const std::size_t vertex_size =
        2 * sizeof(glm::vec3) + (uvs.count > 0 ? sizeof(glm::vec2) : 0) +
        (second_uvs.count > 0 ? sizeof(glm::vec2) : 0) +
        (colours.count > 0 ? sizeof(glm::vec4) : 0) + (bones.count > 0 ? sizeof(Influence) : 0);
    REPNET_CHECK(spend(most * vertex_size));

    const auto fill = [&](auto& attribute, const Column& from, auto value_at) {
      if (from.count > 0) attribute.resize(count);
      for (std::size_t i = 0; i < attribute.size(); ++i) attribute[i] = value_at(from, first + i);
    };
    fill(out.positions, positions, [&](const Column& from, std::size_t row) {
      const glm::dvec3 cell = from.get<glm::vec<3, std::uint16_t>>(row);
      return glm::dvec3{grid_.origin} + cell * double{grid_.step};
    });
    const auto uv_at = [&](const Column& from, std::size_t row) {
      const auto uv = from.get<glm::vec2>(row);
      require(std::isfinite(uv.x) && std::isfinite(uv.y), "TEXCOORD");
      return uv;
    };
    fill(out.uvs, uvs, uv_at);
    fill(out.second_uvs, second_uvs, uv_at);
    fill(out.normals, normals, normal_at);
    fill(out.colours, colours, colour_at);
    fill(out.influences, bones, [&](const Column& from, std::size_t row) {
      using Four = std::array<std::uint8_t, 4>;
      return Influence{from.get<Four>(row), weights.get<Four>(row)};
    });
    return {};
  }

  /// Counts memory before it is taken: accessors can name the same bytes many times over.
  Result<> spend(std::uint64_t bytes) {
    spent_ += bytes;
    return limits_.check(&Limits::decoded_bytes, spent_, "the size of a decoded mesh");
  }

  Result<> fields_valid() const {
    if (bad_key() == nullptr) return {};
    return malformed_mesh(fmt::format("has a missing or wrong \"{}\"", bad_key()));
  }

  gltf::Chunks chunks_;
  Limits limits_;
  Json document_;
  std::vector<View> views_;
  Grid grid_;
  std::uint64_t spent_ = 0;
};

Result<Mesh> read_stored(ByteView blob, const Limits& limits) {
  REPNET_CHECK(limits.check(&Limits::blob_bytes, blob.size(), "the size of a mesh blob"));
  REPNET_TRY(const Bytes glb, decompress(blob, limits.decoded_bytes));
  const auto chunks = gltf::split_glb(glb);
  if (!chunks) return malformed_mesh("holds no glTF 2.0 binary");
  return BlobReader{*chunks, limits}.read_mesh();
}

}  // namespace

Result<Mesh> decode_mesh(ByteView blob, const Limits& limits) {
  REPNET_TRY(Mesh mesh, read_stored(blob, limits));
  rebuild_normals(mesh);
  return mesh;
}

}  // namespace repnet

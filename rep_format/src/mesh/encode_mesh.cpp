#include <meshoptimizer.h>

#include <glm/geometric.hpp>
#include <map>
#include <mutex>

#include "mesh/blob_material.hpp"
#include "mesh/quantise.hpp"
#include "mesh/vertex_stream.hpp"
#include "repnet/compression.hpp"
#include "repnet/mesh_codec.hpp"

namespace repnet {
namespace {

using gltf::Json;

struct VertexLayout {
  bool normals = false;
  bool uvs = false;
  bool colours = false;
  bool second_uvs = false;
  bool influences = false;
  auto operator<=>(const VertexLayout&) const = default;
};

/// The primitives of one layout share their accessors, each using a run of the vertices. That
/// costs far less JSON than accessors of their own, and the index codec sees one rising sequence.
struct Pool : PackedPrimitive {
  Json attributes;
  std::size_t index_view = 0;

  [[nodiscard]] std::size_t index_size() const { return vertices.size() < 0x10000 ? 2 : 4; }
};

/// Where a primitive's indices are in its pool.
struct Run {
  const Primitive* primitive;
  const Pool* pool;
  std::size_t first_index;
};

/// For each set of UVs, how much the maps on it magnify an error. A map that repeats very often is
/// fine grain, whose exact place nobody can see, so this has a bound.
glm::vec2 uv_magnification(const Primitive& primitive, const Mesh& mesh) {
  constexpr float most = 16;
  glm::vec2 magnification{1};
  if (primitive.material >= mesh.materials.size()) return magnification;
  for (const Material::Map& map : mesh.materials[primitive.material].maps) {
    float& of_set = magnification[map.uv_set == 0 ? 0 : 1];
    of_set = std::max({of_set, glm::length(map.transform[0]), glm::length(map.transform[1])});
  }
  return glm::min(magnification, most);
}

class BlobWriter {
 public:
  explicit BlobWriter(const Quantisation& quantisation) : quantisation_{quantisation} {
    // The version that the glTF extension requires. It is global to the library.
    static std::once_flag version_set;
    std::call_once(version_set, [] { meshopt_encodeIndexVersion(1); });
  }

  Bytes write(const Mesh& mesh, std::optional<std::uint32_t> soot_slot) {
    document_["asset"]["version"] = "2.0";
    document_["extras"]["crease"] = gltf::number(std::clamp(mesh.crease_angle_deg, 0.0F, 180.0F));
    if (soot_slot) document_["extras"]["soot"] = *soot_slot;
    for (Material material : mesh.materials) {
      if (!material.texture) material.texture = soot_slot;
      gltf::add_material(document_, to_blob_json(material));
    }
    if (mesh.triangle_count() > 0) add_geometry(mesh);
    return gltf::join_glb(document_, binary_);
  }

 private:
  void add_geometry(const Mesh& mesh) {
    const Grid grid = Grid::spanning(mesh.bounds(), quantisation_.position_step_m);
    std::map<VertexLayout, Pool> pools;
    std::vector<Run> runs;
    for (const Primitive& primitive : mesh.primitives) {
      if (primitive.indices.empty()) continue;
      Pool& pool = pools[{.normals = !primitive.normals.empty(),
                          .uvs = !primitive.uvs.empty(),
                          .colours = !primitive.colours.empty(),
                          .second_uvs = !primitive.second_uvs.empty(),
                          .influences = !primitive.influences.empty()}];
      runs.push_back({.primitive = &primitive, .pool = &pool, .first_index = pool.indices.size()});
      const PackedPrimitive packed =
          quantise(primitive, grid, quantisation_, uv_magnification(primitive, mesh));
      const auto base = static_cast<std::uint32_t>(pool.vertices.size());
      for (const std::uint32_t index : packed.indices) pool.indices.push_back(base + index);
      pool.vertices.insert(pool.vertices.end(), packed.vertices.begin(), packed.vertices.end());
    }
    for (auto& [layout, pool] : pools) add_attributes(layout, pool);
    for (auto& [layout, pool] : pools) add_indices(pool);
    for (const Run& run : runs) add_primitive(run);

    add("nodes", {{"mesh", 0},
                  {"scale", gltf::numbers(glm::vec3{grid.step})},
                  {"translation", gltf::numbers(grid.origin)}});
    add("scenes", {{"nodes", {0}}});
    add("buffers", {{"byteLength", binary_.size()}});
    add("buffers", {{"byteLength", decoded_size_}});
    for (const char* name : {gltf::meshopt, gltf::quantization}) {
      gltf::note_extension(document_, name);
      document_["extensionsRequired"].push_back(name);
    }
  }

  void add_attributes(const VertexLayout& layout, Pool& pool) {
    const auto add_one = [&](const char* name, auto field, std::size_t stride, const char* filter,
                             Json accessor) {
      Bytes values;
      values.reserve(pool.vertices.size() * stride);
      for (const PackedVertex& vertex : pool.vertices) {
        const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(vertex.*field);
        values.insert(values.end(), bytes.begin(), bytes.begin() + stride);
      }
      accessor["bufferView"] = add_vertex_view(values, stride, filter);
      accessor["count"] = pool.vertices.size();
      pool.attributes[name] = add("accessors", std::move(accessor));
    };
    add_one("POSITION", &PackedVertex::position, 8, nullptr, position_accessor(pool));
    if (layout.normals) {
      const std::size_t stride = stride_for(quantisation_.normal_bits);
      add_one("NORMAL", &PackedVertex::normal, stride, "OCTAHEDRAL",
              {{"componentType", stride == 4 ? gltf::i8 : gltf::i16},
               {"normalized", true},
               {"type", "VEC3"}});
    }
    if (layout.uvs || layout.second_uvs) {  // glTF numbers its sets without a gap.
      add_one("TEXCOORD_0", &PackedVertex::uv, 8, "EXPONENTIAL",
              {{"componentType", gltf::f32}, {"type", "VEC2"}});
    }
    if (layout.second_uvs) {
      add_one("TEXCOORD_1", &PackedVertex::second_uv, 8, "EXPONENTIAL",
              {{"componentType", gltf::f32}, {"type", "VEC2"}});
    }
    if (layout.influences) {
      add_one("JOINTS_0", &PackedVertex::bones, 4, nullptr,
              {{"componentType", gltf::u8}, {"type", "VEC4"}});
      add_one("WEIGHTS_0", &PackedVertex::weights, 4, nullptr,
              {{"componentType", gltf::u8}, {"normalized", true}, {"type", "VEC4"}});
    }
    if (layout.colours) {
      const std::size_t stride = stride_for(quantisation_.colour_bits);
      add_one("COLOR_0", &PackedVertex::colour, stride, nullptr,
              {{"componentType", stride == 4 ? gltf::u8 : gltf::u16},
               {"normalized", true},
               {"type", "VEC4"}});
    }
  }

  static Json position_accessor(const Pool& pool) {
    Bounds cells;
    for (const PackedVertex& vertex : pool.vertices) {
      cells.include({vertex.position[0], vertex.position[1], vertex.position[2]});
    }
    return {{"componentType", gltf::u16},
            {"min", gltf::numbers(cells.min)},
            {"max", gltf::numbers(cells.max)},
            {"type", "VEC3"}};
  }

  std::size_t add_vertex_view(ByteView values, std::size_t stride, const char* filter) {
    const std::size_t count = values.size() / stride;
    Json view = place(encode_vertex_stream(values, stride), count, stride, "ATTRIBUTES");
    view["byteStride"] = stride;
    if (filter != nullptr) view["extensions"][gltf::meshopt]["filter"] = filter;
    return add("bufferViews", std::move(view));
  }

  void add_indices(Pool& pool) {
    const std::size_t count = pool.indices.size();
    Bytes coded(meshopt_encodeIndexBufferBound(count, pool.vertices.size()));
    coded.resize(meshopt_encodeIndexBuffer(coded.data(), coded.size(), pool.indices.data(), count));
    pool.index_view = add("bufferViews", place(coded, count, pool.index_size(), "TRIANGLES"));
  }

  /// Stores coded bytes in buffer 0, and returns the view of buffer 1 that they decode to.
  Json place(ByteView coded, std::size_t count, std::size_t stride, const char* mode) {
    Json view{{"buffer", 1}, {"byteLength", count * stride}};
    if (decoded_size_ > 0) view["byteOffset"] = decoded_size_;
    decoded_size_ += (count * stride + 3) / 4 * 4;

    Json& source = view["extensions"][gltf::meshopt];
    source = {{"buffer", 0},
              {"byteLength", coded.size()},
              {"byteStride", stride},
              {"count", count},
              {"mode", mode}};
    if (const std::size_t offset = gltf::append_aligned(binary_, coded); offset > 0) {
      source["byteOffset"] = offset;
    }
    return view;
  }

  void add_primitive(const Run& run) {
    const std::size_t index_size = run.pool->index_size();
    Json indices{{"bufferView", run.pool->index_view},
                 {"componentType", index_size == 2 ? gltf::u16 : gltf::u32},
                 {"count", run.primitive->indices.size()},
                 {"type", "SCALAR"}};
    if (run.first_index > 0) indices["byteOffset"] = run.first_index * index_size;

    Json json{{"attributes", run.pool->attributes},
              {"indices", add("accessors", std::move(indices))},
              {"material", run.primitive->material}};
    if (run.primitive->part) json["extras"]["part"] = at(*run.primitive->part);
    if (run.primitive->zone) json["extras"]["zone"] = at(*run.primitive->zone);
    if (run.primitive->shown_by) json["extras"]["switch"] = at(*run.primitive->shown_by);
    document_["meshes"][0]["primitives"].push_back(std::move(json));
  }

  std::size_t add(const char* table, Json row) {
    return gltf::add_row(document_, table, std::move(row));
  }

  Quantisation quantisation_;
  Json document_;
  Bytes binary_;
  std::size_t decoded_size_ = 0;
};

}  // namespace

Bytes encode_mesh(const Mesh& mesh, const Quantisation& quantisation) {
  return encode_mesh(mesh, quantisation, std::nullopt);
}

Bytes encode_mesh(const Mesh& mesh, const Quantisation& quantisation,
                  std::optional<std::uint32_t> soot_slot) {
  return compress(BlobWriter{quantisation}.write(mesh, soot_slot), 19);
}

}  // namespace repnet

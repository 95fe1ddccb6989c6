#include "mesh/glb_writer.hpp"

#include <fmt/format.h>

#include <glm/geometric.hpp>
#include <map>
#include <variant>

#include <glm/gtc/matrix_transform.hpp>
#include "mesh/gltf.hpp"
#include "repnet/normals.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

using gltf::Json;

constexpr unsigned vertex_target = 34962;
constexpr unsigned index_target = 34963;

Error missing(std::string_view kind, std::size_t index) {
  return {.code = Errc::invalid_argument,
          .cause = fmt::format("the model lacks {} {}, which it names", kind, index),
          .remedy = "give the mesh with its own parts and textures"};
}

/// KHR_texture_transform has no shear, and the importers make none.
Json transform_json(const glm::mat3x2& transform) {
  const float rotation = std::atan2(-transform[0].y, transform[0].x);
  const glm::vec2 scale{glm::length(transform[0]),
                        glm::dot(transform[1], glm::vec2{std::sin(rotation), std::cos(rotation)})};
  return {{"offset", gltf::numbers(transform[2])},
          {"rotation", gltf::number(rotation)},
          {"scale", gltf::numbers(scale)}};
}

glm::vec4 xyzw(const glm::quat& turn) {
  return {turn.x, turn.y, turn.z, turn.w};
}

class PlainWriter {
 public:
  /// For each slot, pixels to be written as PNG, or a WebP blob.
  using Source = std::variant<const Image*, const Blob*>;

  PlainWriter(std::vector<Source> textures, std::vector<Source> maps, PngEncoder encode = nullptr)
      : textures_{std::move(textures)}, maps_{std::move(maps)}, encode_png_{encode} {}

  Result<Bytes> write(Mesh mesh, std::span<const Part> parts, std::string_view name,
                      const GlbExtras& extras) {
    document_["asset"] = {{"generator", "repnet"}, {"version", "2.0"}};
    document_["scene"] = 0;
    add("scenes", {{"nodes", {0}}});
    add("nodes", {{"name", to_utf8(name)}});
    for (std::size_t i = 0; i < parts.size(); ++i) REPNET_CHECK(add_node(parts, i));
    for (const Light& light : extras.lights) REPNET_CHECK(add_light(light, parts));
    for (const Station& station : extras.stations) {
      REPNET_CHECK(
          add_at({{"name", to_utf8(station.name)}, {"extras", {{"station", station.number}}}},
                 station.place, glm::mat3{station.mounting({})}, parts));
    }
    for (const GlbExtras::NamedClip& clip : extras.clips) REPNET_CHECK(add_clip(clip, parts));

    rebuild_normals(mesh);  // Without them a glTF viewer shades every face flat.
    for (const Material& material : mesh.materials) REPNET_CHECK(add_material(material));
    for (Primitive& primitive : mesh.primitives) {
      if (primitive.indices.empty()) continue;
      if (primitive.material >= mesh.materials.size()) {
        return missing("material", primitive.material);
      }
      if (primitive.part && at(*primitive.part) >= parts.size()) {
        return missing("part", at(*primitive.part));
      }
      const Material& material = mesh.materials[primitive.material];
      const std::size_t count = primitive.positions.size();
      if (material.reads_uv_set(1)) primitive.second_uvs.resize(count, glm::vec2{0});
      if (material.reads_uv_set(0) || !primitive.second_uvs.empty())
        primitive.uvs.resize(count, glm::vec2{0});
      add_primitive(std::move(primitive), parts);
    }

    if (!binary_.empty()) add("buffers", {{"byteLength", binary_.size()}});
    Bytes glb = gltf::join_glb(document_, binary_);
    if (glb.size() <= std::numeric_limits<std::uint32_t>::max()) return glb;
    return Error{.code = Errc::limit_exceeded,
                 .cause = "the model is over the 4 GiB that a GLB can hold",
                 .remedy = "export a coarser level"};
  }

 private:
  /// Node 0 is the hull, and node i + 1 is part i.
  static std::size_t node_of(std::optional<PartIndex> part) { return part ? at(*part) + 1 : 0; }

  static glm::vec3 pivot_of(std::optional<PartIndex> part, std::span<const Part> parts) {
    return part ? parts[at(*part)].pivot : glm::vec3{0};
  }

  Result<> add_node(std::span<const Part> parts, std::size_t index) {
    const Part& part = parts[index];
    if (part.parent && at(*part.parent) >= index) return missing("earlier part", at(*part.parent));
    Json node{{"name", to_utf8(part.name)},
              {"translation", gltf::numbers(part.pivot - pivot_of(part.parent, parts))}};
    if (part.dis_class != part_class::none) node["extras"]["dis_class"] = part.dis_class;
    add_under(node_of(part.parent), std::move(node));
    return {};
  }

  std::size_t add_under(std::size_t parent, Json node) {
    const std::size_t added = add("nodes", std::move(node));
    document_["nodes"][parent]["children"].push_back(added);
    return added;
  }

  Result<> add_at(Json node, const Place& place, const glm::mat3& turn,
                  std::span<const Part> parts) {
    if (place.part && at(*place.part) >= parts.size()) return missing("part", at(*place.part));
    node["translation"] = gltf::numbers(place.position - pivot_of(place.part, parts));
    node["rotation"] = gltf::numbers(xyzw(glm::normalize(glm::quat_cast(turn))));
    add_under(node_of(place.part), std::move(node));
    return {};
  }

  Result<> add_light(const Light& light, std::span<const Part> parts) {
    constexpr const char* khr_lights = "KHR_lights_punctual";
    if (light.is_covert) return {};
    Json json{{"name", to_utf8(light.name)},
              {"type", light.cone_deg > 0 && light.cone_deg <= 180 ? "spot" : "point"},
              {"color", gltf::numbers(glm::min(light.colour, 1.0F))},
              {"intensity", gltf::number(light.intensity_cd)}};
    if (json["type"] == "spot") json["spot"]["outerConeAngle"] = glm::radians(light.cone_deg / 2.0);
    gltf::note_extension(document_, khr_lights);
    Json node{{"name", json["name"]}};
    node["extensions"][khr_lights]["light"] =
        gltf::add_row(document_["extensions"][khr_lights], "lights", json);
    // A glTF light shines along its node's -Z.
    const glm::vec3 beam = glm::normalize(light.place.direction);
    const glm::vec3 up = std::abs(beam.y) < 0.9F ? glm::vec3{0, 1, 0} : glm::vec3{0, 0, 1};
    return add_at(std::move(node), light.place, glm::mat3_cast(glm::quatLookAtRH(beam, up)), parts);
  }

  void add_skeleton(std::span<const Animation::Track> tracks) {
    std::vector<glm::mat4> inverse_binds;
    for (const auto& [parent, pivot] : tracks) {
      const glm::vec3 offset = pivot - (parent ? tracks[*parent].pivot : glm::vec3{0});
      bones_.push_back(
          add_under(parent ? bones_[*parent] : 0, {{"name", fmt::format("bone_{}", bones_.size())},
                                                   {"translation", gltf::numbers(offset)}}));
      inverse_binds.push_back(glm::translate(glm::mat4{1}, -pivot));
    }
    add("skins",
        {{"joints", bones_},
         {"inverseBindMatrices", add_accessor(inverse_binds, gltf::f32, {}, {{"type", "MAT4"}})}});
    skinned_node_ = add("nodes", {{"name", "skin"}, {"skin", 0}});
    document_["scenes"][0]["nodes"].push_back(*skinned_node_);
  }

  Result<> add_clip(const GlbExtras::NamedClip& clip, std::span<const Part> parts) {
    const Animation& animation = *clip.animation;
    const std::size_t tracks = animation.tracks().size();
    if (clip.parts.empty() && bones_.empty()) add_skeleton(animation.tracks());
    std::vector<std::size_t> nodes = clip.parts.empty() ? bones_ : std::vector<std::size_t>{};
    for (const PartIndex part : clip.parts) {
      if (at(part) >= parts.size()) return missing("part", at(part));
      nodes.push_back(node_of(part));
    }
    if (nodes.size() != tracks) return missing("a node for track", std::min(nodes.size(), tracks));

    std::vector<float> times(animation.frames());
    const float step_s = std::max(animation.duration_s(), 1e-3F) /
                         std::max(static_cast<float>(times.size() - 1), 1.0F);
    for (std::size_t i = 0; i < times.size(); ++i) times[i] = step_s * static_cast<float>(i);
    const std::size_t input =
        add_accessor(times, gltf::f32, {},
                     {{"type", "SCALAR"}, {"min", {0}}, {"max", {gltf::number(times.back())}}});
    Json json{{"name", to_utf8(clip.name)}};
    for (std::size_t track = 0; track < tracks; ++track) {
      const auto add_channel = [&](const char* path, auto value_of) {
        std::vector<decltype(value_of(Animation::Key{}))> values;
        for (std::size_t i = track; i < animation.keys().size(); i += tracks)
          values.push_back(value_of(animation.keys()[i]));
        const Json shape{{"type", fmt::format("VEC{}", values.front().length())}};
        const std::size_t sampler = gltf::add_row(
            json, "samplers",
            {{"input", input}, {"output", add_accessor(values, gltf::f32, {}, shape)}});
        gltf::add_row(json, "channels",
                      {{"sampler", sampler}, {"target", {{"node", nodes[track]}, {"path", path}}}});
      };
      const Json& given = document_["nodes"][nodes[track]]["translation"];
      const glm::vec3 rest{given[0].get<float>(), given[1].get<float>(), given[2].get<float>()};
      add_channel("translation", [&](const Animation::Key& key) { return rest + key.translation; });
      add_channel("rotation", [](const Animation::Key& key) { return xyzw(key.rotation); });
      add_channel("scale", [](const Animation::Key& key) { return glm::vec3{key.scale}; });
    }
    add("animations", std::move(json));
    return {};
  }

  /// In full: with its maps' own factors, and its glass as transmission and not as blending.
  Result<> add_material(Material material) {
    if (maps_.empty()) material.maps.clear();
    for (const Material::Map& map : material.maps) material.set_value_for(map.kind, map.factor);
    if (material.transmission) {
      material.alpha = material.transmission->alpha;
      material.colour.a = material.transmission->opacity;
    }
    Json json = gltf::material_json(material);
    if (material.transmission) {
      json["extensions"][gltf::khr_transmission]["transmissionFactor"] =
          gltf::number(material.transmission->factor);
    }
    if (material.texture) {
      REPNET_TRY(json["pbrMetallicRoughness"]["baseColorTexture"]["index"],
                 add_texture(textures_, *material.texture, material.wrap_u, material.wrap_v));
    }
    for (const Material::Map& map : material.maps) REPNET_CHECK(add_map(map, json));
    gltf::add_material(document_, std::move(json));
    return {};
  }

  Result<> add_map(const Material::Map& map, Json& material) {
    const auto [extension, own_factor] = gltf::map_places[at(map.kind)];
    Json* owner = extension != nullptr ? &material["extensions"][extension] : &material;
    if (map.kind == Material::Map::Kind::metallic_roughness)
      owner = &material["pbrMetallicRoughness"];
    Json& json = (*owner)[fmt::format("{}Texture", to_string(map.kind))];
    REPNET_TRY(json["index"], add_texture(maps_, map.slot, map.wrap_u, map.wrap_v));
    if (own_factor != nullptr && map.factor.x != 1) json[own_factor] = gltf::number(map.factor.x);
    if (map.uv_set != 0) json["texCoord"] = 1;
    if (map.transform == glm::mat3x2{1}) return {};
    json["extensions"][gltf::khr_texture_transform] = transform_json(map.transform);
    gltf::note_extension(document_, gltf::khr_texture_transform);
    return {};
  }

  Result<std::size_t> add_texture(std::span<const Source> sources, std::uint32_t slot,
                                  Material::Wrap wrap_u, Material::Wrap wrap_v) {
    constexpr const char* ext_webp = "EXT_texture_webp";
    if (slot >= sources.size() || sources[slot] == Source{}) return missing("texture", slot);
    Json texture{{"sampler", add_once("samplers", {{"wrapS", gltf::wrap_code(wrap_u)},
                                                   {"wrapT", gltf::wrap_code(wrap_v)}})}};
    if (const auto* webp = std::get_if<const Blob*>(&sources[slot])) {
      texture["extensions"][ext_webp]["source"] = add_webp(**webp);
      gltf::note_extension(document_, ext_webp);
      document_["extensionsRequired"] = Json::array({ext_webp});
    } else {
      REPNET_TRY(texture["source"], add_png(*std::get<const Image*>(sources[slot])));
    }
    return add_once("textures", std::move(texture));
  }

  Result<std::size_t> add_png(const Image& image) {
    if (const auto known = pngs_.find(&image); known != pngs_.end()) return known->second;
    REPNET_TRY(const Bytes png, encode_png_(image));
    return pngs_[&image] = add_image(png, "image/png");
  }

  std::size_t add_webp(const Blob& blob) {
    const auto [entry, is_new] = webps_.try_emplace(blob.digest());
    if (is_new) entry->second = add_image(blob.bytes(), "image/webp");
    return entry->second;
  }

  std::size_t add_image(ByteView file, const char* type) {
    return add("images", {{"bufferView", add("bufferViews", store(file))}, {"mimeType", type}});
  }

  void add_primitive(Primitive primitive, std::span<const Part> parts) {
    Bounds bounds;
    for (glm::vec3& position : primitive.positions) {
      position -= pivot_of(primitive.part, parts);
      bounds.include(position);
    }
    for (glm::vec3& normal : primitive.normals) {
      normal = glm::length(normal) > 0 ? glm::normalize(normal) : glm::vec3{0, 1, 0};
    }
    for (glm::vec4& colour : primitive.colours) colour = glm::clamp(colour, 0.0F, 1.0F);

    Json json{{"material", primitive.material}, {"indices", add_indices(primitive)}};
    const auto add_attribute = [&](const char* name, const auto& values, Json accessor) {
      if (values.empty()) return;
      json["attributes"][name] =
          add_accessor(values, gltf::f32, vertex_target, std::move(accessor));
    };
    add_attribute(
        "POSITION", primitive.positions,
        {{"type", "VEC3"}, {"min", gltf::numbers(bounds.min)}, {"max", gltf::numbers(bounds.max)}});
    add_attribute("NORMAL", primitive.normals, {{"type", "VEC3"}});
    add_attribute("TEXCOORD_0", primitive.uvs, {{"type", "VEC2"}});
    add_attribute("TEXCOORD_1", primitive.second_uvs, {{"type", "VEC2"}});
    add_attribute("COLOR_0", primitive.colours, {{"type", "VEC4"}});

    const bool is_skinned = skinned_node_ && !primitive.influences.empty();
    if (is_skinned) add_influences(primitive.influences, json["attributes"]);

    Json& node = document_["nodes"][is_skinned ? *skinned_node_ : node_of(primitive.part)];
    if (!node.contains("mesh")) node["mesh"] = add("meshes", {{"name", node["name"]}});
    document_["meshes"][node["mesh"].get<std::size_t>()]["primitives"].push_back(std::move(json));
  }

  void add_influences(std::span<const Influence> influences, Json& attributes) {
    std::vector<std::array<std::uint8_t, 4>> bones;
    std::vector<std::array<std::uint8_t, 4>> weights;
    for (const Influence& influence : influences) {
      bones.push_back(influence.bones);
      weights.push_back(influence.weights);
    }
    attributes["JOINTS_0"] = add_accessor(bones, gltf::u8, vertex_target, {{"type", "VEC4"}});
    attributes["WEIGHTS_0"] =
        add_accessor(weights, gltf::u8, vertex_target, {{"type", "VEC4"}, {"normalized", true}});
  }

  std::size_t add_indices(const Primitive& primitive) {
    const Json scalar{{"type", "SCALAR"}};
    if (primitive.positions.size() > 0xFFFF) {
      return add_accessor(primitive.indices, gltf::u32, index_target, scalar);
    }
    const std::vector<std::uint16_t> narrow(primitive.indices.begin(), primitive.indices.end());
    return add_accessor(narrow, gltf::u16, index_target, scalar);
  }

  template <class T>
  std::size_t add_accessor(const std::vector<T>& values, unsigned type,
                           std::optional<unsigned> target, Json accessor) {
    Json view = store(gltf::bytes_of(values));
    if (target) view["target"] = *target;
    accessor["bufferView"] = add("bufferViews", std::move(view));
    accessor["componentType"] = type;
    accessor["count"] = values.size();
    return add("accessors", std::move(accessor));
  }

  /// Appends to the buffer, and returns a view of what was appended.
  Json store(ByteView bytes) {
    return {{"buffer", 0},
            {"byteOffset", gltf::append_aligned(binary_, bytes)},
            {"byteLength", bytes.size()}};
  }

  std::size_t add_once(const char* table, Json row) {
    const auto [entry, is_new] = shared_rows_.try_emplace(row.dump());
    if (is_new) entry->second = add(table, std::move(row));
    return entry->second;
  }

  std::size_t add(const char* table, Json row) {
    return gltf::add_row(document_, table, std::move(row));
  }

  std::vector<Source> textures_;
  std::vector<Source> maps_;
  PngEncoder encode_png_;
  Json document_;
  Bytes binary_;
  std::vector<std::size_t> bones_;  ///< Their nodes.
  std::optional<std::size_t> skinned_node_;
  std::map<const Image*, std::size_t> pngs_;
  std::map<Digest, std::size_t> webps_;
  std::map<std::string, std::size_t> shared_rows_;
};

std::vector<PlainWriter::Source> sources_of(std::span<const std::shared_ptr<const Image>> images) {
  std::vector<PlainWriter::Source> sources;
  sources.reserve(images.size());
  for (const auto& image : images) sources.emplace_back(image.get());
  return sources;
}

std::vector<PlainWriter::Source> sources_of(std::span<const Blob> blobs) {
  std::vector<PlainWriter::Source> sources;
  sources.reserve(blobs.size());
  for (const Blob& blob : blobs) sources.emplace_back(&blob);
  return sources;
}

}  // namespace

Result<Bytes> write_png_glb(const Model& model, std::span<const Part> parts, std::string_view name,
                            const GlbExtras& extras, PngEncoder encode) {
  if (!model.mesh) return missing("mesh", 0);
  return PlainWriter{sources_of(model.textures), sources_of(model.maps), encode}.write(
      *model.mesh, parts, name, extras);
}

Result<Bytes> to_webp_glb(const Mesh& mesh, const CodedImages& images, std::span<const Part> parts,
                          std::string_view name, const GlbExtras& extras) {
  return PlainWriter{sources_of(images.textures), sources_of(images.maps)}.write(mesh, parts, name,
                                                                                 extras);
}

Result<Bytes> to_webp_glb(const Representation& representation, const Composition& composition,
                          const Limits& limits) {
  const Description& description = representation.description();
  const auto read = [&](BlobIndex index) { return Result<Blob>{representation.blob(index)}; };
  REPNET_TRY(const std::shared_ptr<const Mesh> mesh, composition.build_mesh(read, limits));
  CodedImages images;
  for (const BlobIndex index : composition.textures())
    images.textures.push_back(representation.blob(index));
  for (const BlobIndex index : composition.maps())
    images.maps.push_back(representation.blob(index));
  return to_webp_glb(*mesh, images, description.parts, description.name,
                     {.stations = description.stations});
}

}  // namespace repnet

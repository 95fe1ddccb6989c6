#include "repnet/model.hpp"

#include <fmt/format.h>

#include <map>

#include <algorithm>
#include <set>
#include <span>
#include "repnet/mesh_codec.hpp"
#include "repnet/texture_codec.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

Result<> check_index(std::string_view kind, std::size_t index, std::size_t count) {
  if (index < count) return {};
  return Error{
      .code = Errc::malformed,
      .cause = fmt::format("a mesh names {} {}, but the description has {}", kind, index, count),
      .remedy = "pack the model again"};
}

}  // namespace

Result<> check_fit(const Mesh& mesh, const Level& level, const Description& description) {
  for (const Material& material : mesh.materials) {
    for (const Material::Map& map : material.maps) {
      REPNET_CHECK(check_index("map slot", map.slot, level.maps.size()));
    }
    if (!material.texture) continue;
    REPNET_CHECK(check_index("texture slot", *material.texture, level.textures.size()));
  }
  for (const Primitive& primitive : mesh.primitives) {
    if (primitive.part) {
      REPNET_CHECK(check_index("part", at(*primitive.part), description.parts.size()));
    }
    if (primitive.zone) {
      REPNET_CHECK(check_index("zone", at(*primitive.zone), description.zones.size()));
    }
    if (primitive.shown_by) {
      REPNET_CHECK(check_index("switch", at(*primitive.shown_by), description.switches.size()));
    }
    for (const Influence& influence : primitive.influences) {
      REPNET_CHECK(check_index("bone", std::ranges::max(influence.bones), description.bones));
    }
  }
  return {};
}

Result<Mesh> decode_level_mesh(ByteView blob, const Level& level, const Description& description,
                               const Limits& limits) {
  REPNET_TRY(Mesh mesh, decode_mesh(blob, limits));
  REPNET_CHECK(check_fit(mesh, level, description));
  if (level.charred) std::ranges::for_each(mesh.materials, &Material::char_surface);
  return mesh;
}

Result<Model> decode_level(const Representation& representation, const Level& level,
                           const Limits& limits) {
  DecodedImages images;
  return decode_level(representation, level, limits, images);
}

Result<Model> decode_level(const Representation& representation, const Level& level,
                           const Limits& limits, DecodedImages& images) {
  REPNET_TRY(Mesh mesh, decode_level_mesh(representation.blob(level.mesh).bytes(), level,
                                          representation.description(), limits));
  Model model{.mesh = std::make_shared<const Mesh>(std::move(mesh))};

  for (const BlobIndex texture : level.images()) {
    std::shared_ptr<const Image>& shared = images[texture];
    if (!shared) {
      REPNET_TRY(Image image, decode_texture(representation.blob(texture).bytes(), limits));
      shared = std::make_shared<const Image>(std::move(image));
    }
    (model.textures.size() < level.textures.size() ? model.textures : model.maps).push_back(shared);
  }
  return model;
}

std::uint64_t array_bytes(const Mesh& mesh) {
  const auto bytes_in = [](const auto&... arrays) {
    return (std::span{arrays}.size_bytes() + ...);
  };
  std::uint64_t total = 0;
  for (const Primitive& primitive : mesh.primitives) {
    total += bytes_in(primitive.positions, primitive.normals, primitive.uvs, primitive.colours,
                      primitive.indices, primitive.second_uvs, primitive.influences);
  }
  return total;
}

std::uint64_t decoded_bytes(const Model& model) {
  std::uint64_t total = array_bytes(*model.mesh);
  std::set<const Image*> counted{nullptr};
  for (const auto* images : {&model.textures, &model.maps}) {
    for (const auto& image : *images)
      total += counted.insert(image.get()).second ? image->byte_size() : 0;
  }
  return total;
}

}  // namespace repnet

#include "assemble/level_coder.hpp"

#include "assemble/parallel.hpp"
#include "assemble/state_table.hpp"
#include "assemble/texture_sizes.hpp"
#include "repnet/try.hpp"

namespace repnet::convert {

SharedLevel SharedLevel::code(lod::ChainLevel level, const Bounds& whole) {
  SharedLevel shared;
  renumber_slots(level.mesh, shared.textures.of_geometry, shared.maps.of_geometry);
  shared.textures.metres_per_uv = metres_per_uv(level.mesh);
  shared.maps.metres_per_uv = metres_per_map_uv(level.mesh);
  for (const Material& material : level.mesh.materials) {
    for (const Material::Map& map : material.maps) {
      if (is_colour(map.kind)) shared.colour_maps.insert(map.slot);
    }
  }
  shared.mesh = code_piece(std::move(level.mesh), level.error_m, whole);
  return shared;
}

Result<> LevelCoder::code(const std::vector<TextureSize>& sizes) {
  std::vector<TextureSize> uncoded;
  for (const TextureSize& size : sizes) {
    if (!textures_.contains(size)) place_of(size, uncoded);
  }
  const auto code_one = [&](std::size_t i) {
    const auto& [name, image] = vehicle_.images[uncoded[i].image];
    const TextureQuality& quality = options_.texture_quality;
    if (uncoded[i].halvings == 0) return encode_texture(image, quality).in(name);
    const auto reduce = uncoded[i].is_colour ? shrink : shrink_numbers;
    return encode_texture(reduce(image, uncoded[i].halvings), quality).in(name);
  };
  REPNET_TRY(std::vector<Bytes> blobs,
             map_in_parallel<Bytes>(uncoded.size(), options_.threads, code_one));
  for (std::size_t i = 0; i < uncoded.size(); ++i) textures_[uncoded[i]] = std::move(blobs[i]);
  return {};
}

/// A small image can be nearly as dear as a larger, which then serves for both.
const Bytes& LevelCoder::texture_for(const TextureSize& size) const {
  const auto own = textures_.find(size);
  if (own == textures_.begin()) return own->second;
  const TextureSize& larger = std::prev(own)->first;
  if (larger.image != size.image || larger.is_colour != size.is_colour) return own->second;
  const Bytes& other = texture_for(larger);
  return 2 * own->second.size() > other.size() ? other : own->second;
}

BlobIndex LevelCoder::add(const TextureSize& size) {
  const BlobIndex blob = builder_.add(texture_for(size), media_type::texture);
  TextureSize& known = added_.try_emplace(blob, size).first->second;
  known = std::min(known, size);
  return blob;
}

Level LevelCoder::add(const SharedLevel& level, const std::vector<TextureSize>& sizes) {
  Level added{.mesh = builder_.add(level.mesh.blob, media_type::mesh),
              .triangles = level.mesh.triangles,
              .error_m = level.mesh.error_m};
  for (const TextureSize& size : sizes) {
    const bool is_texture = added.textures.size() < level.textures.of_geometry.size();
    (is_texture ? added.textures : added.maps).push_back(add(size));
  }
  return added;
}

void LevelCoder::restart() {
  added_.clear();
  builder_ = {};
}

}  // namespace repnet::convert

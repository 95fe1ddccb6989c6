#include "assemble/level_coder.hpp"

#include <fmt/format.h>

#include "assemble/parallel.hpp"
#include "assemble/state_table.hpp"
#include "repnet/try.hpp"

namespace repnet::convert {
namespace {

/// For maps of numbers, unless more than the usual quality has been asked for.
constexpr double allowance_for_maps_db = 6;

}  // namespace

SharedLevel SharedLevel::code(lod::ChainLevel level, const Bounds& whole, bool may_be_charred) {
  SharedLevel shared;
  renumber_slots(level.mesh, shared.textures.of_geometry, shared.maps.of_geometry);
  shared.textures.metres_per_uv = metres_per_uv(level.mesh);
  shared.maps.metres_per_uv = metres_per_map_uv(level.mesh);
  for (Material material : level.mesh.materials) {
    for (const Material::Map& map : material.maps) {
      if (is_colour(map.kind)) shared.colour_maps.insert(map.slot);
    }
    material.char_surface();
    for (const Material::Map& map : material.maps) shared.charred_maps.insert(map.slot);
    shared.needs_soot = shared.needs_soot || (may_be_charred && !material.texture);
  }
  const auto soot_slot = static_cast<std::uint32_t>(shared.textures.of_geometry.size());
  shared.mesh = code_piece(std::move(level.mesh), level.error_m, whole,
                           shared.needs_soot ? std::optional{soot_slot} : std::nullopt);
  return shared;
}

Result<> LevelCoder::code(const std::vector<TextureSize>& sizes) {
  std::vector<TextureSize> uncoded;
  for (const TextureSize& size : sizes) {
    if (!textures_.contains(size)) place_of(size, uncoded);
  }
  const auto code_one = [&](std::size_t i) {
    const auto& [name, image] = vehicle_.images[uncoded[i].image];
    options_.report_progress(fmt::format("coding image {} of {}", i + 1, uncoded.size()));
    TextureQuality quality = options_.texture_quality;
    if (!uncoded[i].is_colour && quality.min_psnr_db <= TextureQuality{}.min_psnr_db)
      quality.allowance_db = std::max(quality.allowance_db, allowance_for_maps_db);
    if (uncoded[i].halvings == 0) return encode_texture(image, quality).in(name);
    const Texels texels = uncoded[i].is_colour ? Texels::colours : Texels::numbers;
    return encode_texture(reduce_image(image, uncoded[i].halvings, texels), quality).in(name);
  };
  REPNET_TRY(std::vector<Bytes> blobs,
             map_in_parallel<Bytes>(uncoded.size(), options_.threads, code_one));
  for (std::size_t i = 0; i < uncoded.size(); ++i) textures_[uncoded[i]] = std::move(blobs[i]);
  return {};
}

Result<BlobIndex> LevelCoder::add_soot(bool is_charred) {
  const Image pixel{1, 1, is_charred ? Bytes{58, 52, 48, 255} : Bytes(4, 255)};
  REPNET_TRY(Bytes blob, encode_texture(pixel, {.lossless = true}));
  return builder_.add_texture(std::move(blob));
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
  const BlobIndex blob = builder_.add_texture(texture_for(size));
  TextureSize& known = added_.try_emplace(blob, size).first->second;
  known = std::min(known, size);
  return blob;
}

Level LevelCoder::add(const SharedLevel& level, const std::vector<TextureSize>& sizes) {
  Level added{.mesh = builder_.add_mesh(level.mesh.blob, level.mesh.decoded_bytes),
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

#include "client/size_table.hpp"

#include <algorithm>

namespace repnet::client {
namespace {

/// Its indices, and a textured vertex and a half: more than most meshes take.
constexpr std::uint64_t usual_bytes_per_triangle = 60;
/// Keeps sums from overflowing, whatever a description states.
constexpr std::uint64_t most_bytes_believed = 1ULL << 40;
constexpr std::uint32_t longest_side_believed = 1U << 14;

}  // namespace

int halvings_for(const TextureHeader& image, std::uint32_t max_side) {
  int halvings = 0;
  while (max_side > 0 && std::max(image.width, image.height) >> halvings > max_side) ++halvings;
  return halvings;
}

const SizeTable::Measured& SizeTable::measured(Checksum checksum) const {
  static const Measured nothing;
  const auto found = measured_.find(checksum);
  return found == measured_.end() ? nothing : found->second;
}

Allocation::Id SizeTable::mesh_id(const Description& description, const DrawableKey& key) {
  const Level& body = key.levels(description)[key.level];
  Allocation::Id id{.blob = description.blobs[at(body.mesh)].digest, .is_charred = body.charred};
  if (!key.composition(description).keeps_mesh())
    id.composed_for = key.at_level(key.level, description);
  return id;
}

std::uint64_t SizeTable::mesh_bytes(const Root& root, const Allocation::Id& id,
                                    const Composition& composition) const {
  const auto& known = measured(root.checksum()).mesh_bytes;
  if (const auto found = known.find(id); found != known.end()) return found->second;
  std::uint64_t bytes = 0;
  for (const Level* level : composition.levels()) {
    const std::uint64_t stated = root.description().blobs[at(level->mesh)].decoded_bytes;
    bytes += stated > 0 ? std::min(stated, most_bytes_believed)
                        : level->triangles * usual_bytes_per_triangle;
  }
  return bytes;
}

Footprint SizeTable::footprint(const Root& root, const DrawableKey& key) const {
  const Description& description = root.description();
  const Composition composition = key.composition(description);
  const Allocation::Id mesh = mesh_id(description, key);
  Footprint footprint{{mesh, mesh_bytes(root, mesh, composition)}};

  const auto& formats = measured(key.checksum).formats;
  for (const BlobIndex image : images(composition)) {
    const TextureHeader size = header(root, image);
    const int halvings = halvings_for(size, key.max_image_side);
    const auto known = formats.find(image);
    const Image::Format largest =
        form_.block_compression ? Image::Format::bc3 : Image::Format::rgba;
    footprint.push_back(
        {{description.blobs[at(image)].digest, halvings},
         texture_bytes(std::max(size.width >> halvings, 1U), std::max(size.height >> halvings, 1U),
                       known != formats.end() ? known->second : largest, form_.mipmaps)});
  }
  return footprint;
}

std::vector<BlobIndex> SizeTable::images(const Composition& composition) const {
  std::vector<BlobIndex> all = composition.textures();
  if (takes_maps_) std::ranges::copy(composition.maps(), std::back_inserter(all));
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

TextureHeader SizeTable::header(const Root& root, BlobIndex image) const {
  const auto& known = measured(root.checksum()).headers;
  if (const auto found = known.find(image); found != known.end()) return found->second;
  const BlobEntry& entry = root.description().blobs[at(image)];
  return {std::min(entry.width, longest_side_believed),
          std::min(entry.height, longest_side_believed)};
}

bool SizeTable::is_measured(Checksum checksum, BlobIndex image) const {
  return measured(checksum).headers.contains(image);
}

std::uint32_t SizeTable::longest_side(const Root& root, const DrawableKey& key) const {
  std::uint32_t longest = 0;
  for (const BlobIndex image : images(key.composition(root.description()))) {
    const TextureHeader size = header(root, image);
    longest = std::max({longest, size.width, size.height});
  }
  return longest;
}

DrawableKey SizeTable::reduced(const Root& root, DrawableKey key, std::uint32_t side) const {
  key.max_image_side = longest_side(root, key) > side ? side : 0;
  return key;
}

void SizeTable::note_header(Checksum checksum, BlobIndex image, const TextureHeader& header) {
  if (measured_[checksum].headers.emplace(image, header).second) ++revision_;
}

void SizeTable::note_format(Checksum checksum, BlobIndex image, Image::Format format) {
  if (form_.block_compression && measured_[checksum].formats.emplace(image, format).second)
    ++revision_;
}

void SizeTable::note_mesh(Checksum checksum, const Allocation& mesh) {
  constexpr std::size_t most_remembered = 1024;  // Configurations come off the network.
  auto& known = measured_[checksum].mesh_bytes;
  if (known.size() >= most_remembered) known.erase(known.begin());
  if (std::exchange(known[mesh.id], mesh.bytes) != mesh.bytes) ++revision_;
}

}  // namespace repnet::client

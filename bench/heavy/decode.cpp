// Decodes level 0 of a model from a cache, and a peer's GLB of it with tinygltf, Draco and libwebp.
//
// It prints the CPU ms for our geometry and for the peer's, then for all of each, for ours with
// mipmaps, for ours with block compression too, and for our GLB. Then come the bytes of the images
// as RGBA with no mipmaps, and as blocks with them.

#include <fmt/format.h>

#include "common/kit.hpp"
#include "peer_gltf.hpp"
#include "repnet/files.hpp"
#include "repnet/plain_glb.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/store.hpp"
#include "repnet/texture_codec.hpp"
#include "repnet/try.hpp"

namespace repnet::bench {
namespace {

/// The least of three runs.
Result<double> cpu_ms(const std::function<Result<>()>& work) {
  double least_s = std::numeric_limits<double>::infinity();
  for (int run = 0; run < 3; ++run) {
    const double start_s = cpu_seconds(CLOCK_PROCESS_CPUTIME_ID);
    REPNET_CHECK(work());
    least_s = std::min(least_s, cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) - start_s);
  }
  return 1000 * least_s;
}

/// Level 0, as a client takes it from its cache.
class CachedLevel {
 public:
  CachedLevel(Store store, Root root) : store_{std::move(store)}, root_{std::move(root)} {}

  [[nodiscard]] Result<Mesh> mesh() const {
    REPNET_TRY(const Blob blob, read(level().mesh));
    return decode_level_mesh(blob.bytes(), level(), root_.description());
  }

  /// Returns the bytes that the images take.
  [[nodiscard]] Result<std::uint64_t> whole(const TextureForm& form) const {
    REPNET_TRY(const Mesh shape, mesh());
    std::map<BlobIndex, Texels> uses;
    for (const BlobIndex texture : level().textures) uses[texture] = Texels::colours;
    for (const Material& material : shape.materials) {
      for (const Material::Map& map : material.maps)
        uses.emplace(level().maps[map.slot], texels_of(map.kind));
    }
    std::vector<Image> images;
    std::uint64_t bytes = 0;
    for (const auto& [index, texels] : uses) {
      REPNET_TRY(const Blob blob, read(index));
      REPNET_TRY(Image image, decode_texture(blob.bytes()));
      bytes += images.emplace_back(to_gpu_texture(std::move(image), texels, form)).byte_size();
    }
    return bytes;
  }

 private:
  [[nodiscard]] const Level& level() const { return root_.description().states[0].levels[0]; }
  [[nodiscard]] Result<Blob> read(BlobIndex index) const {
    return store_.get(root_.description().blobs[at(index)].digest);
  }

  Store store_;
  Root root_;
};

Result<bool> compare(Arguments arguments) {
  REPNET_TRY(const Representation model, read_rep(arguments[0]));
  REPNET_TRY(const ScratchFolder folder, ScratchFolder::create());
  REPNET_TRY(const Store store, Store::open(folder.path()));
  REPNET_CHECK(store.put_representation(model));
  const CachedLevel ours{store, model.root};

  std::uint64_t rgba_bytes = 0;
  std::uint64_t block_bytes = 0;
  std::uint64_t mipmapped_bytes = 0;
  const auto succeeded = [](const auto& result) { return result ? Result<>{} : result.error(); };
  const auto decode = [&](TextureForm form, std::uint64_t& bytes) -> Result<> {
    REPNET_TRY(bytes, ours.whole(form));
    return {};
  };
  const std::vector<std::function<Result<>()>> jobs{
      [&] { return succeeded(ours.mesh()); },
      [&] { return load_with_tinygltf(arguments[1], /*with_images=*/false); },
      [&] { return decode({.mipmaps = false}, rgba_bytes); },
      [&] { return load_with_tinygltf(arguments[1], /*with_images=*/true); },
      [&] { return decode({}, mipmapped_bytes); },
      [&] { return decode({.block_compression = true}, block_bytes); },
      [&] { return succeeded(to_webp_glb(model, {model.description(), Depiction{}, 0})); }};
  for (const auto& job : jobs) {
    REPNET_TRY(const double ms, cpu_ms(job));
    fmt::print("{:.1f} ", ms);
  }
  fmt::print("{} {}\n", rgba_bytes, block_bytes);
  return true;
}

}  // namespace
}  // namespace repnet::bench

int main(int argc, char** argv) {
  return repnet::bench::run(argc, argv, "heavy_decode MODEL.rep PEER.glb", repnet::bench::compare);
}

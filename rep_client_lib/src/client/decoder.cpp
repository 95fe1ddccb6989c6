#include "client/decoder.hpp"

#include "client/page_release.hpp"
#include "client/size_table.hpp"
#include "repnet/detail/catching.hpp"
#include "repnet/try.hpp"

namespace repnet::client {

/// `work` is handed a function that reads a blob.
template <class T, class Work>
Decoder::Attempt<T> Decoder::attempt(const Work& work) const {
  std::optional<BlobEntry> unreadable;
  const auto read = [&](const BlobEntry& entry) {
    Result<Blob> blob = cache_.get(entry.digest);
    // Fetching it again would not make it any smaller.
    if (!blob && blob.error().code != Errc::limit_exceeded) unreadable = entry;
    return blob;
  };
  Result<T> result = catching([&]() -> Result<T> { return work(read); });
  if (result) return {*std::move(result)};
  return {.failure = Failure{result.error(), unreadable,
                             !unreadable && result.error().code == Errc::malformed}};
}

template <class Id, class T>
std::shared_ptr<const T> Decoder::find(const Living<Id, T>& living, const Id& id) {
  const std::lock_guard lock{mutex_};
  const auto known = living.find(id);
  return known != living.end() ? known->second.lock() : nullptr;
}

template <class Id, class T>
std::shared_ptr<const T> Decoder::share(Living<Id, T>& living, const Id& id,
                                        std::shared_ptr<const T> made) {
  made = releasing_pages(std::move(made));
  const std::lock_guard lock{mutex_};
  std::erase_if(living, [](const auto& known) { return known.second.expired(); });
  living[id] = made;
  return made;
}

Decoder::Attempt<TextureHeader> Decoder::header(const BlobEntry& image) const {
  return attempt<TextureHeader>([&](const auto& read) -> Result<TextureHeader> {
    REPNET_TRY(const Blob blob, read(image));
    return read_texture_header(blob.bytes(), limits_);
  });
}

Decoder::Attempt<std::shared_ptr<const Mesh>> Decoder::mesh(const Description& description,
                                                            const DrawableKey& key,
                                                            std::uint64_t max_bytes) {
  using Shared = std::shared_ptr<const Mesh>;
  return attempt<Shared>([&](const auto& read) -> Result<Shared> {
    const Allocation::Id id = SizeTable::mesh_id(description, key);
    if (Shared alive = find(meshes_, id)) {
      // Another description may name the same blob.
      if (!id.composed_for)
        REPNET_CHECK(check_fit(*alive, key.levels(description)[key.level], description));
      return alive;
    }
    Limits limits = limits_;
    limits.decoded_bytes = std::min(limits.decoded_bytes, max_bytes);
    limits.representation_bytes = std::min(limits.representation_bytes, max_bytes);
    const auto read_row = [&](BlobIndex index) { return read(description.blobs[at(index)]); };
    REPNET_TRY(Shared mesh, key.composition(description).build_mesh(read_row, limits));
    return share(meshes_, id, std::move(mesh));
  });
}

std::optional<Image> Decoder::from_larger(const Digest& digest, Texels texels, int halvings) {
  for (int more = 1; more <= halvings; ++more) {
    const auto larger = find(images_, {digest, texels, halvings - more});
    if (!larger) continue;
    if (std::cmp_less(more, larger->mip_count())) return mips_from(*larger, more);
    if (larger->format == Image::Format::rgba)
      return to_gpu_texture(reduce_image(*larger, more, texels), texels, form_);
  }
  return std::nullopt;
}

Decoder::Attempt<std::shared_ptr<const Image>> Decoder::image(const BlobEntry& entry, Texels texels,
                                                              int halvings) {
  using Shared = std::shared_ptr<const Image>;
  return attempt<Shared>([&](const auto& read) -> Result<Shared> {
    const ImageId id{entry.digest, texels, halvings};
    if (Shared alive = find(images_, id)) return alive;
    std::optional<Image> image = from_larger(entry.digest, texels, halvings);
    if (!image) {
      REPNET_TRY(const Blob blob, read(entry));
      REPNET_TRY(Image pixels, decode_texture(blob.bytes(), halvings, texels, limits_));
      image = to_gpu_texture(std::move(pixels), texels, form_);
    }
    return share(images_, id, std::make_shared<const Image>(*std::move(image)));
  });
}

std::uint64_t Decoder::working_bytes(const TextureHeader& image, int halvings) const {
  const std::uint64_t whole = image.rgba_bytes();
  const std::uint64_t of_libwebp = image.is_lossless ? whole : image.has_alpha ? whole / 2 : 0;
  const std::uint64_t before_reducing = image.has_alpha && halvings > 0 ? whole : 0;
  const std::uint64_t before_compressing =
      form_.block_compression ? (whole >> (2 * halvings)) * 5 / 4 : 0;
  return of_libwebp + before_reducing + before_compressing;
}

}  // namespace repnet::client

#include "repnet/check.hpp"

#include <functional>
#include <set>

#include "repnet/mesh_codec.hpp"
#include "repnet/model.hpp"
#include "repnet/texture_codec.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

using MaybeBlob = std::optional<Blob>;

Result<> check_levels(const Description& description, const Limits& limits,
                      const std::function<Result<MaybeBlob>(BlobIndex)>& read) {
  std::set<BlobIndex> textures;
  for (const Level* level : description.all_levels()) {
    for (const BlobIndex image : level->images()) textures.insert(image);
    REPNET_TRY(const MaybeBlob blob, read(level->mesh));
    if (!blob) continue;
    REPNET_TRY(const Mesh mesh, decode_mesh(blob->bytes(), limits));
    REPNET_CHECK(check_fit(mesh, *level, description));
  }
  for (const Livery& livery : description.liveries) {
    for (const Livery::Swap& swap : livery.images) textures.insert(swap.to);
  }
  for (std::uint32_t i = 0; i < description.blobs.size(); ++i) {
    if (description.blobs[i].media_type != media_type::animation) continue;
    REPNET_TRY(const MaybeBlob blob, read(BlobIndex{i}));
    if (blob) REPNET_CHECK(decode_animation(blob->bytes(), limits));
  }
  for (const BlobIndex texture : textures) {
    REPNET_TRY(const MaybeBlob blob, read(texture));
    if (blob) REPNET_CHECK(check_texture(blob->bytes(), limits));
  }
  return {};
}

}  // namespace

Result<Digest> digest_of_file(const std::filesystem::path& file) {
  REPNET_TRY(const BlobHandle content, BlobHandle::open(file));
  return content.digest();
}

Result<> check_drawable(const Description& description,
                        const std::function<Result<Blob>(BlobIndex)>& read, const Limits& limits) {
  return check_levels(description, limits, [&](BlobIndex index) -> Result<MaybeBlob> {
    REPNET_TRY(Blob blob, read(index));
    return MaybeBlob{std::move(blob)};
  });
}

Result<> check_drawable(const Representation& representation, const Limits& limits) {
  return check_levels(representation.description(), limits,
                      [&](BlobIndex index) { return std::optional{representation.blob(index)}; });
}

Result<> check_drawable(const Root& root, const Store& store, const Limits& limits) {
  return check_levels(root.description(), limits, [&](BlobIndex index) -> Result<MaybeBlob> {
    Result<Blob> blob = store.get(root.description().blobs[at(index)].digest);
    if (blob) return MaybeBlob{*std::move(blob)};
    const Errc code = blob.error().code;
    if (code == Errc::not_found || code == Errc::digest_mismatch) return MaybeBlob{};
    return blob.error();
  });
}

}  // namespace repnet

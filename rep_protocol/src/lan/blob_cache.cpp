#include "repnet/lan/blob_cache.hpp"

#include "repnet/detail/catching.hpp"
#include "repnet/try.hpp"

namespace repnet::lan {
namespace {

Error blob_not_held(const Digest& digest) {
  return {Errc::not_found, to_string(digest), "this blob is not held", "fetch it again"};
}

}  // namespace

void BlobCache::buffer(const BlobHandle& blob) {
  const std::lock_guard lock{mutex_};
  buffered_.emplace(blob.digest(), blob);
}

Result<> BlobCache::write_through(const BlobHandle& blob) {
  if (!store_) return {};
  REPNET_CHECK(store_->put(blob));
  release(blob.digest());
  return {};
}

void BlobCache::release(const Digest& digest) {
  const std::lock_guard lock{mutex_};
  buffered_.erase(digest);
}

std::optional<BlobHandle> BlobCache::find(const Digest& digest) const {
  const std::lock_guard lock{mutex_};
  const auto found = buffered_.find(digest);
  return found != buffered_.end() ? std::optional{found->second} : std::nullopt;
}

Result<Blob> BlobCache::get(const Digest& digest) const {
  const std::optional<BlobHandle> buffered = find(digest);
  if (!buffered && !store_) return blob_not_held(digest);
  return catching([&] { return buffered ? buffered->load() : store_->get(digest); });
}

Result<BlobHandle> BlobCache::stream(const Digest& digest) const {
  if (std::optional<BlobHandle> buffered = find(digest)) return *std::move(buffered);
  if (!store_) return blob_not_held(digest);
  return catching([&] { return store_->stream(digest); });
}

}  // namespace repnet::lan

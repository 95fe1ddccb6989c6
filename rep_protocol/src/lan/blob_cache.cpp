#include "repnet/lan/blob_cache.hpp"

#include "repnet/detail/catching.hpp"
#include "repnet/try.hpp"

namespace repnet::lan {

void BlobCache::buffer(const Blob& blob) {
  const std::lock_guard lock{mutex_};
  buffered_.emplace(blob.digest(), blob);
}

Result<> BlobCache::write_through(const Blob& blob) {
  if (!store_) return {};
  REPNET_CHECK(store_->put(blob));
  release(blob.digest());
  return {};
}

void BlobCache::release(const Digest& digest) {
  const std::lock_guard lock{mutex_};
  buffered_.erase(digest);
}

Result<Blob> BlobCache::get(const Digest& digest) const {
  {
    const std::lock_guard lock{mutex_};
    if (const auto found = buffered_.find(digest); found != buffered_.end()) return found->second;
  }
  if (store_) return catching([&] { return store_->get(digest); });
  return Error{Errc::not_found, to_string(digest), "this blob is not held", "fetch it again"};
}

}  // namespace repnet::lan

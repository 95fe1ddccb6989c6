#include "client/asset_cache.hpp"

#include "repnet/detail/catching.hpp"
#include "repnet/try.hpp"

namespace repnet::client {
namespace {

Error assets_are_full() {
  return {.code = Errc::limit_exceeded,
          .cause =
              "a sound or an image is left out: they have filled their quarter of the client's "
              "memory",
          .remedy = "give the client more memory"};
}

/// The decoders check Limits::decoded_bytes before they take memory, so that carries `room`.
Result<Assets> with(const Assets& before, BlobIndex index, const Result<Blob>& blob, Limits limits,
                    std::uint64_t room) {
  REPNET_CHECK(blob);
  const bool is_cramped = room < limits.decoded_bytes;
  if (is_cramped) limits.decoded_bytes = room;
  return catching([&]() -> Result<Assets> {
    Assets assets = before;
    const Result<> added = assets.add(index, *blob, limits);
    if (added) return assets;
    return is_cramped && added.error().code == Errc::limit_exceeded ? assets_are_full()
                                                                    : added.error();
  });
}

}  // namespace

std::shared_ptr<const Assets> AssetCache::prepare(const Root& root, const lan::BlobSet& at_hand) {
  Entry& entry = entries_[root.checksum()];
  if (!entry.assets) entry.assets = std::make_shared<const Assets>(root);
  if (entry.is_decoding || entry.settled.includes(at_hand)) return entry.assets;

  entry.is_decoding = true;
  const BlobIndex index = (at_hand - entry.settled).members().front();
  node_.defer(lan::WorkQueue::bulk, [this, index, before = entry.assets,
                                     room = budget_bytes_ - bytes_] {
    const Result<Blob> blob = blobs_.get(before->description().blobs[at(index)].digest);
    return lan::Continuation{[this, index, before, is_unreadable = !blob,
                              after = with(*before, index, blob, node_.limits(), room)](Time now) {
      finish(*before, index, after, is_unreadable, now);
    }};
  });
  return entry.assets;
}

void AssetCache::finish(const Assets& before, BlobIndex index, Result<Assets> after,
                        bool is_unreadable, Time now) {
  const Checksum checksum = before.root.checksum();
  const auto found = entries_.find(checksum);
  if (found == entries_.end() || found->second.assets.get() != &before) return;
  Entry& entry = found->second;
  entry.is_decoding = false;
  if (!is_unreadable) entry.settled.insert(index);

  std::optional<Decoder::Failure> failure;
  if (!after) {
    failure = {after.error()};
    if (is_unreadable) failure->unreadable = before.description().blobs[at(index)];
  } else if (const std::uint64_t more = after->decoded_bytes - before.decoded_bytes;
             bytes_ + more > budget_bytes_) {
    failure = {assets_are_full()};
  } else {
    bytes_ += more;
    entry.assets = std::make_shared<const Assets>(*std::move(after));
  }
  on_decoded_(checksum, failure, now);
}

void AssetCache::forget(Checksum checksum) {
  if (const auto gone = entries_.extract(checksum)) bytes_ -= gone.mapped().assets->decoded_bytes;
}

bool AssetCache::is_decoding(Checksum checksum) const {
  const auto found = entries_.find(checksum);
  return found != entries_.end() && found->second.is_decoding;
}

}  // namespace repnet::client

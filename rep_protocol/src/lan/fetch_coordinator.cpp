#include "repnet/lan/fetch_coordinator.hpp"

#include <algorithm>
#include <utility>

#include "registry/registry_source.hpp"
#include "repnet/try.hpp"

namespace repnet::lan {
namespace {

/// What a look at the disk found.
struct ScanResult {
  std::optional<PartialRepresentation> partial;
  std::vector<Error> faults;

  void note(const Error& error) {
    if (error.code != Errc::not_found) faults.push_back(error);
  }
};

/// Reads each candidate, because only a blob that matches its digest counts as held.
ScanResult scan(const BlobCache& cache, const Root& root, const BlobSet& candidates) {
  ScanResult result{PartialRepresentation{root}};
  for (const BlobIndex index : candidates.members()) {
    const BlobEntry& entry = root.description().blobs[at(index)];
    const Result<Blob> blob = cache.get(entry.digest);
    if (!blob) result.note(blob.error());
    if (blob && blob->size() == entry.size) result.partial->held.insert(index);
  }
  return result;
}

BlobSet first_picture_meshes(const Description& description) {
  BlobSet meshes;
  for (std::size_t state = 0; state < description.states.size(); ++state) {
    meshes.insert(first_picture_mesh(description, state));
  }
  return meshes;
}

ScanResult find_first_pictures(const BlobCache& cache, const Trust& trust, Checksum checksum) {
  ScanResult result;
  if (!cache.store()) return result;
  const Result<Root> root = cache.store()->get_root(checksum);
  if (!root) {
    result.note(root.error());
    return result;
  }
  if (!trust.check(*root)) return result;  // A signed copy may yet come.
  cache.store()->touch(checksum);
  return scan(cache, *root, first_picture_meshes(root->description()));
}

}  // namespace

FetchCoordinator::FetchCoordinator(Node& node, BlobCache& cache, Listener& listener,
                                   const Sources& sources)
    : node_{node},
      cache_{cache},
      listener_{listener},
      trust_{sources.trust},
      fetcher_{node, *this, trust_} {
  if (!sources.upstream) return;
  registry_ = std::make_unique<RegistrySource>(node, *this, sources.upstream);
  sources_.push_back(registry_.get());
}

template <class Work, class Finish>
void FetchCoordinator::defer_for(Checksum checksum, WorkQueue queue, Work work, Finish finish) {
  node_.defer(queue,
              [=, this, work = std::move(work), finish = std::move(finish),
               ticket = items_.at(checksum).ticket]() -> Continuation {
                return [=, this, result = work()](Time now) {
                  for (const Error& fault : result.faults) listener_.on_fault(fault, now);
                  const auto item = items_.find(checksum);
                  if (item != items_.end() && item->second.ticket == ticket)
                    finish(item->second, result.partial, now);
                };
              });
}

void FetchCoordinator::want(Checksum checksum, const FetchHint& hint) {
  const auto [entry, is_new] = items_.try_emplace(checksum, Item{.ticket = ++tickets_});
  Item& item = entry->second;
  item.hint = hint;
  if (is_new) {
    look_up(checksum);
  } else if (item.stage != Stage::looking_up) {
    fetcher_.want(checksum, item.hint);
  }
}

void FetchCoordinator::look_up(Checksum checksum) {
  defer_for(
      checksum, WorkQueue::urgent,
      [this, checksum] { return find_first_pictures(cache_, trust_, checksum); },
      [this, checksum](Item& item, const std::optional<PartialRepresentation>& cached, Time now) {
        item.stage = Stage::awaiting_root;
        fetcher_.want(checksum, item.hint);
        if (cached) adopt(*cached, now);
      });
}

void FetchCoordinator::on_picture(const FirstPicture& picture, Time now) {
  const Description& description = picture.root.description();
  const auto row = std::ranges::find(description.blobs, picture.mesh.digest(), &BlobEntry::digest);
  PartialRepresentation partial{picture.root};
  partial.held.insert(static_cast<BlobIndex>(row - description.blobs.begin()));
  items_.at(picture.root.checksum()).from_cache = false;
  keep(picture.mesh);
  // Another representation may be waiting for the same mesh.
  if (fetcher_.lacks(picture.mesh)) fetcher_.accept(picture.mesh, now);
  write([&store = cache_.store(), root = picture.root] {
    return store ? store->put_root(root) : Result<>{};
  });
  adopt(partial, now);
}

Result<> FetchCoordinator::accept(Checksum checksum, const FirstPicture& picture, Time now) {
  REPNET_CHECK(trust_.check(picture.root));
  clear_failures(checksum);
  if (partial(checksum) != nullptr) return {};
  ++node_.traffic().pictures_received;
  node_.traffic().blob_bytes_received += picture.root.json().size() + picture.mesh.size();
  on_picture(picture, now);
  return {};
}

Result<> FetchCoordinator::accept(Checksum checksum, const Blob& blob, Time now) {
  clear_failures(checksum);
  if (fetcher_.lacks(blob)) fetcher_.accept(blob, now);
  return {};
}

void FetchCoordinator::clear_failures(Checksum checksum) {
  items_.at(checksum).remote_failure.reset();
  items_.at(checksum).lan_failure.reset();
}

void FetchCoordinator::adopt(const PartialRepresentation& partial, Time now) {
  const Checksum checksum = partial.root.checksum();
  items_.at(checksum).stage = Stage::scanning;
  fetcher_.hold(partial);
  // Even a new representation may share blobs with those already on disk.
  defer_for(
      checksum, WorkQueue::scan,
      [&cache = cache_, partial] { return scan(cache, partial.root, partial.missing()); },
      [this, checksum](Item& item, const std::optional<PartialRepresentation>& found, Time later) {
        item.stage = Stage::collecting;
        fetcher_.hold(*found);
        fetcher_.want_blobs(checksum, item.wanted);
        item.from_cache = item.from_cache && fetcher_.partial(checksum)->missing().empty();
        report_progress(checksum, later);
      });
  report_progress(checksum, now);
}

void FetchCoordinator::want_blobs(Checksum checksum, BlobSet blobs) {
  Item& item = items_.at(checksum);
  item.wanted = std::move(blobs);
  if (item.stage > Stage::scanning) fetcher_.want_blobs(checksum, item.wanted);
}

void FetchCoordinator::on_blob(const Blob& blob, std::span<const Checksum> users, Time now) {
  keep(blob);
  for (const Checksum checksum : users) report_progress(checksum, now);
}

void FetchCoordinator::report_progress(Checksum checksum, Time now) {
  if (partial(checksum) == nullptr) return;
  const PartialRepresentation current = *partial(checksum);
  if (Item& item = items_.at(checksum);
      item.stage == Stage::collecting && current.missing().empty()) {
    item.stage = Stage::flushing;
    // The queue runs in order, so when this has run, all the writes before it have too.
    defer_for(
        checksum, WorkQueue::write, [] { return ScanResult{}; },
        [this, root = current.root](Item& flushed, const std::optional<PartialRepresentation>&,
                                    Time later) {
          if (flushed.stage != Stage::flushing) return;
          flushed.stage = Stage::complete;
          listener_.on_complete(root, flushed.from_cache, later);
        });
  }
  listener_.on_progress(current, now);
  for (RemoteSource* source : sources_) source->on_progress(checksum, now);
}

void FetchCoordinator::lose(const BlobEntry& entry) {
  for (const Checksum checksum : fetcher_.lose(entry)) {
    Item& item = items_.at(checksum);
    item.stage = std::min(item.stage, Stage::collecting);
    item.from_cache = false;
  }
}

void FetchCoordinator::forget(Checksum checksum) {
  for (const Digest& unused : fetcher_.forget(checksum)) cache_.release(unused);
  for (RemoteSource* source : sources_) source->forget(checksum);
  items_.erase(checksum);
}

bool FetchCoordinator::is_looking_on_disk(Checksum checksum) const {
  const Stage stage = items_.at(checksum).stage;
  return stage == Stage::looking_up || stage == Stage::scanning;
}

bool FetchCoordinator::is_busy(Checksum checksum) const {
  const auto found = items_.find(checksum);
  if (found == items_.end()) return false;
  const Stage stage = found->second.stage;
  return stage == Stage::looking_up || stage == Stage::scanning || stage == Stage::flushing ||
         is_fetching_remotely(checksum) || fetcher_.is_fetching(checksum);
}

void FetchCoordinator::keep(const Blob& blob) {
  cache_.buffer(blob);
  write([&cache = cache_, blob] { return cache.write_through(blob); });
}

void FetchCoordinator::write(std::function<Result<>()> action) {
  node_.defer(WorkQueue::write, [this, action = std::move(action)]() -> Continuation {
    return [this, written = action()](Time now) {
      // A full disk fails every write, and once is enough to say so.
      const bool had_failed = std::exchange(last_write_failed_, !written);
      if (!written && !had_failed) listener_.on_fault(written.error(), now);
    };
  });
}

void FetchCoordinator::on_unavailable(Checksum checksum, const Error& reason, Time now) {
  Item& item = items_.at(checksum);
  if (is_fetching_remotely(checksum)) {
    item.lan_failure = reason;
    return;
  }
  const bool blames_remote = item.remote_failure && reason.code == Errc::not_found;
  listener_.on_unavailable(checksum, blames_remote ? *item.remote_failure : reason, now);
}

void FetchCoordinator::on_remote_failure(Checksum checksum, const Error& error, Time now) {
  Item& item = items_.at(checksum);
  item.remote_failure = error;
  if (item.lan_failure)
    on_unavailable(checksum, *std::exchange(item.lan_failure, std::nullopt), now);
}

bool FetchCoordinator::divert(const Request& request, bool is_overdue, Time now) {
  return std::ranges::any_of(
      sources_, [&](RemoteSource* source) { return source->fetch(request, is_overdue, now); });
}

bool FetchCoordinator::is_fetching_remotely(Checksum checksum) const {
  return std::ranges::any_of(
      sources_, [=](const RemoteSource* source) { return source->is_fetching(checksum); });
}

}  // namespace repnet::lan

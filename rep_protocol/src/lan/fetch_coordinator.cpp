#include "repnet/lan/fetch_coordinator.hpp"

#include <utility>

#include "repnet/try.hpp"

namespace repnet::lan {
namespace {

constexpr std::size_t max_blob_errands = 4;  ///< At a time, for one representation.
constexpr Duration rest_after_failure = std::chrono::seconds{2};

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

FetchCoordinator::FetchCoordinator(Node& node, BlobCache& cache, Listener& listener, Sources sources,
                     bool is_server)
    : node_{node},
      cache_{cache},
      listener_{listener},
      sources_{std::move(sources)},
      fetcher_{node, *this, sources_.trust, is_server} {}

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
      [this, checksum] { return find_first_pictures(cache_, sources_.trust, checksum); },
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
  write([&store = cache_.store(), root = picture.root] {
    return store ? store->put_root(root) : Result<>{};
  });
  adopt(partial, now);
}

Result<> FetchCoordinator::accept(const FirstPicture& picture, Time now) {
  REPNET_CHECK(sources_.trust.check(picture.root));
  if (partial(picture.root.checksum()) == nullptr) on_picture(picture, now);
  return {};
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
        [this, root = current.root](Item& flushed, const std::optional<PartialRepresentation>&, Time later) {
          if (flushed.stage != Stage::flushing) return;
          flushed.stage = Stage::complete;
          listener_.on_complete(root, flushed.from_cache, later);
        });
  }
  listener_.on_progress(current, now);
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
         found->second.errands.are_under_way() || fetcher_.is_fetching(checksum);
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
  Errands& errands = items_.at(checksum).errands;
  if (errands.are_under_way()) {
    errands.lan_verdict = reason;
    return;
  }
  // "Nobody answered" says less than why upstream did not.
  const bool blames_upstream = errands.failure && reason.code == Errc::not_found;
  listener_.on_unavailable(checksum, blames_upstream ? *errands.failure : reason, now);
}

bool FetchCoordinator::divert(const Request& request, bool is_overdue, Time now) {
  const Checksum checksum = std::get<Checksum>(request.subject);
  const Errands& errands = items_.at(checksum).errands;
  if (!sources_.upstream || now < errands.rest_until || !(is_overdue || errands.has_delivered)) {
    return false;
  }
  if (request.kind == Request::Kind::blobs) {
    fetch_blobs(checksum, request.blobs);
  } else if (!errands.is_getting_picture) {
    fetch_picture(checksum, request.appearance);
  }
  return errands.has_delivered;
}

template <class Work, class Finish>
void FetchCoordinator::run_errand(Checksum checksum, WorkQueue queue, Work work, Finish finish) {
  node_.defer(queue,
              [=, this, work = std::move(work), finish = std::move(finish),
               ticket = items_.at(checksum).ticket]() -> Continuation {
                return [=, this, result = work()](Time now) {
                  const auto item = items_.find(checksum);
                  if (item == items_.end() || item->second.ticket != ticket) return;
                  Errands& errands = item->second.errands;
                  if (result) {
                    errands.has_delivered = true;
                    errands.failure.reset();
                    errands.lan_verdict.reset();
                  }
                  finish(errands, result, now);
                  if (!result) on_errand_failed(checksum, result.error(), now);
                };
              });
}

void FetchCoordinator::fetch_picture(Checksum checksum, std::uint32_t appearance) {
  items_.at(checksum).errands.is_getting_picture = true;
  run_errand(
      checksum, WorkQueue::lookup,
      [&upstream = *sources_.upstream, checksum, appearance]() -> Result<FirstPicture> {
        REPNET_TRY(const WrappedRoot found, upstream.root(checksum));
        const Description& description = found.root.description();
        const BlobIndex index = first_picture_mesh(description, description.state_for(appearance));
        REPNET_TRY(Blob mesh, upstream.blob(description.blobs[at(index)], checksum));
        return FirstPicture{found.root, std::move(mesh)};
      },
      [this, checksum](Errands& errands, const Result<FirstPicture>& picture, Time now) {
        errands.is_getting_picture = false;
        if (!picture || partial(checksum) != nullptr) return;
        ++node_.traffic().pictures_received;
        node_.traffic().blob_bytes_received += picture->root.json().size() + picture->mesh.size();
        on_picture(*picture, now);
      });
}

void FetchCoordinator::fetch_blobs(Checksum checksum, const BlobSet& blobs) {
  const std::vector<BlobEntry>& table = partial(checksum)->root.description().blobs;
  std::vector<BlobIndex> smallest_first = blobs.members();
  std::ranges::sort(smallest_first, {}, [&](BlobIndex index) { return table[at(index)].size; });
  std::set<BlobIndex>& under_way = items_.at(checksum).errands.blobs;
  for (const BlobIndex index : smallest_first) {
    if (under_way.size() >= max_blob_errands) return;
    if (!under_way.insert(index).second) continue;
    run_errand(
        checksum, WorkQueue::download,
        [&upstream = *sources_.upstream, checksum, entry = table[at(index)]] {
          return upstream.blob(entry, checksum);
        },
        [this, checksum, index](Errands& errands, const Result<Blob>& blob, Time now) {
          errands.blobs.erase(index);
          if (blob && !partial(checksum)->held.contains(index)) fetcher_.accept(*blob, now);
        });
  }
}

void FetchCoordinator::on_errand_failed(Checksum checksum, const Error& error, Time now) {
  Errands& errands = items_.at(checksum).errands;
  errands.has_delivered = false;
  errands.rest_until = now + rest_after_failure;
  errands.failure = error;
  if (errands.lan_verdict && !errands.are_under_way()) {
    on_unavailable(checksum, *std::exchange(errands.lan_verdict, std::nullopt), now);
  }
}

}  // namespace repnet::lan

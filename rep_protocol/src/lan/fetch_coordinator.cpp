#include "repnet/lan/fetch_coordinator.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include "registry/registry_source.hpp"
#include "repnet/detail/catching.hpp"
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
    const Result<BlobHandle> blob = cache.stream(entry.digest);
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

/// An image may serve as a map and as something else too.
BlobSet only_maps(const Description& description) {
  BlobSet maps;
  BlobSet others;
  for (const Level* level : description.all_levels()) {
    for (const BlobIndex map : level->maps) maps.insert(map);
    for (const BlobIndex texture : level->textures) others.insert(texture);
  }
  for (const Livery& livery : description.liveries) {
    for (const auto& [from, to] : livery.images) (others.contains(from) ? others : maps).insert(to);
  }
  for (const Zone& zone : description.zones) {
    if (zone.mask) others.insert(*zone.mask);
  }
  for (const Effect& effect : description.effects) {
    if (effect.texture) others.insert(*effect.texture);
  }
  return maps - others;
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

/// Running out of memory counts as finding nothing.
template <class Work>
ScanResult guarded(const Work& work) {
  Result<ScanResult> result = catching([&] { return Result<ScanResult>{work()}; });
  return result ? *std::move(result) : ScanResult{.faults = {result.error()}};
}

}  // namespace

FetchCoordinator::FetchCoordinator(Node& node, BlobCache& cache, Listener& listener,
                                   const Sources& sources)
    : node_{node},
      cache_{cache},
      listener_{listener},
      trust_{sources.trust},
      fetcher_{node, *this, trust_},
      writer_{node, cache, *this} {
  if (cache.store()) fetcher_.spool_in(cache.store()->folder());
  if (!sources.upstream) return;
  registry_ = std::make_unique<RegistrySource>(node, *this, sources.upstream);
  sources_.push_back(registry_.get());
}

template <class Work, class Finish>
void FetchCoordinator::defer_for(Checksum checksum, WorkQueue queue, Work work, Finish finish) {
  node_.defer(queue,
              [=, this, work = std::move(work), finish = std::move(finish),
               ticket = items_.at(checksum).ticket]() -> Continuation {
                return [=, this, result = guarded(work)](Time now) {
                  for (const Error& fault : result.faults) listener_.on_fault(fault, now);
                  const auto item = items_.find(checksum);
                  if (item != items_.end() && item->second.ticket == ticket)
                    finish(item->second, result.partial, now);
                };
              });
}

std::vector<Checksum> FetchCoordinator::set_trust(Trust trust) {
  trust_ = std::move(trust);
  fetcher_.on_trust_changed();
  std::vector<Checksum> withdrawn;
  for (const auto& [checksum, item] : std::map{items_}) {
    const PartialRepresentation* held = partial(checksum);
    if (held != nullptr && trust_.check(held->root)) continue;
    if (held != nullptr) withdrawn.push_back(checksum);
    forget(checksum);
    want(checksum, item.hint);
    items_.at(checksum).wanted = item.wanted;
  }
  return withdrawn;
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
      [this, trust = trust_, checksum] { return find_first_pictures(cache_, trust, checksum); },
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
  writer_.write(picture.mesh);
  // Another representation may be waiting for the same mesh.
  if (fetcher_.lacks(picture.mesh)) fetcher_.accept(picture.mesh, now);
  writer_.write(picture.root);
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

Result<> FetchCoordinator::accept(Checksum checksum, const BlobHandle& blob, Time now) {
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
  if (declines_maps_) items_.at(checksum).declined = only_maps(partial.root.description());
  fetcher_.hold(partial);
  // Even a new representation may share blobs with those already on disk.
  defer_for(
      checksum, WorkQueue::scan,
      [&cache = cache_, partial] { return scan(cache, partial.root, partial.missing()); },
      [this, checksum](Item& item, const std::optional<PartialRepresentation>& found, Time later) {
        item.stage = Stage::collecting;
        if (found) fetcher_.hold(*found);
        request_blobs(checksum);
        item.from_cache =
            item.from_cache && item.declined.includes(fetcher_.partial(checksum)->missing());
        report_progress(checksum, later);
      });
  report_progress(checksum, now);
}

void FetchCoordinator::want_blobs(Checksum checksum, BlobSet blobs) {
  Item& item = items_.at(checksum);
  item.wanted = std::move(blobs) - item.declined;
  request_blobs(checksum);
}

void FetchCoordinator::request_blobs(Checksum checksum) {
  const Item& item = items_.at(checksum);
  if (item.stage <= Stage::scanning) return;
  BlobSet blobs = item.wanted;
  if (!held_off_.empty()) {
    for (const BlobIndex index : partial(checksum)->missing().members()) {
      if (held_off_.contains(partial(checksum)->root.description().blobs[at(index)].digest))
        blobs.erase(index);
    }
  }
  fetcher_.want_blobs(checksum, std::move(blobs));
}

Time FetchCoordinator::advance(Time now) {
  const Time next_write = writer_.advance(now);
  if (std::erase_if(held_off_, [now](const auto& blob) { return now >= blob.second; }) > 0) {
    for (const auto& [checksum, item] : items_) request_blobs(checksum);
  }
  Time due = std::min(next_write, fetcher_.advance(now));
  for (const auto& [digest, until] : held_off_) due = std::min(due, until);
  return due;
}

void FetchCoordinator::on_blob(const BlobHandle& blob, std::span<const Checksum> users, Time now) {
  writer_.write(blob);
  for (const Checksum checksum : users) report_progress(checksum, now);
}

void FetchCoordinator::report_progress(Checksum checksum, Time now) {
  if (partial(checksum) == nullptr) return;
  const PartialRepresentation current = *partial(checksum);
  const Item& item = items_.at(checksum);
  if (item.stage == Stage::collecting && item.declined.includes(current.missing())) flush(checksum);
  listener_.on_progress(current, now);
  for (RemoteSource* source : sources_) source->on_progress(checksum, now);
}

void FetchCoordinator::flush(Checksum checksum) {
  items_.at(checksum).stage = Stage::flushing;
  // The queue runs in order, so when this has run, all the writes before it have too.
  defer_for(
      checksum, WorkQueue::write, [] { return ScanResult{}; },
      [this, root = partial(checksum)->root](
          Item& item, const std::optional<PartialRepresentation>&, Time now) {
        if (item.stage != Stage::flushing) return;
        item.stage = writer_.owes(root) ? Stage::awaiting_room : Stage::complete;
        if (item.stage == Stage::complete) return listener_.on_complete(root, item.from_cache, now);
        // It may share a blob that was refused before it was wanted.
        if (!unwritten_.empty()) on_refused(Error{unwritten_.begin()->second}, now);
      });
}

void FetchCoordinator::on_refused(const Error& error, Time now) {
  for (const auto& [checksum, item] : items_) {
    const PartialRepresentation* held = partial(checksum);
    if (held == nullptr || is_unwritten(checksum) || !writer_.owes(held->root)) continue;
    unwritten_.emplace(checksum, error);
    listener_.on_fault({error.code, error.file,
                        fmt::format("{} ({}) is not stored: {}", to_string(checksum),
                                    held->root.description().name, error.cause),
                        error.remedy + "; it is used from memory, and written when it can be"},
                       now);
  }
}

void FetchCoordinator::on_recovered(Time /*now*/) {
  std::erase_if(unwritten_,
                [this](const auto& row) { return !writer_.owes(partial(row.first)->root); });
  for (const auto& [checksum, item] : items_) {
    if (item.stage == Stage::awaiting_room && !writer_.owes(partial(checksum)->root))
      flush(checksum);
  }
}

void FetchCoordinator::lose(const BlobEntry& entry, Time now) {
  const Duration wait = writer_.back_off(entry.digest);
  refetch(entry, wait > Duration::zero() ? now + wait : long_ago);
}

void FetchCoordinator::refetch(const BlobEntry& entry, Time not_before) {
  held_off_.erase(entry.digest);
  if (not_before != long_ago) held_off_.emplace(entry.digest, not_before);
  for (const Checksum checksum : fetcher_.lose(entry)) {
    Item& item = items_.at(checksum);
    item.stage = std::min(item.stage, Stage::collecting);
    item.from_cache = false;
    request_blobs(checksum);
  }
}

void FetchCoordinator::forget(Checksum checksum) {
  if (const PartialRepresentation* held = partial(checksum))
    writer_.forget(held->root.json().digest());
  for (const Digest& unused : fetcher_.forget(checksum)) writer_.forget(unused);
  unwritten_.erase(checksum);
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

bool FetchCoordinator::is_complete(Checksum checksum) const {
  const auto found = items_.find(checksum);
  return found != items_.end() && found->second.stage == Stage::complete;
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

#include "repnet/lan/collector.hpp"

#include <utility>

#include "repnet/try.hpp"

namespace repnet::lan {
namespace {

constexpr std::size_t max_blob_errands = 4;  ///< At a time, for one representation.
constexpr Duration rest_after_failure = std::chrono::seconds{2};

/// What a look at the disk found.
struct Findings {
  std::optional<Holding> holding;
  std::vector<Error> faults;

  void note(const Error& error) {
    if (error.code != Errc::not_found) faults.push_back(error);
  }
};

/// Reads each candidate, because only a blob that matches its digest counts as held.
Findings survey(const BlobCache& cache, const Root& root, const BlobSet& candidates) {
  Findings findings{Holding{root}};
  for (const BlobIndex index : candidates.members()) {
    const BlobEntry& entry = root.description().blobs[at(index)];
    const Result<Blob> blob = cache.get(entry.digest);
    if (!blob) findings.note(blob.error());
    if (blob && blob->size() == entry.size) findings.holding->held.insert(index);
  }
  return findings;
}

BlobSet first_picture_meshes(const Description& description) {
  BlobSet meshes;
  for (std::size_t state = 0; state < description.states.size(); ++state) {
    meshes.insert(first_picture_mesh(description, state));
  }
  return meshes;
}

Findings find_first_pictures(const BlobCache& cache, const Trust& trust, Checksum checksum) {
  Findings findings;
  if (!cache.store()) return findings;
  const Result<Root> root = cache.store()->get_root(checksum);
  if (!root) {
    findings.note(root.error());
    return findings;
  }
  if (!trust.check(*root)) return findings;  // A signed copy may yet come.
  cache.store()->touch(checksum);
  return survey(cache, *root, first_picture_meshes(root->description()));
}

}  // namespace

Collector::Collector(Node& node, BlobCache& cache, Listener& listener, Sources sources,
                     bool is_server)
    : node_{node},
      cache_{cache},
      listener_{listener},
      sources_{std::move(sources)},
      fetcher_{node, *this, sources_.trust, is_server} {}

template <class Work, class Finish>
void Collector::defer_for(Checksum checksum, Lane lane, Work work, Finish finish) {
  node_.defer(lane,
              [=, this, work = std::move(work), finish = std::move(finish),
               ticket = items_.at(checksum).ticket]() -> Continuation {
                return [=, this, findings = work()](Time now) {
                  for (const Error& fault : findings.faults) listener_.on_fault(fault, now);
                  const auto item = items_.find(checksum);
                  if (item != items_.end() && item->second.ticket == ticket)
                    finish(item->second, findings.holding, now);
                };
              });
}

void Collector::want(Checksum checksum, const Lead& lead) {
  const auto [entry, is_new] = items_.try_emplace(checksum, Item{.ticket = ++tickets_});
  Item& item = entry->second;
  item.lead = lead;
  if (is_new) {
    look_up(checksum);
  } else if (item.stage != Stage::looking_up) {
    fetcher_.want(checksum, item.lead);
  }
}

void Collector::look_up(Checksum checksum) {
  defer_for(
      checksum, Lane::urgent,
      [this, checksum] { return find_first_pictures(cache_, sources_.trust, checksum); },
      [this, checksum](Item& item, const std::optional<Holding>& cached, Time now) {
        item.stage = Stage::awaiting_root;
        fetcher_.want(checksum, item.lead);
        if (cached) adopt(*cached, now);
      });
}

void Collector::on_picture(const FirstPicture& picture, Time now) {
  const Description& description = picture.root.description();
  const auto row = std::ranges::find(description.blobs, picture.mesh.digest(), &BlobEntry::digest);
  Holding holding{picture.root};
  holding.held.insert(static_cast<BlobIndex>(row - description.blobs.begin()));
  items_.at(picture.root.checksum()).from_cache = false;
  keep(picture.mesh);
  write([&store = cache_.store(), root = picture.root] {
    return store ? store->put_root(root) : Result<>{};
  });
  adopt(holding, now);
}

Result<> Collector::accept(const FirstPicture& picture, Time now) {
  REPNET_CHECK(sources_.trust.check(picture.root));
  if (holding(picture.root.checksum()) == nullptr) on_picture(picture, now);
  return {};
}

void Collector::adopt(const Holding& holding, Time now) {
  const Checksum checksum = holding.root.checksum();
  items_.at(checksum).stage = Stage::surveying;
  fetcher_.hold(holding);
  // Even a new representation may share blobs with those already on disk.
  defer_for(
      checksum, Lane::survey,
      [&cache = cache_, holding] { return survey(cache, holding.root, holding.missing()); },
      [this, checksum](Item& item, const std::optional<Holding>& found, Time later) {
        item.stage = Stage::collecting;
        fetcher_.hold(*found);
        fetcher_.want_blobs(checksum, item.wanted);
        item.from_cache = item.from_cache && fetcher_.holding(checksum)->missing().empty();
        report_progress(checksum, later);
      });
  report_progress(checksum, now);
}

void Collector::want_blobs(Checksum checksum, BlobSet blobs) {
  Item& item = items_.at(checksum);
  item.wanted = std::move(blobs);
  if (item.stage > Stage::surveying) fetcher_.want_blobs(checksum, item.wanted);
}

void Collector::on_blob(const Blob& blob, std::span<const Checksum> users, Time now) {
  keep(blob);
  for (const Checksum checksum : users) report_progress(checksum, now);
}

void Collector::report_progress(Checksum checksum, Time now) {
  if (holding(checksum) == nullptr) return;
  const Holding current = *holding(checksum);
  if (Item& item = items_.at(checksum);
      item.stage == Stage::collecting && current.missing().empty()) {
    item.stage = Stage::flushing;
    // The lane runs in order, so when this has run, all the writes before it have too.
    defer_for(
        checksum, Lane::write, [] { return Findings{}; },
        [this, root = current.root](Item& flushed, const std::optional<Holding>&, Time later) {
          if (flushed.stage != Stage::flushing) return;
          flushed.stage = Stage::complete;
          listener_.on_complete(root, flushed.from_cache, later);
        });
  }
  listener_.on_progress(current, now);
}

void Collector::lose(const BlobEntry& entry) {
  for (const Checksum checksum : fetcher_.lose(entry)) {
    Item& item = items_.at(checksum);
    item.stage = std::min(item.stage, Stage::collecting);
    item.from_cache = false;
  }
}

void Collector::forget(Checksum checksum) {
  for (const Digest& unused : fetcher_.forget(checksum)) cache_.release(unused);
  items_.erase(checksum);
}

bool Collector::is_looking_on_disk(Checksum checksum) const {
  const Stage stage = items_.at(checksum).stage;
  return stage == Stage::looking_up || stage == Stage::surveying;
}

bool Collector::is_busy(Checksum checksum) const {
  const auto found = items_.find(checksum);
  if (found == items_.end()) return false;
  const Stage stage = found->second.stage;
  return stage == Stage::looking_up || stage == Stage::surveying || stage == Stage::flushing ||
         found->second.errands.are_under_way() || fetcher_.is_fetching(checksum);
}

void Collector::keep(const Blob& blob) {
  cache_.buffer(blob);
  write([&cache = cache_, blob] { return cache.write_through(blob); });
}

void Collector::write(std::function<Result<>()> action) {
  node_.defer(Lane::write, [this, action = std::move(action)]() -> Continuation {
    return [this, written = action()](Time now) {
      // A full disk fails every write, and once is enough to say so.
      const bool had_failed = std::exchange(last_write_failed_, !written);
      if (!written && !had_failed) listener_.on_fault(written.error(), now);
    };
  });
}

void Collector::on_unavailable(Checksum checksum, const Error& reason, Time now) {
  Errands& errands = items_.at(checksum).errands;
  if (errands.are_under_way()) {
    errands.lan_verdict = reason;
    return;
  }
  // "Nobody answered" says less than why upstream did not.
  const bool blames_upstream = errands.failure && reason.code == Errc::not_found;
  listener_.on_unavailable(checksum, blames_upstream ? *errands.failure : reason, now);
}

bool Collector::divert(const Request& request, bool is_overdue, Time now) {
  const Checksum checksum = std::get<Checksum>(request.subject);
  const Errands& errands = items_.at(checksum).errands;
  if (!sources_.upstream || now < errands.rest_until || !(is_overdue || errands.has_delivered)) {
    return false;
  }
  if (request.wish == Request::Wish::blobs) {
    fetch_blobs(checksum, request.blobs);
  } else if (!errands.is_getting_picture) {
    fetch_picture(checksum, request.appearance);
  }
  return errands.has_delivered;
}

template <class Work, class Finish>
void Collector::run_errand(Checksum checksum, Lane lane, Work work, Finish finish) {
  node_.defer(lane,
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

void Collector::fetch_picture(Checksum checksum, std::uint32_t appearance) {
  items_.at(checksum).errands.is_getting_picture = true;
  run_errand(
      checksum, Lane::enquiry,
      [&upstream = *sources_.upstream, checksum, appearance]() -> Result<FirstPicture> {
        REPNET_TRY(const WrappedRoot found, upstream.root(checksum));
        const Description& description = found.root.description();
        const BlobIndex index = first_picture_mesh(description, description.state_for(appearance));
        REPNET_TRY(Blob mesh, upstream.blob(description.blobs[at(index)], checksum));
        return FirstPicture{found.root, std::move(mesh)};
      },
      [this, checksum](Errands& errands, const Result<FirstPicture>& picture, Time now) {
        errands.is_getting_picture = false;
        if (!picture || holding(checksum) != nullptr) return;
        ++node_.traffic().pictures_received;
        node_.traffic().blob_bytes_received += picture->root.json().size() + picture->mesh.size();
        on_picture(*picture, now);
      });
}

void Collector::fetch_blobs(Checksum checksum, const BlobSet& blobs) {
  const std::vector<BlobEntry>& table = holding(checksum)->root.description().blobs;
  std::vector<BlobIndex> smallest_first = blobs.members();
  std::ranges::sort(smallest_first, {}, [&](BlobIndex index) { return table[at(index)].size; });
  std::set<BlobIndex>& under_way = items_.at(checksum).errands.blobs;
  for (const BlobIndex index : smallest_first) {
    if (under_way.size() >= max_blob_errands) return;
    if (!under_way.insert(index).second) continue;
    run_errand(
        checksum, Lane::download,
        [&upstream = *sources_.upstream, checksum, entry = table[at(index)]] {
          return upstream.blob(entry, checksum);
        },
        [this, checksum, index](Errands& errands, const Result<Blob>& blob, Time now) {
          errands.blobs.erase(index);
          if (blob && !holding(checksum)->held.contains(index)) fetcher_.accept(*blob, now);
        });
  }
}

void Collector::on_errand_failed(Checksum checksum, const Error& error, Time now) {
  Errands& errands = items_.at(checksum).errands;
  errands.has_delivered = false;
  errands.rest_until = now + rest_after_failure;
  errands.failure = error;
  if (errands.lan_verdict && !errands.are_under_way()) {
    on_unavailable(checksum, *std::exchange(errands.lan_verdict, std::nullopt), now);
  }
}

}  // namespace repnet::lan

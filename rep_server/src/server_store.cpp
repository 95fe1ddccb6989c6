#include "server_store.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include "repnet/check.hpp"
#include "repnet/detail/catching.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::server {
namespace {

using Verdict = Catalogue::Verdict;

/// After a file could not be read, which may pass.
constexpr Duration rescan_delay = std::chrono::seconds{5};

Error not_held(std::string name) {
  return {Errc::not_found, std::move(name), "this server does not hold it",
          "check the name, or push it first"};
}

}  // namespace

Result<std::shared_ptr<ServerStore>> ServerStore::load(const Store& store, const Log& log,
                                                       Trust trust) {
  auto loaded = std::make_shared<ServerStore>(store, log, std::move(trust));
  REPNET_CHECK(loaded->refresh());
  for (const Checksum checksum : loaded->scanner_.index().read_decoded()) {
    loaded->catalogue_.set_verdict(checksum, Verdict::decodes);
  }
  return loaded;
}

ServerStore::ServerStore(const Store& store, const Log& log, Trust trust)
    : store_{store},
      log_{log},
      trust_{std::move(trust)},
      push_log_{store.folder()},
      scanner_{store, log} {}

Result<std::vector<Checksum>> ServerStore::refresh() {
  const std::lock_guard lock{updating_};
  const std::set<Checksum> changed = catalogue_.begin_scan();
  suspects_.insert(changed.begin(), changed.end());
  if (mappings_.refresh()) rescan_at_ = long_ago;
  const bool is_due = rescan_at_ && Clock::now() >= *rescan_at_;
  if (suspects_.empty() && !is_due && !scanner_.is_out_of_date()) return std::vector<Checksum>{};
  return scan();
}

void ServerStore::set_trust(Trust trust) {
  const std::lock_guard lock{updating_};
  trust_.set(std::move(trust));
  rescan_at_ = long_ago;
}

Result<std::vector<Checksum>> ServerStore::scan() {
  rescan_at_ = Clock::now();
  REPNET_TRY(const std::vector<PushLog::Push> pushes, push_log_.pushes());
  REPNET_TRY(const std::vector<store_layout::Choice> pushed, push_log_.choices());
  REPNET_TRY(PushLog::Tags tags, push_log_.tags());
  REPNET_TRY(StoreScanner::Scan found, scanner_.scan(suspects_));
  suspects_.clear();
  for (const Error& fault : tags.faults) {
    if (bad_tags_.insert(fault.file).second) log_(Severity::warning, fault.message());
    if (fault.code == Errc::io) found.is_complete = false;
  }
  rescan_at_ = found.is_complete ? std::nullopt : std::optional{Clock::now() + rescan_delay};

  std::vector<CatalogueEntry>& entries = found.entries;
  std::erase_if(entries, [trust = trust_.get()](const auto& entry) {
    return !trust->accepts(entry.signers);
  });
  std::map<Checksum, std::size_t> rows;
  for (std::size_t row = 0; row < entries.size(); ++row) rows[entries[row].checksum] = row;
  const auto promote = [&](Checksum checksum, Retention retention) {
    if (!rows.contains(checksum)) return;
    CatalogueEntry promoted = entries[rows.at(checksum)];
    promoted.retention = retention;
    entries.push_back(std::move(promoted));
  };
  for (const store_layout::Choice& push : pushed) promote(push.checksum, Retention::pushed);
  for (const Checksum checksum : found.pins) promote(checksum, Retention::pinned);
  if (!pushed.empty()) last_rank_ = std::max(last_rank_, pushed.back().rank);
  std::erase_if(tags.readable, [&](const auto& tag) { return !rows.contains(tag.push.checksum); });

  tags_.replace(pushes, tags.readable);
  roots_.clear();
  catalogue_.end_scan(entries, mappings_.mappings());
  mappings_.warn_of_missing([&](Checksum checksum) { return rows.contains(checksum); });
  return std::move(found.removed);
}

Result<> ServerStore::add_pushed(const WrappedRoot& pushed, const std::string& tag) {
  const Checksum checksum = pushed.root.checksum();
  const std::lock_guard lock{updating_};
  REPNET_TRY(const bool is_known, is_present(store_.manifest_path(checksum)));
  REPNET_TRY(const std::vector<PushLog::Push> earlier, push_log_.pushes());
  const Result<Root> merged = record_push(pushed, tag);
  if (!merged) {
    if (!is_known && std::ranges::count(earlier, checksum, &PushLog::Push::checksum) == 0)
      undo_push(checksum);
    suspects_.insert(checksum);
    return merged.error();
  }
  store_.touch(checksum);
  CatalogueEntry entry = entry_of(*merged);
  entry.retention = Retention::pushed;
  roots_.keep(*merged);
  catalogue_.add(entry);
  tags_.add({checksum, pushed.manifest.digest()}, tag);
  return {};
}

Result<Root> ServerStore::record_push(const WrappedRoot& pushed, const std::string& tag) {
  const Checksum checksum = pushed.root.checksum();
  REPNET_CHECK(store_.put_root(pushed.root));
  REPNET_TRY(Root merged, store_.get_root(checksum));
  last_rank_ = store_layout::Choice::rank_above(last_rank_);
  REPNET_CHECK(push_log_.record(checksum, pushed.manifest, last_rank_));
  if (!tag.empty()) REPNET_CHECK(push_log_.record({tag, {checksum, pushed.manifest.digest()}}));
  return merged;
}

/// Its blobs are left as orphans. A tag that was moved to it must go on naming something, so then
/// it stays, as it does if it is pinned.
void ServerStore::undo_push(Checksum checksum) const {
  const Result<std::vector<Checksum>> pins = store_.pins();
  const Result<PushLog::Tags> tags = push_log_.tags();
  const auto names_it = [checksum](const PushLog::Tag& tag) {
    return tag.push.checksum == checksum;
  };
  if (!pins || std::ranges::count(*pins, checksum) > 0) return;
  if (!tags || std::ranges::any_of(tags->readable, names_it)) return;
  if (push_log_.forget({checksum})) static_cast<void>(remove_file(store_.manifest_path(checksum)));
}

void ServerStore::check_decoding(Checksum checksum, const Limits& limits) {
  if (catalogue_.verdict(checksum) != Verdict::unchecked) return;
  const bool is_whole = catalogue_.holds(checksum);
  Result<> decoded;
  const Result<> checked = catching([&]() -> Result<> {
    REPNET_TRY(const Root held, root(checksum));
    decoded = check_drawable(held, store_, limits);
    if (!decoded) return decoded.error().code == Errc::io ? decoded : Result<>{};
    const auto is_there = [this](const BlobEntry& entry) { return store_.has(entry); };
    if (is_whole && std::ranges::all_of(held.description().blobs, is_there)) note_decoded(checksum);
    return {};
  });
  if (catalogue_.verdict(checksum) != Verdict::unchecked) return;
  // That we could not read it, or ran out of memory, says nothing against the model.
  const bool is_broken = checked && !decoded;
  catalogue_.set_verdict(checksum, is_broken ? Verdict::broken : Verdict::decodes_in_part);
  if (!checked) log_(Severity::warning, checked.error().in(to_string(checksum)).message());
  if (!is_broken) return;
  const std::string name = catalogue_.find(checksum).value_or(CatalogueEntry{}).name;
  log_(Severity::warning,
       fmt::format("{} ({}) does not decode, so it stands for no entity type: {}",
                   to_string(checksum), printable(name), decoded.error().message()));
}

void ServerStore::note_decoded(Checksum checksum) {
  if (catalogue_.verdict(checksum) == Verdict::decodes) return;
  catalogue_.set_verdict(checksum, Verdict::decodes);
  scanner_.index().update_decoded({&checksum, 1}, {});
}

std::optional<lan::TypeMatch> ServerStore::checked_match(const EntityType& type,
                                                         const Limits& limits) {
  std::optional<lan::TypeMatch> match = catalogue_.match(type);
  for (; match && catalogue_.verdict(match->checksum) == Verdict::unchecked;
       match = catalogue_.match(type)) {
    check_decoding(match->checksum, limits);
  }
  return match;
}

Result<Root> ServerStore::root(Checksum checksum) {
  if (std::optional<Root> cached = roots_.find(checksum)) return *std::move(cached);
  REPNET_TRY(Root read, store_.get_root(checksum));
  REPNET_CHECK(trust_.get()->check(read));
  roots_.keep(read);
  return read;
}

Result<Blob> ServerStore::manifest(Checksum checksum) {
  if (!catalogue_.holds(checksum)) return not_held(to_string(checksum));
  REPNET_TRY(const Root held, root(checksum));
  usage_.note(checksum);
  return manifest_of(held);
}

Result<Blob> ServerStore::manifest(const std::string& repository, const std::string& reference) {
  std::optional<PushLog::Push> wanted = tags_.find(repository, reference);
  if (const std::optional<Digest> digest = Digest::parse(reference); digest && !wanted) {
    if (const auto checksum = catalogue_.find_manifest(*digest)) wanted = {*checksum, *digest};
  }
  if (!wanted) return not_held(reference);
  REPNET_TRY(Blob current, manifest(wanted->checksum));
  if (current.digest() == wanted->manifest) return current;
  return push_log_.manifest(*wanted);
}

}  // namespace repnet::server

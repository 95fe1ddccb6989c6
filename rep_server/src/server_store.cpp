#include "server_store.hpp"

#include <algorithm>
#include <utility>

#include "repnet/try.hpp"

namespace repnet::server {
namespace {

Error not_held(std::string name) {
  return {Errc::not_found, std::move(name), "this server does not hold it",
          "check the name, or push it first"};
}

}  // namespace

Result<std::shared_ptr<ServerStore>> ServerStore::load(const Store& store, const Log& log,
                                                       Trust trust) {
  auto loaded = std::make_shared<ServerStore>(store, log, std::move(trust));
  REPNET_CHECK(loaded->refresh());
  return loaded;
}

ServerStore::ServerStore(const Store& store, const Log& log, Trust trust)
    : store_{store}, trust_{std::move(trust)}, push_log_{store.folder()}, scanner_{store, log} {}

Result<std::vector<Checksum>> ServerStore::refresh() {
  const std::lock_guard lock{updating_};
  const std::set<Checksum> changed = catalogue_.begin_scan();
  if (changed.empty() && !scanner_.is_out_of_date()) return std::vector<Checksum>{};
  REPNET_TRY(StoreScanner::Scan scan, scanner_.scan(changed));
  // What was removed is no longer the admin's choice, should it come back from the LAN.
  const std::set<Checksum> removed{scan.removed.begin(), scan.removed.end()};
  if (!removed.empty()) push_log_.forget([&](Checksum gone) { return removed.contains(gone); });

  std::vector<CatalogueEntry>& entries = scan.entries;
  std::erase_if(entries, [this](const auto& entry) { return !trust_.accepts(entry.signers); });
  std::map<Checksum, std::size_t> rows;
  for (std::size_t row = 0; row < entries.size(); ++row) rows[entries[row].checksum] = row;
  const auto promote = [&](Checksum checksum, Retention retention) {
    if (!rows.contains(checksum)) return;
    entries.emplace_back(entries[rows.at(checksum)]).retention = retention;
  };
  const std::vector<PushLog::Push> pushes = push_log_.pushes();
  for (const PushLog::Push& push : pushes) promote(push.checksum, Retention::pushed);
  for (const Checksum checksum : scan.pins) promote(checksum, Retention::pinned);
  std::vector<PushLog::Tag> tags = push_log_.tags();
  std::erase_if(tags, [&](const PushLog::Tag& tag) { return !rows.contains(tag.push.checksum); });

  tags_.replace(pushes, tags);
  roots_.clear();
  catalogue_.end_scan(entries);
  return std::move(scan.removed);
}

Result<> ServerStore::add_pushed(const WrappedRoot& pushed, const std::string& tag) {
  const Checksum checksum = pushed.root.checksum();
  const std::lock_guard lock{updating_};
  std::error_code unreadable;
  const bool is_new =
      !std::filesystem::exists(store_.manifest_path(checksum), unreadable) && !unreadable;
  REPNET_CHECK(store_.put_root(pushed.root));
  if (Result<> recorded = record_push(pushed, tag); !recorded) {
    if (is_new && store_.remove({&checksum, 1})) {
      push_log_.forget([checksum](Checksum other) { return other == checksum; });
    }
    return recorded;
  }
  store_.touch(checksum);
  REPNET_TRY(const Root merged, store_.get_root(checksum));
  CatalogueEntry entry = entry_of(merged);
  entry.retention = Retention::pushed;
  roots_.keep(merged);
  catalogue_.add(entry);
  tags_.add({checksum, pushed.manifest.digest()}, tag);
  return {};
}

Result<> ServerStore::record_push(const WrappedRoot& pushed, const std::string& tag) const {
  // Now that its root lists its blobs nothing will remove them, but an eviction may just have.
  if (!has_all_blobs(store_, pushed.root)) {
    return Error{Errc::not_found, "", "a blob was evicted during the push", "push it again"};
  }
  REPNET_CHECK(push_log_.record(pushed));
  if (tag.empty()) return {};
  return push_log_.record({tag, {pushed.root.checksum(), pushed.manifest.digest()}});
}

Result<Root> ServerStore::root(Checksum checksum) {
  if (std::optional<Root> cached = roots_.find(checksum)) return *std::move(cached);
  REPNET_TRY(Root read, store_.get_root(checksum));
  REPNET_CHECK(trust_.check(read));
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

#include "catalogue.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "repnet/manifest.hpp"
#include "repnet/try.hpp"

namespace repnet::server {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t max_roots = 256;
/// A folder's time is coarse, so a change may follow unseen while the time is this recent.
constexpr auto time_grain = std::chrono::milliseconds{50};

Blob manifest_of(const Root& root) {
  return Blob{to_bytes(as_bytes(to_manifest_json(root)))};
}

CatalogueEntry stock_of(const Root& root) {
  const Description& description = root.description();
  return {.checksum = root.checksum(),
          .manifest = manifest_of(root).digest(),
          .name = description.name,
          .version = description.version,
          .vendor = description.vendor,
          .licence = description.licence,
          .entity_types = description.entity_types,
          .signers = signers_of(root),
          .bytes = root.total_bytes()};
}

FileStamp stamp_of(const fs::path& file) {
  struct stat status{};
  ::stat(file.c_str(), &status);
  return {status.st_ino, static_cast<std::uint64_t>(status.st_size)};
}

bool has_all_blobs(const Store& store, const Root& root) {
  return std::ranges::all_of(root.description().blobs,
                             [&](const BlobEntry& entry) { return store.has(entry); });
}

Error not_held(std::string name) {
  return {Errc::not_found, std::move(name), "this server does not hold it",
          "check the name, or push it first"};
}

}  // namespace

void Catalogue::View::add(CatalogueEntry added) {
  if (const auto known = stock.find(added.checksum); known != stock.end()) {
    added.retention = known->second.retention;
  }
  by_manifest[added.manifest] = added.checksum;
  if (added.is_whole) cached.add(added.checksum, added.entity_types);
  stock[added.checksum] = std::move(added);
}

void Catalogue::View::promote(Checksum checksum, Retention retention) {
  const auto found = stock.find(checksum);
  if (found == stock.end()) return;
  found->second.retention = std::max(found->second.retention, retention);
  // Even a damaged one stands for its types, since the rest of it can be served.
  chosen.add(checksum, found->second.entity_types, retention == Retention::pinned);
}

Result<std::shared_ptr<Catalogue>> Catalogue::load(const Store& store, const Log& log,
                                                   Trust trust) {
  auto catalogue = std::make_shared<Catalogue>(store, log, std::move(trust));
  REPNET_CHECK(catalogue->refresh());
  return catalogue;
}

Catalogue::Catalogue(Store store, const Log& log, Trust trust)
    : store_{std::move(store)},
      log_{log},
      trust_{std::move(trust)},
      index_{store_.folder() / "index.sqlite", log},
      push_log_{store_.folder()},
      records_{index_.read()} {}

Result<std::vector<Checksum>> Catalogue::refresh() {
  const std::lock_guard refreshing{refreshing_};
  const FolderTimes times = store_.listing_times();
  std::set<Checksum> suspects;
  {
    const std::lock_guard lock{mutex_};
    if (times == seen_ && suspects_.empty()) return std::vector<Checksum>{};
    suspects.swap(suspects_);
    arrivals_.clear();
  }
  const bool is_settled = fs::file_time_type::clock::now() - std::ranges::max(times) > time_grain;
  REPNET_TRY(const std::vector<Checksum> listed, store_.list());
  std::vector<Checksum> removed = update_records(listed, suspects);
  REPNET_TRY(View view, make_view(listed));
  seen_ = is_settled ? std::optional{times} : std::nullopt;

  const std::lock_guard lock{mutex_};
  for (const auto& [checksum, stock] : arrivals_) view.add(stock);
  std::swap(view_, view);
  roots_.clear();
  ++revision_;
  return removed;
}

Result<Record> Catalogue::read_record(Checksum checksum, FileStamp stamp) const {
  REPNET_TRY(const Root root, store_.get_root(checksum));
  Record record{stock_of(root), stamp};
  record.entry.is_whole = has_all_blobs(store_, root);
  return record;
}

std::vector<Checksum> Catalogue::update_records(std::span<const Checksum> listed,
                                                const std::set<Checksum>& suspects) {
  std::map<Checksum, Record> before = std::exchange(records_, {});
  std::vector<Record> fresh;
  std::vector<Checksum> gone;
  for (const Checksum checksum : listed) {
    const FileStamp stamp = stamp_of(store_.manifest_path(checksum));
    auto known = before.extract(checksum);
    const bool was_indexed = known && known.mapped().entry.is_whole;
    if (was_indexed && known.mapped().stamp == stamp && !suspects.contains(checksum)) {
      records_.insert(std::move(known));
      continue;
    }
    if (was_indexed) gone.push_back(checksum);
    if (Result<Record> record = read_record(checksum, stamp)) {
      if (record->entry.is_whole) fresh.push_back(*record);
      records_.emplace(checksum, *std::move(record));
    } else if (unreadable_.insert(checksum).second) {
      log_(Severity::warning, record.error().message());
    }
  }
  std::vector<Checksum> removed;
  removed.reserve(before.size());
  for (const auto& [checksum, record] : before) removed.push_back(checksum);
  gone.insert(gone.end(), removed.begin(), removed.end());
  index_.update(fresh, gone);
  // What was removed is no longer the admin's choice, should it come back from the LAN.
  if (!before.empty())
    push_log_.forget([&](Checksum checksum) { return before.contains(checksum); });
  return removed;
}

Result<Catalogue::View> Catalogue::make_view(std::span<const Checksum> listed) const {
  View view;
  for (const Checksum checksum : listed) {
    const auto record = records_.find(checksum);
    if (record != records_.end() && trust_.accepts(record->second.entry.signers)) {
      view.add(record->second.entry);
    }
  }
  for (const PushLog::Push& push : push_log_.pushes()) {
    view.promote(push.checksum, Retention::pushed);
    view.by_manifest[push.manifest] = push.checksum;
  }
  REPNET_TRY(const std::vector<Checksum> pins, store_.pins());
  for (const Checksum checksum : pins) view.promote(checksum, Retention::pinned);
  for (const PushLog::Tag& tag : push_log_.tags()) {
    if (view.stock.contains(tag.push.checksum)) view.tags.emplace(tag.name, tag.push);
  }
  return view;
}

std::uint64_t Catalogue::revision() const {
  const std::lock_guard lock{mutex_};
  return revision_;
}

void Catalogue::add(const Root& root) {
  const CatalogueEntry stock = stock_of(root);
  const std::lock_guard lock{mutex_};
  view_.add(stock);
  arrivals_[stock.checksum] = stock;
  suspects_.insert(stock.checksum);
  ++revision_;
}

Result<> Catalogue::add_pushed(const WrappedRoot& pushed, const std::string& tag) {
  const PushLog::Push push{pushed.root.checksum(), pushed.manifest.digest()};
  const std::lock_guard refreshing{refreshing_};
  REPNET_CHECK(store_.put_root(pushed.root));
  // Now that it lists its blobs nothing will remove them, but an eviction may just have.
  if (!has_all_blobs(store_, pushed.root)) {
    return Error{Errc::not_found, "", "a blob was evicted during the push", "push it again"};
  }
  REPNET_CHECK(push_log_.record(pushed));
  if (!tag.empty()) REPNET_CHECK(push_log_.record({tag, push}));
  store_.touch(push.checksum);
  REPNET_TRY(const Root merged, store_.get_root(push.checksum));
  CatalogueEntry stock = stock_of(merged);

  const std::lock_guard lock{mutex_};
  view_.add(std::move(stock));
  view_.promote(push.checksum, Retention::pushed);
  view_.by_manifest[push.manifest] = push.checksum;
  if (!tag.empty()) view_.tags[tag] = push;
  roots_.erase(push.checksum);
  suspects_.insert(push.checksum);
  ++revision_;
  return {};
}

void Catalogue::mark_damaged(Checksum checksum) {
  const std::lock_guard lock{mutex_};
  if (const auto found = view_.stock.find(checksum); found != view_.stock.end()) {
    found->second.is_whole = false;
  }
  arrivals_.erase(checksum);
  suspects_.insert(checksum);
}

void Catalogue::note_use(Checksum checksum) {
  const std::lock_guard lock{mutex_};
  if (view_.stock.contains(checksum)) used_.insert(checksum);
}

void Catalogue::flush_uses() {
  std::unique_lock lock{mutex_};
  const std::set<Checksum> used = std::exchange(used_, {});
  lock.unlock();
  for (const Checksum checksum : used) store_.touch(checksum);
}

bool Catalogue::holds(Checksum checksum) const {
  const std::lock_guard lock{mutex_};
  const auto found = view_.stock.find(checksum);
  return found != view_.stock.end() && found->second.is_whole;
}

std::size_t Catalogue::size() const {
  const std::lock_guard lock{mutex_};
  return std::ranges::count_if(view_.stock,
                               [](const auto& entry) { return entry.second.is_whole; });
}

std::optional<CatalogueEntry> Catalogue::find(Checksum checksum) const {
  const std::lock_guard lock{mutex_};
  const auto found = view_.stock.find(checksum);
  return found == view_.stock.end() ? std::nullopt : std::optional{found->second};
}

std::vector<CatalogueEntry> Catalogue::search(std::string_view query) const {
  std::vector<CatalogueEntry> found;
  {
    const std::lock_guard lock{mutex_};
    found.reserve(view_.stock.size());
    for (const auto& [checksum, stock] : view_.stock) found.push_back(stock);
  }
  std::erase_if(found, [query](const CatalogueEntry& stock) { return !stock.matches(query); });
  std::ranges::stable_sort(found, {}, &CatalogueEntry::name);
  return found;
}

Result<Root> Catalogue::root(Checksum checksum) {
  std::unique_lock lock{mutex_};
  if (const auto found = roots_.find(checksum); found != roots_.end()) return found->second;
  lock.unlock();
  REPNET_TRY(Root root, store_.get_root(checksum));
  REPNET_CHECK(trust_.check(root));
  lock.lock();
  if (roots_.size() >= max_roots) roots_.clear();
  roots_.insert_or_assign(checksum, root);
  return root;
}

std::optional<Catalogue::Match> Catalogue::match_chosen(const EntityType& type) const {
  const std::lock_guard lock{mutex_};
  return view_.chosen.match(type);
}

std::optional<Catalogue::Match> Catalogue::match_cached(const EntityType& type) const {
  const std::lock_guard lock{mutex_};
  return view_.cached.match(type);
}

Result<Blob> Catalogue::manifest(Checksum checksum) {
  if (!holds(checksum)) return not_held(to_string(checksum));
  REPNET_TRY(const Root held, root(checksum));
  note_use(checksum);
  return manifest_of(held);
}

Result<Blob> Catalogue::manifest(const std::string& repository, const std::string& reference) {
  std::optional<PushLog::Push> wanted;
  {
    const std::lock_guard lock{mutex_};
    if (const std::optional<Digest> digest = Digest::parse(reference)) {
      const auto found = view_.by_manifest.find(*digest);
      if (found != view_.by_manifest.end()) wanted = {found->second, *digest};
    } else if (const auto tag = view_.tags.find(repository + ":" + reference);
               tag != view_.tags.end()) {
      wanted = tag->second;
    }
  }
  if (!wanted) return not_held(reference);
  REPNET_TRY(Blob current, manifest(wanted->checksum));
  if (current.digest() == wanted->manifest) return current;
  return push_log_.manifest(*wanted);
}

std::set<std::string> Catalogue::tags(const std::string& repository) const {
  const std::string prefix = repository + ":";
  std::set<std::string> tags;
  const std::lock_guard lock{mutex_};
  for (const auto& [checksum, stock] : view_.stock) {
    if (!stock.is_whole) continue;
    tags.insert(tag_of(checksum));
    for (const EntityType& type : stock.entity_types) tags.insert(tag_of(type));
  }
  for (const auto& [name, push] : view_.tags) {
    if (name.starts_with(prefix)) tags.insert(name.substr(prefix.size()));
  }
  return tags;
}

std::set<std::string> Catalogue::repositories() const {
  std::set<std::string> names{std::string{Registry::default_name}};
  const std::lock_guard lock{mutex_};
  for (const auto& [name, push] : view_.tags) names.insert(name.substr(0, name.find(':')));
  return names;
}

}  // namespace repnet::server

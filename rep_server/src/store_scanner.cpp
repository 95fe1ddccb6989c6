#include "store_scanner.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "repnet/detail/file_system.hpp"
#include "repnet/manifest.hpp"
#include "repnet/try.hpp"

namespace repnet::server {
namespace fs = std::filesystem;
namespace {

FileStamp stamp_of(const fs::path& file) {
  struct stat status{};
  ::stat(file.c_str(), &status);
  return {status.st_ino, static_cast<std::uint64_t>(status.st_size)};
}

}  // namespace

bool is_settled(fs::file_time_type written) {
  return fs::file_time_type::clock::now() - written > std::chrono::milliseconds{50};
}

Blob manifest_of(const Root& root) {
  return Blob{to_bytes(as_bytes(to_manifest_json(root)))};
}

CatalogueEntry entry_of(const Root& root) {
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

StoreScanner::StoreScanner(Store store, const Log& log)
    : store_{std::move(store)},
      log_{log},
      index_{store_.folder() / "index.sqlite", log},
      records_{index_.read()} {}

Result<StoreScanner::Scan> StoreScanner::scan(const std::set<Checksum>& suspects) {
  const auto times = store_.listing_times();
  const bool is_final = is_settled(std::ranges::max(times));
  REPNET_TRY(const std::vector<Checksum> listed, store_.list());
  Scan found;
  REPNET_TRY(found.pins, store_.pins());
  scanned_at_ = is_final ? std::optional{times} : std::nullopt;

  std::map<Checksum, Record> before = std::exchange(records_, {});
  std::vector<Record> to_index;
  std::vector<Checksum> to_unindex;
  for (const Checksum checksum : listed) {
    const FileStamp stamp = stamp_of(store_.manifest_path(checksum));
    auto known = before.extract(checksum);
    const bool was_indexed = known && known.mapped().entry.is_whole;
    if (was_indexed && known.mapped().stamp == stamp && !suspects.contains(checksum)) {
      found.entries.push_back(known.mapped().entry);
      records_.insert(std::move(known));
      continue;
    }
    if (was_indexed) to_unindex.push_back(checksum);
    if (Result<Record> record = read_record(checksum, stamp)) {
      if (record->entry.is_whole) to_index.push_back(*record);
      found.entries.push_back(record->entry);
      records_.emplace(checksum, *std::move(record));
      unreadable_.erase(checksum);
    } else {
      if (record.error().code == Errc::io) found.is_complete = false;
      if (unreadable_.insert(checksum).second) log_(Severity::warning, record.error().message());
    }
  }
  for (const auto& [checksum, record] : before) {
    found.removed.push_back(checksum);
    to_unindex.push_back(checksum);
  }
  index_.update(to_index, to_unindex);
  index_.update_decoded({}, found.removed);
  return found;
}

Result<Record> StoreScanner::read_record(Checksum checksum, FileStamp stamp) const {
  REPNET_TRY(const Root root, store_.get_root(checksum));
  Record record{entry_of(root), stamp};
  for (const BlobEntry& entry : root.description().blobs) {
    const Result<FileStatus> file = status_of(store_.blob_path(entry.digest));
    if (!file && file.error().code != Errc::not_found) return file.error();
    if (!file || file->size != entry.size) record.entry.is_whole = false;
  }
  return record;
}

}  // namespace repnet::server

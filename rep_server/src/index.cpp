#include "index.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <memory>

#include "repnet/byte_io.hpp"
#include "repnet/text.hpp"

namespace repnet::server {
namespace {

using Database = std::unique_ptr<sqlite3, int (*)(sqlite3*)>;
using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

constexpr int busy_timeout_ms = 2000;

Database open_database(const std::filesystem::path& file, int flags) {
  sqlite3* handle = nullptr;
  sqlite3_open_v2(file.c_str(), &handle, flags, nullptr);
  sqlite3_busy_timeout(handle, busy_timeout_ms);
  return {handle, sqlite3_close};
}

Statement prepare(const Database& database, const char* sql) {
  sqlite3_stmt* handle = nullptr;
  sqlite3_prepare_v2(database.get(), sql, -1, &handle, nullptr);
  return {handle, sqlite3_finalize};
}

bool execute(const Database& database, const char* sql) {
  return sqlite3_exec(database.get(), sql, nullptr, nullptr, nullptr) == SQLITE_OK;
}

bool is_damaged(const Database& database) {
  const int code = sqlite3_errcode(database.get());
  return code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
}

/// A record ends in its own digest, since SQLite does not notice a flipped bit within a value.
Bytes encode(const Record& record) {
  const CatalogueEntry& entry = record.entry;
  Bytes bytes;
  ByteWriter out{bytes};
  for (const std::uint64_t number :
       {entry.checksum.value, entry.bytes, record.stamp.inode, record.stamp.size}) {
    out.write(number);
  }
  out.append(entry.manifest.bytes);
  for (const std::string* text : {&entry.name, &entry.version, &entry.vendor, &entry.licence}) {
    out.write(static_cast<std::uint32_t>(text->size()));
    out.append(as_bytes(*text));
  }
  out.write(static_cast<std::uint8_t>(entry.signers.size()));
  for (const PublicKey& key : entry.signers) out.append(key);
  for (const EntityType& type : entry.entity_types) out.write(type.packed());
  out.append(Digest::of(bytes).bytes);
  return bytes;
}

std::optional<Record> decode(ByteView sealed) {
  if (sealed.size() < sizeof(Digest)) return std::nullopt;
  const ByteView bytes = sealed.first(sealed.size() - sizeof(Digest));
  if (!std::ranges::equal(Digest::of(bytes).bytes, sealed.last(sizeof(Digest))))
    return std::nullopt;
  Record record;
  CatalogueEntry& entry = record.entry;
  ByteReader in{bytes};
  for (std::uint64_t* number :
       {&entry.checksum.value, &entry.bytes, &record.stamp.inode, &record.stamp.size}) {
    *number = in.read<std::uint64_t>();
  }
  entry.manifest.bytes = in.array<sizeof(Digest)>();
  for (std::string* text : {&entry.name, &entry.version, &entry.vendor, &entry.licence}) {
    *text = as_text(in.take(in.read<std::uint32_t>()));
  }
  entry.signers.resize(in.read<std::uint8_t>());
  for (PublicKey& key : entry.signers) key = in.array<sizeof(PublicKey)>();
  const ByteView types = in.rest();
  entry.entity_types.resize(types.size() / sizeof(std::uint64_t));
  ByteReader packed{types};
  for (EntityType& type : entry.entity_types)
    type = EntityType::unpack(packed.read<std::uint64_t>());
  return in.ok() ? std::optional{std::move(record)} : std::nullopt;
}

/// Runs a statement whose parameters are a checksum and perhaps a record.
bool run(const Statement& statement, Checksum checksum, ByteView record = {}) {
  sqlite3_reset(statement.get());
  sqlite3_bind_int64(statement.get(), 1, static_cast<sqlite3_int64>(checksum.value));
  if (!record.empty())
    sqlite3_bind_blob64(statement.get(), 2, record.data(), record.size(), nullptr);
  return sqlite3_step(statement.get()) == SQLITE_DONE;
}

bool run_for_each(const Database& database, const char* sql, std::span<const Checksum> checksums) {
  const Statement statement = prepare(database, sql);
  return std::ranges::all_of(checksums, [&](Checksum one) { return run(statement, one); });
}

}  // namespace

std::map<Checksum, Record> Index::read() const {
  std::map<Checksum, Record> records;
  const Database database = open_database(file_, SQLITE_OPEN_READWRITE);
  const Statement select = prepare(database, "SELECT record FROM stock_v1");
  while (select && sqlite3_step(select.get()) == SQLITE_ROW) {
    const auto* bytes = static_cast<const std::uint8_t*>(sqlite3_column_blob(select.get(), 0));
    const auto size = static_cast<std::size_t>(sqlite3_column_bytes(select.get(), 0));
    std::optional<Record> record = decode({bytes, size});
    if (!record) {
      discard("a record fails its check");
      return {};
    }
    const Checksum checksum = record->entry.checksum;
    records.emplace(checksum, std::move(*record));
  }
  if (!is_damaged(database)) return records;
  discard(sqlite3_errmsg(database.get()));
  return {};
}

std::vector<Checksum> Index::read_decoded() const {
  std::vector<Checksum> checksums;
  const Database database = open_database(file_, SQLITE_OPEN_READWRITE);
  const Statement select = prepare(database, "SELECT checksum FROM decoded_v1");
  while (select && sqlite3_step(select.get()) == SQLITE_ROW) {
    checksums.push_back({static_cast<std::uint64_t>(sqlite3_column_int64(select.get(), 0))});
  }
  return checksums;
}

template <class Write>
void Index::transact(const char* create_table, Write write) const {
  const Database database = open_database(file_, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  if (execute(database, "PRAGMA synchronous = OFF; BEGIN IMMEDIATE") &&
      execute(database, create_table) && write(database) && execute(database, "COMMIT")) {
    return;
  }
  if (is_damaged(database)) return discard(sqlite3_errmsg(database.get()));
  log_(Severity::debug, fmt::format("{}: cannot write it ({})", printable(file_.string()),
                                    sqlite3_errmsg(database.get())));
}

void Index::update(std::span<const Record> fresh, std::span<const Checksum> gone) const {
  if (fresh.empty() && gone.empty()) return;
  transact(
      "CREATE TABLE IF NOT EXISTS stock_v1 (checksum INTEGER PRIMARY KEY, record BLOB NOT NULL)",
      [&](const Database& database) {
        const Statement insert = prepare(database, "INSERT OR REPLACE INTO stock_v1 VALUES (?, ?)");
        return run_for_each(database, "DELETE FROM stock_v1 WHERE checksum = ?", gone) &&
               std::ranges::all_of(fresh, [&](const Record& record) {
                 return run(insert, record.entry.checksum, encode(record));
               });
      });
}

void Index::update_decoded(std::span<const Checksum> fresh, std::span<const Checksum> gone) const {
  if (fresh.empty() && gone.empty()) return;
  transact("CREATE TABLE IF NOT EXISTS decoded_v1 (checksum INTEGER PRIMARY KEY)",
           [&](const Database& database) {
             return run_for_each(database, "DELETE FROM decoded_v1 WHERE checksum = ?", gone) &&
                    run_for_each(database, "INSERT OR IGNORE INTO decoded_v1 VALUES (?)", fresh);
           });
}

void Index::discard(std::string_view reason) const {
  log_(Severity::warning, fmt::format("{}: it is damaged ({}); rebuilding it from the store",
                                      printable(file_.string()), printable(reason)));
  std::error_code ignored;
  std::filesystem::remove(file_, ignored);
  std::filesystem::remove(file_.string() + "-journal", ignored);
}

}  // namespace repnet::server

#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "index.hpp"
#include "push_log.hpp"
#include "repnet/lan/type_index.hpp"

namespace repnet::server {

/// What a server holds and trusts, and which representation stands for each entity type and tag.
/// It is a view of the store's files, which other processes may change. Safe from any thread.
class Catalogue {
 public:
  using Match = lan::TypeAnswer::Match;

  /// A representation that cannot be read is logged and left out.
  static Result<std::shared_ptr<Catalogue>> load(const Store& store, const Log& log,
                                                 Trust trust = {});
  Catalogue(Store store, const Log& log, Trust trust);

  /// Brings the view up to date, if the store has changed. Returns what has left the store.
  Result<std::vector<Checksum>> refresh();
  /// Changes whenever the view does.
  [[nodiscard]] std::uint64_t revision() const;

  /// It has come whole from the LAN or from upstream. Touches no disk.
  void add(const Root& root);
  /// Stores the root of a push, whose blobs are in the store. `tag` is "REPOSITORY:TAG" or empty.
  Result<> add_pushed(const WrappedRoot& pushed, const std::string& tag);
  /// A blob of it has been lost.
  void mark_damaged(Checksum checksum);

  /// Notes a use, for eviction to go by. flush_uses() writes the notes to the store.
  void note_use(Checksum checksum);
  void flush_uses();

  [[nodiscard]] bool holds(Checksum checksum) const;  ///< Whole.
  [[nodiscard]] std::size_t size() const;             ///< Of those held whole.
  [[nodiscard]] std::optional<CatalogueEntry> find(Checksum checksum) const;
  /// Those that match `query`, by name.
  [[nodiscard]] std::vector<CatalogueEntry> search(std::string_view query = {}) const;
  /// Reads it from the store, unless it was read lately. Fails unless it is trusted.
  Result<Root> root(Checksum checksum);

  /// Among those that an admin pinned or pushed.
  [[nodiscard]] std::optional<Match> match_chosen(const EntityType& type) const;
  [[nodiscard]] std::optional<Match> match_cached(const EntityType& type) const;

  /// The manifest of a whole representation, by a digest or a tag of someone's choosing.
  Result<Blob> manifest(const std::string& repository, const std::string& reference);
  Result<Blob> manifest(Checksum checksum);
  /// Those of every checksum and type, and those chosen in this repository.
  [[nodiscard]] std::set<std::string> tags(const std::string& repository) const;
  [[nodiscard]] std::set<std::string> repositories() const;

  [[nodiscard]] const Store& store() const noexcept { return store_; }
  [[nodiscard]] const Trust& trust() const noexcept { return trust_; }

 private:
  struct View {
    std::map<Checksum, CatalogueEntry> stock;
    std::map<Digest, Checksum> by_manifest;
    std::map<std::string, PushLog::Push> tags;
    lan::TypeIndex chosen;
    lan::TypeIndex cached;

    void add(CatalogueEntry added);
    void promote(Checksum checksum, Retention retention);
  };
  using FolderTimes = std::array<std::filesystem::file_time_type, 2>;

  Result<Record> read_record(Checksum checksum, FileStamp stamp) const;
  /// Returns those that are no longer listed.
  std::vector<Checksum> update_records(std::span<const Checksum> listed,
                                       const std::set<Checksum>& suspects);
  Result<View> make_view(std::span<const Checksum> listed) const;

  Store store_;
  Log log_;
  Trust trust_;
  Index index_;
  PushLog push_log_;

  std::mutex refreshing_;               ///< Held while the disk is read or written. Taken first.
  std::map<Checksum, Record> records_;  ///< Trusted or not.
  std::set<Checksum> unreadable_;       ///< Already logged.
  std::optional<FolderTimes> seen_;

  mutable std::mutex mutex_;
  View view_;
  std::uint64_t revision_ = 0;
  std::map<Checksum, CatalogueEntry> arrivals_;  ///< Since the last refresh began.
  std::set<Checksum> suspects_;         ///< Whose records may no longer be true.
  std::set<Checksum> used_;
  std::map<Checksum, Root> roots_;
};

}  // namespace repnet::server

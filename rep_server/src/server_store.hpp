#pragma once

#include <memory>

#include "audit_queue.hpp"
#include "catalogue.hpp"
#include "mapping_watch.hpp"
#include "repnet/detail/replaceable.hpp"
#include "repnet/registry.hpp"
#include "root_cache.hpp"
#include "store_scanner.hpp"
#include "tag_registry.hpp"
#include "usage_log.hpp"

namespace repnet::server {

/// A store, and all that a server keeps in memory about it. Safe from any thread. Its own functions
/// use the disk, and so are not for the network thread; the parts that it hands out are.
class ServerStore {
 public:
  static Result<std::shared_ptr<ServerStore>> load(const Store& store, const Log& log,
                                                   Trust trust = {});
  ServerStore(const Store& store, const Log& log, Trust trust);

  /// Brings the parts up to date, if the store has changed. Returns what has left it.
  Result<std::vector<Checksum>> refresh();
  /// What the new keys did not sign leaves the catalogue at the next refresh, and the rest enters.
  void set_trust(Trust trust);
  /// Stores the root of a push, whose blobs are in the store. `tag` is "REPOSITORY:TAG" or empty.
  /// If it fails, a representation that was new is not kept. The caller prevents removal.
  Result<> add_pushed(const WrappedRoot& pushed, const std::string& tag);

  /// Decodes a representation, unless that has been done, and gives the catalogue the verdict.
  void check_decoding(Checksum checksum, const Limits& limits);
  /// The caller has decoded all of it.
  void note_decoded(Checksum checksum);
  /// As Catalogue::match(), once the match has been checked.
  std::optional<lan::TypeMatch> checked_match(const EntityType& type, const Limits& limits);

  /// Fails unless it is trusted.
  Result<Root> root(Checksum checksum);
  /// The manifest of a whole representation: its present one, or the one that a tag or a digest
  /// names. Either counts as a use.
  Result<Blob> manifest(Checksum checksum);
  Result<Blob> manifest(const std::string& repository, const std::string& reference);

  [[nodiscard]] const Store& files() const noexcept { return store_; }
  [[nodiscard]] Trust trust() const { return *trust_.get(); }
  [[nodiscard]] Catalogue& catalogue() noexcept { return catalogue_; }
  [[nodiscard]] const TagRegistry& tags() const noexcept { return tags_; }
  [[nodiscard]] const RootCache& roots() const noexcept { return roots_; }
  [[nodiscard]] UsageLog& usage() noexcept { return usage_; }
  [[nodiscard]] AuditQueue& audit() noexcept { return audit_; }

 private:
  Result<std::vector<Checksum>> scan();
  /// Returns the root as it is now held.
  Result<Root> record_push(const WrappedRoot& pushed, const std::string& tag);
  void undo_push(Checksum checksum) const;

  Store store_;
  Log log_;
  Replaceable<Trust> trust_;
  PushLog push_log_;
  std::mutex updating_;  ///< Held through a refresh or a push, and guards the next six.
  StoreScanner scanner_;
  MappingWatch mappings_{store_.folder(), log_};
  std::set<Checksum> suspects_;     ///< To be read again by the next scan that succeeds.
  std::optional<Time> rescan_at_;   ///< Set while the last scan has missed something.
  std::set<std::string> bad_tags_;  ///< Files already logged.
  std::uint64_t last_rank_ = 0;     ///< Of the pushes.
  Catalogue catalogue_;
  TagRegistry tags_;
  RootCache roots_;
  UsageLog usage_;
  AuditQueue audit_{store_.folder(), log_};
};

}  // namespace repnet::server

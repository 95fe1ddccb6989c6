#pragma once

#include <map>
#include <variant>

#include "repnet/lan/blob_cache.hpp"
#include "repnet/lan/node.hpp"

namespace repnet::lan {

/// Writes what arrives to a cache's store, and keeps trying what the disk refuses.
///
/// A blob can be read from the cache's buffer until it is written. Refused files are tried again,
/// one each second until one succeeds and then all in a row. When the refused blobs take more than
/// Limits::unwritten_bytes, the oldest are dropped from the buffer, small ones last. Once nothing
/// refused is left, the listener is told to fetch the dropped ones again.
class CacheWriter {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;
    /// The disk has refused a file for the first time.
    virtual void on_refused(const Error& error, Time now) = 0;
    /// A file that was once refused has been written.
    virtual void on_recovered(Time now) = 0;
    /// There seems to be room for a blob that was dropped.
    virtual void on_room_for(const BlobEntry& dropped, Time now) = 0;
  };

  CacheWriter(Node& node, BlobCache& cache, Listener& listener)
      : node_{node}, cache_{cache}, listener_{listener} {}

  void write(const BlobHandle& blob);
  void write(const Root& root);
  /// Gives up on a blob or a description, and frees its memory.
  void forget(const Digest& digest);
  Time advance(Time now);

  /// Whether the disk has refused a file of it that has not been written since.
  [[nodiscard]] bool owes(const Root& root) const;
  /// How long to wait before fetching this blob again for use, which grows each time that it is
  /// dropped. Otherwise a level that is larger than the buffer would be fetched without end.
  [[nodiscard]] Duration back_off(const Digest& digest) const;

 private:
  using Content = std::variant<BlobHandle, Root>;
  /// A file that has been refused.
  struct Debt {
    BlobEntry entry;
    std::optional<Content> content;  ///< Absent once dropped.
    std::uint64_t arrival = 0;       ///< Counts up.
    int failures = 0;
    int drops = 0;
    bool is_refetching = false;
  };

  void start(Content content, bool is_retry);
  void finish(const Content& content, const Result<>& outcome, bool is_retry, Time now);
  void drop_excess();

  Node& node_;
  BlobCache& cache_;
  Listener& listener_;
  std::map<Digest, int> writing_;  ///< First tries that are under way, and still wanted.
  std::map<Digest, Debt> debts_;
  std::uint64_t arrivals_ = 0;
  Time next_retry_ = long_ago;  ///< Never, while one is under way.
};

}  // namespace repnet::lan

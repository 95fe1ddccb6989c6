#pragma once

#include <map>
#include <memory>

#include "repnet/lan/cache_writer.hpp"
#include "repnet/lan/lan_fetcher.hpp"
#include "repnet/lan/remote_source.hpp"
#include "repnet/lan/upstream.hpp"

namespace repnet::lan {

/// Brings representations into a cache, for clients, servers and gateways alike.
///
/// Each representation goes through the same stages. Its description and first pictures are looked
/// up on disk, and fetched if they are not there. The disk is then scanned for its other blobs,
/// since even a new representation may share some with an old one. Only after that are the wanted
/// blobs fetched, so nothing that is held is asked for. Each request is offered to the remote
/// sources in turn, and goes to the LAN if none takes it. What arrives can be used at once, and the
/// representation is complete when the last write has succeeded. Until then one that the disk has
/// refused is unwritten.
class FetchCoordinator : private LanFetcher::Listener, private CacheWriter::Listener {
 public:
  /// Never called from within a call that the listener made.
  class Listener {
   public:
    virtual ~Listener() = default;
    /// The root has become known, or more blobs are held.
    virtual void on_progress(const PartialRepresentation& partial, Time now) = 0;
    /// Every blob is held, has been checked, and has been written.
    virtual void on_complete(const Root& root, bool from_cache, Time now) = 0;
    virtual void on_unavailable(Checksum checksum, const Error& reason, Time now) = 0;
    /// The disk failed us. Collecting goes on.
    virtual void on_fault(const Error& error, Time now) = 0;
  };

  FetchCoordinator(Node& node, BlobCache& cache, Listener& listener, const Sources& sources);

  /// It is offered requests ahead of the upstream registry, and must last as long as this runs.
  void add_source(RemoteSource& source) { sources_.insert(sources_.begin(), &source); }

  /// From now on a large blob can be read while it arrives from the LAN, before it is checked.
  void pass_on() noexcept { fetcher_.pass_on(); }
  [[nodiscard]] std::optional<Content> beginning_of(const BlobEntry& entry) const {
    return fetcher_.beginning_of(entry);
  }

  /// From now on no map is asked for, and a representation is complete without its maps.
  void decline_maps() noexcept { declines_maps_ = true; }

  /// Starts again on each representation that has no root, or whose root is no longer trusted.
  /// Returns the latter.
  std::vector<Checksum> set_trust(Trust trust);

  /// Starts on a representation, or updates whom to ask. If `hint` names no first picture, one is
  /// taken only from the disk or by overhearing.
  void want(Checksum checksum, const FetchHint& hint);
  /// Replaces the set of blobs to fetch. @pre The representation is wanted.
  void want_blobs(Checksum checksum, BlobSet blobs);
  /// These take what a remote source got for a wanted representation, and has checked against its
  /// checksum or digest. A picture is refused unless it is trusted.
  Result<> accept(Checksum checksum, const FirstPicture& picture, Time now);
  Result<> accept(Checksum checksum, const BlobHandle& blob, Time now);
  /// The reason is given in place of "nobody answered", should the LAN fail too.
  void on_remote_failure(Checksum checksum, const Error& error, Time now);
  /// Fetches a blob again that could not be read back.
  void lose(const BlobEntry& entry, Time now);
  void forget(Checksum checksum);

  void on_message(const Message& message, Time now) { fetcher_.on_message(message, now); }
  void on_request(const Request& request, const Endpoint& source, Time now) {
    fetcher_.on_request(request, source, now);
  }
  void revive(Time now) { fetcher_.revive(now); }
  void revive(Checksum checksum, Time now) { fetcher_.revive(checksum, now); }
  void restart(Checksum checksum) { fetcher_.restart(checksum); }
  Time advance(Time now);

  [[nodiscard]] const PartialRepresentation* partial(Checksum checksum) const {
    return fetcher_.partial(checksum);
  }
  [[nodiscard]] const BlobSet& wanted(Checksum checksum) const {
    return items_.at(checksum).wanted;
  }
  [[nodiscard]] const FetchHint& hint(Checksum checksum) const { return items_.at(checksum).hint; }
  /// Until this is false, more may be held than partial() says.
  [[nodiscard]] bool is_looking_on_disk(Checksum checksum) const;
  /// Whether the disk or the network is still at work on it.
  [[nodiscard]] bool is_busy(Checksum checksum) const;
  [[nodiscard]] bool is_complete(Checksum checksum) const;
  [[nodiscard]] bool is_unwritten(Checksum checksum) const { return unwritten_.contains(checksum); }
  /// What the disk has refused some of, and why.
  [[nodiscard]] const std::map<Checksum, Error>& unwritten() const noexcept { return unwritten_; }

 private:
  enum class Stage : std::uint8_t {
    looking_up,
    awaiting_root,
    scanning,
    collecting,
    flushing,
    awaiting_room,
    complete
  };
  struct Item {
    std::uint64_t ticket = 0;  ///< Tells this item from an earlier one that was forgotten.
    Stage stage = Stage::looking_up;
    FetchHint hint;
    BlobSet wanted;
    BlobSet declined;
    bool from_cache = true;
    std::optional<Error> remote_failure;
    std::optional<Error> lan_failure;  ///< Held back while a remote source may yet deliver.
  };

  /// Runs `work` on `queue`, and then `finish` with its result unless the item has been forgotten.
  template <class Work, class Finish>
  void defer_for(Checksum checksum, WorkQueue queue, Work work, Finish finish);

  [[nodiscard]] bool is_fetching_remotely(Checksum checksum) const;
  void clear_failures(Checksum checksum);
  void look_up(Checksum checksum);
  void adopt(const PartialRepresentation& partial, Time now);
  void report_progress(Checksum checksum, Time now);
  void flush(Checksum checksum);
  /// Tells the fetcher what is wanted, but for what is being held off.
  void request_blobs(Checksum checksum);
  void refetch(const BlobEntry& entry, Time not_before);

  void on_picture(const FirstPicture& picture, Time now) override;
  void on_blob(const BlobHandle& blob, std::span<const Checksum> users, Time now) override;
  void on_unavailable(Checksum checksum, const Error& reason, Time now) override;
  void on_refused(const Error& error, Time now) override;
  void on_recovered(Time now) override;
  void on_room_for(const BlobEntry& dropped, Time /*now*/) override { refetch(dropped, long_ago); }
  bool divert(const Request& request, bool is_overdue, Time now) override;

  Node& node_;
  BlobCache& cache_;
  Listener& listener_;
  Trust trust_;
  LanFetcher fetcher_;
  CacheWriter writer_;
  std::unique_ptr<RemoteSource> registry_;  ///< May be null.
  std::vector<RemoteSource*> sources_;
  std::map<Checksum, Item> items_;
  std::uint64_t tickets_ = 0;
  bool declines_maps_ = false;
  std::map<Checksum, Error> unwritten_;
  std::map<Digest, Time> held_off_;  ///< Blobs that are not to be asked for until then.
};

}  // namespace repnet::lan

#pragma once

#include <map>
#include <set>

#include "repnet/lan/blob_cache.hpp"
#include "repnet/lan/lan_fetcher.hpp"
#include "repnet/lan/upstream.hpp"

namespace repnet::lan {

/// Brings representations into a cache: it looks on disk first, fetches only what is missing, and
/// stores what arrives. What the LAN does not offer comes from the upstream registry, if there is
/// one. Clients and servers both collect this way.
class FetchCoordinator : private LanFetcher::Listener {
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

  FetchCoordinator(Node& node, BlobCache& cache, Listener& listener, Sources sources, bool is_server);

  /// Starts on a representation, or updates whom to ask. If `hint` names no first picture, one is
  /// taken only from the disk or by overhearing.
  void want(Checksum checksum, const FetchHint& hint);
  /// Replaces the set of blobs to fetch. @pre on_progress() has been called for it.
  void want_blobs(Checksum checksum, BlobSet blobs);
  /// These take what came by another way. A picture's signer is checked, and a blob that no held
  /// root lists is dropped. @pre The picture's checksum is wanted.
  Result<> accept(const FirstPicture& picture, Time now);
  void accept(const Blob& blob, Time now) { fetcher_.accept(blob, now); }
  /// Fetches a blob again that could not be read back.
  void lose(const BlobEntry& entry);
  void forget(Checksum checksum);

  void on_message(const Message& message, Time now) { fetcher_.on_message(message, now); }
  void on_request(const Request& request, const Endpoint& source, Time now) {
    fetcher_.on_request(request, source, now);
  }
  void revive(Time now) { fetcher_.revive(now); }
  Time advance(Time now) { return fetcher_.advance(now); }

  [[nodiscard]] const PartialRepresentation* partial(Checksum checksum) const {
    return fetcher_.partial(checksum);
  }
  [[nodiscard]] const BlobSet& wanted(Checksum checksum) const {
    return items_.at(checksum).wanted;
  }
  /// Until this is false, more may be held than partial() says.
  [[nodiscard]] bool is_looking_on_disk(Checksum checksum) const;
  /// Whether the disk or the network is still at work on it.
  [[nodiscard]] bool is_busy(Checksum checksum) const;

 private:
  enum class Stage : std::uint8_t {
    looking_up,
    awaiting_root,
    scanning,
    collecting,
    flushing,
    complete
  };
  /// An item's dealings with the upstream registry.
  struct Errands {
    bool is_getting_picture = false;
    std::set<BlobIndex> blobs;   ///< Being fetched.
    bool has_delivered = false;  ///< And has not failed since.
    Time rest_until = long_ago;
    std::optional<Error> failure;
    std::optional<Error> lan_verdict;  ///< Held back while upstream may yet deliver.

    [[nodiscard]] bool are_under_way() const { return is_getting_picture || !blobs.empty(); }
  };
  struct Item {
    std::uint64_t ticket = 0;  ///< Tells this item from an earlier one that was forgotten.
    Stage stage = Stage::looking_up;
    FetchHint hint;
    BlobSet wanted;
    bool from_cache = true;
    Errands errands;
  };

  /// Runs `work` on `queue`, and then `finish` with its result unless the item has been forgotten.
  template <class Work, class Finish>
  void defer_for(Checksum checksum, WorkQueue queue, Work work, Finish finish);

  /// As defer_for(), for work that gives a Result from upstream.
  template <class Work, class Finish>
  void run_errand(Checksum checksum, WorkQueue queue, Work work, Finish finish);
  void fetch_picture(Checksum checksum, std::uint32_t appearance);
  void fetch_blobs(Checksum checksum, const BlobSet& blobs);
  void on_errand_failed(Checksum checksum, const Error& error, Time now);

  void look_up(Checksum checksum);
  void adopt(const PartialRepresentation& partial, Time now);
  void report_progress(Checksum checksum, Time now);
  void write(std::function<Result<>()> action);
  void keep(const Blob& blob);

  void on_picture(const FirstPicture& picture, Time now) override;
  void on_blob(const Blob& blob, std::span<const Checksum> users, Time now) override;
  void on_unavailable(Checksum checksum, const Error& reason, Time now) override;
  bool divert(const Request& request, bool is_overdue, Time now) override;

  Node& node_;
  BlobCache& cache_;
  Listener& listener_;
  Sources sources_;
  LanFetcher fetcher_;
  std::map<Checksum, Item> items_;
  std::uint64_t tickets_ = 0;
  bool last_write_failed_ = false;
};

}  // namespace repnet::lan

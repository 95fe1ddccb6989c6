#pragma once

#include "link/link.hpp"
#include "models/download.hpp"
#include "models/partial_files.hpp"
#include "repnet/first_picture.hpp"
#include "repnet/lan/content.hpp"
#include "repnet/lan/node.hpp"
#include "repnet/lan/partial_representation.hpp"
#include "repnet/store.hpp"

namespace repnet::gateway {

/// Pulls first pictures and blobs from peers: all pictures first, then blobs from the smallest.
///
/// Several times a second it sends each peer the head of its list, with the chunks that it has.
/// Each list replaces the last, so nothing need be recovered after a loss, a cut or a restart. A
/// blob that several representations list is pulled once.
class Downloads {
 public:
  /// Never called from within a call that the listener made.
  class Listener {
   public:
    virtual ~Listener() = default;
    /// Each has been checked against what was asked for.
    virtual void on_downloaded(Checksum checksum, const FirstPicture& picture, Time now) = 0;
    virtual void on_downloaded(Checksum checksum, const BlobHandle& blob, Time now) = 0;
    /// The peer lacks it, or sent what cannot be part of it.
    virtual void on_failed(Checksum checksum, const LinkAddress& peer, Time now) = 0;
    /// All of it came, and was wrong. What had been saved of it is gone.
    virtual void on_mismatch(Checksum checksum, const LinkAddress& peer, Time now) = 0;
    /// For Want::relays.
    [[nodiscard]] virtual std::uint8_t relays_of(Checksum checksum, Time now) const = 0;
  };

  Downloads(lan::Node& node, Links& links, const Store& store, Listener& listener);

  /// Each of these replaces all that is being pulled for the representation. With no peer, what
  /// has come so far is kept until there is one.
  void pull_picture(Checksum checksum, std::uint32_t appearance,
                    const std::optional<LinkAddress>& peer);
  void pull_blobs(const Root& root, const lan::BlobSet& blobs,
                  const std::optional<LinkAddress>& peer);
  void cancel(Checksum checksum);

  void on_chunk(const LinkAddress& peer, const Chunk& chunk, Time now);
  void on_refusal(const LinkAddress& peer, const Refusal& refusal, Time now);
  /// What has come is thrown away, and the next pull starts it afresh.
  void on_recall(const LinkAddress& peer, const Recall& recall);
  Time advance(Time now);

  /// A blob that has begun to come, unless it is small.
  [[nodiscard]] std::optional<lan::Content> beginning_of(const Digest& digest) const;
  /// The same, if it is so large and comes so fast that the LAN had better have it as it does.
  [[nodiscard]] std::optional<lan::Content> passing(const Digest& digest) const;
  /// Those that have only just become so.
  [[nodiscard]] lan::BlobSet newly_passing(Checksum checksum, Time now) const;

  /// When a chunk of anything last came.
  [[nodiscard]] Time last_progress() const noexcept { return last_progress_; }

 private:
  struct Item {
    Download download;
    ObjectRef object;
    Digest digest;  ///< Of a blob.
    std::optional<LinkAddress> peer;
    LinkAddress last_asked_of;
    Time last_asked = long_ago;
    bool is_active = false;  ///< Not while its saved part is being measured, or its digest checked.
    std::size_t written_bytes = 0;  ///< Handed to its partial file.
    std::shared_ptr<lan::ContentFeed> feed;
    Time passing_since = never;
  };
  /// What has come from a peer since our last Wants to it.
  struct Inflow {
    std::uint64_t bytes = 0;
    Time since = long_ago;
  };

  Item& add(const ObjectRef& object, std::size_t size);
  void add_blob(const ObjectRef& object, const BlobEntry& entry,
                const std::optional<LinkAddress>& peer);
  void share_blob(Ticket ticket, const ObjectRef& object, const LinkAddress& peer);
  void erase(Ticket ticket);
  void finish(Ticket ticket, Item& item, const LinkAddress& peer);
  void fail(Ticket ticket, const LinkAddress& peer, Time now);
  void save_progress(Item& item);
  /// What is being pulled from a peer, most urgent first.
  [[nodiscard]] std::vector<Item*> queue_for(const LinkAddress& peer, Time now);
  [[nodiscard]] std::vector<Want> wants_of(const LinkAddress& peer, Time now);
  /// Returns how many things it asked for.
  std::size_t send_wants(const LinkAddress& peer, Link& link, Time now);

  lan::Node& node_;
  Links& links_;
  PartialFiles partial_files_;
  Listener& listener_;
  std::uint32_t last_ticket_;
  std::map<Ticket, Item> items_;
  std::map<ObjectRef, Ticket> by_object_;
  std::map<Digest, Ticket> by_digest_;
  std::map<LinkAddress, Inflow> inflows_;
  Time last_progress_ = long_ago;
  Time last_wants_ = long_ago;
  std::size_t last_wants_count_ = 0;  ///< In the longest of the frames last sent.
  bool has_news_ = false;
};

}  // namespace repnet::gateway

#pragma once

#include <functional>
#include <map>

#include "repnet/lan/erasure_code.hpp"
#include "repnet/lan/node.hpp"

namespace repnet::lan {

enum class Interest : std::uint8_t {
  none,      ///< Already held.
  overhear,  ///< Kept if it arrives whole, but never asked for.
  need,
};

/// An object that has arrived whole, and has been neither put in order nor checked.
struct Arrival {
  ObjectId id;
  NodeId sender{};
  ObjectDecoder content;
  std::shared_ptr<Spool> spool;  ///< If set, it has what `content` has spilled.

  /// Slow, if it is large.
  Result<BlobHandle> take();
};

/// Reassembles objects from symbols, and asks for repairs.
///
/// Each sender's symbols are kept apart, so that a faulty one cannot spoil another's transfer.
/// Every symbol says when the object's last will be sent. If a needed object is not whole by then,
/// the receiver reports how many symbols it lacks, unless a neighbour has just asked for at least
/// as many, and it waits twice as long after each report. It knows nothing of what the bytes mean:
/// its owner must check them.
class Receiver {
 public:
  using InterestIn = std::function<Interest(const ObjectId&)>;

  Receiver(Node& node, InterestIn interest) : node_{node}, interest_{std::move(interest)} {}

  /// From now on the symbols of large blobs that are needed wait in a file there.
  void spool_in(const std::filesystem::path& folder) { spool_folder_ = folder; }

  /// The object, if this symbol completes it.
  [[nodiscard]] std::optional<Arrival> on_symbol(NodeId sender, const Symbol& symbol, Time now);

  /// A neighbour's request. Ours is put off if the repair would meet our need too.
  void on_repair_request(const RepairRequest& request, Time now);

  /// Call when interest in some object has risen to a need.
  void reconsider() noexcept { next_due_ = long_ago; }

  /// Notes that what `sender` sent as `id` was wrong. A sender that errs twice is ignored for
  /// that object for a while, so that someone else gets asked.
  void reject(NodeId sender, const ObjectId& id, Time now);
  [[nodiscard]] bool is_shunned(NodeId sender, const ObjectId& id) const;

  Time advance(Time now);

  /// The unfinished objects of which a useful symbol came at or after `since`.
  [[nodiscard]] std::vector<ObjectId> arriving(Time since) const;
  /// When any symbol last came from `sender`.
  [[nodiscard]] Time last_heard(NodeId sender) const;
  [[nodiscard]] std::uint64_t held_bytes() const noexcept { return held_bytes_; }

 private:
  using Key = std::pair<ObjectId, NodeId>;
  struct Incoming {
    ObjectDecoder content;
    std::shared_ptr<Spool> spool;  ///< Used only on WorkQueue::spool.
    std::uint64_t held_bytes = 0;
    std::uint16_t last_serial = 0;
    Time last_heard{};
    Time last_progress{};
    Time repair_due{};
    int repair_attempts = 0;
  };
  using Entry = std::map<Key, Incoming>::iterator;
  struct Peer {
    std::uint64_t held_bytes = 0;
    Time last_heard{};
  };
  struct Rejection {
    int count = 0;
    Time last{};
  };

  [[nodiscard]] bool is_plausible(const Symbol& symbol);
  [[nodiscard]] bool make_room(NodeId sender, Interest interest);
  void spill(Incoming& incoming);
  [[nodiscard]] Arrival finish(Entry entry);
  [[nodiscard]] static RepairRequest repair_request(const Key& key, const Incoming& incoming);
  void put_off_repair(Incoming& incoming, Time now);
  void charge(Entry entry, std::uint64_t bytes);
  Entry drop(Entry entry);

  Node& node_;
  InterestIn interest_;
  std::filesystem::path spool_folder_;
  std::map<Key, Incoming> incoming_;
  std::map<NodeId, Peer> peers_;
  std::map<Key, Rejection> rejections_;
  std::uint64_t held_bytes_ = 0;
  Time next_due_ = never;
};

}  // namespace repnet::lan

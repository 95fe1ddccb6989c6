#pragma once

#include <functional>
#include <map>

#include "repnet/lan/erasure_code.hpp"
#include "repnet/lan/node.hpp"
#include "repnet/lan/port_watch.hpp"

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
  std::shared_ptr<SpooledObject> spool;  ///< If set, it has what `content` has spilled.
  std::shared_ptr<ContentFeed> feed;     ///< If set, it is to be finished once that is checked.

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
///
/// Repairs come at the sender's pace, so a port that is much slower would lose most of them again
/// and again. Behind such a port the receiver asks for a few symbols at a time, and for the next
/// few when those have come. That needs nothing of the sender, and costs the others little.
class Receiver {
 public:
  using InterestIn = std::function<Interest(const ObjectId&)>;

  Receiver(Node& node, InterestIn interest) : node_{node}, interest_{std::move(interest)} {}

  /// From now on the symbols of large blobs that are needed wait in a file there.
  void spool_in(const std::filesystem::path& folder) { spool_folder_ = folder; }
  /// From now on those blobs can be read while they arrive, and their losses are repaired early.
  void pass_on() noexcept { passes_on_ = true; }
  /// The longest beginning that some sender has given us of it.
  [[nodiscard]] std::optional<Content> beginning_of(const ObjectId& id) const;

  /// The object, if this symbol completes it.
  [[nodiscard]] std::optional<Arrival> on_symbol(NodeId sender, const Symbol& symbol, Time now);

  /// A neighbour's request. Ours is put off if the repair would meet our need too.
  void on_repair_request(const RepairRequest& request, Time now);

  /// Call when interest in some object has risen to a need.
  void reconsider() noexcept { next_due_ = long_ago; }

  /// Notes that what `sender` sent as `id` was wrong. A sender that errs twice is ignored for
  /// that object for a while, so that someone else gets asked.
  void reject(NodeId sender, const ObjectId& id, Time now);
  void forget_rejections() noexcept { rejections_.clear(); }
  [[nodiscard]] bool is_shunned(NodeId sender, const ObjectId& id) const;

  Time advance(Time now);

  /// The unfinished objects of which a useful symbol has just come, or that wait for their turn at
  /// a slow port.
  [[nodiscard]] std::vector<ObjectId> arriving(Time now) const;
  [[nodiscard]] const PortWatch& port() const noexcept { return port_; }
  /// When any symbol last came from `sender`.
  [[nodiscard]] Time last_heard(NodeId sender) const;
  [[nodiscard]] std::uint64_t held_bytes() const noexcept { return held_bytes_; }

 private:
  using Key = std::pair<ObjectId, NodeId>;
  struct Incoming {
    ObjectDecoder content;
    std::shared_ptr<SpooledObject> spool;  ///< Used only on WorkQueue::spool.
    std::shared_ptr<ContentFeed> feed;
    std::uint64_t held_bytes = 0;
    std::uint16_t last_serial = 0;
    std::uint16_t newest_serial = 0;
    std::uint16_t furthest_block = 0;
    Time last_heard{};
    Time last_progress{};
    Time last_reminder = long_ago;  ///< To the sender, that it waits for its turn.
    Time repair_due{};
    int repair_attempts = 0;
  };
  using Entry = std::map<Key, Incoming>::iterator;
  struct Peer {
    std::uint64_t held_bytes = 0;
    Time last_heard{};
  };
  /// The few symbols that have been asked for behind a slow port.
  struct Round {
    Key key;
    Time started{};
    std::size_t awaited = 0;
  };
  struct Rejection {
    int count = 0;
    Time last{};
  };

  [[nodiscard]] bool is_plausible(const Symbol& symbol);
  [[nodiscard]] bool make_room(NodeId sender, Interest interest);
  void count_missed(Incoming& incoming, std::uint16_t serial, Time now);
  void spill(Incoming& incoming);
  [[nodiscard]] Arrival finish(Entry entry);
  /// For the blocks before `end_block`, and for no more than `max_symbols` in all.
  [[nodiscard]] RepairRequest repair_request(const Key& key, const Incoming& incoming, Time now,
                                             std::size_t end_block = SIZE_MAX,
                                             std::size_t max_symbols = SIZE_MAX) const;
  void send(RepairRequest request);
  [[nodiscard]] bool awaits_turn(const Incoming& incoming, Time now) const;
  Time ask_by_rounds(Time now);
  [[nodiscard]] Time round_deadline() const;
  void end_round() noexcept;
  void warn_of_slow_port(Time now);
  void put_off_repair(Incoming& incoming, Time now);
  void charge(Entry entry, std::uint64_t bytes);
  Entry drop(Entry entry);

  Node& node_;
  InterestIn interest_;
  std::filesystem::path spool_folder_;
  bool passes_on_ = false;
  PortWatch port_;
  std::optional<Round> round_;
  Time next_slow_warning_ = long_ago;
  std::map<Key, Incoming> incoming_;
  std::map<NodeId, Peer> peers_;
  std::map<Key, Rejection> rejections_;
  std::uint64_t held_bytes_ = 0;
  Time next_due_ = never;
};

}  // namespace repnet::lan

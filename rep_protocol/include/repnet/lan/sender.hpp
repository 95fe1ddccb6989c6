#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "repnet/lan/erasure_code.hpp"
#include "repnet/lan/node.hpp"

namespace repnet::lan {

/// Sends objects to everyone on the LAN at a steady pace.
///
/// First pictures go first and then blobs from the smallest, so a vehicle is drawn at once and
/// sharpens as the rest arrives. Lost symbols are repaired with fresh parity rather than sent
/// again, because one parity symbol makes up for a different loss at each receiver. An object that
/// has been sent three times over without a pause is throttled: all such objects share half of the
/// pace, so that a flood of requests cannot hold up the rest. An object that is still arriving is
/// sent as its blocks come.
class Sender {
 public:
  /// Is told how many of an object's own bytes have just gone. Parity and repairs do not count.
  using OnSent = std::function<void(std::size_t bytes)>;

  Sender(Node& node, std::uint64_t bits_per_second);

  /// Whether asking again would add nothing: the object is queued, or has only just gone.
  [[nodiscard]] bool is_on_its_way(const ObjectId& id, Time now) const;

  /// Queues enough symbols for a receiver that has none.
  void enqueue(const ObjectId& id, Content content, Time now, OnSent on_sent = {});

  /// One that lists no shortfall only keeps the object ready for repairs.
  void on_repair_request(const RepairRequest& request, Time now);
  Time advance(Time now);

  [[nodiscard]] bool is_busy() const noexcept { return !normal_.empty() || !throttled_.empty(); }
  [[nodiscard]] bool is_queued(const ObjectId& id) const {
    return normal_.contains(id) || throttled_.contains(id) || growing_.contains(id);
  }
  /// The bytes still to be sent before `id` would have its turn.
  [[nodiscard]] std::size_t bytes_ahead_of(const ObjectId& id) const;
  /// How many of a queued object's own bytes have yet to go.
  [[nodiscard]] std::size_t unsent_bytes(const ObjectId& id) const;
  [[nodiscard]] Duration wire_time(std::size_t bytes) const;

 private:
  struct Block {
    std::uint8_t next_index = 0;  ///< Wraps, once all the parity has been used.
    std::size_t queued = 0;
  };
  struct Sent {
    Time time;
    std::uint16_t serial;
    std::uint16_t block;
  };
  struct Outgoing {
    Content content;
    Layout layout;
    std::vector<Block> blocks;
    std::size_t symbols_until_throttled =
        0;                          ///< How many more symbols it can send before it is throttled.
    std::size_t queued = 0;         ///< Over all blocks.
    std::size_t next_block = 0;     ///< Where the search for a queued symbol resumes.
    std::size_t block = 0;          ///< The one being sent,
    std::size_t run = 0;            ///< and its symbols still to go before the next has a turn.
    std::size_t repair_credit = 0;  ///< How many symbols of earlier blocks may go before the next.
    std::size_t ready_blocks = 0;   ///< Those from here on have not arrived.
    std::uint16_t serial = 0;
    std::deque<Sent> in_flight;
    Time last_sent = long_ago;
    Time last_asked = long_ago;
    std::size_t unsent_bytes = 0;  ///< Of its own, since it was last enqueued.
    OnSent on_sent;

    void start_run();
    /// Removes one queued symbol, and returns its block.
    std::uint16_t pop();
  };

  void queue_symbols(const ObjectId& id, Outgoing& object, std::size_t block, std::size_t symbols);
  [[nodiscard]] Time next_sending() const;
  [[nodiscard]] ObjectId next_object();
  void requeue(const ObjectId& id, const Outgoing& object);
  void send_next_symbol(Time now);
  void queue_new_blocks(const ObjectId& id, Outgoing& object);
  void follow_growth();
  void abandon(const ObjectId& id);

  Node& node_;
  double seconds_per_byte_;
  std::map<ObjectId, Outgoing> objects_;  ///< Kept a while after sending, for repairs.
  // Each that has a symbol queued is in one of these two.
  std::set<ObjectId> normal_;
  std::set<ObjectId> throttled_;
  std::set<ObjectId> growing_;  ///< Each that has blocks still to arrive.
  std::uint64_t throttled_bytes_ = 0;
  ObjectId last_throttled_;
  unsigned turn_ = 0;
  Time next_send_ = long_ago;
  bool was_busy_ = false;  ///< At the end of the last advance().
  Time next_sweep_ = long_ago;
  Bytes scratch_;
};

}  // namespace repnet::lan

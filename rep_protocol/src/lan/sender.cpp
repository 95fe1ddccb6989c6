#include "repnet/lan/sender.hpp"

#include <algorithm>
#include <utility>

namespace repnet::lan {
namespace {

using namespace std::chrono_literals;

/// A request that arrives within this time of a symbol may have crossed it on the way.
constexpr Duration crossing_time = 8ms;
/// How long a sent object can still be repaired.
constexpr Duration linger = 3s;
/// The pace may be this far behind and still be made up, so a first picture goes in one burst.
constexpr Duration burst = 4ms;
/// On an overloaded machine our turns at a core are rare, and each must count for more.
constexpr Duration late_turn = 50ms;
/// Waking more often than this costs more than it smooths.
constexpr Duration least_sleep = 1500us;

/// An object is throttled once it has been sent this many times over, with no pause as long as
/// `linger`.
constexpr std::size_t sendings_until_throttled = 3;
/// Blobs get one symbol in this many even while first pictures never stop.
constexpr unsigned turns_per_blob_turn = 8;

constexpr std::size_t symbol_overhead = Symbol::overhead + LanMtu::ip_and_udp_headers;
static_assert(Symbol::overhead + Layout::max_symbol_bytes == Symbol::max_datagram_bytes);

}  // namespace

Sender::Sender(Node& node, std::uint64_t bits_per_second)
    : node_{node},
      seconds_per_byte_{8 / static_cast<double>(std::max<std::uint64_t>(bits_per_second, 1))} {}

bool Sender::is_on_its_way(const ObjectId& id, Time now) const {
  const auto found = objects_.find(id);
  return found != objects_.end() &&
         (is_queued(id) || now - found->second.last_sent < crossing_time);
}

void Sender::enqueue(const ObjectId& id, Content content, Time now, OnSent on_sent) {
  if (is_on_its_way(id, now)) return;
  const Layout layout{content.size()};
  const std::size_t symbols_until_throttled =
      sendings_until_throttled * (layout.size() / layout.symbol_bytes() + 4);
  Outgoing& object =
      objects_.try_emplace(id, Outgoing{std::move(content), layout, {}, symbols_until_throttled})
          .first->second;
  // From the source symbols again, which cost nothing to make or to decode.
  object.blocks.assign(layout.blocks(), {});
  object.ready_blocks = 0;
  object.unsent_bytes = layout.size();
  object.on_sent = std::move(on_sent);
  const bool is_picture = id.kind == ObjectId::Kind::picture;
  ++(is_picture ? node_.traffic().pictures_sent : node_.traffic().blobs_sent);
  queue_new_blocks(id, object);
  if (!object.content.is_whole()) growing_.insert(id);
}

void Sender::queue_new_blocks(const ObjectId& id, Outgoing& object) {
  const Layout& layout = object.layout;
  const bool is_picture = id.kind == ObjectId::Kind::picture;
  for (std::size_t& block = object.ready_blocks; block < layout.blocks(); ++block) {
    if (std::min(layout.offset_of(block + 1), layout.size()) > object.content.available()) return;
    // A picture is small and urgent, so parity goes with it rather than wait for a repair request.
    const std::size_t symbols = layout.symbols_in(block);
    queue_symbols(id, object, block, symbols + (is_picture ? 1 + symbols / 8 : 0));
  }
}

void Sender::follow_growth() {
  for (auto next = growing_.begin(); next != growing_.end();) {
    const ObjectId id = *next++;
    Outgoing& object = objects_.at(id);
    queue_new_blocks(id, object);
    if (object.content.is_whole()) growing_.erase(id);
    if (object.content.is_abandoned()) abandon(id);
  }
}

void Sender::abandon(const ObjectId& id) {
  Outgoing& object = objects_.at(id);
  object.queued = 0;
  requeue(id, object);
  growing_.erase(id);
  objects_.erase(id);
}

void Sender::on_repair_request(const RepairRequest& request, Time now) {
  const auto found = objects_.find(request.object);
  if (request.sender != node_.id() || found == objects_.end()) return;
  Outgoing& object = found->second;
  object.last_asked = now;
  for (const auto& [block, missing] : request.shortfalls) {
    if (block >= object.ready_blocks) continue;
    // Symbols that the receiver had not yet heard when it counted may still reach it.
    const auto on_the_way = static_cast<std::size_t>(
        std::ranges::count_if(object.in_flight, [&, wanted = block](const Sent& sent) {
          return sent.block == wanted && now - sent.time < crossing_time &&
                 static_cast<std::int16_t>(sent.serial - request.last_serial) > 0;
        }));
    const std::size_t needed = std::min<std::size_t>(missing, object.layout.symbols_in(block));
    if (needed > on_the_way) queue_symbols(request.object, object, block, needed - on_the_way);
  }
}

void Sender::queue_symbols(const ObjectId& id, Outgoing& object, std::size_t block,
                           std::size_t symbols) {
  std::size_t& queued = object.blocks[block].queued;
  if (symbols <= queued) return;
  // With no room it is left to lapse, after which it can be asked for afresh.
  const bool joins_throttled = object.symbols_until_throttled == 0 && object.queued == 0;
  if (joins_throttled && throttled_bytes_ > node_.limits().unfinished_bytes / 8) return;
  object.queued += symbols - queued;
  queued = symbols;
  requeue(id, object);
}

void Sender::requeue(const ObjectId& id, const Outgoing& object) {
  if (object.queued > 0 && object.symbols_until_throttled > 0) {
    normal_.insert(id);
    return;
  }
  normal_.erase(id);
  if (object.queued > 0 && throttled_.insert(id).second) throttled_bytes_ += id.size;
  if (object.queued == 0 && throttled_.erase(id) > 0) throttled_bytes_ -= id.size;
}

Time Sender::advance(Time now) {
  follow_growth();
  const bool is_late = was_busy_ && now - next_send_ > late_turn;
  next_send_ = std::max(next_send_, now - (is_late ? late_turn : burst));
  // Bounded, so that even an unpaced sender goes back to listening.
  constexpr int max_batch = 256;
  for (int sent = 0; sent < max_batch && is_busy() && next_sending() <= now; ++sent) {
    send_next_symbol(now);
  }
  if (now >= next_sweep_) {
    std::erase_if(objects_, [&](const auto& entry) {
      const auto& [id, object] = entry;
      return !is_queued(id) && now - std::max(object.last_sent, object.last_asked) > linger;
    });
    next_sweep_ = now + 1s;
  }
  was_busy_ = is_busy();
  if (!is_busy()) return objects_.empty() ? never : next_sweep_;
  return next_sending() <= now ? now : std::max(next_send_, now + least_sleep);
}

Time Sender::next_sending() const {
  // Bulk leaves nothing to make up, so a first picture takes its burst on credit.
  const bool has_picture = !normal_.empty() && normal_.begin()->kind == ObjectId::Kind::picture;
  return has_picture ? next_send_ - burst : next_send_;
}

ObjectId Sender::next_object() {
  ++turn_;
  if (!throttled_.empty() && (normal_.empty() || turn_ % 2 == 0)) {
    const auto next = throttled_.upper_bound(last_throttled_);
    return last_throttled_ = next != throttled_.end() ? *next : *throttled_.begin();
  }
  const auto first_blob = normal_.lower_bound({ObjectId::Kind::blob});
  const bool is_blobs_turn = turn_ % turns_per_blob_turn == 1 && first_blob != normal_.end();
  return is_blobs_turn ? *first_blob : *normal_.begin();
}

void Sender::Outgoing::start_run() {
  // A gateway can pass an object on only as far as its first gap, so repairs of earlier blocks get
  // up to half of the turns.
  for (block = 0; repair_credit > 0 && block < next_block; ++block) {
    run = std::min(blocks[block].queued, repair_credit);
    repair_credit -= run;
    if (run > 0) return;
  }
  while (run == 0) {
    block = std::exchange(next_block, (next_block + 1) % blocks.size());
    run = repair_credit = blocks[block].queued;
  }
}

std::uint16_t Sender::Outgoing::pop() {
  // A run's length is fixed as it starts, so requests for one block cannot hold up the others.
  if (run == 0) start_run();
  --run;
  --blocks[block].queued;
  if (symbols_until_throttled > 0) --symbols_until_throttled;
  if (--queued == 0) next_block = 0;
  return static_cast<std::uint16_t>(block);
}

void Sender::send_next_symbol(Time now) {
  const ObjectId id = next_object();
  Outgoing& object = objects_.at(id);
  const std::uint16_t block = object.pop();
  const std::uint8_t index = object.blocks[block].next_index++;
  const Result<ByteView> symbol = make_symbol(object.content, block, index, scratch_);
  if (!symbol) {
    abandon(id);
    return node_.on_fault(symbol.error(), now);
  }
  requeue(id, object);

  const Duration each = wire_time(object.layout.symbol_bytes() + symbol_overhead);
  const std::size_t to_arrive =
      (object.blocks.size() - object.ready_blocks) * Layout::max_block_symbols;
  const std::size_t turns =
      to_arrive + object.queued * (object.symbols_until_throttled > 0 ? 1 : 2 * throttled_.size());
  const auto remaining = std::chrono::ceil<std::chrono::milliseconds>(each * turns).count();
  const std::size_t bytes = node_.send(
      Symbol{.object = id,
             .block = block,
             .index = index,
             .serial = ++object.serial,
             .remaining_ms = static_cast<std::uint16_t>(std::min<std::uint64_t>(remaining, 0xFFFF)),
             .bytes = *symbol},
      now);
  next_send_ += wire_time(bytes);
  if (index < object.layout.symbols_in(block)) {
    const std::size_t own = std::min(symbol->size(), object.unsent_bytes);
    object.unsent_bytes -= own;
    if (object.on_sent) object.on_sent(own);
  }

  object.last_sent = now;
  object.in_flight.push_back({now, object.serial, block});
  while (now - object.in_flight.front().time >= crossing_time) object.in_flight.pop_front();
}

std::size_t Sender::bytes_ahead_of(const ObjectId& id) const {
  std::size_t bytes = 0;
  for (auto ahead = normal_.begin(); ahead != normal_.end() && *ahead < id; ++ahead) {
    const Outgoing& object = objects_.at(*ahead);
    bytes += object.queued * object.layout.symbol_bytes();
  }
  return bytes;
}

std::size_t Sender::unsent_bytes(const ObjectId& id) const {
  return is_queued(id) ? objects_.at(id).unsent_bytes : 0;
}

Duration Sender::wire_time(std::size_t bytes) const {
  return from_seconds(static_cast<double>(bytes) * seconds_per_byte_);
}

}  // namespace repnet::lan

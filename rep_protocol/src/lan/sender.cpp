#include "repnet/lan/sender.hpp"

#include <algorithm>

namespace repnet::lan {
namespace {

using namespace std::chrono_literals;

/// A request that arrives within this time of a symbol may have crossed it on the way.
constexpr Duration crossing_time = 8ms;
/// How long a sent object can still be repaired.
constexpr Duration linger = 3s;
/// The pace may be this far behind and still be made up, so a first picture goes in one burst.
constexpr Duration burst = 4ms;
/// Waking more often than this costs more than it smooths.
constexpr Duration least_sleep = 500us;

constexpr std::size_t ip_and_udp_headers = 28;
constexpr std::size_t symbol_overhead = 34;

}  // namespace

Sender::Sender(Node& node, std::uint64_t bits_per_second)
    : node_{node},
      seconds_per_byte_{8 / static_cast<double>(std::max<std::uint64_t>(bits_per_second, 1))} {}

bool Sender::is_on_its_way(const ObjectId& id, Time now) const {
  const auto found = objects_.find(id);
  return found != objects_.end() &&
         (found->second.owed > 0 || now - found->second.last_sent < crossing_time);
}

void Sender::enqueue(const ObjectId& id, Blob content, Time now) {
  if (is_on_its_way(id, now)) return;
  const Layout layout{content.size()};
  Outgoing& object = objects_
                         .try_emplace(id, Outgoing{std::move(content), layout,
                                                   std::vector<Block>(layout.blocks())})
                         .first->second;
  const bool is_picture = id.kind == ObjectId::Kind::picture;
  ++(is_picture ? node_.traffic().pictures_sent : node_.traffic().blobs_sent);
  for (std::size_t block = 0; block < layout.blocks(); ++block) {
    // A picture is small and urgent, so parity goes with it rather than wait for a repair request.
    const std::size_t symbols = layout.symbols_in(block);
    owe(id, object, block, symbols + (is_picture ? 1 + symbols / 8 : 0));
  }
}

void Sender::on_repair_request(const RepairRequest& request, Time now) {
  const auto found = objects_.find(request.object);
  if (request.sender != node_.id() || found == objects_.end()) return;
  Outgoing& object = found->second;
  for (const auto& [block, missing] : request.shortfalls) {
    if (block >= object.blocks.size()) continue;
    // Symbols that the receiver had not yet heard when it counted may still reach it.
    const auto on_the_way = static_cast<std::size_t>(
        std::ranges::count_if(object.in_flight, [&, wanted = block](const Sent& sent) {
          return sent.block == wanted && now - sent.time < crossing_time &&
                 static_cast<std::int16_t>(sent.serial - request.last_serial) > 0;
        }));
    const std::size_t needed = std::min<std::size_t>(missing, object.layout.symbols_in(block));
    if (needed > on_the_way) owe(request.object, object, block, needed - on_the_way);
  }
}

void Sender::owe(const ObjectId& id, Outgoing& object, std::size_t block, std::size_t symbols) {
  std::size_t& owed = object.blocks[block].owed;
  if (symbols <= owed) return;
  object.owed += symbols - owed;
  owed = symbols;
  queue_.insert(id);
}

Time Sender::advance(Time now) {
  next_send_ = std::max(next_send_, now - burst);
  // Bounded, so that even an unpaced sender goes back to listening.
  constexpr int max_batch = 256;
  for (int sent = 0; sent < max_batch && !queue_.empty() && next_send_ <= now; ++sent) {
    send_next_symbol(now);
  }
  if (now >= next_sweep_) {
    std::erase_if(objects_, [now](const auto& entry) {
      return entry.second.owed == 0 && now - entry.second.last_sent > linger;
    });
    next_sweep_ = now + 1s;
  }
  if (queue_.empty()) return objects_.empty() ? never : next_sweep_;
  return next_send_ <= now ? now : std::max(next_send_, now + least_sleep);
}

void Sender::send_next_symbol(Time now) {
  const ObjectId id = *queue_.begin();
  Outgoing& object = objects_.at(id);
  while (object.blocks[object.next_block].owed == 0) {
    object.next_block = (object.next_block + 1) % object.blocks.size();
  }
  const auto block = static_cast<std::uint16_t>(object.next_block);
  const std::uint8_t index = object.blocks[block].next_index++;
  --object.blocks[block].owed;
  if (--object.owed == 0) {
    queue_.erase(id);
    object.next_block = 0;
  }

  const Duration each = wire_time(object.layout.symbol_bytes() + symbol_overhead);
  const auto remaining = std::chrono::ceil<std::chrono::milliseconds>(each * object.owed).count();
  const std::size_t bytes = node_.send(
      Symbol{.object = id,
             .block = block,
             .index = index,
             .serial = ++object.serial,
             .remaining_ms = static_cast<std::uint16_t>(std::min<std::uint64_t>(remaining, 0xFFFF)),
             .bytes = make_symbol(object.content.bytes(), block, index, scratch_)});
  next_send_ += wire_time(bytes);

  object.last_sent = now;
  object.in_flight.push_back({now, object.serial, block});
  while (now - object.in_flight.front().time >= crossing_time) object.in_flight.pop_front();
}

std::size_t Sender::bytes_ahead_of(const ObjectId& id) const {
  std::size_t bytes = 0;
  for (auto ahead = queue_.begin(); ahead != queue_.end() && *ahead < id; ++ahead) {
    const Outgoing& object = objects_.at(*ahead);
    bytes += object.owed * object.layout.symbol_bytes();
  }
  return bytes;
}

Duration Sender::wire_time(std::size_t payload_bytes) const {
  return from_seconds(static_cast<double>(payload_bytes + ip_and_udp_headers) * seconds_per_byte_);
}

}  // namespace repnet::lan

#include "repnet/lan/receiver.hpp"

#include <algorithm>

#include "repnet/detail/option_name.hpp"

namespace repnet::lan {
namespace {

using namespace std::chrono_literals;

/// Allowed, beyond the sender's own estimate, for the last symbols to come.
constexpr Duration tail_slack = 6ms;
constexpr Duration first_repair_retry = 12ms;
constexpr int max_repair_attempts = 8;
/// An object of which nothing has been heard for this long is dropped.
constexpr Duration patience = 10s;
constexpr Duration shunning_time = 30s;
constexpr int rejections_to_shun = 2;
/// Charged for each object and each symbol beyond its bytes, so that tiny ones count too.
constexpr std::uint64_t object_overhead = 64 << 10;
constexpr std::uint64_t bookkeeping_per_symbol = 128;
constexpr std::size_t max_senders = 4096;
constexpr std::size_t largest_unspooled = 8 << 20;
constexpr std::size_t spill_bytes = 256 << 10;
/// An object is arriving while its symbols come at least this often.
constexpr Duration arrival_gap = 250ms;

constexpr Duration least_round_silence = 20ms;
/// While others' transfers keep the port full, it is never silent.
constexpr Duration longest_round = 1s;
constexpr int max_silent_rounds = 6;
/// A sender keeps an object for three times as long.
constexpr Duration reminder_interval = 1s;
constexpr Duration slow_warning_interval = 10min;

/// The serial before an object's sending, given the first symbol that came of it. Those before that
/// were lost, unless we have only just begun to hear the sender.
std::uint16_t serial_before(const Symbol& first, bool was_listening) {
  const bool is_in_order =
      first.block == 0 && first.index < Layout{first.object.size}.symbols_in(0);
  return static_cast<std::uint16_t>(first.serial - 1 -
                                    (was_listening && is_in_order ? first.index : 0));
}

}  // namespace

Result<BlobHandle> Arrival::take() {
  if (!spool) return BlobHandle{Blob{content.take()}};
  spool->add(content.spill());
  return std::exchange(spool, nullptr)->finish();
}

std::optional<Arrival> Receiver::on_symbol(NodeId sender, const Symbol& symbol, Time now) {
  if (!is_plausible(symbol)) return std::nullopt;
  const Interest interest = interest_(symbol.object);
  const std::size_t room = interest == Interest::need ? max_senders : max_senders / 2;
  if (peers_.size() >= room && !peers_.contains(sender)) {
    ++node_.traffic().dropped_over_limit;
    return std::nullopt;
  }
  const bool was_listening = now - std::exchange(peers_[sender].last_heard, now) < arrival_gap;
  port_.on_symbol(now);
  next_due_ = std::min(next_due_, now + patience);
  if (interest == Interest::none || is_shunned(sender, symbol.object)) return std::nullopt;
  if (!make_room(sender, interest)) {
    ++node_.traffic().dropped_over_limit;
    return std::nullopt;
  }

  const auto [entry, is_new] =
      incoming_.try_emplace({symbol.object, sender}, Incoming{ObjectDecoder{symbol.object.size}});
  if (is_new) charge(entry, object_overhead);
  Incoming& incoming = entry->second;
  if (is_new) incoming.newest_serial = serial_before(symbol, was_listening);
  count_missed(incoming, symbol.serial, now);
  if (round_ && round_->key == entry->first && (--round_->awaited == 0 || symbol.remaining_ms == 0))
    end_round();

  if (incoming.content.add(symbol.block, symbol.index, symbol.bytes)) {
    charge(entry, symbol.bytes.size() + bookkeeping_per_symbol);
    incoming.last_progress = now;
    if (incoming.content.is_whole()) return finish(entry);
    if (interest == Interest::need && symbol.object.kind == ObjectId::Kind::blob) spill(incoming);
  }

  const Duration until_last =
      symbol.remaining_ms == 0 ? 0ms : std::chrono::milliseconds{symbol.remaining_ms} + tail_slack;
  incoming.last_serial = symbol.serial;
  incoming.last_heard = now;
  incoming.repair_attempts = 0;
  incoming.repair_due = now + until_last + (port_.is_slow(now) ? 0ms : node_.random_delay());
  next_due_ = std::min(next_due_, incoming.repair_due);
  if (incoming.feed && symbol.block > incoming.furthest_block && !port_.is_slow(now)) {
    incoming.furthest_block = symbol.block;
    // The last symbols of the block before this one may only have been overtaken.
    RepairRequest early = repair_request(entry->first, incoming, now, symbol.block - 1);
    if (!early.shortfalls.empty()) send(std::move(early));
  }
  return std::nullopt;
}

void Receiver::count_missed(Incoming& incoming, std::uint16_t serial, Time now) {
  const auto ahead = static_cast<std::int16_t>(serial - incoming.newest_serial);
  if (ahead != 0) port_.on_missed(ahead - 1, now);
  // After a pause, the sender may have begun to count afresh.
  if (ahead > 0 || now - incoming.last_heard > arrival_gap) incoming.newest_serial = serial;
}

bool Receiver::is_plausible(const Symbol& symbol) {
  const Layout layout{symbol.object.size};
  if (symbol.block >= layout.blocks() || symbol.bytes.size() != layout.symbol_bytes()) {
    ++node_.traffic().dropped_malformed;
    return false;
  }
  const Limits& limits = node_.limits();
  const bool is_picture = symbol.object.kind == ObjectId::Kind::picture;
  if (layout.size() > limits.blob_bytes + (is_picture ? limits.description_bytes : 0)) {
    ++node_.traffic().dropped_over_limit;
    return false;
  }
  return true;
}

bool Receiver::make_room(NodeId sender, Interest interest) {
  const Limits& limits = node_.limits();
  const auto has_room = [&](std::uint64_t share) {
    return held_bytes_ < limits.unfinished_bytes / share &&
           peers_.at(sender).held_bytes < limits.unfinished_bytes_per_peer / share;
  };
  // What is merely overheard gets an eighth of the room, so it never crowds out what is needed.
  return has_room(interest == Interest::need ? 1 : 8);
}

void Receiver::spill(Incoming& incoming) {
  const Layout& layout = incoming.content.layout();
  if (spool_folder_.empty() || incoming.content.unspilled_bytes() < spill_bytes ||
      layout.size() <= (passes_on_ ? ContentFeed::least_bytes : largest_unspooled)) {
    return;
  }
  if (!incoming.spool) {
    incoming.spool = std::make_shared<SpooledObject>(spool_folder_, layout);
    if (passes_on_) incoming.feed = std::make_shared<ContentFeed>(layout.size());
  }
  node_.defer(WorkQueue::spool,
              [spool = incoming.spool, weak_feed = std::weak_ptr{incoming.feed},
               spill = std::make_shared<ObjectDecoder::Spill>(incoming.content.spill())] {
                spool->add(*spill);
                if (weak_feed.expired()) return Continuation{};
                return Continuation{[weak_feed, file = spool->beginning().file(),
                                     bytes = spool->beginning().written()](Time) {
                  if (const auto feed = weak_feed.lock()) feed->extend(file, bytes);
                }};
              });
}

std::optional<Content> Receiver::beginning_of(const ObjectId& id) const {
  std::optional<Content> longest;
  for (auto entry = incoming_.lower_bound({id, NodeId{}});
       entry != incoming_.end() && entry->first.first == id; ++entry) {
    const auto& feed = entry->second.feed;
    if (feed && (!longest || feed->content().available() > longest->available()))
      longest = feed->content();
  }
  return longest;
}

Arrival Receiver::finish(Entry entry) {
  Arrival arrival{entry->first.first, entry->first.second, std::move(entry->second.content),
                  entry->second.spool, entry->second.feed};
  drop(entry);
  return arrival;
}

RepairRequest Receiver::repair_request(const Key& key, const Incoming& incoming, Time now,
                                       std::size_t end_block, std::size_t max_symbols) const {
  const ObjectDecoder& content = incoming.content;
  const std::size_t room = RepairRequest::max_shortfalls(node_.mtu().max_datagram_bytes(now));
  RepairRequest request{key.second, key.first, incoming.last_serial};
  end_block = std::min(end_block, content.layout().blocks());
  for (std::size_t number = content.spilled_blocks();
       number < end_block && max_symbols > 0 && request.shortfalls.size() < room; ++number) {
    const std::size_t missing = std::min(content.missing(number), max_symbols);
    if (missing == 0) continue;
    max_symbols -= missing;
    request.shortfalls.push_back(
        {static_cast<std::uint16_t>(number), static_cast<std::uint8_t>(missing)});
  }
  return request;
}

void Receiver::send(RepairRequest request) {
  ++node_.traffic().repair_requests_sent;
  node_.send(std::move(request));
}

void Receiver::on_repair_request(const RepairRequest& request, Time now) {
  if (port_.is_slow(now)) return;
  const auto entry = incoming_.find({request.object, request.sender});
  if (entry == incoming_.end() || entry->second.repair_due > now + first_repair_retry / 2) return;
  const auto is_covered = [&request](const RepairRequest::Shortfall& ours) {
    const auto theirs = std::ranges::lower_bound(request.shortfalls, ours.block, {},
                                                 &RepairRequest::Shortfall::block);
    return theirs != request.shortfalls.end() && theirs->block == ours.block &&
           theirs->symbols >= ours.symbols;
  };
  if (std::ranges::all_of(repair_request(entry->first, entry->second, now).shortfalls,
                          is_covered)) {
    put_off_repair(entry->second, now);
  }
}

void Receiver::put_off_repair(Incoming& incoming, Time now) {
  incoming.repair_due =
      incoming.repair_attempts >= max_repair_attempts
          ? never
          : now + first_repair_retry * (1 << incoming.repair_attempts++) + node_.random_delay();
}

Time Receiver::advance(Time now) {
  if (now < next_due_) return next_due_;
  next_due_ = never;
  const bool is_slow = port_.is_slow(now);
  for (auto entry = incoming_.begin(); entry != incoming_.end();) {
    auto& [key, incoming] = *entry;
    const Interest interest = interest_(key.first);
    const bool is_waiting = interest == Interest::need && awaits_turn(incoming, now);
    if (interest == Interest::none || (now - incoming.last_heard >= patience && !is_waiting)) {
      entry = drop(entry);
      continue;
    }
    if (is_waiting) {
      port_.prolong(now);
      if (now - std::max(incoming.last_heard, incoming.last_reminder) >= reminder_interval) {
        incoming.last_reminder = now;
        send({key.second, key.first, incoming.last_serial});
      }
    } else if (interest == Interest::need && !is_slow) {
      if (now >= incoming.repair_due) {
        send(repair_request(key, incoming, now));
        put_off_repair(incoming, now);
      }
      next_due_ = std::min(next_due_, incoming.repair_due);
    }
    ++entry;
  }
  if (is_slow) next_due_ = ask_by_rounds(now);
  std::erase_if(peers_, [now](const auto& peer) {
    return peer.second.held_bytes == 0 && now - peer.second.last_heard >= patience;
  });
  std::erase_if(rejections_,
                [now](const auto& entry) { return now - entry.second.last >= shunning_time; });
  if (!peers_.empty() || !rejections_.empty()) next_due_ = std::min(next_due_, now + 1s);
  return next_due_;
}

bool Receiver::awaits_turn(const Incoming& incoming, Time now) const {
  return port_.is_slow(now) && incoming.repair_attempts < max_silent_rounds;
}

Time Receiver::ask_by_rounds(Time now) {
  if (round_) {
    if (now < round_deadline()) return round_deadline();
    Incoming& asked = incoming_.at(round_->key);
    if (asked.last_heard < round_->started && !port_.is_overflowing(now)) ++asked.repair_attempts;
    round_.reset();
  }
  Time due = never;
  for (const auto& [key, incoming] : incoming_) {
    if (!awaits_turn(incoming, now) || interest_(key.first) != Interest::need) continue;
    due = std::min(due, incoming.repair_due);
    if (now < incoming.repair_due) continue;
    warn_of_slow_port(now);
    send(repair_request(key, incoming, now, SIZE_MAX, port_.burst()));
    round_ = {key, now, port_.burst()};
    return round_deadline();
  }
  return due;
}

Time Receiver::round_deadline() const {
  const Duration silence = std::max(least_round_silence, 3 * port_.spacing()) *
                           (1 << incoming_.at(round_->key).repair_attempts);
  return std::min(round_->started + longest_round,
                  std::max(round_->started, port_.last_symbol()) + silence);
}

void Receiver::end_round() noexcept {
  round_.reset();
  next_due_ = long_ago;
}

void Receiver::warn_of_slow_port(Time now) {
  if (now < next_slow_warning_) return;
  next_slow_warning_ = now + slow_warning_interval;
  node_.on_fault({.code = Errc::network,
                  .cause = "over half of what is sent to this machine is lost, so models come "
                           "slowly; its port may be slower than the sender's pace",
                  .remedy = "use a faster port, or lower the sender's " + option_name("rate")},
                 now);
}

void Receiver::reject(NodeId sender, const ObjectId& id, Time now) {
  ++node_.traffic().dropped_mismatched;
  if (rejections_.size() >= max_senders) rejections_.erase(rejections_.begin());
  Rejection& rejection = rejections_[{id, sender}];
  ++rejection.count;
  rejection.last = now;
}

bool Receiver::is_shunned(NodeId sender, const ObjectId& id) const {
  const auto found = rejections_.find({id, sender});
  return found != rejections_.end() && found->second.count >= rejections_to_shun;
}

std::vector<ObjectId> Receiver::arriving(Time now) const {
  std::vector<ObjectId> ids;
  for (const auto& [key, incoming] : incoming_) {
    if (now - incoming.last_progress <= arrival_gap || awaits_turn(incoming, now))
      ids.push_back(key.first);
  }
  return ids;
}

Time Receiver::last_heard(NodeId sender) const {
  const auto found = peers_.find(sender);
  return found == peers_.end() ? long_ago : found->second.last_heard;
}

void Receiver::charge(Entry entry, std::uint64_t bytes) {
  entry->second.held_bytes += bytes;
  peers_.at(entry->first.second).held_bytes += bytes;
  held_bytes_ += bytes;
}

Receiver::Entry Receiver::drop(Entry entry) {
  if (round_ && round_->key == entry->first) end_round();
  peers_.at(entry->first.second).held_bytes -= entry->second.held_bytes;
  held_bytes_ -= entry->second.held_bytes;
  return incoming_.erase(entry);
}

}  // namespace repnet::lan

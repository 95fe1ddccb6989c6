#include "repnet/lan/receiver.hpp"

#include <algorithm>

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
constexpr std::size_t spill_bytes = 1 << 20;

}  // namespace

Result<BlobHandle> Arrival::take() {
  if (!spool) return BlobHandle{Blob{content.take()}};
  spool->append(content.spill());
  return content.take_spilled(*std::exchange(spool, nullptr));
}

std::optional<Arrival> Receiver::on_symbol(NodeId sender, const Symbol& symbol, Time now) {
  if (!is_plausible(symbol)) return std::nullopt;
  const Interest interest = interest_(symbol.object);
  const std::size_t room = interest == Interest::need ? max_senders : max_senders / 2;
  if (peers_.size() >= room && !peers_.contains(sender)) {
    ++node_.traffic().dropped_over_limit;
    return std::nullopt;
  }
  peers_[sender].last_heard = now;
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
  incoming.repair_due = now + until_last + node_.random_delay();
  next_due_ = std::min(next_due_, incoming.repair_due);
  return std::nullopt;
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
  if (spool_folder_.empty() || incoming.content.layout().size() <= largest_unspooled ||
      incoming.content.unspilled_bytes() < spill_bytes) {
    return;
  }
  if (!incoming.spool) incoming.spool = std::make_shared<Spool>(spool_folder_);
  node_.defer(WorkQueue::spool, [spool = incoming.spool,
                                 symbols = std::make_shared<Bytes>(incoming.content.spill())] {
    spool->append(*symbols);
    return Continuation{};
  });
}

Arrival Receiver::finish(Entry entry) {
  Arrival arrival{entry->first.first, entry->first.second, std::move(entry->second.content),
                  entry->second.spool};
  drop(entry);
  return arrival;
}

RepairRequest Receiver::repair_request(const Key& key, const Incoming& incoming) {
  RepairRequest request{key.second, key.first, incoming.last_serial};
  for (std::size_t number = 0; number < incoming.content.layout().blocks(); ++number) {
    const std::size_t missing = incoming.content.missing(number);
    if (missing == 0) continue;
    request.shortfalls.push_back(
        {static_cast<std::uint16_t>(number), static_cast<std::uint8_t>(missing)});
    if (request.shortfalls.size() == RepairRequest::max_shortfalls) break;
  }
  return request;
}

void Receiver::on_repair_request(const RepairRequest& request, Time now) {
  const auto entry = incoming_.find({request.object, request.sender});
  if (entry == incoming_.end() || entry->second.repair_due > now + first_repair_retry / 2) return;
  const auto is_covered = [&request](const RepairRequest::Shortfall& ours) {
    const auto theirs = std::ranges::lower_bound(request.shortfalls, ours.block, {},
                                                 &RepairRequest::Shortfall::block);
    return theirs != request.shortfalls.end() && theirs->block == ours.block &&
           theirs->symbols >= ours.symbols;
  };
  if (std::ranges::all_of(repair_request(entry->first, entry->second).shortfalls, is_covered)) {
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
  for (auto entry = incoming_.begin(); entry != incoming_.end();) {
    auto& [key, incoming] = *entry;
    const Interest interest = interest_(key.first);
    if (interest == Interest::none || now - incoming.last_heard >= patience) {
      entry = drop(entry);
      continue;
    }
    if (interest == Interest::need) {
      if (now >= incoming.repair_due) {
        ++node_.traffic().repair_requests_sent;
        node_.send(repair_request(key, incoming));
        put_off_repair(incoming, now);
      }
      next_due_ = std::min(next_due_, incoming.repair_due);
    }
    ++entry;
  }
  std::erase_if(peers_, [now](const auto& peer) {
    return peer.second.held_bytes == 0 && now - peer.second.last_heard >= patience;
  });
  std::erase_if(rejections_,
                [now](const auto& entry) { return now - entry.second.last >= shunning_time; });
  if (!peers_.empty() || !rejections_.empty()) next_due_ = std::min(next_due_, now + 1s);
  return next_due_;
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

std::vector<ObjectId> Receiver::arriving(Time since) const {
  std::vector<ObjectId> ids;
  for (const auto& [key, incoming] : incoming_) {
    if (incoming.last_progress >= since) ids.push_back(key.first);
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
  peers_.at(entry->first.second).held_bytes -= entry->second.held_bytes;
  held_bytes_ -= entry->second.held_bytes;
  return incoming_.erase(entry);
}

}  // namespace repnet::lan

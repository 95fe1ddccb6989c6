#include "repnet/lan/responder.hpp"

#include <utility>

#include "repnet/detail/option_name.hpp"
#include "repnet/first_picture.hpp"
#include "repnet/try.hpp"

namespace repnet::lan {
namespace {

using namespace std::chrono_literals;

constexpr Duration offer_interval = 100ms;
constexpr Duration least_offer_gap = 2ms;
/// Every listener goes through the whole list, so a long one is sent less often.
constexpr Duration offer_gap_per_order = 200us;

constexpr int probe_count = 3;
constexpr Duration probe_gap = 25ms;
constexpr Duration least_beacon_gap = 20ms;

/// So that the padding does not crowd the answer itself out of a slow port.
constexpr Duration size_probe_gap = 60ms;
constexpr Duration size_probing_rest = 2s;

constexpr std::uint64_t read_ahead_bytes = 4 << 20;

}  // namespace

Result<BlobHandle> read_first_picture(const Root& root, const BlobSource::Reader& read) {
  REPNET_TRY(const BlobHandle handle, read());
  REPNET_TRY(const Blob mesh, handle.load());
  return BlobHandle{Blob{encode_first_picture({root, mesh})}};
}

Responder::Responder(Node& node, BlobSource& blob_source, Role role, std::uint64_t bits_per_second)
    : node_{node},
      blob_source_{blob_source},
      role_{role},
      sender_{node, bits_per_second},
      admission_{node.limits()} {}

void Responder::on_message(const Message& message, Time now) {
  if (const auto* repair = std::get_if<RepairRequest>(&message.payload)) {
    sender_.on_repair_request(*repair, now);
  } else if (const auto* beacon = std::get_if<Beacon>(&message.payload)) {
    const bool is_first = !servers_.leader(now);
    servers_.on_beacon(message.from, *beacon, now);
    beacon_wanted_ = beacon_wanted_ || is_first;  // So that a new server learns of us at once.
  } else if (std::holds_alternative<Probe>(message.payload)) {
    beacon_wanted_ = true;
  }
}

void Responder::on_request(const Request& request, const Endpoint& source, Time now) {
  if (const auto* type = std::get_if<EntityType>(&request.subject)) {
    if (admit(source, now)) answer_type(*type, request, source, now);
    return;
  }
  if (!is_our_turn(request, now)) return;
  if (admission_.is_over_limit(source, now)) {
    ++node_.traffic().dropped_over_limit;
    return;
  }
  // A request for what we lack is not counted: a client asks for whatever a flood announces, and
  // must still get what is real.
  const auto answer = [=, this](const PartialRepresentation& partial, Time found_at) {
    if (!admit(source, found_at)) return;
    ++node_.traffic().requests_answered;
    if (request.kind == Request::Kind::first_picture)
      order_picture(partial, request.appearance, source, found_at);
    if (request.kind == Request::Kind::blobs) order_blobs(partial, request.blobs, source, found_at);
  };
  blob_source_.find(std::get<Checksum>(request.subject), now, answer);
}

bool Responder::is_our_turn(const Request& request, Time now) const {
  if (role_ == Role::server && (request.ask_owner || (leads(now) && !request.from_server)))
    return true;
  const bool is_serverless = knows_of_servers(now) && !servers_.leader(now);
  return blob_source_.owns(request, now) &&
         (request.ask_owner || request.from_server || is_serverless);
}

bool Responder::leads(Time now) const {
  return role_ == Role::server && node_.id() <= servers_.leader(now).value_or(node_.id());
}

std::vector<Responder::Progress> Responder::sending() const {
  std::vector<Progress> all;
  for (const auto& [checksum, order] : orders_) {
    Progress progress{order.root};
    for (const ObjectId& id : order.promised) {
      progress.total_bytes += id.size;
      if (!unread_.contains(id) && !loading_.contains(id))
        progress.sent_bytes += id.size - sender_.unsent_bytes(id);
    }
    if (progress.total_bytes > 0) all.push_back(std::move(progress));
  }
  return all;
}

bool Responder::knows_of_servers(Time now) const {
  return servers_.leader(now) ||
         (probes_sent_ == probe_count && now >= last_beacon_or_probe_ + probe_gap);
}

bool Responder::admit(const Endpoint& source, Time now) {
  if (admission_.admit(source, now)) return true;
  ++node_.traffic().dropped_over_limit;
  return false;
}

bool Responder::may_send(const ObjectId& id, const Endpoint& asker, Time now) {
  // What was too large may get through now.
  const std::size_t datagram_bytes = node_.mtu().max_datagram_bytes(now);
  if (std::exchange(datagram_bytes_, datagram_bytes) > datagram_bytes) resends_ = {};
  const ResendLimit::Verdict verdict = resends_.admit(asker, id, sender_.wire_time(id.size), now);
  if (verdict.is_suspect && now >= next_size_probe_ + size_probing_rest) {
    size_probes_left_ = LanMtu::misses_to_report;
    next_size_probe_ = now + size_probe_gap;
  }
  if (verdict.warns) {
    node_.on_fault({Errc::network, to_string(asker),
                    "it keeps asking for what it has been sent, and is now answered less often",
                    "large packets may not be reaching it: give the path's MTU with " +
                        option_name("mtu") + ", and upgrade that program if it is of release 1"},
                   now);
  }
  return verdict.may_send;
}

void Responder::answer_type(const EntityType& type, const Request& request, const Endpoint& asker,
                            Time now) {
  const std::optional<TypeMatch> match = blob_source_.match(type);
  const bool is_server = role_ == Role::server;
  // Clients keep the best of several answers, so a second server may better the leader's stand-in.
  const bool has_exact = is_server && is_exact(type, match);
  if (!leads(now) && !(match && (has_exact || is_our_turn(request, now)))) return;

  ++node_.traffic().requests_answered;
  node_.send(TypeAnswer{type, match, is_server});
  if (!match || !leads(now) || request.kind != Request::Kind::first_picture) return;
  blob_source_.find(match->checksum, now,
                    [this, asker, appearance = request.appearance](
                        const PartialRepresentation& partial, Time found_at) {
                      order_picture(partial, appearance, asker, found_at);
                    });
}

Responder::Order& Responder::order_for(const Root& root) {
  return orders_.try_emplace(root.checksum(), Order{root}).first->second;
}

void Responder::order_picture(const PartialRepresentation& partial, std::uint32_t appearance,
                              const Endpoint& asker, Time now) {
  const Root& root = partial.root;
  const std::size_t state = root.description().state_for(appearance);
  const BlobIndex mesh = first_picture_mesh(root.description(), state);
  if (!partial.held.contains(mesh)) return;
  const auto variant = static_cast<std::uint8_t>(state);
  Order& order = order_for(root);
  const bool is_on_its_way = std::ranges::any_of(order.pictures, [&](const ObjectId& id) {
    return id.variant == variant && sender_.is_on_its_way(id, now);
  });
  if (is_on_its_way || order.pictures_loading.contains(state)) return;
  // Its size is not known until it is made, and it counts as small.
  if (!may_send({ObjectId::Kind::picture, 0, root.checksum().value, variant}, asker, now)) return;
  order.pictures_loading.insert(state);

  node_.defer(
      WorkQueue::urgent, [=, this, read = blob_source_.reader(root, mesh)]() -> Continuation {
        const Result<BlobHandle> content = read_first_picture(root, read);
        return [=, this](Time later) {
          Order& loaded = order_for(root);
          loaded.pictures_loading.erase(state);
          if (!content) return blob_source_.on_unreadable(root, mesh, content.error(), later);
          const ObjectId id{ObjectId::Kind::picture, static_cast<std::uint32_t>(content->size()),
                            root.checksum().value, variant};
          loaded.pictures.insert(id);
          loaded.promised.insert(id);
          sender_.enqueue(id, *content, later, blob_source_.sent_counter(root));
        };
      });
}

void Responder::order_blobs(const PartialRepresentation& partial, const BlobSet& blobs,
                            const Endpoint& asker, Time now) {
  const std::vector<BlobEntry>& table = partial.root.description().blobs;
  for (const BlobIndex index : (BlobSet::first(table.size()) & blobs).members()) {
    const ObjectId id = ObjectId::of(table[at(index)]);
    const bool is_held = partial.held.contains(index);
    const auto passing = is_held ? std::nullopt : blob_source_.passing(table[at(index)]);
    if (!is_held && !passing) continue;
    if (!sender_.is_on_its_way(id, now) && !loading_.contains(id) && !unread_.contains(id)) {
      if (!may_send(id, asker, now)) continue;
      if (passing) sender_.enqueue(id, *passing, now, blob_source_.sent_counter(partial.root));
      if (is_held) unread_.try_emplace(id, partial.root, index);
    }
    Order& order = order_for(partial.root);
    order.blobs.insert(index);
    order.promised.insert(id);
    offer_changed_ = true;
  }
}

void Responder::load_next_blobs() {
  while (!unread_.empty()) {
    const ObjectId id = unread_.begin()->first;
    const Root root = unread_.begin()->second.first;
    const BlobIndex index = unread_.begin()->second.second;
    if (loading_bytes_ + sender_.bytes_ahead_of(id) > read_ahead_bytes) return;
    unread_.erase(unread_.begin());
    loading_.insert(id);
    loading_bytes_ += id.size;
    node_.defer(WorkQueue::bulk,
                [=, this, read = blob_source_.reader(root, index)]() -> Continuation {
                  return [=, this, blob = read()](Time now) {
                    loading_.erase(id);
                    loading_bytes_ -= id.size;
                    if (!blob) return blob_source_.on_unreadable(root, index, blob.error(), now);
                    if (blob->size() == id.size)
                      sender_.enqueue(id, *blob, now, blob_source_.sent_counter(root));
                  };
                });
  }
}

Time Responder::advance(Time now) {
  const Time next_symbol = sender_.advance(now);
  load_next_blobs();
  // Say at once that the queue has run dry, so that whoever missed a whole blob asks again.
  const bool is_sending = sender_.is_busy() || !loading_.empty();
  offer_changed_ = offer_changed_ || (was_sending_ && !is_sending);
  was_sending_ = is_sending;
  return std::min(
      {next_symbol, send_offers(now), send_beacon_or_probe(now), send_size_probes(now)});
}

Time Responder::send_size_probes(Time now) {
  if (size_probes_left_ > 0 && now >= next_size_probe_) {
    node_.send_size_probe(now);
    --size_probes_left_;
    next_size_probe_ = now + size_probe_gap;
  }
  return size_probes_left_ > 0 ? next_size_probe_ : never;
}

Time Responder::send_offers(Time now) {
  if (orders_.empty()) return never;
  const Duration least_gap =
      std::clamp<Duration>(offer_gap_per_order * orders_.size(), least_offer_gap, offer_interval);
  const Time due = last_offer_ + (offer_changed_ ? least_gap : offer_interval);
  if (now < due) return due;

  std::vector<Offer::Item> items;
  for (auto entry = orders_.begin(); entry != orders_.end();) {
    auto& [checksum, order] = *entry;
    const Offer::Item item = update_order(order, now);
    if (item.picture || !item.blobs.empty() || std::exchange(order.is_offered, false)) {
      items.push_back(item);
      order.is_offered = item.picture || !item.blobs.empty();
    }
    entry = order.is_offered || !order.pictures.empty() ? std::next(entry) : orders_.erase(entry);
  }
  node_.send(items, now);
  last_offer_ = now;
  offer_changed_ = false;
  return now + offer_interval;
}

Offer::Item Responder::update_order(Order& order, Time now) const {
  for (const BlobIndex index : order.blobs.members()) {
    const ObjectId id = ObjectId::of(order.root.description().blobs[at(index)]);
    if (!unread_.contains(id) && !loading_.contains(id) && !sender_.is_queued(id))
      order.blobs.erase(index);
  }
  std::erase_if(order.pictures,
                [&](const ObjectId& id) { return !sender_.is_on_its_way(id, now); });
  const auto is_queued = [this](const ObjectId& id) { return sender_.is_queued(id); };
  return {order.root.checksum(),
          !order.pictures_loading.empty() || std::ranges::any_of(order.pictures, is_queued),
          order.blobs};
}

void Responder::announce_news() noexcept {
  ++revision_;
}

Time Responder::send_beacon_or_probe(Time now) {
  if (role_ == Role::server) {
    if (now >= last_beacon_or_probe_ + (beacon_wanted_ ? least_beacon_gap : beacon_interval)) {
      node_.send(Beacon{revision_});
      last_beacon_or_probe_ = now;
      beacon_wanted_ = false;
    }
    return last_beacon_or_probe_ + (beacon_wanted_ ? least_beacon_gap : beacon_interval);
  }
  if (servers_.leader(now)) probes_sent_ = probe_count;
  if (probes_sent_ < probe_count && now >= last_beacon_or_probe_ + probe_gap) {
    node_.send(Probe{});
    last_beacon_or_probe_ = now;
    ++probes_sent_;
  }
  return now < last_beacon_or_probe_ + probe_gap ? last_beacon_or_probe_ + probe_gap : never;
}

}  // namespace repnet::lan

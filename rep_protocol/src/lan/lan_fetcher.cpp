#include "repnet/lan/lan_fetcher.hpp"

#include <algorithm>

#include "repnet/detail/catching.hpp"
#include "repnet/detail/option_name.hpp"

namespace repnet::lan {
namespace {

using namespace std::chrono_literals;

/// A promise lapses when three offers in a row have not renewed it.
constexpr Duration promise_lifetime = 350ms;
/// It is not believed from a sender that has been promising this long and sending nothing.
constexpr Duration longest_idle_promise = 2s;
constexpr Duration longest_distant_promise = 10min;
/// Between requests, while most of an answer would be lost at our own port.
constexpr Duration wait_while_overflowing = 2s;
/// How often to check on things that are on their way.
constexpr Duration check_interval = 50ms;
constexpr std::size_t max_promises = 16;
/// Ordering and hashing a larger blob would keep first pictures waiting.
constexpr std::size_t largest_to_check_at_once = 256 << 10;
// Both must be passed.
constexpr int max_stalled_requests = 12;
constexpr Duration longest_stall = 20s;
/// After this many answers that brought nothing, silence is the sender backing off.
constexpr int fruitless_answers = 2;

Error nobody_answered() {
  return {.code = Errc::not_found,
          .cause = "no host or server answered",
          .remedy = "check that its host or a server is running, with the same address for " +
                    option_name("transfer")};
}

Error nothing_arrived() {
  return {.code = Errc::network,
          .cause = "it is offered, but nothing that is sent of it arrives whole",
          .remedy = "the network may be dropping large packets: give the sender its MTU with " +
                    option_name("mtu")};
}

}  // namespace

LanFetcher::LanFetcher(Node& node, Listener& listener, const Trust& trust)
    : node_{node},
      listener_{listener},
      trust_{trust},
      receiver_{node, [this](const ObjectId& id) { return interest_in(id); }},
      scheduler_{node.limits().requests_per_second_per_peer} {}

void LanFetcher::want(Checksum checksum, const FetchHint& hint) {
  fetches_[checksum].hint = hint;
  wake(checksum);
}

void LanFetcher::hold(const PartialRepresentation& partial) {
  const Checksum checksum = partial.root.checksum();
  FetchState& fetch = fetches_[checksum];
  if (fetch.partial) {
    fetch.partial->held |= partial.held;
  } else {
    fetch.partial = partial;
    fetch.refusal.reset();
    fetch.retry.reset();
    fetch.stall = {};
    std::uint32_t row = 0;
    for (const BlobEntry& entry : partial.root.description().blobs) {
      listings_.emplace(ObjectId::of(entry), std::pair{checksum, BlobIndex{row++}});
    }
  }
  wake(checksum);
}

void LanFetcher::want_blobs(Checksum checksum, BlobSet blobs) {
  FetchState& fetch = fetches_.at(checksum);
  if (fetch.wanted == blobs) return;
  fetch.wanted = std::move(blobs);
  wake(checksum);
}

std::vector<Checksum> LanFetcher::lose(const BlobEntry& entry) {
  std::vector<Checksum> users;
  for (auto [listing, end] = listings_.equal_range(ObjectId::of(entry)); listing != end;
       ++listing) {
    const auto [checksum, index] = listing->second;
    fetches_.at(checksum).partial->held.erase(index);
    users.push_back(checksum);
    wake(checksum);
  }
  return users;
}

std::vector<Digest> LanFetcher::forget(Checksum checksum) {
  std::vector<Digest> unused;
  if (const PartialRepresentation* held = partial(checksum)) {
    for (const BlobEntry& entry : held->root.description().blobs) {
      auto listing = listings_.lower_bound(ObjectId::of(entry));
      while (listing->second.first != checksum) ++listing;
      listings_.erase(listing);
      if (!listings_.contains(ObjectId::of(entry))) unused.push_back(entry.digest);
    }
  }
  fetches_.erase(checksum);
  scheduler_.erase(checksum);
  backlog_.erase(checksum);
  return unused;
}

void LanFetcher::revive(Time now) {
  for (const auto& [checksum, fetch] : fetches_) revive(checksum, now);
}

void LanFetcher::revive(Checksum checksum, Time now) {
  const auto found = fetches_.find(checksum);
  if (found == fetches_.end()) return;
  std::optional<Retry>& retry = found->second.retry;
  if (!retry || !retry->has_given_up()) return;
  retry->revive(now + node_.random_delay());
  scheduler_.schedule(checksum, retry->due());
}

void LanFetcher::restart(Checksum checksum) {
  const auto found = fetches_.find(checksum);
  if (found == fetches_.end() || !found->second.stall.is_reported) return;
  found->second.retry.reset();
  found->second.stall = {};
  wake(checksum);
}

void LanFetcher::wake(Checksum checksum) {
  scheduler_.schedule(checksum, long_ago);
  next_overheard_ = long_ago;
  receiver_.reconsider();
}

const PartialRepresentation* LanFetcher::partial(Checksum checksum) const {
  const auto found = fetches_.find(checksum);
  return found != fetches_.end() && found->second.partial ? &*found->second.partial : nullptr;
}

bool LanFetcher::is_fetching(Checksum checksum) const {
  const auto found = fetches_.find(checksum);
  if (found == fetches_.end()) return false;
  const FetchState& fetch = found->second;
  return fetch.is_unmet() && !(fetch.retry && fetch.retry->has_given_up());
}

bool LanFetcher::FetchState::is_unmet() const {
  return partial ? !partial->held.includes(wanted) : hint.appearance.has_value();
}

RequestPriority LanFetcher::FetchState::priority() const {
  if (retry && retry->has_given_up()) return RequestPriority::settled;
  return partial ? RequestPriority::known_to_exist : RequestPriority::unknown;
}

Interest LanFetcher::interest_in(const ObjectId& id) const {
  if (id.kind == ObjectId::Kind::picture) {
    const auto found = fetches_.find(Checksum{id.name});
    if (found == fetches_.end())
      return overheard_.contains(id) ? Interest::none : Interest::overhear;
    const FetchState& fetch = found->second;
    if (fetch.partial) return Interest::none;
    return fetch.hint.appearance ? Interest::need : Interest::overhear;
  }
  if (checking_.contains(id)) return Interest::none;
  auto [listing, end] = listings_.equal_range(id);
  if (listing == end) return overheard_.contains(id) ? Interest::none : Interest::overhear;
  Interest interest = Interest::none;
  for (; listing != end; ++listing) {
    const auto [checksum, index] = listing->second;
    const FetchState& fetch = fetches_.at(checksum);
    if (fetch.partial->held.contains(index)) continue;
    interest =
        std::max(interest, fetch.wanted.contains(index) ? Interest::need : Interest::overhear);
  }
  return interest;
}

bool LanFetcher::is_known(const ObjectId& id) const {
  return id.kind == ObjectId::Kind::picture ? fetches_.contains(Checksum{id.name})
                                            : listings_.contains(id);
}

void LanFetcher::on_message(const Message& message, Time now) {
  if (const auto* symbol = std::get_if<Symbol>(&message.payload)) {
    std::optional<Arrival> arrival = receiver_.on_symbol(message.from, *symbol, now);
    if (arrival) on_arrival(std::move(*arrival), now);
  } else if (const auto* repair = std::get_if<RepairRequest>(&message.payload)) {
    receiver_.on_repair_request(*repair, now);
  } else if (const auto* offer = std::get_if<Offer>(&message.payload)) {
    on_offer(message.from, *offer, now);
  }
}

void LanFetcher::on_offer(NodeId sender, const Offer& offer, Time now) {
  for (const Offer::Item& item : offer.items) {
    const auto found = fetches_.find(item.checksum);
    if (found == fetches_.end()) continue;
    auto& promises = found->second.promises;
    std::erase_if(promises, [&](const auto& entry) { return has_lapsed(entry.second, now); });
    const std::pair key{sender, item.is_distant};
    if (promises.size() >= max_promises && !promises.contains(key)) continue;
    Promise& promise = promises.try_emplace(key, Promise{.first_heard = now}).first->second;
    promise.item = item;
    promise.last_heard = now;
    if (!found->second.is_unmet()) continue;
    if (!item.is_distant) backlog_.on_promised(item.checksum, now);
    scheduler_.schedule(item.checksum, long_ago);
  }
}

bool LanFetcher::has_lapsed(const Promise& promise, Time now) const {
  return now - promise.last_heard > promise_lifetime + 2 * backlog_.patience();
}

Duration LanFetcher::least_wait(Time now) const {
  return std::max(backlog_.patience(),
                  receiver_.port().is_overflowing(now) ? wait_while_overflowing : 0s);
}

void LanFetcher::on_arrival(Arrival arrival, Time now) {
  if (!is_known(arrival.id)) {
    overheard_.keep(std::move(arrival), now);
    next_overheard_ = std::min(next_overheard_, now + 1s);
    return;
  }
  if (interest_in(arrival.id) == Interest::none) return;
  if (arrival.id.kind == ObjectId::Kind::picture) return on_picture(std::move(arrival), now);
  if (arrival.id.size > largest_to_check_at_once) return check_elsewhere(std::move(arrival));
  if (!accept(Blob{arrival.content.take()}, now)) receiver_.reject(arrival.sender, arrival.id, now);
}

void LanFetcher::check_elsewhere(Arrival arrival) {
  checking_.emplace(arrival.id, std::move(arrival.feed));
  // On the queue of its symbols' writes, so that it comes after them.
  const WorkQueue queue = arrival.spool ? WorkQueue::spool : WorkQueue::bulk;
  node_.defer(queue, [this, arrival = std::move(arrival)]() mutable -> Continuation {
    return [this, id = arrival.id, sender = arrival.sender,
            blob = catching([&] { return arrival.take(); })](Time now) {
      const std::shared_ptr<ContentFeed> feed = checking_.extract(id).mapped();
      if (!blob) return node_.on_fault(blob.error(), now);
      if (!is_known(id) || interest_in(id) == Interest::none) return;
      const bool is_right = accept(*blob, now);
      if (!is_right) receiver_.reject(sender, id, now);
      if (feed) is_right ? feed->finish(*blob) : feed->reject();
    };
  });
}

void LanFetcher::on_picture(Arrival arrival, Time now) {
  const Checksum checksum{arrival.id.name};
  Result<FirstPicture> picture = decode_first_picture(arrival.content.take(), node_.limits());
  if (picture && picture->root.checksum() != checksum) {
    picture = Error{.code = Errc::conflict,
                    .cause = "other content was sent under this checksum, and was refused",
                    .remedy = "look for a faulty or hostile sender on the LAN"};
  }
  if (const Result<> trusted = picture ? trust_.check(picture->root) : Result<>{}; !trusted) {
    picture = trusted.error();
  }
  if (picture) {
    ++node_.traffic().pictures_received;
    node_.traffic().blob_bytes_received += arrival.id.size;
    listener_.on_picture(*picture, now);
    return;
  }
  receiver_.reject(arrival.sender, arrival.id, now);
  // It may be forged, so we go on asking. If nothing better comes, this is the reason to give.
  fetches_.at(checksum).refusal = picture.error();
}

bool LanFetcher::accept(const BlobHandle& blob, Time now) {
  const ObjectId id = ObjectId::of(blob.digest(), blob.size());
  std::vector<Checksum> users;
  for (auto [listing, end] = listings_.equal_range(id); listing != end; ++listing) {
    const auto [checksum, index] = listing->second;
    FetchState& fetch = fetches_.at(checksum);
    if (fetch.partial->root.description().blobs[at(index)].digest != blob.digest()) continue;
    fetch.partial->held.insert(index);
    fetch.retry.reset();
    fetch.stall = {};
    scheduler_.schedule(checksum, long_ago);
    users.push_back(checksum);
  }
  if (users.empty()) return false;
  ++node_.traffic().blobs_received;
  node_.traffic().blob_bytes_received += blob.size();
  listener_.on_blob(blob, users, now);
  return true;
}

bool LanFetcher::lacks(const BlobHandle& blob) const {
  const auto [first, last] = listings_.equal_range(ObjectId::of(blob.digest(), blob.size()));
  return std::any_of(first, last, [this](const auto& listing) {
    const auto [checksum, index] = listing.second;
    return !partial(checksum)->held.contains(index);
  });
}

void LanFetcher::on_request(const Request& theirs, const Endpoint& source, Time now) {
  const auto* checksum = std::get_if<Checksum>(&theirs.subject);
  const auto found = checksum != nullptr ? fetches_.find(*checksum) : fetches_.end();
  if (found == fetches_.end() || !found->second.is_unmet()) return;
  FetchState& fetch = found->second;
  const std::optional<Request> ours = next_request(*checksum, fetch, receiver_.arriving(now), now);
  if (!ours || ours->kind != theirs.kind || !theirs.blobs.includes(ours->blobs)) return;
  // Theirs stands for ours only if it reaches everyone whom ours would.
  const bool reaches_hosts = theirs.ask_owner || theirs.from_server;
  if ((ours->ask_owner && !theirs.ask_owner) || (ours->from_server && !reaches_hosts)) return;
  if (theirs.stays_on_site && !ours->stays_on_site) return;
  if (!fetch.retry) fetch.retry.emplace(now);
  fetch.retry->set_least_wait(least_wait(now));
  if (!fetch.retry->on_overheard(source, now, node_.random_delay())) return;
  ++node_.traffic().requests_suppressed;
  // A neighbour asks only the LAN, and after giving up, this was our other sources' one turn too.
  if (fetch.retry->has_given_up() && listener_.divert(*ours, /*is_overdue=*/true, now)) {
    fetch.retry.reset();
    return scheduler_.schedule(*checksum, now + check_interval);
  }
  scheduler_.schedule(*checksum, fetch.retry->due());
}

std::optional<Request> LanFetcher::next_request(Checksum checksum, const FetchState& fetch,
                                                std::span<const ObjectId> arriving,
                                                Time now) const {
  if (!fetch.is_unmet()) return std::nullopt;
  Request request{.subject = checksum,
                  .owner = fetch.retry && fetch.retry->asks_all() ? dis::EntityId::everyone()
                                                                  : fetch.hint.owner,
                  .from_server = fetch.hint.from_server,
                  .ask_owner = fetch.retry && fetch.retry->asks_owner(),
                  .stays_on_site = fetch.hint.stays_on_site};
  const auto is_promised = [&](const auto& covers) {
    return std::ranges::any_of(fetch.promises, [&](const auto& entry) {
      const NodeId sender = entry.first.first;
      const Promise& promise = entry.second;
      return !has_lapsed(promise, now) &&
             now - std::max(promise.first_heard, receiver_.last_heard(sender)) <=
                 (promise.item.is_distant ? longest_distant_promise
                                          : longest_idle_promise + 4 * backlog_.patience()) &&
             covers(sender, promise.item);
    });
  };

  if (!fetch.partial) {
    const auto is_ours = [checksum](const ObjectId& id) {
      return id.kind == ObjectId::Kind::picture && id.name == checksum.value;
    };
    if (!fetch.refusal &&
        (std::ranges::any_of(arriving, is_ours) ||
         is_promised([](NodeId, const Offer::Item& item) { return item.picture; }))) {
      return std::nullopt;
    }
    request.appearance = *fetch.hint.appearance;
    return request;
  }

  request.kind = Request::Kind::blobs;
  const std::vector<BlobEntry>& table = fetch.partial->root.description().blobs;
  std::vector<BlobIndex> missing = (fetch.wanted - fetch.partial->held).members();
  // A slow port would lose most of whatever else came with it.
  if (receiver_.port().is_slow(now))
    missing = {std::ranges::min(missing, {}, [&](BlobIndex row) { return table[at(row)].size; })};
  for (const BlobIndex index : missing) {
    const ObjectId id = ObjectId::of(table[at(index)]);
    const auto covers = [&](NodeId sender, const Offer::Item& item) {
      return item.blobs.contains(index) && !receiver_.is_shunned(sender, id);
    };
    if (!std::ranges::binary_search(arriving, id) && !checking_.contains(id) &&
        !is_promised(covers))
      request.blobs.insert(index);
  }
  return request.blobs.empty() ? std::nullopt : std::optional{request};
}

Time LanFetcher::advance(Time now) {
  if (now >= next_overheard_) {
    // One at a time, because a picture makes its blobs known, and they may be waiting too.
    while (auto arrival = overheard_.take([this](const ObjectId& id) { return is_known(id); })) {
      on_arrival(std::move(*arrival), now);
    }
    overheard_.expire(now);
    next_overheard_ = overheard_.empty() ? never : now + 1s;
  }
  backlog_.expire(now);
  if (now >= scheduler_.next_due()) {
    const std::vector<ObjectId> arriving = receiver_.arriving(now);
    while (const auto turn = scheduler_.take(now))
      service(turn->subject, turn->may_send, arriving, now);
  }
  return std::min({next_overheard_, scheduler_.next_due(), receiver_.advance(now)});
}

void LanFetcher::service(Checksum checksum, bool may_send, std::span<const ObjectId> arriving,
                         Time now) {
  FetchState& fetch = fetches_.at(checksum);
  if (fetch.retry && fetch.retry->has_given_up() && now < fetch.retry->due() && fetch.is_unmet()) {
    return scheduler_.schedule(checksum, fetch.retry->due());
  }
  const std::optional<Request> request = next_request(checksum, fetch, arriving, now);
  const bool is_overdue = fetch.retry && fetch.retry->is_overdue();
  if (!request || listener_.divert(*request, is_overdue, now)) {
    if (!request && fetch.retry && fetch.stall.requests > fetch.stall.answered)
      ++fetch.stall.answered;
    fetch.retry.reset();
    // The blobs of one that has only its first picture may be about to be wanted.
    if (!fetch.is_unmet() && !fetch.wanted.empty()) backlog_.erase(checksum);
    return scheduler_.schedule(checksum, fetch.is_unmet() ? now + check_interval : never);
  }
  if (!fetch.retry) fetch.retry.emplace(now + node_.random_delay());
  if (now < fetch.retry->due()) return scheduler_.schedule(checksum, fetch.retry->due());
  if (!fetch.first_due) fetch.first_due = now;
  if (!may_send)
    return scheduler_.enqueue(checksum, fetch.hint.source, fetch.priority(), *fetch.first_due);

  fetch.retry->set_least_wait(least_wait(now));
  const Retry::Action action = fetch.retry->poll(now, node_.random_delay());
  scheduler_.schedule(checksum, fetch.retry->due());
  Stall& stall = fetch.stall;
  if (action == Retry::Action::give_up) {
    return give_up(
        checksum, stall.answered >= fruitless_answers ? nothing_arrived() : nobody_answered(), now);
  }
  if (action != Retry::Action::send) return;
  node_.send(*request, now);
  if (stall.requests++ == 0) stall.since = now;
  if (!stall.is_reported && stall.requests > max_stalled_requests &&
      now - stall.since > longest_stall && least_wait(now) == 0s)
    give_up(checksum, nothing_arrived(), now);
}

void LanFetcher::give_up(Checksum checksum, const Error& otherwise, Time now) {
  FetchState& fetch = fetches_.at(checksum);
  fetch.stall.is_reported = true;
  const Error reason = fetch.refusal.value_or(otherwise);
  listener_.on_unavailable(checksum, reason.in(to_string(checksum)), now);
}

}  // namespace repnet::lan

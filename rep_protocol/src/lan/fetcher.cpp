#include "repnet/lan/fetcher.hpp"

#include <algorithm>

namespace repnet::lan {
namespace {

using namespace std::chrono_literals;

/// A promise lapses when three offers in a row have not renewed it.
constexpr Duration promise_lifetime = 350ms;
/// It is not believed from a sender that has been promising this long and sending nothing.
constexpr Duration longest_idle_promise = 2s;
constexpr Duration longest_distant_promise = 10min;
/// An object is arriving while its symbols come at least this often.
constexpr Duration arrival_gap = 250ms;
/// How often to check on things that are on their way.
constexpr Duration check_interval = 50ms;
constexpr std::size_t max_promises = 16;

}  // namespace

Fetcher::Fetcher(Node& node, Listener& listener, const Trust& trust, bool is_server)
    : node_{node},
      listener_{listener},
      trust_{trust},
      is_server_{is_server},
      receiver_{node, [this](const ObjectId& id) { return interest_in(id); }},
      pace_{node.limits().requests_per_second_per_peer} {}

void Fetcher::want(Checksum checksum, const dis::EntityId& owner,
                   std::optional<std::uint32_t> appearance) {
  Goal& goal = goals_[checksum];
  goal.owner = owner;
  goal.picture_for = appearance;
  wake(checksum);
}

void Fetcher::hold(const Holding& holding) {
  const Checksum checksum = holding.root.checksum();
  Goal& goal = goals_[checksum];
  if (goal.holding) {
    goal.holding->held |= holding.held;
  } else {
    goal.holding = holding;
    goal.refusal.reset();
    goal.retry.reset();
    std::uint32_t row = 0;
    for (const BlobEntry& entry : holding.root.description().blobs) {
      listings_.emplace(ObjectId::of(entry), std::pair{checksum, BlobIndex{row++}});
    }
  }
  wake(checksum);
}

void Fetcher::want_blobs(Checksum checksum, BlobSet blobs) {
  Goal& goal = goals_.at(checksum);
  if (goal.wanted == blobs) return;
  goal.wanted = std::move(blobs);
  wake(checksum);
}

std::vector<Checksum> Fetcher::lose(const BlobEntry& entry) {
  std::vector<Checksum> users;
  for (auto [listing, end] = listings_.equal_range(ObjectId::of(entry)); listing != end;
       ++listing) {
    const auto [checksum, index] = listing->second;
    goals_.at(checksum).holding->held.erase(index);
    users.push_back(checksum);
    wake(checksum);
  }
  return users;
}

std::vector<Digest> Fetcher::forget(Checksum checksum) {
  std::vector<Digest> unused;
  if (const Holding* held = holding(checksum)) {
    for (const BlobEntry& entry : held->root.description().blobs) {
      auto listing = listings_.lower_bound(ObjectId::of(entry));
      while (listing->second.first != checksum) ++listing;
      listings_.erase(listing);
      if (!listings_.contains(ObjectId::of(entry))) unused.push_back(entry.digest);
    }
  }
  goals_.erase(checksum);
  unmet_.erase(checksum);
  return unused;
}

void Fetcher::revive(Time now) {
  for (const Checksum checksum : unmet_) {
    if (auto& retry = goals_.at(checksum).retry) retry->revive(now + node_.random_delay());
  }
  next_due_ = long_ago;
}

void Fetcher::wake(Checksum checksum) {
  unmet_.insert(checksum);
  next_due_ = long_ago;
  receiver_.reconsider();
}

const Holding* Fetcher::holding(Checksum checksum) const {
  const auto found = goals_.find(checksum);
  return found != goals_.end() && found->second.holding ? &*found->second.holding : nullptr;
}

bool Fetcher::is_fetching(Checksum checksum) const {
  const auto found = goals_.find(checksum);
  if (found == goals_.end()) return false;
  const Goal& goal = found->second;
  return goal.is_unmet() && !(goal.retry && goal.retry->has_given_up());
}

bool Fetcher::Goal::is_unmet() const {
  return holding ? !holding->held.includes(wanted) : picture_for.has_value();
}

Interest Fetcher::interest_in(const ObjectId& id) const {
  if (id.kind == ObjectId::Kind::picture) {
    const auto found = goals_.find(Checksum{id.name});
    if (found == goals_.end()) return overheard_.contains(id) ? Interest::none : Interest::overhear;
    const Goal& goal = found->second;
    if (goal.holding) return Interest::none;
    return goal.picture_for ? Interest::need : Interest::overhear;
  }
  auto [listing, end] = listings_.equal_range(id);
  if (listing == end) return overheard_.contains(id) ? Interest::none : Interest::overhear;
  Interest interest = Interest::none;
  for (; listing != end; ++listing) {
    const auto [checksum, index] = listing->second;
    const Goal& goal = goals_.at(checksum);
    if (goal.holding->held.contains(index)) continue;
    interest =
        std::max(interest, goal.wanted.contains(index) ? Interest::need : Interest::overhear);
  }
  return interest;
}

bool Fetcher::is_known(const ObjectId& id) const {
  return id.kind == ObjectId::Kind::picture ? goals_.contains(Checksum{id.name})
                                            : listings_.contains(id);
}

void Fetcher::on_message(const Message& message, Time now) {
  if (const auto* symbol = std::get_if<Symbol>(&message.payload)) {
    std::optional<Bytes> bytes = receiver_.on_symbol(message.from, *symbol, now);
    if (bytes) on_object({symbol->object, message.from, std::move(*bytes), now}, now);
  } else if (const auto* repair = std::get_if<RepairRequest>(&message.payload)) {
    receiver_.on_repair_request(*repair, now);
  } else if (const auto* offer = std::get_if<Offer>(&message.payload)) {
    on_offer(message.from, *offer, now);
  }
}

void Fetcher::on_offer(NodeId sender, const Offer& offer, Time now) {
  for (const Offer::Item& item : offer.items) {
    const auto found = goals_.find(item.checksum);
    if (found == goals_.end()) continue;
    auto& promises = found->second.promises;
    std::erase_if(promises, [now](const auto& entry) {
      return now - entry.second.last_heard > promise_lifetime;
    });
    const std::pair key{sender, item.is_distant};
    if (promises.size() >= max_promises && !promises.contains(key)) continue;
    Promise& promise = promises.try_emplace(key, Promise{.first_heard = now}).first->second;
    promise.item = item;
    promise.last_heard = now;
    if (unmet_.contains(item.checksum)) next_due_ = long_ago;
  }
}

void Fetcher::on_object(Overheard::Object object, Time now) {
  if (!is_known(object.id)) {
    overheard_.keep(std::move(object));
    next_due_ = std::min(next_due_, now + 1s);
    return;
  }
  if (interest_in(object.id) == Interest::none) return;
  if (object.id.kind == ObjectId::Kind::picture) return on_picture(object, now);
  if (!accept(Blob{std::move(object.bytes)}, now)) receiver_.reject(object.sender, object.id, now);
}

void Fetcher::on_picture(const Overheard::Object& object, Time now) {
  const Checksum checksum{object.id.name};
  Result<FirstPicture> picture = decode_first_picture(object.bytes, node_.limits());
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
    node_.traffic().blob_bytes_received += object.bytes.size();
    listener_.on_picture(*picture, now);
    return;
  }
  receiver_.reject(object.sender, object.id, now);
  // It may be forged, so we go on asking. If nothing better comes, this is the reason to give.
  goals_.at(checksum).refusal = picture.error();
}

bool Fetcher::accept(const Blob& blob, Time now) {
  const ObjectId id = ObjectId::of(blob.digest(), blob.size());
  std::vector<Checksum> users;
  for (auto [listing, end] = listings_.equal_range(id); listing != end; ++listing) {
    const auto [checksum, index] = listing->second;
    Goal& goal = goals_.at(checksum);
    if (goal.holding->root.description().blobs[at(index)].digest != blob.digest()) continue;
    goal.holding->held.insert(index);
    goal.retry.reset();
    users.push_back(checksum);
  }
  next_due_ = long_ago;
  if (users.empty()) return false;
  ++node_.traffic().blobs_received;
  node_.traffic().blob_bytes_received += blob.size();
  listener_.on_blob(blob, users, now);
  return true;
}

void Fetcher::on_request(const Request& theirs, Time now) {
  const auto* checksum = std::get_if<Checksum>(&theirs.subject);
  if (checksum == nullptr || !unmet_.contains(*checksum)) return;
  Goal& goal = goals_.at(*checksum);
  const std::optional<Request> ours =
      next_request(*checksum, goal, receiver_.arriving(now - arrival_gap), now);
  if (!ours || ours->wish != theirs.wish || !theirs.blobs.includes(ours->blobs)) return;
  // Theirs stands for ours only if it reaches everyone whom ours would.
  const bool reaches_hosts = theirs.insistent || theirs.from_server;
  if ((ours->insistent && !theirs.insistent) || (ours->from_server && !reaches_hosts)) return;
  if (!goal.retry) goal.retry.emplace(now);
  if (goal.retry->on_overheard(now, node_.random_delay())) ++node_.traffic().requests_suppressed;
}

std::optional<Request> Fetcher::next_request(Checksum checksum, const Goal& goal,
                                             std::span<const ObjectId> arriving, Time now) const {
  if (!goal.is_unmet()) return std::nullopt;
  Request request{
      .subject = checksum,
      .owner = goal.retry && goal.retry->is_desperate() ? dis::EntityId::everyone() : goal.owner,
      .from_server = is_server_,
      .insistent = goal.retry && goal.retry->is_insistent()};
  const auto is_promised = [&](const auto& covers) {
    return std::ranges::any_of(goal.promises, [&](const auto& entry) {
      const NodeId sender = entry.first.first;
      const Promise& promise = entry.second;
      return now - promise.last_heard <= promise_lifetime &&
             now - std::max(promise.first_heard, receiver_.last_heard(sender)) <=
                 (promise.item.is_distant ? longest_distant_promise : longest_idle_promise) &&
             covers(sender, promise.item);
    });
  };

  if (!goal.holding) {
    const auto is_ours = [checksum](const ObjectId& id) {
      return id.kind == ObjectId::Kind::picture && id.name == checksum.value;
    };
    if (!goal.refusal &&
        (std::ranges::any_of(arriving, is_ours) ||
         is_promised([](NodeId, const Offer::Item& item) { return item.picture; }))) {
      return std::nullopt;
    }
    request.appearance = *goal.picture_for;
    return request;
  }

  request.wish = Request::Wish::blobs;
  for (const BlobIndex index : (goal.wanted - goal.holding->held).members()) {
    const ObjectId id = ObjectId::of(goal.holding->root.description().blobs[at(index)]);
    const auto covers = [&](NodeId sender, const Offer::Item& item) {
      return item.blobs.contains(index) && !receiver_.is_shunned(sender, id);
    };
    if (!std::ranges::binary_search(arriving, id) && !is_promised(covers))
      request.blobs.insert(index);
  }
  return request.blobs.empty() ? std::nullopt : std::optional{request};
}

Time Fetcher::advance(Time now) {
  if (now >= next_due_) {
    // One at a time, because a picture makes its blobs known, and they may be waiting too.
    while (auto object = overheard_.take([this](const ObjectId& id) { return is_known(id); })) {
      on_object(std::move(*object), now);
    }
    overheard_.expire(now);

    next_due_ = overheard_.empty() ? never : now + 1s;
    const std::vector<ObjectId> arriving = receiver_.arriving(now - arrival_gap);
    for (const Checksum checksum : std::vector(unmet_.begin(), unmet_.end())) {
      const Time due = unmet_.contains(checksum) ? pursue(checksum, arriving, now) : never;
      next_due_ = std::min(next_due_, due);
    }
  }
  return std::min(next_due_, receiver_.advance(now));
}

Time Fetcher::pursue(Checksum checksum, std::span<const ObjectId> arriving, Time now) {
  Goal& goal = goals_.at(checksum);
  if (goal.retry && goal.retry->has_given_up() && now < goal.retry->due() && goal.is_unmet()) {
    return goal.retry->due();
  }
  const std::optional<Request> request = next_request(checksum, goal, arriving, now);
  const bool is_overdue = goal.retry && goal.retry->is_overdue();
  if (!request || listener_.divert(*request, is_overdue, now)) {
    goal.retry.reset();
    if (goal.is_unmet()) return now + check_interval;
    unmet_.erase(checksum);
    return never;
  }
  if (!goal.retry) goal.retry.emplace(now + node_.random_delay());
  if (now < goal.retry->due()) return goal.retry->due();
  if (!pace_.admit(now)) return pace_.next_admission() + check_interval;

  const Retry::Action action = goal.retry->poll(now, node_.random_delay());
  const Time due = goal.retry->due();
  if (action == Retry::Action::send) node_.send(*request, now);
  if (action == Retry::Action::give_up) {
    const Error unanswered{.code = Errc::not_found,
                           .cause = "no host or server answered",
                           .remedy =
                               "check that its host or a server is running, with the same "
                               "--transfer address"};
    listener_.on_unavailable(checksum, goal.refusal.value_or(unanswered).in(to_string(checksum)),
                             now);
  }
  return due;
}

}  // namespace repnet::lan

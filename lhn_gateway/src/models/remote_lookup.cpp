#include "models/remote_lookup.hpp"

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Duration asking_interval = 100ms;
constexpr int askings = 3;
constexpr Duration asking_gap = 1s;
/// Just under the time for which clients keep an answer, so that their next request asks anew.
constexpr Duration question_lifetime = 55s;
constexpr Duration longest_search = 5s;
/// Time for our request to go out and another server to answer it, before our own answer counts.
constexpr Duration lan_head_start = 10ms;
constexpr Duration sending_ahead_interval = 60s;
constexpr std::size_t max_questions = 4096;

}  // namespace

void RemoteLookup::Question::ask(Time now) {
  if (next_asking != never) return;
  next_asking = now;
  askings_left = askings;
}

bool RemoteLookup::Question::is_due(lan::RateLimit& pace, Time now) {
  if (askings_left == 0 || now < next_asking || !pace.admit(now)) return false;
  --askings_left;
  next_asking = now + asking_gap;
  return true;
}

RemoteLookup::RemoteLookup(server::ServerNode& node, Flood& flood, Directory& directory,
                           Sharing& sharing)
    : node_{node},
      flood_{flood},
      directory_{directory},
      sharing_{sharing},
      resolver_{node, std::bind_front(&RemoteLookup::on_resolved, this)} {}

void RemoteLookup::seek(Checksum checksum, Time now) {
  if (our_checksums_.size() >= max_questions || directory_.local_owner(checksum, now)) return;
  our_checksums_.try_emplace(checksum, Question{now}).first->second.ask(now);
}

void RemoteLookup::note_refusal(Checksum checksum, Time now) {
  if (refused_.size() < max_questions) refused_[checksum] = now;
}

void RemoteLookup::on_type_request(const lan::Request& request, const Endpoint& source, Time now) {
  resolver_.on_request(request, source, now);
  const auto& type = std::get<EntityType>(request.subject);
  open_question(type, now);
  if (const auto own = node_.answer_for(type, now)) on_type_answer(node_.id(), *own, now);
}

void RemoteLookup::open_question(const EntityType& type, Time now) {
  if (our_types_.size() >= max_questions && !our_types_.contains(type)) return;
  TypeQuestion& question = our_types_.try_emplace(type, TypeQuestion{{now}}).first->second;
  if (now - question.opened > question_lifetime) question = {{now}, {}, question.remote};
}

void RemoteLookup::on_type_answer(lan::NodeId sender, const lan::TypeAnswer& answer, Time now) {
  resolver_.on_answer(sender, answer, now);
  // An answer comes on another port than its request, and so can be read first.
  if (answer.from_server && !their_types_.contains(answer.wanted))
    open_question(answer.wanted, now);
  if (!answer.from_server || !our_types_.contains(answer.wanted)) return;
  TypeQuestion& question = our_types_.at(answer.wanted);
  question.local = answer.match;
  if (is_exact(answer.wanted, answer.match)) return;
  if (question.next_asking == never) next_round_ = long_ago;
  question.ask(now);
  if (sender != node_.id()) tell_lan(answer.wanted, question);  // Our own answer had it already.
}

void RemoteLookup::tell_lan(const EntityType& wanted, const TypeQuestion& question) {
  if (lan::closest(wanted, {question.local, question.remote}) != question.local) {
    node_.send(lan::TypeAnswer{wanted, question.remote});
  }
}

void RemoteLookup::on_lookup_message(GatewayId origin, const LookupMessage& message, Time now) {
  using enum LookupMessage::Kind;
  if (message.kind == seeks_type && their_types_.size() < max_questions) {
    their_types_[message.wanted] = now;
    resolver_.forget(message.wanted);
    resolver_.want(message.wanted, {}, now);
    next_round_ = std::min(next_round_, now + lan_head_start);
  } else if (message.kind == seeks_checksum && their_checksums_.size() < max_questions) {
    their_checksums_[message.checksum] = now;
    if (!directory_.is_elsewhere(message.checksum, now)) {
      node_.collect_for({message.checksum}, {.appearance = 0, .stays_on_site = true},
                        /*whole=*/false, now);
    }
  } else if (message.kind == has_type || message.kind == has_checksum ||
             message.kind == sends_ahead || message.kind == now_has) {
    directory_.note_remote(message.checksum, origin, now);
    if (our_checksums_.erase(message.checksum) > 0)
      node_.coordinator().revive(message.checksum, now);
  }

  if (message.kind == sends_ahead) {
    node_.collect(message.checksum, now);
    node_.send(lan::Request{.subject = message.checksum},
               now);  // Any other server collects it too.
  }

  if (message.kind != has_type || !our_types_.contains(message.wanted)) return;
  TypeQuestion& question = our_types_.at(message.wanted);
  // On a tie, the first answer to this asking wins over later ones and over the last asking's.
  const Match offered{message.found, message.checksum};
  const auto best = question.is_answered ? lan::closest(message.wanted, {question.remote, offered})
                                         : lan::closest(message.wanted, {offered, question.remote});
  if (best != offered) return;
  question.remote = best;
  question.is_answered = true;
  if (is_exact(message.wanted, best)) question.askings_left = 0;
  tell_lan(message.wanted, question);
}

void RemoteLookup::on_resolved(const EntityType& wanted, std::optional<Match> match, Time now) {
  if (!match) return;
  sharing_.on_resolved(wanted, *match, now);
  offer({LookupMessage::Kind::has_type, match->checksum, wanted, match->type}, now);
}

void RemoteLookup::offer(const LookupMessage& message, Time now) {
  if (!sharing_.may_share(message.checksum, now)) return;
  if (message.kind == LookupMessage::Kind::has_type)
    directory_.note_local(message.checksum, dis::EntityId::everyone(), now);
  if (!sharing_.needs_roots()) return send(message, now);
  if (unjudged_.size() >= max_questions) return;
  unjudged_.try_emplace(message, now);
  node_.collect_for({message.checksum}, {.appearance = 0, .stays_on_site = true}, /*whole=*/false,
                    now);
  offer_if_described(message, now);
}

void RemoteLookup::offer_if_described(const LookupMessage& message, Time now) {
  node_.find(message.checksum, now,
             [this, message](const lan::PartialRepresentation& held, Time found_at) {
               if (unjudged_.erase(message) > 0 && sharing_.may_share(held.root, found_at))
                 send(message, found_at);
             });
}

void RemoteLookup::send(const LookupMessage& message, Time now) {
  flood_.send(Flooded::Content::lookup, message.encode(), now);
}

Time RemoteLookup::advance(Time now) {
  if (now >= next_round_) {
    next_round_ = now + asking_interval;
    ask_what_is_due(now);
    answer_and_expire(now);
  }
  return std::min(next_round_, resolver_.advance(now));
}

void RemoteLookup::ask_what_is_due(Time now) {
  for (auto& [type, question] : our_types_) {
    if (question.is_due(type_pace_, now))
      send({.kind = LookupMessage::Kind::seeks_type, .wanted = type}, now);
  }
  for (auto& [checksum, question] : our_checksums_) {
    if (question.is_due(checksum_pace_, now))
      send({LookupMessage::Kind::seeks_checksum, checksum}, now);
  }
  if (now < next_sending_ahead_) return;
  next_sending_ahead_ = now + sending_ahead_interval;
  for (const Checksum checksum : sent_ahead_)
    offer({LookupMessage::Kind::sends_ahead, checksum}, now);
}

void RemoteLookup::answer_and_expire(Time now) {
  std::erase_if(their_checksums_, [&](const auto& asked) {
    const bool is_here = node_.holds(asked.first) || node_.coordinator().partial(asked.first);
    if (is_here) offer({LookupMessage::Kind::has_checksum, asked.first}, now);
    return is_here || now - asked.second > longest_search;
  });
  std::erase_if(refused_, [&](const auto& refused) {
    const bool is_here = node_.holds(refused.first);
    if (is_here) offer({LookupMessage::Kind::now_has, refused.first}, now);
    return is_here || now - refused.second > question_lifetime;
  });
  std::erase_if(their_types_, [&](const auto& asked) {
    const auto& [type, since] = asked;
    const auto own = now - since >= lan_head_start ? node_.answer_for(type, now) : std::nullopt;
    if (own) resolver_.on_answer(node_.id(), *own, now);
    const bool is_over = now - since > longest_search;
    if (is_over) resolver_.forget(type);
    return is_over;
  });
  std::erase_if(unjudged_, [now](const auto& one) { return now - one.second > longest_search; });
  for (const auto& [message, since] : std::map{unjudged_}) offer_if_described(message, now);
  std::erase_if(our_types_, [now](const auto& ours) {
    return now - ours.second.opened > (ours.second.remote ? 2 : 1) * question_lifetime;
  });
  std::erase_if(our_checksums_,
                [now](const auto& ours) { return now - ours.second.opened > question_lifetime; });
}

}  // namespace repnet::gateway

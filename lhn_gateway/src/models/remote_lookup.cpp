#include "models/remote_lookup.hpp"

#include <array>

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Duration round_interval = 100ms;
constexpr int askings = 3;
constexpr Duration asking_gap = 1s;
/// Just under the time for which clients keep an answer, so that their next request asks anew.
constexpr Duration question_lifetime = 55s;
constexpr Duration longest_search = 5s;
constexpr Duration sending_ahead_interval = 60s;
constexpr std::size_t max_questions = 4096;

using Match = lan::TypeAnswer::Match;

bool is_better(const EntityType& wanted, const Match& match, const std::optional<Match>& than) {
  const std::array types{match.type, than.value_or(match).type};
  return best_match(wanted, types) == match.type && (!than || than->type != match.type);
}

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

RemoteLookup::RemoteLookup(lan::Node& node, Flood& flood, Directory& directory, Courier& courier)
    : node_{node},
      flood_{flood},
      directory_{directory},
      courier_{courier},
      resolver_{node, std::bind_front(&RemoteLookup::on_resolved, this)} {}

void RemoteLookup::seek(Checksum checksum, Time now) {
  if (our_checksums_.size() >= max_questions) return;
  our_checksums_.try_emplace(checksum, Question{now}).first->second.ask(now);
}

void RemoteLookup::on_type_request(const lan::Request& request, const Endpoint& source, Time now) {
  resolver_.on_request(request, source, now);
  if (our_types_.size() < max_questions) {
    our_types_.try_emplace(std::get<EntityType>(request.subject), TypeQuestion{{now}});
  }
}

void RemoteLookup::on_type_answer(lan::NodeId sender, const lan::TypeAnswer& answer, Time now) {
  resolver_.on_answer(sender, answer, now);
  const auto found = our_types_.find(answer.wanted);
  if (found == our_types_.end() || !answer.from_server) return;
  TypeQuestion& question = found->second;
  question.local = answer.match;
  if (answer.match && answer.match->type == answer.wanted) return;
  question.ask(now);
  next_round_ = long_ago;
  tell_lan(answer.wanted, question);
}

void RemoteLookup::tell_lan(const EntityType& wanted, const TypeQuestion& question) {
  if (question.remote && is_better(wanted, *question.remote, question.local)) {
    node_.send(lan::TypeAnswer{wanted, question.remote});
  }
}

void RemoteLookup::on_lookup_message(GatewayId origin, const LookupMessage& message, Time now) {
  using enum LookupMessage::Kind;
  if (message.kind == seeks_type && their_types_.size() < max_questions) {
    their_types_[message.wanted] = now;
    resolver_.forget(message.wanted);
    resolver_.want(message.wanted, {}, now);
  } else if (message.kind == seeks_checksum && their_checksums_.size() < max_questions) {
    their_checksums_[message.checksum] = now;
    if (!directory_.is_remote(message.checksum)) courier_.look_for(message.checksum, now);
  } else if (message.kind == has_type || message.kind == has_checksum || message.kind == sends_ahead) {
    directory_.note_remote(message.checksum, origin, now);
    our_checksums_.erase(message.checksum);
  }

  // The site's server collects whatever it is asked for.
  if (message.kind == sends_ahead) node_.send(lan::Request{.subject = message.checksum}, now);

  const auto asked = message.kind == has_type ? our_types_.find(message.wanted) : our_types_.end();
  const Match match{message.found, message.checksum};
  if (asked == our_types_.end() || !is_better(message.wanted, match, asked->second.remote)) return;
  asked->second.remote = match;
  if (match.type == message.wanted) asked->second.askings_left = 0;
  tell_lan(message.wanted, asked->second);
}

void RemoteLookup::on_resolved(const EntityType& wanted, std::optional<Match> match, Time now) {
  if (!match) return;
  directory_.note_local(match->checksum, dis::EntityId::everyone(), now);
  send({LookupMessage::Kind::has_type, match->checksum, wanted, match->type}, now);
}

void RemoteLookup::send(const LookupMessage& message, Time now) {
  flood_.send(Flooded::Content::lookup, message.encode(), now);
}

Time RemoteLookup::advance(Time now) {
  if (now >= next_round_) {
    next_round_ = now + round_interval;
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
    if (question.is_due(checksum_pace_, now)) send({LookupMessage::Kind::seeks_checksum, checksum}, now);
  }
  if (now < next_sending_ahead_) return;
  next_sending_ahead_ = now + sending_ahead_interval;
  for (const Checksum checksum : sent_ahead_) send({LookupMessage::Kind::sends_ahead, checksum}, now);
}

void RemoteLookup::answer_and_expire(Time now) {
  std::erase_if(their_checksums_, [&](const auto& asked) {
    const bool is_here = courier_.holds(asked.first);
    if (is_here) send({LookupMessage::Kind::has_checksum, asked.first}, now);
    return is_here || now - asked.second > longest_search;
  });
  std::erase_if(their_types_, [&](const auto& asked) {
    const bool is_over = now - asked.second > longest_search;
    if (is_over) resolver_.forget(asked.first);
    return is_over;
  });
  const auto is_old = [now](const auto& ours) {
    return now - ours.second.opened > question_lifetime;
  };
  std::erase_if(our_types_, is_old);
  std::erase_if(our_checksums_, is_old);
}

}  // namespace repnet::gateway

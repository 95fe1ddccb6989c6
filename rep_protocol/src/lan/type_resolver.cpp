#include "repnet/lan/type_resolver.hpp"

#include <utility>

namespace repnet::lan {
namespace {

using namespace std::chrono_literals;

constexpr Duration answer_lifetime = 60s;
/// Answers this close together are rivals for one request. A later one is simply newer.
constexpr Duration rivalry = 500ms;

}  // namespace

TypeResolver::TypeResolver(Node& node, Listener listener)
    : node_{node},
      listener_{std::move(listener)},
      // Every question is answered and so counts against our limit, of which models need the rest.
      scheduler_{node.limits().requests_per_second_per_peer / 2} {}

void TypeResolver::want(const EntityType& type, const FetchHint& hint, Time now) {
  const Retry retry{now + node_.random_delay()};
  if (questions_.try_emplace(type, Question{retry, hint, now}).second)
    scheduler_.schedule(type, retry.due());
}

void TypeResolver::forget(const EntityType& type) {
  questions_.erase(type);
  scheduler_.erase(type);
}

void TypeResolver::revive(Time now) {
  for (auto& [type, question] : questions_) {
    if (!question.reported) continue;
    question.retry = Retry{now + node_.random_delay()};
    scheduler_.schedule(type, question.retry.due());
  }
}

void TypeResolver::reject(Checksum checksum, Time now) {
  constexpr std::size_t max_rejected = 4096;
  if (rejected_.size() >= max_rejected) rejected_.clear();
  if (rejected_.insert(checksum).second) revive(now);
}

bool TypeResolver::supersedes(const Question& question, NodeId sender, const TypeAnswer& answer,
                              Time now) const {
  if (!question.answer || !question.answer->match) return true;
  if (!answer.match) return false;  // What we have is still better than a box.
  const TypeAnswer& held = *question.answer;
  const bool is_broken = rejected_.contains(answer.match->checksum);
  if (is_broken != rejected_.contains(held.match->checksum)) return !is_broken;
  if (sender == question.answered_by) return true;
  if (answer.match->type != held.match->type) {
    return closest(answer.wanted, {held.match, answer.match}) == answer.match;
  }
  if (answer.from_server != held.from_server) return answer.from_server;
  return sender < question.answered_by || now - question.answered_at > rivalry;
}

void TypeResolver::on_answer(NodeId sender, const TypeAnswer& answer, Time now) {
  const auto found = questions_.find(answer.wanted);
  if (found == questions_.end()) return;
  if (answer.match && !closest(answer.wanted, {answer.match})) {
    ++node_.traffic().dropped_malformed;
    return;
  }
  Question& question = found->second;
  question.retry = Retry{now + answer_lifetime + node_.random_delay()};
  scheduler_.schedule(answer.wanted, question.retry.due());
  if (!supersedes(question, sender, answer, now)) return;

  const bool is_news = !question.reported ||
                       answer.match != (question.answer ? question.answer->match : std::nullopt);
  question.reported = true;
  question.answer = answer;
  question.answered_by = sender;
  question.answered_at = now;
  if (is_news) listener_(answer.wanted, answer.match, now);
}

void TypeResolver::on_request(const Request& request, const Endpoint& source, Time now) {
  const auto* type = std::get_if<EntityType>(&request.subject);
  const auto found = type != nullptr ? questions_.find(*type) : questions_.end();
  if (found == questions_.end()) return;
  Retry& retry = found->second.retry;
  if ((request.ask_owner || !retry.asks_owner()) &&
      retry.on_overheard(source, now, node_.random_delay())) {
    ++node_.traffic().requests_suppressed;
    scheduler_.schedule(*type, retry.due());
  }
}

Time TypeResolver::advance(Time now) {
  while (const auto turn = scheduler_.take(now)) {
    Question& question = questions_.at(turn->subject);
    if (turn->may_send) {
      ask(turn->subject, question, now);
    } else {
      scheduler_.enqueue(turn->subject, question.hint.source,
                         question.reported ? RequestPriority::settled : RequestPriority::unknown,
                         question.opened);
    }
  }
  return scheduler_.next_due();
}

void TypeResolver::ask(const EntityType& type, Question& question, Time now) {
  const std::optional<std::uint32_t> appearance = question.hint.appearance;
  const bool wants_picture = appearance && !(question.answer && question.answer->match);
  const Request request{.subject = type,
                        .kind = wants_picture ? Request::Kind::first_picture : Request::Kind::name,
                        .appearance = appearance.value_or(0),
                        .ask_owner = question.retry.asks_owner()};
  const Retry::Action action = question.retry.poll(now, node_.random_delay());
  scheduler_.schedule(type, question.retry.due());
  if (action == Retry::Action::send) {
    node_.send(request, now);
  } else if (!std::exchange(question.reported, true)) {
    listener_(type, std::nullopt, now);
  }
}

}  // namespace repnet::lan

#include "repnet/lan/type_resolver.hpp"

#include <array>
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
      pace_{node.limits().requests_per_second_per_peer} {}

void TypeResolver::want(const EntityType& type, std::optional<std::uint32_t> appearance, Time now) {
  questions_.try_emplace(type, Question{Retry{now + node_.random_delay()}, appearance});
  next_due_ = long_ago;
}

void TypeResolver::forget(const EntityType& type) {
  questions_.erase(type);
}

void TypeResolver::revive(Time now) {
  for (auto& [type, question] : questions_) {
    if (question.reported) question.retry = Retry{now + node_.random_delay()};
  }
  next_due_ = long_ago;
}

bool TypeResolver::is_better(const Question& question, NodeId sender, const TypeAnswer& answer,
                             Time now) {
  if (!question.answer || !question.answer->match) return true;
  if (!answer.match) return false;  // What we have is still better than a box.
  const TypeAnswer& held = *question.answer;
  if (sender == question.answered_by) return true;
  if (answer.match->type != held.match->type) {
    return best_match(answer.wanted, std::array{answer.match->type, held.match->type}) ==
           answer.match->type;
  }
  if (answer.from_server != held.from_server) return answer.from_server;
  return sender < question.answered_by || now - question.answered_at > rivalry;
}

void TypeResolver::on_answer(NodeId sender, const TypeAnswer& answer, Time now) {
  const auto found = questions_.find(answer.wanted);
  if (found == questions_.end()) return;
  if (answer.match && !best_match(answer.wanted, std::array{answer.match->type})) {
    ++node_.traffic().dropped_malformed;
    return;
  }
  Question& question = found->second;
  question.retry = Retry{now + answer_lifetime + node_.random_delay()};
  if (!is_better(question, sender, answer, now)) return;

  const bool is_news = !question.reported ||
                       answer.match != (question.answer ? question.answer->match : std::nullopt);
  question.reported = true;
  question.answer = answer;
  question.answered_by = sender;
  question.answered_at = now;
  if (is_news) listener_(answer.wanted, answer.match, now);
}

void TypeResolver::on_request(const Request& request, Time now) {
  const auto* type = std::get_if<EntityType>(&request.subject);
  const auto found = type != nullptr ? questions_.find(*type) : questions_.end();
  if (found == questions_.end()) return;
  Retry& retry = found->second.retry;
  if ((request.insistent || !retry.is_insistent()) &&
      retry.on_overheard(now, node_.random_delay())) {
    ++node_.traffic().requests_suppressed;
    next_due_ = std::min(next_due_, retry.due());
  }
}

Time TypeResolver::advance(Time now) {
  if (now < next_due_) return next_due_;
  next_due_ = never;
  std::vector<EntityType> unanswered;
  for (auto& [type, question] : questions_) {
    Retry& retry = question.retry;
    if (now >= retry.due() && pace_.admit(now)) {
      const bool wants_picture =
          question.appearance && !(question.answer && question.answer->match);
      const Request request{
          .subject = type,
          .wish = wants_picture ? Request::Wish::first_picture : Request::Wish::name,
          .appearance = question.appearance.value_or(0),
          .insistent = retry.is_insistent()};
      if (retry.poll(now, node_.random_delay()) == Retry::Action::send) {
        node_.send(request, now);
      } else if (!std::exchange(question.reported, true)) {
        unanswered.push_back(type);
      }
    }
    next_due_ = std::min(next_due_, std::max(retry.due(), pace_.next_admission()));
  }
  for (const EntityType& type : unanswered) listener_(type, std::nullopt, now);
  return next_due_;
}

}  // namespace repnet::lan

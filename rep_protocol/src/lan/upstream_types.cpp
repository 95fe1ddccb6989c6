#include "repnet/lan/upstream_types.hpp"

#include <utility>
#include "repnet/detail/catching.hpp"

namespace repnet::lan {
namespace {

using namespace std::chrono_literals;

constexpr Duration upstream_answer_lifetime = 60s;
constexpr Duration failure_lifetime = 10s;
// Anyone on the LAN can make up types, so what they cost is bounded.
constexpr std::size_t max_questions = 16'384;
constexpr std::size_t max_asking = 1024;

}  // namespace

UpstreamTypes::UpstreamTypes(Node& node, std::shared_ptr<Upstream> upstream, Listener listener)
    : node_{node}, upstream_{std::move(upstream)}, listener_{std::move(listener)} {}

bool UpstreamTypes::is_stale(const EntityType& type, Time now) const {
  const auto found = questions_.find(type);
  return upstream_ && (found == questions_.end() || now >= found->second.stale_at);
}

void UpstreamTypes::refresh(const EntityType& type, Time now) {
  if (!is_stale(type, now) || asking_ >= max_asking) return;
  if (questions_.size() >= max_questions && !questions_.contains(type)) {
    std::erase_if(questions_, [now](const auto& entry) { return entry.second.stale_at <= now; });
    if (questions_.size() >= max_questions) return;
  }
  Question& question = questions_.try_emplace(type, Question{now}).first->second;
  question.stale_at = never;
  ++asking_;
  node_.defer(WorkQueue::lookup, [this, type]() -> Continuation {
    return [this, type, answer = catching([&] { return upstream_->match(type); })](Time later) {
      --asking_;
      on_answer(type, answer, later);
    };
  });
}

void UpstreamTypes::on_answer(const EntityType& type,
                              const Result<std::optional<TypeMatch>>& answer, Time now) {
  const auto found = questions_.find(type);
  if (found == questions_.end()) return;
  Question& question = found->second;
  question.stale_at = now + (answer ? upstream_answer_lifetime : failure_lifetime);
  const bool is_first = !std::exchange(question.is_answered, true);
  if (!answer) return listener_(type, answer.error(), now);
  if (std::exchange(question.match, *answer) != *answer || is_first) listener_(type, {}, now);
}

std::optional<TypeMatch> UpstreamTypes::match(const EntityType& type) const {
  const auto found = questions_.find(type);
  return found == questions_.end() ? std::nullopt : found->second.match;
}

std::optional<Time> UpstreamTypes::unanswered_since(const EntityType& type) const {
  const auto found = questions_.find(type);
  if (found == questions_.end() || found->second.is_answered) return std::nullopt;
  return found->second.first_asked;
}

}  // namespace repnet::lan

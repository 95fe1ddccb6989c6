#pragma once

#include <map>
#include <optional>
#include <set>
#include <variant>

#include "repnet/lan/rate_limit.hpp"
#include "repnet/network.hpp"

namespace repnet::lan {

/// How much a request is worth when not all can be sent. The best comes first.
enum class RequestPriority : std::uint8_t {
  known_to_exist,
  unknown,
  settled,  ///< Answered or given up on, and asked again only in case that has changed.
};

/// Keeps a timer for each of many subjects, and shares the allowed rate of requests among them.
///
/// A subject whose timer has run out, and that has a request to send, joins the queue of the
/// program that announced it. The queues are served in turn, so a program that floods the LAN with
/// things that nobody serves delays only its own.
template <class Subject>
class RequestScheduler {
 public:
  struct Turn {
    Subject subject;
    bool may_send = false;  ///< If not, and it has a request to send, it should enqueue().
  };

  explicit RequestScheduler(std::uint64_t requests_per_second) : pace_{requests_per_second} {}

  /// Each of these three replaces whatever was arranged for the subject.
  void schedule(const Subject& subject, Time due) {
    erase(subject);
    if (due != never) places_.emplace(subject, timers_.emplace(due, subject).first);
  }

  /// Among equals the newest goes first, since what has long been wanted is the less likely to
  /// exist.
  void enqueue(const Subject& subject, const Endpoint& source, RequestPriority priority,
               Time since) {
    erase(subject);
    const Place place = queues_[source].emplace(priority, Time{} - since, subject).first;
    places_.emplace(subject, std::pair{source, place});
  }

  void erase(const Subject& subject) {
    const auto arranged = places_.extract(subject);
    if (!arranged) return;
    if (const auto* timer = std::get_if<Timer>(&arranged.mapped())) {
      timers_.erase(*timer);
      return;
    }
    const auto& [source, place] = std::get<1>(arranged.mapped());
    Queue& queue = queues_.at(source);
    queue.erase(place);
    if (queue.empty()) queues_.erase(source);
  }

  /// Takes the next subject whose time has come off the schedule.
  [[nodiscard]] std::optional<Turn> take(Time now) {
    std::optional<Turn> turn;
    if (!timers_.empty() && timers_.begin()->first <= now) {
      turn = {timers_.begin()->second, false};
    } else if (!queues_.empty() && pace_.admit(now)) {
      auto queue = queues_.upper_bound(last_served_);
      if (queue == queues_.end()) queue = queues_.begin();
      last_served_ = queue->first;
      turn = {std::get<Subject>(*queue->second.begin()), true};
    }
    if (turn) erase(turn->subject);
    return turn;
  }

  [[nodiscard]] Time next_due() const {
    return std::min(timers_.empty() ? never : timers_.begin()->first,
                    queues_.empty() ? never : pace_.next_admission());
  }

 private:
  using Timers = std::set<std::pair<Time, Subject>>;
  using Timer = typename Timers::iterator;
  using Queue = std::set<std::tuple<RequestPriority, Duration, Subject>>;
  using Place = typename Queue::iterator;

  RateLimit pace_;
  Timers timers_;
  std::map<Endpoint, Queue> queues_;
  Endpoint last_served_;
  std::map<Subject, std::variant<Timer, std::pair<Endpoint, Place>>> places_;
};

}  // namespace repnet::lan

#include "repnet/lan/retry.hpp"

#include <algorithm>
#include <array>

namespace repnet::lan {
namespace {

using namespace std::chrono_literals;

/// The wait after each attempt. They add up to more than three missed beacons.
constexpr std::array<Duration, 11> waits{14ms,  28ms,  56ms,  120ms, 280ms, 100ms,
                                         200ms, 400ms, 800ms, 1s,    1s};
constexpr int attempts_for_the_server = 5;  // Half a second: even a busy one answers by then.
constexpr int attempts_for_the_owner = 8;
constexpr Duration wait_after_giving_up = 30s;

}  // namespace

Retry::Action Retry::poll(Time now, Duration delay) noexcept {
  if (now < due_) return Action::wait;
  if (!given_up_ && attempts_ == std::ssize(waits)) {
    given_up_ = true;
    count_attempt(now, delay);
    return Action::give_up;
  }
  count_attempt(now, delay);
  return Action::send;
}

bool Retry::on_overheard(const Endpoint& neighbour, Time now, Duration delay) noexcept {
  // Chatter must not put off the verdict.
  if (now < counts_from_ || (!given_up_ && attempts_ == std::ssize(waits))) return false;
  if (neighbour == suppressed_by_) return false;
  count_attempt(now, delay);
  suppressed_by_ = neighbour;
  return true;
}

void Retry::revive(Time soon) noexcept {
  if (!given_up_) return;
  due_ = std::min(due_, soon);
  counts_from_ = long_ago;
}

bool Retry::asks_owner() const noexcept {
  return given_up_ || attempts_ >= attempts_for_the_server;
}

bool Retry::asks_all() const noexcept {
  return given_up_ || attempts_ >= attempts_for_the_owner;
}

void Retry::count_attempt(Time now, Duration delay) noexcept {
  const Duration wait =
      std::max(given_up_ ? wait_after_giving_up : waits[attempts_++], least_wait_);
  suppressed_by_.reset();
  counts_from_ = now + wait / 2;
  due_ = now + wait + delay;
}

}  // namespace repnet::lan

#include "repnet/lan/resend_limit.hpp"

#include <algorithm>

namespace repnet::lan {
namespace {

using namespace std::chrono_literals;

/// An object of a few symbols can be lost whole by chance, and costs little to send again.
constexpr std::size_t largest_small_object = 8 << 10;
constexpr int free_sendings_if_small = 12;
constexpr int free_sendings_if_large = 3;
constexpr int waits_until_warning = 2;
constexpr Duration least_resend_wait = 250ms;
constexpr Duration longest_resend_wait = 25s;
/// Longer than a client's pause between its last requests.
constexpr Duration sendings_lifetime = 40s;
constexpr Duration resend_warning_interval = 60s;
constexpr std::size_t max_sendings = 1 << 16;

}  // namespace

ResendLimit::Verdict ResendLimit::admit(const Endpoint& asker, const ObjectId& id,
                                        Duration wire_time, Time now) {
  if (now >= next_sweep_) {
    next_sweep_ = now + 1s;
    std::erase_if(sendings_, [now](const auto& entry) {
      return now - entry.second.next_allowed > sendings_lifetime;
    });
  }
  if (sendings_.size() >= max_sendings) sendings_.clear();
  Sendings& sendings = sendings_[{asker, id}];
  if (now < sendings.next_allowed) return {.may_send = false, .is_suspect = true};

  const int waits = ++sendings.count - (id.size <= largest_small_object ? free_sendings_if_small
                                                                        : free_sendings_if_large);
  sendings.next_allowed = now;
  if (waits < 0) return {.is_suspect = sendings.count > 2};
  const Duration wait = std::max(least_resend_wait, wire_time) * (2 << std::min(waits, 8));
  sendings.next_allowed += wire_time + std::min(wait, longest_resend_wait);
  if (waits < waits_until_warning || now < next_warning_) return {.is_suspect = true};
  next_warning_ = now + resend_warning_interval;
  return {.is_suspect = true, .warns = true};
}

}  // namespace repnet::lan

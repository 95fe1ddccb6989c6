#include "repnet/dis/late_filter.hpp"
#include <algorithm>
#include <utility>

namespace repnet::dis {
namespace {

using namespace std::chrono_literals;

constexpr Duration longest_delay = 5s;
constexpr Duration longest_late_run = 2s;
/// Longer than any heartbeat, so that an update of a live entity allocates nothing.
constexpr Duration order_lifetime = 150s;
constexpr std::uint32_t absolute_bit = 1;

/// Right across the hourly wrap, for stamps within half an hour of each other.
bool is_before(std::uint32_t stamp, std::uint32_t other) {
  return static_cast<std::int32_t>((stamp & ~absolute_bit) - (other & ~absolute_bit)) < 0;
}

}  // namespace

bool LateFilter::Order::accept(std::uint32_t next, Time now) {
  const bool is_same_clock = ((next ^ stamp) & absolute_bit) == 0;
  if (is_same_clock && is_before(next, stamp) && now < accepted + longest_delay) {
    if (late_since == never || is_before(next, late_stamp)) late_since = now;
    const bool has_advanced = std::exchange(late_stamp, next) != next;
    if (!has_advanced || now - late_since < longest_late_run) return false;
  }
  *this = {next, now};
  return true;
}

bool LateFilter::is_late(const Pdu& pdu, Time now) {
  const std::uint32_t stamp = pdu.header.timestamp;
  if (const auto* state = std::get_if<EntityState>(&pdu.body))
    return is_late(state->id, &Orders::states, stamp, now);
  if (const auto* update = std::get_if<EntityStateUpdate>(&pdu.body))
    return is_late(update->id, &Orders::states, stamp, now);
  const auto* data = std::get_if<Data>(&pdu.body);
  return data != nullptr && data->datums.find(tag_datum_) &&
         is_late(data->addressing.sender, &Orders::tags, stamp, now);
}

bool LateFilter::is_late(const EntityId& id, Order Orders::* order, std::uint32_t stamp, Time now) {
  if (entities_.size() >= max_entities_ && !entities_.contains(id)) return false;
  return !(entities_[id].*order).accept(stamp, now);
}

void LateFilter::expire(Time now) {
  if (now < next_expiry_) return;
  next_expiry_ = now + longest_delay;
  const Duration lifetime = entities_.size() >= max_entities_ ? longest_delay : order_lifetime;
  std::erase_if(entities_, [&](const auto& row) {
    return now >= std::max(row.second.states.accepted, row.second.tags.accepted) + lifetime;
  });
}

}  // namespace repnet::dis

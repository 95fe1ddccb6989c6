#include "repnet/lan/id_clashes.hpp"

#include <fmt/format.h>

#include <utility>

#include "repnet/detail/option_name.hpp"

namespace repnet::lan {
namespace {

using namespace std::chrono_literals;

constexpr int changes_to_report = 3;
/// Longer than the heartbeat of a DIS 7 entity that stands still.
constexpr Duration history_lifetime = 150s;
/// Between changes. Three ordinary heartbeats.
constexpr Duration longest_turn = 15s;

}  // namespace

Error id_clash(const dis::EntityId& id, std::string_view evidence) {
  return {Errc::conflict, "entity " + to_string(id),
          fmt::format("two senders use this ID, so their vehicles are shown as one ({})", evidence),
          fmt::format("set {} or {} differently on each host", option_name("site"),
                      option_name("application"))};
}

std::optional<Error> IdClashes::on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) {
  const auto* state = std::get_if<dis::EntityState>(&pdu.body);
  if (state == nullptr || (entities_.size() >= max_entities_ && !entities_.contains(state->id)))
    return std::nullopt;
  const Claimant claimant{source, state->type, std::hash<std::string_view>{}(state->marking)};
  History& history = entities_.try_emplace(state->id, History{claimant}).first->second;
  history.heard = now;
  const bool has_same_stamp =
      std::exchange(history.timestamp, pdu.header.timestamp) == pdu.header.timestamp;
  // A copy of one PDU may come by a second way.
  const bool is_copy = has_same_stamp && claimant.type == history.last.type &&
                       claimant.marking_hash == history.last.marking_hash;
  if (claimant == history.last || is_copy) return std::nullopt;

  if (now - std::exchange(history.changed, now) > longest_turn) history.changes = 0;
  history.changes =
      claimant == history.before ? std::min(history.changes + 1, changes_to_report) : 1;
  history.before = std::exchange(history.last, claimant);
  if (history.changes < changes_to_report || history.is_reported || !warnings_.admit(now))
    return std::nullopt;
  history.is_reported = true;
  const auto describe = [](const Claimant& one) {
    return fmt::format("type {} from {}", to_string(one.type),
                       one.source.port == 0 ? "another site" : to_string(one.source));
  };
  return id_clash(state->id, describe(history.before) + ", and " + describe(claimant));
}

void IdClashes::expire(Time now) {
  if (now < next_expiry_) return;
  next_expiry_ = now + 5s;
  const Duration lifetime = entities_.size() >= max_entities_ ? longest_turn : history_lifetime;
  std::erase_if(entities_, [&](const auto& row) { return now - row.second.heard > lifetime; });
}

}  // namespace repnet::lan

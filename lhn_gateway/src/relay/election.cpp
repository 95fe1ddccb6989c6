#include "relay/election.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Duration listening_time = 100ms;
constexpr Duration least_beacon_gap = 25ms;
constexpr Duration beacon_gap_with_rival = 250ms;
/// A newcomer asks, so these are only for a LAN that is joined to another.
constexpr Duration beacon_gap_alone = 1s;
constexpr Duration gateway_lifetime = 2500ms;
/// A server's own beacons come once a second.
constexpr Duration server_lifetime = 3500ms;
constexpr std::size_t max_neighbours = 256;

auto rank(const lan::GatewayBeacon& beacon, lan::NodeId id) {
  return std::tuple{beacon.has_link, beacon.is_relaying, ~static_cast<std::uint32_t>(id)};
}

}  // namespace

Election::Election(lan::Node& node, std::optional<std::uint8_t> only_exercise)
    : node_{node},
      own_{.dis_port = node.network().dis.value_or(Endpoint{}).port,
           .only_exercise = only_exercise,
           .is_new = true} {}

void Election::on_message(const lan::Message& message, Time now) {
  const auto* beacon = std::get_if<lan::GatewayBeacon>(&message.payload);
  if (beacon == nullptr && !std::holds_alternative<lan::Beacon>(message.payload)) return;
  if (neighbours_.size() >= max_neighbours && !neighbours_.contains(message.source)) return;
  Neighbour& neighbour = neighbours_[message.source];
  if (neighbour.id != message.from) neighbour = {message.from};
  neighbour.heard = now;
  if (beacon == nullptr) return;
  owes_beacon_ = owes_beacon_ || beacon->is_new || !neighbour.beacon;
  neighbour.beacon = *beacon;
}

void Election::on_dis(const Endpoint& source) {
  if (const auto found = neighbours_.find(source); found != neighbours_.end())
    found->second.sends_dis = true;
}

bool Election::is_gateway(const Endpoint& source) const {
  const auto found = neighbours_.find(source);
  return found != neighbours_.end() && (found->second.beacon || found->second.sends_dis);
}

bool Election::is_rival(const Neighbour& other) const {
  if (!other.beacon) return other.sends_dis;
  return other.beacon->dis_port == own_.dis_port &&
         other.beacon->only_exercise == own_.only_exercise;
}

bool Election::outranks_us(const Neighbour& other) const {
  return is_rival(other) &&
         (!other.beacon || rank(*other.beacon, other.id) > rank(own_, node_.id()));
}

Time Election::advance(bool has_link, Time now) {
  const auto expiry = [](const Neighbour& one) {
    return one.heard + (one.beacon ? gateway_lifetime : server_lifetime);
  };
  std::erase_if(neighbours_, [&](const auto& entry) { return now >= expiry(entry.second); });
  deciding_at_ = std::min(deciding_at_, now + listening_time);
  own_.is_new = now < deciding_at_;
  const auto before = rank(own_, node_.id());
  own_.has_link = has_link;

  bool is_outranked = false;
  Duration gap = beacon_gap_alone;
  Time due = own_.is_new ? deciding_at_ : never;
  for (const auto& [source, neighbour] : neighbours_) {
    if (!is_rival(neighbour)) continue;
    is_outranked = is_outranked || outranks_us(neighbour);
    gap = beacon_gap_with_rival;
    due = std::min(due, expiry(neighbour));
  }
  own_.is_relaying = !own_.is_new && !is_outranked;

  owes_beacon_ = owes_beacon_ || own_.is_new || rank(own_, node_.id()) != before;
  if (now >= last_beacon_ + (owes_beacon_ ? least_beacon_gap : gap)) {
    node_.send(own_);
    last_beacon_ = now;
    owes_beacon_ = own_.is_new;
  }
  return std::min(due, last_beacon_ + (owes_beacon_ ? least_beacon_gap : gap));
}

std::string Election::describe() const {
  std::string standbys;
  for (const auto& [source, neighbour] : neighbours_) {
    if (!is_rival(neighbour)) continue;
    if (outranks_us(neighbour) && (!neighbour.beacon || neighbour.beacon->is_relaying)) {
      return fmt::format("this gateway stands by, and the one{} at {} relays",
                         neighbour.beacon ? "" : " of release 1", to_string(source.address));
    }
    standbys += (standbys.empty() ? "" : " and ") + to_string(source.address);
  }
  if (!own_.is_relaying) return "this gateway stands by";
  return standbys.empty() ? "this gateway relays, and has no standby"
                          : "this gateway relays, and its standby is at " + standbys;
}

}  // namespace repnet::gateway

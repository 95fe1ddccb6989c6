#include "repnet/lan/lan_mtu.hpp"

#include <algorithm>
#include <utility>

namespace repnet::lan {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t small_mtu = 1280;
constexpr std::size_t largest_unchecked = LanMtu::least_mtu - LanMtu::ip_and_udp_headers;
constexpr Duration path_lifetime = 10min;
constexpr Duration asker_lifetime = 60s;
constexpr Duration least_check_gap = 20ms;
/// So that ordinary loss is not mistaken for a small MTU.
constexpr Duration least_time_since_passing = 2s;
constexpr std::size_t max_checked_senders = 1024;

}  // namespace

std::size_t LanMtu::max_datagram_bytes(Time now) const noexcept {
  const std::size_t mtu = std::min({stated_, interface_, now < path_until_ ? path_ : ethernet_mtu});
  return std::max(mtu, least_mtu) - ip_and_udp_headers;
}

void LanMtu::on_request(const Request& request, Time now) noexcept {
  if (request.takes_pieces) {
    has_asker_with_pieces_ = true;
  } else {
    last_asker_without_ = now;
  }
}

LanMtu::Forms LanMtu::forms(Time now) const noexcept {
  return {.whole = !has_asker_with_pieces_ || now - last_asker_without_ < asker_lifetime,
          .pieces = has_asker_with_pieces_};
}

std::optional<SizeCheck> LanMtu::on_sent(std::size_t bytes, Time now) noexcept {
  if (bytes <= largest_unchecked) return std::nullopt;
  const std::size_t before = std::exchange(unchecked_bytes_, bytes);
  if (before == 0 || now - last_check_ < least_check_gap) return std::nullopt;
  unchecked_bytes_ = 0;
  last_check_ = now;
  return SizeCheck{static_cast<std::uint16_t>(std::min(before, bytes))};
}

void LanMtu::on_heard(NodeId sender, std::size_t bytes) {
  if (bytes <= largest_unchecked) return;
  if (peers_.size() >= max_checked_senders) peers_.clear();
  std::size_t& largest = peers_[sender].largest;
  largest = std::max(largest, bytes);
}

LanMtu::Verdict LanMtu::on_check(NodeId sender, const SizeCheck& check, Time now) {
  if (check.bytes <= largest_unchecked) return Verdict::arrive;
  if (peers_.size() >= max_checked_senders) peers_.clear();
  Peer& peer = peers_[sender];
  const std::size_t largest = std::exchange(peer.largest, 0);
  if (largest >= peer.passed || now - peer.passed_at > least_time_since_passing) {
    peer.passed = largest;
    peer.passed_at = now;
  }
  peer.misses = peer.passed >= check.bytes ? 0 : std::min(peer.misses + 1, misses_to_report);
  if (peer.misses == 0) return Verdict::arrive;
  return peer.misses < misses_to_report ? Verdict::doubtful : Verdict::lost;
}

std::optional<std::size_t> LanMtu::on_lost(std::size_t bytes, Time now) noexcept {
  if (bytes <= largest_unchecked || bytes > max_datagram_bytes(now)) return std::nullopt;
  path_until_ = now + path_lifetime;
  return path_ = bytes + ip_and_udp_headers > small_mtu ? small_mtu : least_mtu;
}

}  // namespace repnet::lan

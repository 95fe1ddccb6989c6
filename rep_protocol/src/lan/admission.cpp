#include "repnet/lan/admission.hpp"

namespace repnet::lan {
namespace {

constexpr std::size_t max_peers = 4096;
/// A modest peer uses no more than this fraction of its limit.
constexpr std::uint64_t modest_fraction = 10;
/// Of the second's worth that can be answered in a burst, this much is for modest peers alone.
constexpr Duration reserve = std::chrono::milliseconds{250};

}  // namespace

bool Admission::is_over_limit(const Endpoint& peer, Time now) const {
  const auto found = peers_.find(peer);
  return found != peers_.end() && now < found->second.limit.next_admission();
}

bool Admission::admit(const Endpoint& peer, Time now) {
  if (peers_.size() >= max_peers) {
    std::erase_if(peers_, [now](const auto& one) { return one.second.modest.is_idle(now); });
    if (peers_.size() >= max_peers / 2) peers_.clear();
  }
  auto& [limit, modest] =
      peers_.try_emplace(peer, Peer{RateLimit{per_peer_}, RateLimit{per_peer_ / modest_fraction}})
          .first->second;
  if (!limit.admit(now)) return false;
  return (modest.admit(now) || now >= all_.next_admission() + reserve) && all_.admit(now);
}

}  // namespace repnet::lan

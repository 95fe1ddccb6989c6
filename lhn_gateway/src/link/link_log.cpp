#include "link/link_log.hpp"

#include <fmt/format.h>

#include <utility>

namespace repnet::gateway {

void LinkLog::update(const Links& links, Time now) {
  std::erase_if(told_, [&](const auto& entry) { return !links.contains(entry.first); });
  for (const auto& [address, link] : links) {
    Told& told = told_[address];
    const auto say = [&, &peer = address](Severity severity, std::string_view news) {
      log_(severity, fmt::format("link to {} {}", to_string(peer), news));
    };
    if (told.is_up != link.is_up(now)) {
      told.is_up = !told.is_up;
      if (told.is_up) say(Severity::info, "is up");
      if (!told.is_up) say(Severity::warning, "is down; this site goes on from its cache");
    }
    const PathMtu& path = link.path();
    if (!std::exchange(told.has_small_mtu, path.is_below_ceiling()) && told.has_small_mtu) {
      say(Severity::warning,
          fmt::format("loses large packets, so they are cut to fit an MTU of {}; give --mtu to "
                      "spare the trials",
                      path.packet_bytes() + ipv6_overhead));
    }
    const Link::Fault fault = link.fault(now);
    if (std::exchange(told.fault, fault) == fault || fault == Link::Fault::none) continue;
    say(Severity::warning,
        fmt::format("carries small packets, but no piece of a model gets {}, so few are tried; {}",
                    fault == Link::Fault::ours_are_lost ? "there" : "here",
                    link.peer_status()
                        ? "something on the way may be dropping packets by their size or their rate"
                        : "its MTU is likely to be under 1400, which the peer's release 1 cannot "
                          "cross: upgrade that gateway"));
  }
}

}  // namespace repnet::gateway

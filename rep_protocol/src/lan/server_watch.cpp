#include "repnet/lan/server_watch.hpp"

namespace repnet::lan {
namespace {

/// Three missed beacons, and some slack for the third.
constexpr Duration silence_of_the_dead = 3 * beacon_interval + beacon_interval / 4;
constexpr std::size_t max_servers = 64;

}  // namespace

bool ServerWatch::on_beacon(NodeId server, const Beacon& beacon, Time now) {
  std::erase_if(servers_,
                [now](const auto& entry) { return now - entry.second.time > silence_of_the_dead; });
  const auto known = servers_.find(server);
  const bool is_news = known == servers_.end() || known->second.revision != beacon.revision;
  servers_.insert_or_assign(server, Heard{now, beacon.revision});
  if (servers_.size() > max_servers) servers_.erase(std::prev(servers_.end()));
  return is_news;
}

std::optional<NodeId> ServerWatch::leader(Time now) const {
  for (const auto& [server, heard] : servers_) {
    if (now - heard.time <= silence_of_the_dead) return server;
  }
  return std::nullopt;
}

}  // namespace repnet::lan

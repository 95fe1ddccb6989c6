// What the console and /metrics show of the links.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "gateway_node.hpp"

namespace repnet::gateway {

server::Snapshot GatewayNode::snapshot(Time now) {
  const GatewayStatus counts = status(now);
  server::MetricFamily up{"link_up", "Whether the peer is heard."};
  server::MetricFamily rates{"link_bits_per_second", "What the link is believed to carry."};
  server::MetricFamily bytes{"link_bytes", "Bytes on the link, headers included.", true};
  nlohmann::json links = nlohmann::json::array();
  for (const LinkStatus& link : counts.links) {
    const std::string peer = to_string(link.address);
    nlohmann::json row{{"peer", peer},
                       {"up", link.is_up},
                       {"bits_per_second", link.bits_per_second},
                       {"since_s", to_seconds(link.unchanged_for)},
                       {"ever_up", link.has_been_up},
                       {"why", link.why_down}};
    up.series.emplace_back(fmt::format(R"({{peer="{}"}})", peer), link.is_up ? 1 : 0);
    rates.series.emplace_back(up.series.back().first, link.bits_per_second);
    for (const auto& [way, sum] : {std::pair{"sent", link.sent}, {"received", link.received}}) {
      for (const auto& [kind, count] :
           {std::pair{"dis", sum.dis}, {"models", sum.models}, {"control", sum.control}}) {
        row[way][kind] = count;
        bytes.series.emplace_back(
            fmt::format(R"({{peer="{}",way="{}",kind="{}"}})", peer, way, kind), count);
      }
    }
    links.push_back(std::move(row));
  }
  server::Snapshot all = ServerNode::snapshot(now);
  all.gateway_json =
      nlohmann::json{
          {"links", links}, {"saved_bytes", counts.bytes_saved}, {"standby", counts.is_standby}}
          .dump();
  all.extra_metrics = {up,
                       rates,
                       bytes,
                       {"gateway_standby",
                        "Whether another gateway on this LAN relays.",
                        false,
                        {{"", counts.is_standby ? 1 : 0}}},
                       {"link_saved_bytes",
                        "Announced by other sites, and already here.",
                        true,
                        {{"", counts.bytes_saved}}},
                       {"link_refused",
                        "Datagrams forged, replayed or malformed.",
                        true,
                        {{"", counts.datagrams_refused}}}};
  return all;
}

}  // namespace repnet::gateway

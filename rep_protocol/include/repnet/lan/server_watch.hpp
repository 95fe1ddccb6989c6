#pragma once

#include <map>

#include "repnet/lan/message.hpp"
#include "repnet/time.hpp"

namespace repnet::lan {

inline constexpr Duration beacon_interval = std::chrono::seconds{1};

/// Which servers are alive, going by their beacons.
class ServerWatch {
 public:
  /// True if the beacon is news: a server has arrived or returned, or holds something new.
  bool on_beacon(NodeId server, const Beacon& beacon, Time now);

  /// The live server with the lowest ID, which is the one that answers.
  [[nodiscard]] std::optional<NodeId> leader(Time now) const;

 private:
  struct Heard {
    Time time;
    std::uint32_t revision;
  };
  std::map<NodeId, Heard> servers_;
};

}  // namespace repnet::lan

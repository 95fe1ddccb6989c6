#pragma once

// Gateways, and the long-haul links between them, on a VirtualLan.

#include <deque>

#include "delivery/virtual_server.hpp"
#include "gateway_node.hpp"
#include "support/paths.hpp"

namespace repnet::test {

/// One direction of a link: a bottleneck with a queue before it.
struct Wire {
  double bits_per_second = 256'000;
  Duration delay{};
  double loss = 0;
  bool is_cut = false;
  Duration jitter{};  ///< Reorders.
  double duplication = 0;
  std::size_t mtu = 1500;  ///< Larger packets are dropped at its far end, and nobody is told.

  Time idle_at{};
  std::uint64_t bytes = 0;  ///< Put on it, whether or not they arrived.
};

class Sites {
 public:
  /// Each site has a gateway, with a store that outlives restarts.
  Sites(VirtualLan& lan, int count);

  /// @pre The gateways have not started.
  void join(int one, int other, const Wire& wire = {});
  /// Puts a second gateway on a site's LAN, with links like the first's. Wherever a site is asked
  /// for below, the number that this returns stands for that gateway. @pre As for join().
  int add_gateway(int site);
  void start_all(const GatewayOptions& options = {});
  /// Starts a gateway, killing the one that was running there.
  void start(int site, GatewayOptions options = {});
  /// Kills a gateway.
  void stop(int site);

  [[nodiscard]] Wire& wire(int from, int to) { return wires_.at({from, to}); }
  void set_cut(int one, int other, bool is_cut);
  /// On every link, both ways.
  [[nodiscard]] std::uint64_t bytes() const;
  [[nodiscard]] Store store(int site) const;
  [[nodiscard]] int gateway_count() const { return static_cast<int>(sites_.size()); }
  [[nodiscard]] int lan_of(int site) const { return sites_[site].lan; }
  [[nodiscard]] std::vector<std::pair<int, int>> links() const;
  /// All that its gateways have logged.
  [[nodiscard]] const std::string& log(int site) const { return sites_[site].log; }
  [[nodiscard]] VirtualLan::Station& station(int site) { return *sites_[site].station; }
  [[nodiscard]] gateway::GatewayNode& gateway(int site) { return *sites_[site].node; }

  /// The LAN, ready for programs of this site.
  VirtualLan& at(int site) {
    lan_.site = lan_of(site);
    return lan_;
  }

  /// Sees each packet as a gateway sends it, and may change it.
  std::function<void(int from, int to, Bytes& packet)> tamper;

 private:
  struct Site {
    int lan = 0;
    std::string log;
    VirtualLan::Station* station = nullptr;
    std::optional<gateway::GatewayNode> node;
  };

  void carry(int from, int to, Bytes packet);

  VirtualLan& lan_;
  TempFolder folder_;
  std::deque<Site> sites_;
  std::map<std::pair<int, int>, Wire> wires_;
};

}  // namespace repnet::test

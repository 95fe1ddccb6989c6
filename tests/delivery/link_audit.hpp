#pragma once

#include "delivery/sites.hpp"

namespace repnet::test {

/// Reads what gateways ask of each other, and fails the test if one asks for a blob that its store
/// holds, or that it is already fetching.
class LinkAudit {
 public:
  LinkAudit(const VirtualLan& lan, std::vector<Store> stores,
            const std::vector<Representation>& models);

  void on_write(int site);
  void on_packet(int from, int to, const gateway::Packet& packet);

  /// Wants and chunks so far, on all links.
  [[nodiscard]] std::uint64_t model_frames() const { return model_frames_; }

 private:
  struct Asking {
    gateway::Ticket ticket{};
    int peer = 0;
    Time first{};
    Time last{};
  };

  void on_want(int site, gateway::GatewayId gateway, const gateway::Want& want, int peer);

  const VirtualLan& lan_;
  std::vector<Store> stores_;
  std::map<Checksum, std::vector<BlobEntry>> tables_;
  std::map<std::pair<int, Digest>, Time> held_since_;
  std::map<std::pair<gateway::GatewayId, Digest>, std::vector<Asking>> asked_;
  std::uint64_t model_frames_ = 0;
};

}  // namespace repnet::test

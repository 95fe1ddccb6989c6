#pragma once

#include <deque>

#include "delivery/link_audit.hpp"

namespace repnet::test {

/// A whole exercise that a seed makes up: its sites and links, its servers, hosts and clients, and
/// all that goes wrong with them. Most have one site, some a few, and one in ten has twenty. Some
/// sites have a standby gateway.
class Exercise {
 public:
  explicit Exercise(std::uint32_t seed);

  /// Runs for some seconds, while programs join, crash and restart, and the network loses,
  /// reorders, repeats, forges and partitions. Routes change, links jitter, MTUs shrink and ports
  /// slow down.
  void run_with_faults();
  /// Ends all faults but for those last four, which real networks keep, and starts whatever is not
  /// running.
  void heal();
  /// Kills the hosts and the clients for good, so that what was being fetched may never come.
  void abandon();

  /// Runs until every client has all that it wants. Says what one lacks, if that takes too long.
  [[nodiscard]] std::string unmet_want_after(Duration patience);
  /// Whether there comes a time with no request, offer or piece of a model for longer than any
  /// program waits between retries.
  [[nodiscard]] bool falls_quiet_within(Duration patience);

  /// Compares every model that a client was given, and every store and cache, with the originals.
  void expect_only_right_bytes();

 private:
  /// A program that can be killed and started again.
  template <class Kind>
  struct ProgramSlot {
    int site = 0;
    std::filesystem::path folder;
    bool fetches_everything = false;
    std::optional<Kind> program;
  };
  struct Vehicle {
    dis::EntityId id;
    Representation model;
    bool is_legacy = false;  ///< It sends no checksum, so its model is found by its type.
  };

  void lay_links();
  void place_programs();
  void tap_traffic();
  void inject_fault();
  void disrupt_gateway();
  void disrupt_link();
  void narrow_a_port();

  void start(ProgramSlot<VirtualHost>& host);
  void start(ProgramSlot<VirtualServer>& server);
  void start(ProgramSlot<VirtualClient>& client);
  template <class Kind>
  void disrupt(std::deque<ProgramSlot<Kind>>& slots);
  void expect_right_drawables(VirtualClient& client) const;
  [[nodiscard]] std::string unmet_want(ProgramSlot<VirtualClient>& client) const;

  VirtualLan lan_;
  int site_count_;
  TempFolder folder_;
  Sites sites_;
  std::vector<std::pair<int, int>> links_;
  std::set<int> dead_gateways_;
  std::vector<Representation> models_;
  std::vector<Vehicle> vehicles_;
  std::deque<ProgramSlot<VirtualHost>> hosts_;
  std::deque<ProgramSlot<VirtualServer>> servers_;
  std::deque<ProgramSlot<VirtualClient>> clients_;
  std::optional<LinkAudit> audit_;
  double forgery_ = 0;  ///< That a piece of a model is changed under a valid CRC.
  std::uint64_t lan_chatter_ = 0;
};

}  // namespace repnet::test

#pragma once

#include "doctor/sightings.hpp"

namespace repnet::doctor {

/// The places that are worth a socket when there is no capture, the likeliest first: the usual
/// ports and those in use on this machine, at each broadcast address and at each group in use. It
/// joins no other group but repnet's own, since a simulator's socket would then get its traffic.
[[nodiscard]] std::vector<lan::ListeningPost> likely_posts(
    const Observations& seen, std::span<const lan::LocalInterface> interfaces,
    const lan::PortsInUse& in_use);

/// Looks for traffic on every interface: by capture if that is allowed, and otherwise by sockets.
class Search {
 public:
  /// `seen` gives the network and the interface.
  explicit Search(const Observations& seen);

  /// Notes what is waiting, and shows `on_captured` all of it that was captured.
  void drain(const lan::Tap::Visitor& on_captured);
  void add_to(Observations& seen) const;

 private:
  void open_captures(const lan::LocalInterface& chosen);
  void open_sockets(const Observations& seen);

  std::vector<lan::LocalInterface> interfaces_;  ///< The chosen one is first.
  std::vector<std::unique_ptr<lan::Tap>> captures_;
  std::unique_ptr<lan::Tap> sockets_;
  Sightings captured_{Sighting::Means::capture};
  Sightings received_{Sighting::Means::search};
  SearchScope scope_;
};

}  // namespace repnet::doctor

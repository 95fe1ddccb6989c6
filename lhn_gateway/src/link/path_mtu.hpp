#pragma once

#include <optional>

#include "link/packet.hpp"
#include "repnet/time.hpp"

namespace repnet::gateway {

/// Finds the largest packet that reaches a peer, with no help from ICMP, after RFC 8899.
///
/// A search starts at the ceiling and goes down through the sizes that fit MTUs of 1,280 and 576. A
/// size passes when one padded probe is echoed, and fails when four unpadded ones are echoed first.
/// The size in use changes only on a verdict, so searching again now and then costs little.
class PathMtu {
 public:
  /// Does nothing while a search is under way. The ceiling is the most that our own side allows.
  void search(std::size_t ceiling, Time now);
  void on_echo(const SizeProbe& echo, Time now);
  /// The size to probe now, if one is due. The next is due after `gap`.
  [[nodiscard]] std::optional<std::uint16_t> poll(Time now, Duration gap);

  [[nodiscard]] Time due() const noexcept { return due_; }
  [[nodiscard]] std::size_t packet_bytes() const noexcept { return packet_bytes_; }
  /// Whether the path, and not our own side, is what makes packets small.
  [[nodiscard]] bool is_below_ceiling() const noexcept { return is_below_ceiling_; }

 private:
  void settle(std::size_t packet_bytes);

  std::size_t packet_bytes_ = max_packet_bytes;
  std::size_t ceiling_ = max_packet_bytes;
  std::size_t probed_ = 0;
  int misses_ = 0;
  Time due_ = never;
  bool is_below_ceiling_ = false;
};

}  // namespace repnet::gateway

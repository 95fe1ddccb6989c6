#pragma once

#include "repnet/detail/observations.hpp"

namespace repnet::doctor {

/// Each number is an exit status of `repnet doctor`, and is stable.
enum class Verdict : std::uint8_t {
  healthy = 0,
  no_dis = 10,
  no_entities = 11,  ///< DIS is heard, but no Entity State.
  dis_port_held = 12,
  other_exercise = 13,
  other_dis_address = 14,  ///< Another interface, address or port.
  other_transfer_address = 15,
  blocked_multicast = 16,
  firewall = 17,  ///< This machine drops broadcast or unicast.
  no_server = 18,
  server_silent = 19,  ///< It is heard, and does not answer.
  untrusted = 20,
  no_model = 21,
  not_sent = 22,      ///< A model is named, and nobody sends it.
  fetch_failed = 23,  ///< For a reason that the outcome's failure gives.
  undecided = 24,     ///< Time ran out first.
  stand_in = 25,      ///< Never a fault.
};

struct Finding {
  Verdict verdict{};
  /// It makes boxes, or keeps entities from showing. Otherwise it is only worth knowing.
  bool is_fault = true;
  /// Otherwise it is the likeliest of several causes that would look the same from here.
  bool is_certain = true;
  std::optional<Sighting> evidence;
  std::vector<ModelOutcome> models;  ///< Those that it explains.
};

/// Faults come first, and among them causes that lie nearer to the network. Each model that did
/// not arrive is in exactly one finding.
[[nodiscard]] std::vector<Finding> diagnose(const Observations& seen);

/// That of the first fault.
[[nodiscard]] Verdict verdict_of(std::span<const Finding> findings) noexcept;

/// A server of the exercise that an image generator would hear.
[[nodiscard]] std::optional<Sighting> server_heard(const Observations& seen);

}  // namespace repnet::doctor

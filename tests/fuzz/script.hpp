#pragma once

// The input of the network targets is a script, in pieces. The first names who listens. Each of
// the others is a datagram: a byte for its way in, a byte for the pause before it, and its bytes.
// A transfer datagram is given without its CRC.

#include "fuzz/target.hpp"
#include "repnet/time.hpp"
#include "repnet/traffic.hpp"

namespace repnet::fuzz {

enum class Listener : std::uint8_t {
  client,         ///< Fetches everything.
  choosy_client,  ///< Fetches what its viewpoints need.
  host,
  server,
  empty_gateway,
  stocked_gateway,
};

enum class Way : std::uint8_t { dis, transfer, link, other_link };

struct Step {
  Way way = Way::dis;
  Duration pause{};
  Bytes datagram;
};

struct Script {
  Listener listener = Listener::client;
  std::vector<Step> steps;

  [[nodiscard]] static Script parse(ByteView input);
  [[nodiscard]] Bytes encode() const;
};

struct Outcome {
  Traffic traffic;
  std::uint64_t link_model_bytes = 0;  ///< Sent, or received and found to be right.
};

/// Plays the script to the real listener, alone on a virtual network, and checks all that it
/// sends, shows and stores.
Outcome play(const Script& script);

/// What the listener hears while a host's model reaches a client, by way of a server or of two
/// gateways if it is one. Some symbols are lost, so there are repairs too.
[[nodiscard]] Script record(Listener listener);

}  // namespace repnet::fuzz

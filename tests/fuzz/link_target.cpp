// Input: a script for a gateway, whose packets are as they are inside DTLS. See script.hpp.

#include "fuzz/script.hpp"
#include "link/packet.hpp"

namespace repnet::fuzz {
namespace {

Bytes encoded(const gateway::Packet& packet) {
  Bytes bytes;
  append(packet.header, bytes);
  for (const gateway::Frame& frame : packet.frames) append(frame, bytes);
  return bytes;
}

void check_codec(ByteView bytes) {
  const std::optional<gateway::Packet> packet = gateway::decode_packet(bytes);
  if (!packet) return;
  const Bytes once = encoded(*packet);
  const std::optional<gateway::Packet> again = gateway::decode_packet(once);
  require(again && again->frames.size() == packet->frames.size() && encoded(*again) == once,
          "a packet survives encoding and decoding");
}

bool run(ByteView input) {
  Script script = Script::parse(input);
  if (script.listener != Listener::stocked_gateway) script.listener = Listener::empty_gateway;
  for (const Step& step : script.steps) check_codec(step.datagram);
  return play(script).link_model_bytes > 0;
}

std::vector<Bytes> seeds() {
  return {record(Listener::empty_gateway).encode(), record(Listener::stocked_gateway).encode()};
}

const Registration registration{{"link", run, seeds}};

}  // namespace
}  // namespace repnet::fuzz

// Input: a script for a gateway, whose packets are as they are inside DTLS. See script.hpp.

#include "fuzz/script.hpp"
#include "link/packet.hpp"
#include "repnet/lan/pieces.hpp"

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

Script in_fragments(const Script& script) {
  Script cut{script.listener};
  for (const Step& step : script.steps) {
    const auto packet = gateway::decode_packet(step.datagram);
    if (step.way != Way::link || !packet || step.datagram.size() < 600) {
      cut.steps.push_back(step);
      continue;
    }
    const auto pieces =
        lan::cut_evenly(ByteView{step.datagram}.subspan(gateway::PacketHeader::bytes), 500);
    gateway::Fragment fragment{.count = static_cast<std::uint8_t>(pieces.size())};
    for (const ByteView piece : pieces) {
      fragment.bytes = piece;
      cut.steps.emplace_back(step).datagram = encoded({packet->header, {fragment}});
      ++fragment.index;
    }
  }
  return cut;
}

std::vector<Bytes> seeds() {
  return {record(Listener::empty_gateway).encode(), record(Listener::stocked_gateway).encode(),
          in_fragments(record(Listener::empty_gateway)).encode()};
}

const Registration registration{{"link", run, seeds}};

}  // namespace
}  // namespace repnet::fuzz

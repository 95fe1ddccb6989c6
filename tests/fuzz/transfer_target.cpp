// Input: a script, of which the transfer datagrams matter most. See script.hpp.

#include "fuzz/script.hpp"
#include "repnet/lan/message.hpp"
#include "repnet/lan/pieces.hpp"

namespace repnet::fuzz {
namespace {

void check_codec(ByteView datagram) {
  const std::optional<lan::Message> message = lan::decode_message(datagram);
  if (!message) return;
  Bytes once;
  encode(*message, once);
  const std::optional<lan::Message> again = lan::decode_message(once);
  require(again && once.size() <= datagram.size(), "a message can be read once it is written");
  Bytes twice;
  encode(*again, twice);
  require(twice == once, "a message survives encoding and decoding");
  once[datagram.back() % once.size()] ^= 1;
  require(!lan::decode_message(once), "the CRC catches a changed bit");
}

bool run(ByteView input) {
  const Script script = Script::parse(input);
  for (const Step& step : script.steps) check_codec(step.datagram);
  const Traffic traffic = play(script).traffic;
  return traffic.blobs_received + traffic.blobs_sent > 0;
}

Script in_pieces(const Script& script) {
  Script cut{script.listener};
  std::uint16_t number = 0;
  for (const Step& step : script.steps) {
    const auto message = lan::decode_message(step.datagram);
    if (!message || step.datagram.size() < 600) {
      cut.steps.push_back(step);
      continue;
    }
    const auto add = [&](const lan::Payload& payload) {
      lan::encode({message->from, message->exercise, payload},
                  cut.steps.emplace_back(step).datagram);
    };
    const std::vector<ByteView> pieces = lan::cut_evenly(step.datagram, 500);
    lan::Piece piece{.number = ++number, .count = static_cast<std::uint8_t>(pieces.size())};
    for (const ByteView bytes : pieces) {
      piece.bytes = bytes;
      add(piece);
      ++piece.index;
    }
    add(lan::SizeReport{message->from, 1466});
  }
  return cut;
}

std::vector<Bytes> seeds() {
  return {record(Listener::client).encode(), record(Listener::choosy_client).encode(),
          record(Listener::host).encode(), record(Listener::server).encode(),
          in_pieces(record(Listener::client)).encode()};
}

const Registration registration{{"transfer", run, seeds}};

}  // namespace
}  // namespace repnet::fuzz

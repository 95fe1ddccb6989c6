#include "relay/screen.hpp"

#include "repnet/dis/pdu.hpp"

namespace repnet::gateway {
namespace {

constexpr std::size_t header_bytes = 12;
constexpr std::uint8_t newest_plausible_version = 15;

bool is_request(ByteView bytes, const dis::Numbering& numbering) {
  const std::optional<dis::Pdu> pdu = dis::PduReader{bytes}.next();
  const auto* action = pdu ? std::get_if<dis::ActionRequest>(&pdu->body) : nullptr;
  return action != nullptr && action->datums.find(numbering.request_datum);
}

}  // namespace

Screened screen(ByteView datagram, const dis::Numbering& numbering,
                std::optional<std::uint8_t> only_exercise) {
  Screened screened;
  // This also stops a transfer that was sent to the wrong port.
  if (datagram.size() < header_bytes || datagram[0] > newest_plausible_version) return screened;
  bool is_passing = false;
  dis::Bundle bundle{datagram};
  while (const std::optional<dis::Bundle::Frame> frame = bundle.next()) {
    const ByteView pdu = frame->padded;
    if (is_request(pdu, numbering)) {
      ++screened.requests;
      is_passing = false;
    } else if (pdu.size() >= header_bytes) {  // A scrap goes the way of the PDU before it.
      is_passing = pdu[1] == only_exercise.value_or(pdu[1]);
    }
    if (is_passing) screened.datagram.insert(screened.datagram.end(), pdu.begin(), pdu.end());
  }
  return screened;
}

}  // namespace repnet::gateway

#include "doctor/sightings.hpp"

#include "repnet/appearance.hpp"
#include "repnet/dis/pdu.hpp"
#include "repnet/lan/message.hpp"

namespace repnet::doctor {
namespace {

constexpr std::size_t exercise_offset = 1;  ///< In a PDU.

Sighting::Content content_of(const lan::Payload& payload) {
  if (std::holds_alternative<lan::Beacon>(payload)) return Sighting::Content::server;
  const bool is_from_holder = std::holds_alternative<lan::Symbol>(payload) ||
                              std::holds_alternative<lan::Piece>(payload) ||
                              std::holds_alternative<lan::Offer>(payload) ||
                              std::holds_alternative<lan::TypeAnswer>(payload) ||
                              std::holds_alternative<lan::Probe>(payload);
  return is_from_holder ? Sighting::Content::models : Sighting::Content::requests;
}

}  // namespace

void Sightings::note(const lan::Tap::Datagram& datagram) {
  if (const std::optional<lan::Message> message = lan::decode_message(datagram.payload))
    return insert(datagram, message->exercise, content_of(message->payload));
  dis::PduReader reader{datagram.payload};
  while (const std::optional<dis::Pdu> pdu = reader.next()) {
    const auto* state = std::get_if<dis::EntityState>(&pdu->body);
    const bool is_live = state != nullptr && (state->appearance & appearance::deactivated) == 0;
    insert(datagram, pdu->header.exercise,
           is_live ? Sighting::Content::entities : Sighting::Content::other_dis);
  }
  // A header is too little to know DIS by, anywhere but where it is expected.
  if (reader.skipped() > 0 && means_ == Sighting::Means::client)
    insert(datagram, datagram.payload[exercise_offset], Sighting::Content::other_dis);
}

void Sightings::insert(const lan::Tap::Datagram& datagram, std::uint8_t exercise,
                       Sighting::Content content) {
  Sighting one{
      datagram.interface, datagram.destination, exercise, content, datagram.source, means_};
  if (sightings_.size() < Observations::max_sightings) {
    sightings_.insert(std::move(one));
  } else if (!sightings_.contains(one)) {
    is_partial_ = true;
  }
}

void Sightings::add_to(Observations& seen) const {
  seen.sightings.insert(sightings_.begin(), sightings_.end());
  seen.is_partial = seen.is_partial || is_partial_;
}

}  // namespace repnet::doctor

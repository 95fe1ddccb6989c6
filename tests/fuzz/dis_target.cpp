// Input: a script, all of whose datagrams go to the DIS port. See script.hpp.

#include <algorithm>

#include "fuzz/script.hpp"
#include "fuzz/seed_models.hpp"
#include "relay/screen.hpp"
#include "repnet/dis/pdu.hpp"
#include "repnet/lan/request.hpp"

namespace repnet::fuzz {
namespace {

constexpr dis::Numbering numbering;

void check_records(dis::Parameters records) {
  dis::Tag tag;
  dis::Tag again;
  std::vector<PartValue> parts;
  read_records(records, numbering, tag, parts);
  read_records(dis::Parameters{dis::encode(tag_records(tag))}, numbering, again, parts);
  require(again == tag && parts.empty(), "a tag survives as records");
}

void check_datums(const dis::Datums& datums) {
  if (const auto tag =
          dis::decode_tag_datum(datums.find(numbering.tag_datum).value_or(ByteView{}))) {
    require(dis::decode_tag_datum(encode_tag_datum(*tag)) == tag, "a tag survives as a datum");
  }
  const ByteView value = datums.find(numbering.request_datum).value_or(ByteView{});
  if (const auto request = lan::decode_request(value, {})) {
    require(lan::decode_request(encode_request(*request), {}) == request,
            "a request survives encoding and decoding");
  }
}

void check_codec(const dis::Pdu& pdu) {
  const auto check_fields = [](const auto& body) {
    if constexpr (requires { body.datums; }) check_datums(body.datums);
    if constexpr (requires { body.parameters; }) {
      check_records(body.parameters);
      return body.parameters.size() <= dis::Parameters::max_to_send;
    }
    return true;
  };
  const bool can_be_sent = std::visit(check_fields, pdu.body);
  if (!can_be_sent) return;
  const Bytes once = encode(pdu);
  const std::optional<dis::Pdu> again = dis::PduReader{once}.next();
  require(again && encode(*again) == once, "a PDU survives encoding and decoding");
}

bool run(ByteView input) {
  Script script = Script::parse(input);
  for (Step& step : script.steps) {
    step.way = Way::dis;
    dis::PduReader reader{step.datagram};
    while (const std::optional<dis::Pdu> pdu = reader.next()) check_codec(*pdu);
    const Bytes relayed = gateway::screen(step.datagram, numbering, 1).datagram;
    require(gateway::screen(relayed, numbering, 1).requests == 0, "no request passes the screen");
  }
  return play(script).traffic.pdus_received > 0;
}

/// One PDU of each type, and then a bundle.
std::vector<Step> every_pdu() {
  const dis::EntityId id{1, 1, 1};
  const EntityType type = furnished_tank().description().entity_types.front();
  const dis::Tag tag{furnished_tank().checksum(), {{3, 2}}};
  std::vector<dis::PartRecord> records = tag_records(tag);
  records.push_back({.type = part_class::primary_turret + 11, .value = 1});
  records.push_back({.type = part_class::primary_turret + 12, .value = 0.1F});
  const Bytes parameters = dis::encode(records);
  const dis::Motion motion{
      {{6378137, 0, 0}, {1, 0, 0}}, dis::DeadReckoning::rvb, {5, 0, 0}, {1, 0, 0}, {0, 0, 0.1F}};
  std::array<Bytes, 3> storage;
  const auto request = [&](const lan::Request& wanted, Bytes& bytes) {
    return dis::ActionRequest{
        .datums = dis::Datums::single(numbering.request_datum, encode_request(wanted), bytes)};
  };

  std::vector<Step> steps;
  Bytes bundle;
  for (const dis::Body& body : std::vector<dis::Body>{
           dis::EntityState{.id = id,
                            .type = type,
                            .motion = motion,
                            .marking = "T72",
                            .parameters = dis::Parameters{parameters}},
           dis::EntityStateUpdate{.id = id, .parameters = dis::Parameters{parameters}},
           dis::Data{{id},
                     dis::Datums::single(numbering.tag_datum, encode_tag_datum(tag), storage[0])},
           request({.subject = *tag.checksum}, storage[1]), request({.subject = type}, storage[2]),
           dis::Fire{{id}}, dis::Detonation{{id}}, dis::StopFreeze{}, dis::StartResume{},
           dis::Acknowledge{}}) {
    steps.push_back({Way::dis, std::chrono::milliseconds{5}, dis::encode({{}, body})});
    if (steps.size() > 3) std::ranges::copy(steps.back().datagram, std::back_inserter(bundle));
  }
  steps.push_back({.datagram = bundle});
  return steps;
}

std::vector<Bytes> seeds() {
  std::vector<Bytes> scripts;
  for (const Listener listener :
       {Listener::choosy_client, Listener::host, Listener::server, Listener::empty_gateway}) {
    scripts.push_back(Script{listener, every_pdu()}.encode());
  }
  for (const Step& step : every_pdu()) scripts.push_back(Script{.steps = {step}}.encode());
  return scripts;
}

const Registration registration{{"dis", run, seeds}};

}  // namespace
}  // namespace repnet::fuzz

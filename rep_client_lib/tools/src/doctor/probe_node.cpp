#include "doctor/probe_node.hpp"

#include <algorithm>

#include "repnet/appearance.hpp"

namespace repnet::doctor {

ProbeNode::ProbeNode(lan::Environment& environment, const lan::NodeSettings& settings,
                     lan::LocalInterface interface, const Sources& sources, StandIns stand_ins)
    : Node{environment, settings},
      interface_{std::move(interface)},
      coordinator_{*this, cache_, *this, sources},
      matcher_{*this, std::nullopt, sources, stand_ins,
               std::bind_front(&ProbeNode::on_type_matched, this)} {}

void ProbeNode::on_datagram(lan::Port port, const Endpoint& source, ByteView datagram, Time now) {
  const Endpoint& destination = port == lan::Port::dis ? *network().dis : *network().transfer;
  sightings_.note({interface_, source, destination, datagram});
  Node::on_datagram(port, source, datagram, now);
}

void ProbeNode::on_captured(const Endpoint& source, ByteView datagram, Time now) {
  dis::PduReader reader{datagram};
  while (const std::optional<dis::Pdu> pdu = reader.next()) {
    if (pdu->header.exercise == network().exercise) on_pdu(*pdu, source, now);
  }
}

void ProbeNode::on_fault(const Error& error, Time /*now*/) {
  constexpr std::size_t max_warnings = 8;
  if (warnings_.size() < max_warnings) warnings_.push_back(error);
}

bool ProbeNode::has_room_for(const auto& table, const dis::EntityId& id) {
  const bool has_room = table.size() < limits().entities || table.contains(id);
  is_partial_ = is_partial_ || !has_room;
  return has_room;
}

void ProbeNode::on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) {
  const auto tagged = tags_.find(pdu);
  if (tagged && has_room_for(tagged_, tagged->entity)) {
    tagged_.insert_or_assign(tagged->entity, std::pair{tagged->checksum, source});
    ask_for(tagged->entity, now);
  }
  const auto* state = std::get_if<dis::EntityState>(&pdu.body);
  if (state == nullptr) return;
  if ((state->appearance & appearance::deactivated) != 0) {
    entities_.erase(state->id);
  } else if (is_listening_ && has_room_for(entities_, state->id)) {
    entities_.insert_or_assign(state->id, Heard{state->type, source});
    ask_for(state->id, now);
  }
}

ProbeNode::Subject ProbeNode::subject_of(const dis::EntityId& id) const {
  const auto tag = tagged_.find(id);
  return tag != tagged_.end() ? Subject{tag->second.first} : Subject{entities_.at(id).type};
}

void ProbeNode::ask_for(const dis::EntityId& id, Time now) {
  if (!entities_.contains(id)) return;
  const Subject subject = subject_of(id);
  if (asked_.contains(subject)) return;
  if (asked_.size() == Observations::max_models) {
    is_partial_ = true;
    return;
  }
  asked_.insert(subject);
  const Endpoint& source = entities_.at(id).source;
  if (const auto* checksum = std::get_if<Checksum>(&subject)) {
    coordinator_.want(*checksum, {id, 0, source});
  } else {
    matcher_.want(std::get<EntityType>(subject), {.appearance = 0, .source = source}, now);
  }
}

void ProbeNode::on_type_matched(const EntityType& type, Time now) {
  if (const auto match = matcher_.match(type)) {
    coordinator_.want(match->checksum, {.appearance = 0});
  } else {
    last_refusal_ = now;
  }
}

void ProbeNode::on_unavailable(Checksum checksum, const Error& reason, Time /*now*/) {
  failures_.insert_or_assign(checksum, reason);
}

void ProbeNode::on_message(const lan::Message& message, Time now) {
  const auto* answer = std::get_if<lan::TypeAnswer>(&message.payload);
  if (answer == nullptr) return coordinator_.on_message(message, now);
  if (asked_.contains(answer->wanted)) answered_.insert(answer->wanted);
  matcher_.resolver().on_answer(message.from, *answer, now);
}

// Other clients' requests would stand in for ours, and hide it if ours do not get through.
void ProbeNode::on_request(const lan::Request& /*request*/, const Endpoint& /*source*/,
                           Time /*now*/) {}

Time ProbeNode::advance(Time now) {
  const Time next_question = matcher_.advance(now);
  return std::min(next_question, coordinator_.advance(now));
}

void ProbeNode::fill_in(ModelOutcome& model) const {
  if (!model.announced) {
    model.has_type_answer = answered_.contains(model.type);
    model.match = matcher_.match(model.type);
    if (matcher_.has_failed(model.type)) model.failure = matcher_.failure(model.type);
  }
  const std::optional<Checksum> checksum = model.checksum();
  if (!checksum) return;
  if (const lan::PartialRepresentation* partial = coordinator_.partial(*checksum)) {
    model.name = partial->root.description().name;
  } else if (const auto failure = failures_.find(*checksum); failure != failures_.end()) {
    model.failure = failure->second;
  }
}

std::vector<ModelOutcome> ProbeNode::outcomes() const {
  std::vector<ModelOutcome> models;
  std::map<Subject, std::size_t> places;
  for (const auto& [id, heard] : entities_) {
    const Subject subject = subject_of(id);
    if (!asked_.contains(subject)) continue;
    const auto [place, is_new] = places.try_emplace(subject, models.size());
    if (is_new) {
      ModelOutcome model{.entity = id, .type = heard.type, .source = heard.source};
      if (tagged_.contains(id)) std::tie(model.announced, model.source) = tagged_.at(id);
      fill_in(models.emplace_back(std::move(model)));
    }
    ++models[place->second].entities;
  }
  return models;
}

bool ProbeNode::is_settled(Time now) const {
  return now - last_refusal_ >= std::chrono::seconds{1} &&
         std::ranges::all_of(outcomes(),
                             [](const ModelOutcome& one) { return one.name || one.failure; });
}

void ProbeNode::add_to(Observations& seen) const {
  seen.models = outcomes();
  seen.warnings = warnings_;
  seen.is_partial = seen.is_partial || is_partial_;
  sightings_.add_to(seen);
}

}  // namespace repnet::doctor

#include "repnet/rpr/interactions.hpp"

#include <cmath>

#include "repnet/try.hpp"
#include "rpr/fields.hpp"

namespace repnet::rpr {
namespace {

/// EventIdentifierStruct, as references to where its two fields are kept.
template <class Number, class Name>
struct EventIdentifier {
  Number& count;
  Name& issuer;
};
template <class Number, class Name>
EventIdentifier(Number&, Name&) -> EventIdentifier<Number, Name>;

// Each interaction's parameters are stated once for both directions: `io` takes a name and a field.

void list_shot(auto& io, auto& shot, auto& names) {
  io("EventIdentifier", EventIdentifier{shot.event.entity, names.issuer});
  io("FiringObjectIdentifier", names.shooter);
  io("TargetObjectIdentifier", names.target);
  io("MunitionObjectIdentifier", names.round);
  io("MunitionType", shot.munition.type);
  io("WarheadType", shot.munition.warhead);
  io("FuseType", shot.munition.fuse);
  io("QuantityFired", shot.munition.quantity);
  io("RateOfFire", shot.munition.rate);
}

void list_fire(auto& io, auto& fire) {
  list_shot(io, fire.event.shot, fire.names);
  io.required("FiringLocation", fire.event.shot.position);
  io("InitialVelocityVector", fire.event.shot.velocity);
  io("FireControlSolutionRange", fire.event.range_m);
  io("FireMissionIndex", fire.event.mission);
}

void list_detonation(auto& io, auto& detonation) {
  list_shot(io, detonation.event.shot, detonation.names);
  io.required("DetonationLocation", detonation.event.shot.position);
  io("FinalVelocityVector", detonation.event.shot.velocity);
  io("RelativeDetonationLocation", detonation.event.position_on_target);
  io("DetonationResultCode", detonation.event.result);
}

struct ParameterWriter {
  Values values;

  void operator()(const char* name, const auto& field) { values[name] = encode(field); }
  void required(const char* name, const auto& field) { (*this)(name, field); }

  static Bytes encode(const auto& field) { return encode_field(field); }

  static Bytes encode(const std::string& object) {
    return to_bytes(as_bytes({object.c_str(), object.size() + 1}));
  }

  static Bytes encode(const EventIdentifier<const std::uint16_t, const std::string>& event) {
    Bytes value = encode_field(event.count);
    ByteWriter{value}.append(encode(event.issuer));
    return value;
  }
};

/// It keeps the first error, and reads nothing after that.
struct ParameterReader {
  const Values& values;
  Result<> outcome;

  void operator()(const char* name, auto&& field) {
    const auto found = values.find(name);
    if (outcome && found != values.end()) outcome = decode(found->second, field).in(name);
  }

  void required(const char* name, auto& field) {
    if (outcome && !values.contains(name)) outcome = malformed_value("it is missing").in(name);
    (*this)(name, field);
  }

  template <class T>
  static Result<> decode(ByteView value, T& field) {
    REPNET_TRY(field, decode_field<T>(value));
    return {};
  }

  template <class Number>
  static Result<> decode(ByteView value, glm::vec<3, Number>& vector) {
    REPNET_TRY(vector, (decode_field<glm::vec<3, Number>>(value)));
    if (std::isfinite(vector.x) && std::isfinite(vector.y) && std::isfinite(vector.z)) return {};
    return malformed_value("it is not finite");
  }

  /// The closing zero may be missing. An HLAASCIIstring, whose count begins with zeros, is refused.
  static Result<> decode(ByteView value, std::string& object) {
    object = as_text(value).substr(0, as_text(value).find('\0'));
    if (is_all_zeros(value.subspan(object.size()))) return {};
    return malformed_value("an object's name goes on after its closing zero");
  }

  static Result<> decode(ByteView value, EventIdentifier<std::uint16_t, std::string>& event) {
    ByteReader in{value};
    event.count = in.read<std::uint16_t>();
    if (!in.ok()) return malformed_value("it is too short to hold the event's number");
    return decode(in.rest(), event.issuer);
  }
};

FomClass interaction_class(std::string_view name, const Values& parameters) {
  FomClass made{fmt::format("HLAinteractionRoot.{}", name)};
  for (const auto& [parameter, value] : parameters) made.members.push_back(parameter);
  return made;
}

}  // namespace

const FomClass& weapon_fire_class() {
  static const FomClass fire = interaction_class("WeaponFire", encode_fire({}));
  return fire;
}

const FomClass& munition_detonation_class() {
  static const FomClass detonation = interaction_class("MunitionDetonation", encode_detonation({}));
  return detonation;
}

Values encode_fire(const WeaponFire& fire) {
  ParameterWriter out;
  list_fire(out, fire);
  return std::move(out.values);
}

Values encode_detonation(const MunitionDetonation& detonation) {
  // As in a Detonation PDU, repnet says nothing of the target's parts, and does not read them.
  ParameterWriter out{{{"ArticulatedPartData", {}}}};
  list_detonation(out, detonation);
  return std::move(out.values);
}

Result<WeaponFire> decode_fire(const Values& parameters) {
  WeaponFire fire;
  ParameterReader in{parameters};
  list_fire(in, fire);
  REPNET_CHECK(in.outcome);
  return fire;
}

Result<MunitionDetonation> decode_detonation(const Values& parameters) {
  MunitionDetonation detonation;
  ParameterReader in{parameters};
  list_detonation(in, detonation);
  REPNET_CHECK(in.outcome);
  return detonation;
}

}  // namespace repnet::rpr

// Input: pieces, each of which is a byte that picks an object, one that picks an attribute or a
// parameter of the RPR FOM, and then its value.

#include <cmath>
#include <set>

#include "client/remote_objects.hpp"
#include "fuzz/target.hpp"
#include "support/rpr_vectors.hpp"

namespace repnet::fuzz {
namespace {

const std::vector<std::string>& member_names() {
  static const auto names = [] {
    std::vector<rpr::FomClass> classes = rpr::object_classes();
    classes.insert(classes.end(), {rpr::weapon_fire_class(), rpr::munition_detonation_class()});
    std::set<std::string> all;
    for (const rpr::FomClass& one : classes) all.insert(one.members.begin(), one.members.end());
    return std::vector(all.begin(), all.end());
  }();
  return names;
}

/// What is accepted, once written, must read and write as the same bytes. Values may be NaNs.
template <class Input>
bool survives_coding(const Input& input, auto decode, auto encode) {
  const auto decoded = decode(input);
  if (!accepted(decoded)) return false;
  const auto written = encode(*decoded);
  const auto again = decode(written);
  require(again && encode(*again) == written, "a value survives encoding and decoding");
  return true;
}

void follow(const client::RemoteObjects::Changes& changes, std::set<dis::EntityId>& entities) {
  static_cast<void>(accepted(changes.outcome));
  if (changes.removed) require(entities.erase(*changes.removed) == 1, "what is removed was there");
  for (const EntityReport& report : changes.reports) {
    dis::Motion motion = report.motion;
    require(dis::make_usable(motion) && motion == report.motion, "a motion is finite");
    require((report.appearance & appearance::deactivated) == 0, "no attribute deactivates");
    entities.insert(report.id);
  }
}

bool run(ByteView input) {
  constexpr int object_count = 4;
  client::RemoteObjects objects{{}, {.entities = object_count - 1}};
  std::set<dis::EntityId> entities;
  rpr::Values parameters;
  Time now{};
  for (const ByteView piece : split_pieces(input)) {
    if (piece.size() < 2) continue;
    const std::string object = std::to_string(piece[0] % object_count);
    if (piece[1] >= member_names().size()) {
      follow(objects.remove(object), entities);
      continue;
    }
    const std::string& name = member_names()[piece[1]];
    const ByteView value = piece.subspan(2);
    parameters[name] = to_bytes(value);
    now += std::chrono::milliseconds{300};
    const Bytes tag = rpr::encode_tag(std::uint32_t{piece[0]} << 24);
    follow(objects.reflect(object, {{name, parameters[name]}}, tag, now), entities);
    survives_coding(value, rpr::decode_spatial, rpr::encode_spatial);
    survives_coding(value, rpr::decode_parameters, rpr::encode_parameters);
    survives_coding(value, rpr::decode_marking, rpr::encode_marking);
    require(abs(rpr::time_of(value, now) - now) <= std::chrono::minutes{30},
            "a tag's time is near");
  }
  const bool has_entity = !entities.empty();
  for (int i = 0; i < object_count; ++i) follow(objects.remove(std::to_string(i)), entities);
  require(entities.empty(), "no entity outlasts the objects");

  const bool has_fire = survives_coding(parameters, rpr::decode_fire, rpr::encode_fire);
  return survives_coding(parameters, rpr::decode_detonation, rpr::encode_detonation) || has_fire ||
         has_entity;
}

Bytes seed_of(const rpr::Values& values, std::uint8_t objects = 1) {
  std::vector<Bytes> pieces;
  for (std::uint8_t object = 0; object < objects; ++object) {
    for (const auto& [name, value] : values) {
      const auto index = std::ranges::find(member_names(), name) - member_names().begin();
      Bytes& piece = pieces.emplace_back(value);
      piece.insert(piece.begin(), {object, static_cast<std::uint8_t>(index)});
    }
  }
  return join_pieces(pieces);
}

std::vector<Bytes> seeds() {
  return {seed_of(test::tank_attributes(), 2), seed_of(test::fire_parameters()),
          seed_of(test::detonation_parameters())};
}

const Registration registration{{"rpr", run, seeds}};

}  // namespace
}  // namespace repnet::fuzz

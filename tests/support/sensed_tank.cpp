#include "support/sensed_tank.hpp"

#include "repnet/reflection/table.hpp"
#include "repnet/sound_codec.hpp"
#include "repnet/texture_codec.hpp"
#include "support/expect.hpp"
#include "support/toy_tank.hpp"
#include "support/waves.hpp"

namespace repnet::test {

Representation sensed_tank(bool has_broken_sound) {
  using Trigger = Effect::Trigger;
  const Representation tank = toy_tank();
  Description description = tank.description();
  RepresentationBuilder builder;
  for (std::size_t i = 0; i < tank.blobs.size(); ++i) {
    builder.add(to_bytes(tank.blobs[i].bytes()), description.blobs[i].media_type);
  }
  const auto image = [&](std::uint8_t grey) {
    return builder.add(must(encode_texture({2, 2, Bytes(16, grey)})), media_type::texture);
  };
  const auto sound = [&](double hz, bool loops) {
    return builder.add(must(encode_sound(tone(hz, 0.2), Clip::rate_hz, loops)), media_type::sound);
  };
  const auto gun = std::ranges::find(description.parts, part_class::primary_gun, &Part::dis_class);
  const Place muzzle{static_cast<PartIndex>(gun - description.parts.begin()), {0, 2, 5}};

  description.channels.push_back({.number = 7, .name = "engine", .range = {200, 600}});
  description.zones = {
      {.name = "engine", .channel = 7, .mask = image(9), .heating = {.idle_k = 40}}};
  description.sounds = {
      {.name = "engine",
       .when = "running",
       .recordings = {{sound(200, true), 0, 94}, {sound(600, true), 10, 94}},
       .octaves_per_unit = 0.1F},
      {.name = "bang", .loop = false, .recordings = {{sound(500, false), 0, 150}}}};
  if (has_broken_sound)
    description.sounds[0].recordings[0].blob = builder.add({1, 2, 3}, media_type::sound);
  description.effects = {
      {.name = "any flash",
       .kind = "flash",
       .place = muzzle,
       .texture = image(77),
       .sound = "bang"},
      {.name = "sabot flash", .kind = "flash", .munition = EntityType{2, 2, 0, 2, 11}},
      {.name = "hit", .kind = "impact", .trigger = Trigger::detonation, .results = {1}},
      {.name = "miss", .kind = "impact", .trigger = Trigger::detonation}};
  const Bytes table = reflection::encode_table(std::vector<double>{10, 20, 30, 40});
  description.reflection_tables = {
      {reflection::Kind::radar, {1e10}, {0}, 4, builder.add(table, media_type::reflection)}};
  return must(builder.build(description));
}

}  // namespace repnet::test

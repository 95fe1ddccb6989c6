#include "fuzz/seed_models.hpp"

#include "repnet/rep_file.hpp"
#include "repnet/sound_codec.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"
#include "support/toy_tank.hpp"

namespace repnet::fuzz {
namespace {

using test::must;

Representation furnish(const Representation& tank) {
  Description description = tank.description();
  RepresentationBuilder builder;
  for (std::size_t i = 0; i < tank.blobs.size(); ++i) {
    builder.add(to_bytes(tank.blobs[i].bytes()), description.blobs[i].media_type);
  }
  const BlobIndex texture = description.states[0].levels[0].textures[0];
  const BlobIndex hum = builder.add(
      must(encode_sound(std::vector<float>(480, 0.1F), 48'000, false)), media_type::sound);
  const BlobIndex echoes = builder.add(Bytes(2 * 2 * 2 * 4, 1), media_type::reflection);

  description.parts[0].joints[0].idle_rate = 2;
  description.zones = {{.name = "engine",
                        .channel = 3,
                        .mask = texture,
                        .materials = {"hull"},
                        .parts = {PartIndex{1}},
                        .box = description.bounds,
                        .heating = {40, 80, 5, 10, 20, 60}}};
  description.sounds = {{.name = "engine",
                         .when = "running",
                         .channel = 3,
                         .recordings = {{hum, 0}, {hum, 2}},
                         .octaves_per_unit = 0.1F}};
  description.effects = {{.name = "flash",
                          .kind = "flash",
                          .munition = EntityType{2, 2},
                          .results = {1, 3},
                          .when = {{8, 8}},
                          .place = {.part = PartIndex{1}},
                          .texture = texture,
                          .sound = "engine",
                          .temperature_k = 1500}};
  description.reflectors = {{"hull", 0.5F, 0.9F}};
  description.reflection_tables = {
      {.frequencies_hz = {1e9F, 1e10F}, .elevations_deg = {0, 30}, .azimuths = 4, .blob = echoes}};

  Representation furnished = must(builder.build(description));
  furnished.root = must(Root::parse(furnished.root.json(), {{.public_key = {1}, .value = {2}}}));
  return furnished;
}

}  // namespace

const Representation& frozen_tank() {
  static const Representation tank = must(read_rep(test::source_path("tests/frozen/format-1.rep")));
  return tank;
}

const Representation& furnished_tank() {
  static const Representation tank = furnish(test::toy_tank());
  return tank;
}

}  // namespace repnet::fuzz

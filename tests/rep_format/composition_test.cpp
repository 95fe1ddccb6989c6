#include "repnet/composition.hpp"

#include <algorithm>

#include "repnet/appearance_fields.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/still.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"
#include "support/toy_features.hpp"
#include "support/toy_tank.hpp"

namespace repnet::test {
namespace {

constexpr std::uint32_t winter = 1U | 1U << 17;
constexpr std::uint32_t tent = 1U << 24;
constexpr std::uint32_t head_lights = 1U << 12;

Model drawn(const Representation& model, std::uint32_t bits, const EntityType& type = {1, 1}) {
  return must(
      decode_composition(model, {model.description(), depict(model.description(), type, bits), 0}));
}

const Material& material_of(const Model& model, std::string_view name) {
  return model.mesh->materials.at(std::ranges::find(model.mesh->materials, name, &Material::name) -
                                  model.mesh->materials.begin());
}

void expect_every_combination(const Representation& carrier) {
  for (std::uint32_t choice = 0; choice < 16; ++choice) {
    const auto has = [&](int place) { return (choice >> place & 1) != 0; };
    const Model model =
        drawn(carrier, (has(0) ? winter : 0) | (has(1) ? tent : 0) | (has(2) ? head_lights : 0) |
                           (has(3) ? appearance::mobility_kill : 0));
    EXPECT_EQ(model.textures.at(0)->rgba[0] > 200, has(0));
    EXPECT_EQ(material_of(model, "trim").colour.b > 0.9, has(0));
    EXPECT_EQ(model.mesh->bounds().min.z < -4, has(1));
    EXPECT_EQ(material_of(model, "lamp").emissive.r > 0.9, has(2));
    EXPECT_EQ(model.mesh->bounds().max.x < 1.1, has(3));
  }
}

TEST(Composition, SwitchesLiveriesAndLampsCombineFreely) {
  expect_every_combination(toy_carrier());
}

TEST(Composition, BitsThatChangeNothingShareTheDefaultLook) {
  const Representation carrier = toy_carrier();
  EXPECT_EQ(depict(carrier.description(), {1, 1}, appearance::smoking | 4U << 9).configuration,
            Configuration{});
  EXPECT_EQ(depict(carrier.description(), {1, 2}, 1U << 24).configuration, Configuration{})
      << "an aircraft's formation lights are no tent";
}

TEST(Composition, APersonWithAReleaseOneModelFallsAndIsNeverBurnt) {
  const Representation old = must(read_rep(source_path("tests/frozen/format-1.rep")));
  constexpr EntityType person{3, 1, 225, 1};
  EXPECT_EQ(depict(old.description(), person, appearance::flaming).state, 0);
  EXPECT_NE(depict(old.description(), {1, 1}, appearance::flaming).state, 0);

  const Representation post = toy_vehicle({{{}}, {toy_box({-0.2, 0, -0.1}, {0.2, 1.8, 0.1})}});
  EXPECT_NEAR(drawn(post, appearance::destroyed, person).mesh->bounds().size().y, 0.2, 0.01);
}

/// Apart from their blobs, whose bytes a newer compressor may change.
void expect_same_features(const Description& frozen, const Description& made) {
  EXPECT_EQ(frozen.parts, made.parts);
  EXPECT_EQ(frozen.states, made.states);
  EXPECT_EQ(frozen.switches, made.switches);
  EXPECT_EQ(frozen.liveries, made.liveries);
  EXPECT_EQ(frozen.lights, made.lights);
  EXPECT_EQ(frozen.stations, made.stations);
  EXPECT_EQ(frozen.postures, made.postures);
  EXPECT_EQ(std::tie(frozen.bones, frozen.anchor, frozen.conditions_for),
            std::tie(made.bones, made.anchor, made.conditions_for));
}

TEST(FrozenFeatures, ACarrierKeepsItsSwitchesLiveryLightsStationsAndClip) {
  const Representation frozen = must(read_rep(source_path("tests/frozen/format-1-carrier.rep")));
  expect_same_features(frozen.description(), toy_carrier().description());
  expect_every_combination(frozen);
  const Still lowered =
      must(decode_still(frozen, {frozen.description(), Depiction{}, 0}, 1U << 25));
  EXPECT_NEAR(lowered.stations.at(0).place.position.z, -1, 0.001);
}

TEST(FrozenFeatures, APersonKeepsTheirSkinAndPostures) {
  const Representation frozen = must(read_rep(source_path("tests/frozen/format-1-person.rep")));
  expect_same_features(frozen.description(), toy_person().description());
  const Still kneeling =
      must(decode_still(frozen, {frozen.description(), Depiction{}, 0}, 4U << 16));
  EXPECT_NEAR(kneeling.model.mesh->bounds().size().y, 1.5, 0.001);
}

TEST(FrozenFeatures, AWreckThatSharesItsMeshIsCharredAndAnImageStatesItsSize) {
  const Representation frozen = must(read_rep(source_path("tests/frozen/format-1-wreck.rep")));
  const Description& description = frozen.description();
  const Level& intact = description.states[0].levels[0];
  const Level& wreck = description.states[must(description.find_state("destroyed"))].levels[0];
  EXPECT_EQ(wreck.mesh, intact.mesh);
  ASSERT_EQ(intact.textures.size(), 1);
  EXPECT_EQ(description.blobs[at(intact.textures[0])].width, 1024);

  const auto paint = [&](const Level& level) {
    const Model model = must(decode_level(frozen, level));
    return *std::ranges::find(model.mesh->materials, "red", &Material::name);
  };
  EXPECT_FALSE(paint(intact).texture || paint(wreck).texture);
  EXPECT_GT(paint(intact).colour.r, 0.5F);
  EXPECT_LT(paint(wreck).colour.r, 0.03F);
}

}  // namespace
}  // namespace repnet::test

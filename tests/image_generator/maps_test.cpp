#include "image_generator/pixels.hpp"
#include "repnet/ig/portrait.hpp"
#include "support/expect.hpp"
#include "support/toy_tank.hpp"

namespace repnet::ig {
namespace {

using MapKind = Material::Map::Kind;

/// How bright a panel is, left and right of its middle, with a map of two halves.
std::pair<int, int> halves(const Material& material, std::array<std::uint8_t, 3> left,
                           std::array<std::uint8_t, 3> right) {
  Image map{8, 1};
  for (int x = 0; x < 8; ++x) {
    const auto& texel = x < 4 ? left : right;
    map.rgba.insert(map.rgba.end(), {texel[0], texel[1], texel[2], 255});
  }
  const Image picture = test::must(
      render_portrait(test::toy_panel(material, map),
                      {.azimuth_deg = 0, .elevation_deg = 0, .width = 120, .height = 120}));
  return {test::pixel(picture, 38, 60)[1], test::pixel(picture, 82, 60)[1]};
}

int left_less_right(const Material::Map& map, std::array<std::uint8_t, 3> left,
                    std::array<std::uint8_t, 3> right) {
  const auto [first, second] = halves({.maps = {map}}, left, right);
  return first - second;
}

TEST(Maps, ANormalMapsGreenPointsUpTowardsTheSky) {
  EXPECT_GT(left_less_right({MapKind::normal}, {128, 220, 216}, {128, 36, 216}), 15);
}

TEST(Maps, OcclusionDarkensAndMetalTakesAwayTheMatteLight) {
  EXPECT_GT(left_less_right({MapKind::occlusion}, {255, 0, 0}, {0, 0, 0}), 15);
  EXPECT_GT(left_less_right({MapKind::metallic_roughness}, {0, 255, 0}, {0, 255, 255}), 8);
}

TEST(Maps, AnEmissiveMapGlowsWhereItsUvSetAndTransformPutIt) {
  const auto glow = [](const Material::Map& map) {
    return left_less_right(map, {255, 255, 255}, {0, 0, 0});
  };
  EXPECT_GT(glow({.kind = MapKind::emissive}), 80);
  EXPECT_LT(glow({.kind = MapKind::emissive, .uv_set = 1}), -80);
  EXPECT_LT(glow({.kind = MapKind::emissive, .transform = {1, 0, 0, 1, 0.5, 0}}), -80);
}

TEST(Maps, AnUnlitMaterialIsItsOwnColourAndAClearCoatShines) {
  constexpr int srgb_of_a_fifth = 124;
  EXPECT_NEAR(halves({.unlit = true}, {}, {}).first, srgb_of_a_fifth, 1);
  EXPECT_GT(left_less_right({MapKind::clearcoat}, {255, 0, 0}, {0, 0, 0}), 2);
}

}  // namespace
}  // namespace repnet::ig

#include "repnet/files.hpp"
#include "repnet/plain_glb.hpp"
#include "support/gltf_validator.hpp"
#include "support/paths.hpp"
#include "support/toy_tank.hpp"

namespace repnet {
namespace {

using test::must;

TEST(GltfValidator, AcceptsEachGlbWithWebpImages) {
  REPNET_REQUIRE_GLTF_VALIDATOR();
  const Representation panel = test::toy_panel({.maps = {{.kind = Material::Map::Kind::occlusion}}},
                                               {1, 2, {9, 9, 9, 255, 200, 9, 9, 255}});
  for (const Representation& vehicle : {test::toy_tank(), panel}) {
    const Composition finest{vehicle.description(), Depiction{}, 0};
    const Bytes glb = must(to_webp_glb(vehicle, finest));

    const std::vector<BlobIndex> images = vehicle.description().states[0].levels[0].images();
    ASSERT_FALSE(images.empty());
    for (const BlobIndex image : images)
      EXPECT_NE(as_text(glb).find(as_text(vehicle.blob(image).bytes())), std::string::npos);
    EXPECT_TRUE(test::contains(as_text(glb), R"("extensionsRequired":["EXT_texture_webp"])"));

    const test::TempFolder folder;
    ASSERT_TRUE(write_file(folder / "vehicle.glb", glb));
    const test::GltfVerdict verdict = test::validate_gltf(folder / "vehicle.glb");
    EXPECT_EQ(verdict.errors + verdict.warnings, 0) << verdict.messages;
  }
}

TEST(WebpGlb, NeedsNoExtensionWithoutAnImage) {
  const Representation tank = test::toy_tank();
  const Composition coarse{tank.description(), Depiction{}, 1};
  EXPECT_EQ(must(to_webp_glb(tank, coarse)),
            must(to_plain_glb(must(decode_composition(tank, coarse)), tank.description().parts,
                              tank.description().name)));
}

}  // namespace
}  // namespace repnet

#include <glm/geometric.hpp>

#include "converters/gltf_writer.hpp"
#include "converters/workbench.hpp"
#include "repnet/plain_glb.hpp"
#include "support/gltf_validator.hpp"
#include "support/toy_tank.hpp"

namespace repnet::test {
namespace {

using MapKind = Material::Map::Kind;

class Gltf : public Workbench {
 protected:
  using Json = nlohmann::json;

  Gltf() { options.assemble.texture_quality.lossless = true; }

  [[nodiscard]] Packed pack_case(const std::string& name) const {
    return pack(source_path("tests/converters/gltf_cases/" + name + ".gltf"));
  }

  [[nodiscard]] Packed pack_written() const { return pack(write("model.glb", file.glb())); }

  /// A hull of 6 x 2 x 1 m, whose second UVs are half of its first.
  static Primitive hull() {
    Primitive box = toy_box({-1, 0, -3}, {1, 1, 3});
    for (const glm::vec2& uv : box.uvs) box.second_uvs.push_back(uv / 2.0F);
    return box;
  }

  /// The first material that `is_wanted`.
  static Material material_where(const Packed& packed,
                                 const std::function<bool(const Material&)>& is_wanted) {
    for (const Material& material : packed.finest().mesh->materials) {
      if (is_wanted(material)) return material;
    }
    throw std::runtime_error{"there is no such material"};
  }
  static Material first_material(const Packed& packed) {
    return packed.finest().mesh->materials.at(0);
  }

  /// Of the UVs of the faces that have a texture.
  static Bounds uv_bounds(const Packed& packed) {
    Bounds bounds;
    const Model model = packed.finest();
    for (const Primitive& primitive : model.mesh->primitives) {
      for (const glm::vec2& uv : primitive.uvs) bounds.include({uv, 0});
    }
    return bounds;
  }

  GltfWriter file;
};

Image two_pixels(std::uint8_t first) {
  return {2, 1, {first, 60, 200, 255, 250, 120, 220, 255}};
}

TEST_F(Gltf, AColourOfThreeComponentsIsOpaque) {
  for (const char* name : {"colour_vec3/colour_vec3", "colour_vec3/colour_vec3_mask"}) {
    const Model model = pack_case(name).finest();
    EXPECT_EQ(model.mesh->materials.at(0).alpha, Material::Alpha::opaque);
    for (const glm::vec4& colour : model.mesh->primitives.at(0).colours) EXPECT_EQ(colour.a, 1);
  }
}

TEST_F(Gltf, AnAlphaCutoffIsCarried) {
  const Material material = first_material(pack_case("cutoff/cutoff"));
  EXPECT_EQ(material.alpha, Material::Alpha::mask);
  EXPECT_FLOAT_EQ(material.alpha_cutoff, 0.1F);
}

TEST_F(Gltf, GlassIsClearEvenToARendererThatKnowsNoTransmission) {
  const Material glass = material_where(pack_case("glass/transmission"), [](const Material& one) {
    return one.transmission.has_value();
  });
  EXPECT_EQ(glass.transmission, Material::Transmission{});
  EXPECT_EQ(glass.alpha, Material::Alpha::blend);
  EXPECT_LT(glass.colour.a, 0.25F);
}

TEST_F(Gltf, EachInstanceIsDrawn) {
  EXPECT_EQ(pack_case("instancing/truck").states(), "intact=96");
}

TEST_F(Gltf, Ktx2AndVariantsThatNothingSelectsAreNamedAsLost) {
  EXPECT_TRUE(contains(pack_case("ktx2/ktx2").warnings(), "it is KTX2"));
  EXPECT_TRUE(contains(pack_case("variants/variants").warnings(), "left out: 'green'"));
}

TEST_F(Gltf, AClipTurnsAndLiftsItsNodeAlongACubicSpline) {
  const Packed packed = pack_case("clip/clip");
  const Animation clip =
      must(decode_animation(packed.vehicle.blob(*packed.part("ramp").joints.at(0).clip).bytes()));
  EXPECT_TRUE(near(clip.key_at(0, 1).about({}) * glm::vec4{0, 0, 3, 1}, {0, -2, 0}));
  EXPECT_NEAR(clip.key_at(0, 0.2).translation.y, 0.104, 0.002) << "3t² - 2t³";
}

TEST_F(Gltf, TheRemedyForKtx2Works) {
  const auto model =
      write("ktx2.gltf", read_text(source_path("tests/converters/gltf_cases/ktx2/ktx2.gltf")));
  ASSERT_TRUE(
      contains(pack(model).warnings(), "save the picture as 'ktx2_0.png' beside the model"));

  write("ktx2_0.png", plain_png(200));

  options.strict = true;
  EXPECT_EQ(pack(model).finest().textures.at(0)->rgba[0], 200);
}

TEST_F(Gltf, DefaultMorphWeightsShapeTheMesh) {
  EXPECT_TRUE(near(pack_case("morph/morph").report.extent_m, {6, 3, 4}));
}

TEST_F(Gltf, NormalisedAndTransformedUvsPlaceTheTexture) {
  EXPECT_TRUE(near(uv_bounds(pack_case("short_uvs/truck")).max, {1, 1, 0}));
  const Bounds turned = uv_bounds(pack_case("uv_rotation/truck"));
  EXPECT_TRUE(near(turned.min, {0, 0.5, 0}));
  EXPECT_TRUE(near(turned.max, {0.5, 1, 0}));
}

TEST_F(Gltf, JointsPlaceASkinAndARigidPieceOnABoneIsAPart) {
  EXPECT_TRUE(near(pack_case("skin/truck").report.extent_m, {6, 2.4, 2}));
  const Packed truck = pack_case("skin_parts/truck");
  EXPECT_EQ(truck.parts(), "turret=4096");
  EXPECT_FALSE(truck.bounds_of("turret").empty());
}

TEST_F(Gltf, SpecularGlossinessBecomesMetallicRoughness) {
  const Material paint = first_material(pack_case("spec_gloss/specgloss"));
  EXPECT_EQ(paint.metallic, 0);
  EXPECT_FLOAT_EQ(paint.roughness, 0.9F);

  const Json gold{
      {"diffuseFactor", {0, 0, 0, 1}},
      {"specularFactor", {1, 0.766, 0.336}},
      {"specularGlossinessTexture", {{"index", file.texture({1, 1, {255, 255, 255, 204}})}}}};
  file.show({{"mesh", file.mesh(hull(), {{"extensions",
                                          {{"KHR_materials_pbrSpecularGlossiness", gold}}}})}});
  const Model model = pack_written().finest();
  EXPECT_EQ(model.textures.at(0)->rgba, (Bytes{255, 227, 157, 255}));
  EXPECT_EQ(model.maps.at(0)->rgba, (Bytes{255, 51, 255, 255}));
}

TEST_F(Gltf, AWebpTextureIsRead) {
  options.strict = true;
  EXPECT_EQ(pack_case("webp/webp").report.textures, 1U);
}

TEST_F(Gltf, EachKindOfMapKeepsItsPixelsFactorUvSetAndTransformThroughPackingAndExport) {
  REPNET_REQUIRE_GLTF_VALIDATOR();
  const Json turn{{"offset", {0.25, 0.5}}, {"rotation", 0.5}, {"scale", {2, -3}}};
  std::uint8_t count = 0;
  const auto map = [&](Json more = Json::object()) {
    more["index"] = file.texture(two_pixels(count));
    more["texCoord"] = count++ % 2;
    more["extensions"]["KHR_texture_transform"] = turn;
    return more;
  };
  Json material{
      {"normalTexture", map({{"scale", 0.5}})},
      {"occlusionTexture", map({{"strength", 0.5}})},
      {"pbrMetallicRoughness", {{"metallicRoughnessTexture", map()}, {"metallicFactor", 0.5}}},
      {"emissiveTexture", map()},
      {"emissiveFactor", {0.5, 1, 1}}};
  material["pbrMetallicRoughness"]["baseColorTexture"]["index"] = file.texture(two_pixels(99));
  Json& more = material["extensions"];
  more["KHR_materials_clearcoat"] = {{"clearcoatTexture", map()},
                                     {"clearcoatRoughnessTexture", map()},
                                     {"clearcoatNormalTexture", map({{"scale", 0.5}})},
                                     {"clearcoatFactor", 0.5},
                                     {"clearcoatRoughnessFactor", 0.5}};
  more["KHR_materials_sheen"] = {{"sheenColorTexture", map()},
                                 {"sheenRoughnessTexture", map()},
                                 {"sheenColorFactor", {0.5, 0, 0}},
                                 {"sheenRoughnessFactor", 0.5}};
  more["KHR_materials_transmission"] = {{"transmissionTexture", map()},
                                        {"transmissionFactor", 0.5}};
  more["KHR_materials_specular"] = {{"specularTexture", map()},
                                    {"specularColorTexture", map()},
                                    {"specularFactor", 0.5},
                                    {"specularColorFactor", {0.5, 1, 1}}};
  more["KHR_materials_ior"]["ior"] = 1.25;
  more["KHR_materials_emissive_strength"]["emissiveStrength"] = 4;
  file.show({{"mesh", file.mesh(hull(), material)}});
  options.strict = true;

  const Model packed = pack_written().finest();
  const auto exported = write("exported.glb", as_text(must(to_plain_glb(packed, {}, "Hull"))));

  const GltfVerdict verdict = validate_gltf(exported);
  EXPECT_EQ(verdict.errors, 0) << verdict.messages;
  for (const Model& model : {packed, pack(exported).finest()}) {
    const Material& got = model.mesh->materials.at(0);
    EXPECT_EQ(got.ior, 1.25F);
    EXPECT_EQ(got.emissive_strength, 4);
    EXPECT_EQ(*model.textures.at(got.texture.value()), two_pixels(99));
    ASSERT_EQ(got.maps.size(), Material::Map::kind_count);
    for (const Material::Map& one : got.maps) {
      SCOPED_TRACE(to_string(one.kind));
      EXPECT_EQ(*model.maps.at(one.slot), two_pixels(static_cast<std::uint8_t>(one.kind)));
      EXPECT_EQ(one.uv_set, at(one.kind) % 2);
      EXPECT_EQ(one.factor.x, 0.5F);
      // The extension's own matrix, applied to (1, 1).
      EXPECT_TRUE(near({one.transform * glm::vec3{1}, 0}, {0.5669, -3.0916, 0}));
    }
    const Primitive& faces = model.mesh->primitives.at(0);
    for (std::size_t i = 0; i < faces.uvs.size(); ++i)
      EXPECT_EQ(faces.second_uvs.at(i), faces.uvs[i] / 2.0F);
  }
}

TEST_F(Gltf, ThePlainLookOfAMaterialWithMapsIsNeitherChromeNorGlowing) {
  const Image mostly_dull{3, 1, {0, 204, 0, 255, 0, 204, 0, 255, 0, 0, 255, 255}};
  const Image one_lamp{3, 1, {0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255, 255}};
  const Json material{{"pbrMetallicRoughness",
                       {{"metallicRoughnessTexture", {{"index", file.texture(mostly_dull)}}}}},
                      {"emissiveTexture", {{"index", file.texture(one_lamp)}}},
                      {"emissiveFactor", {1, 1, 1}}};
  file.show({{"mesh", file.mesh(hull(), material)}});

  const Packed packed = pack_written();

  const Material plain = first_material(packed);
  EXPECT_EQ(plain.metallic, 0);
  EXPECT_FLOAT_EQ(plain.roughness, 0.8F);
  EXPECT_EQ(plain.emissive, glm::vec3{0});
  EXPECT_FALSE(plain.texture);
  EXPECT_TRUE(packed.state("intact").levels[0].textures.empty());
  EXPECT_EQ(packed.finest("destroyed").mesh->materials.at(0).map(MapKind::emissive), nullptr);
}

TEST_F(Gltf, WhatIsAllButOpaqueIsOpaqueAndUnlitIsCarried) {
  const Json material{{"alphaMode", "BLEND"},
                      {"pbrMetallicRoughness", {{"baseColorFactor", {1, 0, 0, 0.996}}}},
                      {"extensions", {{"KHR_materials_unlit", Json::object()}}}};
  file.show({{"mesh", file.mesh(hull(), material)}});
  write("paint.mtl", "newmtl paint\nKd 1 0 0\nd 0.996\n");
  write("box.obj", "mtllib paint.mtl\nusemtl paint\n" + obj_box("hull", {-1, 0, -3}, {1, 1, 3}));

  EXPECT_EQ(first_material(pack_written()).alpha, Material::Alpha::opaque);
  EXPECT_TRUE(first_material(pack_written()).unlit);
  EXPECT_EQ(first_material(pack("box.obj")).alpha, Material::Alpha::opaque);
}

TEST_F(Gltf, SparseAccessorsStripsAndFansAreRead) {
  const std::vector<glm::vec3> corners{{0, 0, 0}, {2, 0, 0}, {0, 1, 0}, {2, 1, 0}, {9, 9, 9}};
  const std::size_t positions = file.accessor(corners, "VEC3");
  file.json["accessors"][positions]["sparse"] = {
      {"count", 1},
      {"indices",
       {{"bufferView", file.view(std::vector<std::uint8_t>{4})}, {"componentType", 5121}}},
      {"values", {{"bufferView", file.view(std::vector{glm::vec3{0, 1, 4}})}}}};
  const Json attributes{{"POSITION", positions}};
  const std::size_t fan = file.accessor(std::vector<std::uint8_t>{0, 2, 4, 1}, "SCALAR", 5121);
  const Json primitives =
      Json::array({{{"attributes", attributes}, {"mode", 5}},
                   {{"attributes", attributes}, {"mode", 6}, {"indices", fan}}});
  file.show({{"mesh", file.add("meshes", {{"primitives", primitives}})}});

  const Packed packed = pack_written();

  EXPECT_EQ(packed.states(), "intact=5");
  EXPECT_TRUE(near(packed.report.extent_m, {4, 2, 1}));
  const Model model = packed.finest();
  const std::vector<glm::vec3>& normals = model.mesh->primitives.at(0).normals;
  const auto faces_back = [](const glm::vec3& normal) { return normal.z < -0.9F; };
  EXPECT_TRUE(std::ranges::none_of(normals, faces_back));
}

TEST_F(Gltf, WhatGltfpackCompressesIsTheSameModel) {
  REPNET_REQUIRE(is_installed("gltfpack"), "gltfpack");
  const std::filesystem::path original =
      build_path("share/repnet/samples/helicopter/helicopter.glb");
  const std::filesystem::path compressed = write("compressed.glb", "");
  ASSERT_EQ(run({"gltfpack", "-cc", "-kn", "-i", original, "-o", compressed}).status, 0);
  ASSERT_TRUE(contains(read_text(compressed), "EXT_meshopt_compression"));

  const Packed wanted = pack(original);
  const Packed got = pack(compressed);

  EXPECT_TRUE(near(got.report.extent_m, wanted.report.extent_m));
  EXPECT_NEAR(got.state("intact").levels[0].triangles, wanted.state("intact").levels[0].triangles,
              20);
  EXPECT_EQ(got.finest().maps.size(), wanted.finest().maps.size());
}

TEST_F(Gltf, EveryTriangleOfTheDracoAndQuantisedModelsIsAccountedFor) {
  REPNET_REQUIRE_SHARED();
  for (const auto& [name, triangles] :
       std::map<std::string, std::uint64_t>{{"milk-truck/CesiumMilkTruck.gltf", 3624},
                                            {"chassis/chassis-draco.glb", 5822},
                                            {"tank/tank.glb", 5878},
                                            {"soldier/soldier.glb", 7898}}) {
    const Packed packed = pack(shared_path("modern/" + name));
    const convert::PackReport& report = packed.report;
    EXPECT_EQ(report.source_triangles, triangles) << name;
    EXPECT_EQ(report.states[0].triangles + report.degenerate_triangles + report.repeated_triangles,
              triangles);
  }
}

TEST_F(Gltf, TheFirstVersionStillPacks) {
  const std::vector<glm::vec3> corners{{0, 0, 0}, {2, 0, 0}, {0, 1, 4}};
  file.view(corners);
  write("old.bin", file.binary);
  write("old.gltf",
        R"({"asset": {"version": "1.0"}, "scene": "s", "scenes": {"s": {"nodes": ["n"]}},
    "nodes": {"n": {"meshes": ["m"]}},
    "meshes": {"m": {"primitives": [{"attributes": {"POSITION": "a"}, "mode": 4}]}},
    "accessors": {"a": {"bufferView": "v", "byteOffset": 0, "componentType": 5126, "count": 3, "type": "VEC3"}},
    "bufferViews": {"v": {"buffer": "b", "byteOffset": 0, "byteLength": 36}},
    "buffers": {"b": {"uri": "old.bin", "byteLength": 36}}})");

  EXPECT_EQ(pack("old.gltf").states(), "intact=1");
}

TEST_F(Gltf, WhatIsNotCarriedIsAWarningAndWhatCannotBeReadIsNamed) {
  file.show(
      {{"mesh", file.mesh(hull(), {{"extensions", {{"KHR_materials_volume", Json::object()}}}})}});
  file.add("nodes", {{"name", "spare"}, {"mesh", 0}});
  file.add("animations", {{"name", "wave"}});
  file.json["extensions"]["KHR_lights_punctual"]["lights"][0] = {{"type", "directional"}};
  file.json["nodes"][0]["extensions"]["KHR_lights_punctual"]["light"] = 0;
  const std::string warnings = pack_written().warnings();
  for (const char* loss :
       {"KHR_materials_volume", "'spare'", "'wave'", "a light with no position"}) {
    EXPECT_TRUE(contains(warnings, loss));
  }

  const auto refusal = [this](const Json& change) {
    GltfWriter changed = file;
    changed.json.merge_patch(change);
    return attempt(write("changed.glb", changed.glb()));
  };
  EXPECT_TRUE(fails(refusal({{"extensionsRequired", {"ACME_wavelets"}}}), Errc::unsupported,
                    "ACME_wavelets"));
  EXPECT_TRUE(fails(refusal({{"asset", {{"version", "1.0"}}}}), Errc::unsupported, "glTF 1.0"));
  EXPECT_TRUE(
      fails(refusal({{"nodes", {{{"children", {0}}}}}}), Errc::malformed, "its own ancestor"));
  EXPECT_TRUE(
      fails(attempt(write("cut.glb", file.glb().substr(0, 500))), Errc::malformed, "truncated"));
}

}  // namespace
}  // namespace repnet::test

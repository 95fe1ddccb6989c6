#include <fmt/format.h>

#include "converters/model_checks.hpp"

namespace repnet::test {
namespace {

using convert::Scene;
using convert::Surface;

/// "kind=file" for each image of the surface.
std::string images_on(const Scene& scene, const Surface& surface) {
  std::string text;
  const auto add = [&](std::string_view kind, std::uint32_t slot) {
    text += fmt::format(" {}={}", kind, scene.textures.at(slot).name);
  };
  if (surface.material.texture) add("colour", *surface.material.texture);
  if (surface.opacity_map) add("opacity", *surface.opacity_map);
  for (const Material::Map& map : surface.material.maps) add(to_string(map.kind), map.slot);
  constexpr std::array raw_kinds{"metallic", "roughness", "glossiness", "bump"};
  for (const convert::RawMap& raw : surface.raw_maps) {
    add(raw_kinds.at(static_cast<std::size_t>(raw.kind)), raw.map.slot);
  }
  for (const std::uint32_t slot : surface.other_maps) add("other", slot);
  return text.erase(0, 1);
}

class LegacyMaps : public ModelCases {
 protected:
  Scene painted_box(std::string_view library) const {
    write("box.mtl", library);
    return scene_of(
        write("box.obj", "mtllib box.mtl\nusemtl m\n" + obj_box("box", {0, 0, 0}, {1, 1, 2})));
  }
};

TEST_F(LegacyMaps, ObjGivesEachItsRoleAndFactor) {
  const Scene scene = painted_box(
      "newmtl m\nKe 1 0 0\nPm 0.25\nmap_Kd c.png\nmap_Ka c.png\nmap_d o.png\nnorm -bm 0.5 n.png\n"
      "map_Ke e.png\nmap_Pr r.png\nmap_Pm m.png\nmap_Ks my spec.png\ndisp d.png\n");
  const Surface& surface = surface_of(scene, "box");
  EXPECT_EQ(images_on(scene, surface),
            "colour=c.png opacity=o.png normal=n.png emissive=e.png specularColor=my spec.png "
            "metallic=m.png roughness=r.png other=d.png");
  EXPECT_EQ(surface.material.maps.at(0).factor.x, 0.5F);
  EXPECT_EQ(surface.material.maps.at(1).factor, (glm::vec3{1, 0, 0}));
  EXPECT_EQ(surface.material.metallic, 0.25F);
}

TEST_F(LegacyMaps, ObjsReachThePackedVehicleOrGetAWarning) {
  const std::string chart = read_text(source_path("tests/converters/cases/chart.png"));
  for (const char* name : {"n.png", "e.png", "r.png", "d.png"}) write(name, chart);
  static_cast<void>(painted_box("newmtl m\nnorm n.png\nmap_Ke e.png\nmap_Pr r.png\ndisp d.png\n"));
  const Packed packed = pack("box.obj");
  const Model model = packed.finest();
  using enum Material::Map::Kind;
  for (const auto kind : {normal, emissive, metallic_roughness}) {
    EXPECT_NE(model.mesh->materials.at(0).map(kind), nullptr) << to_string(kind);
  }
  EXPECT_EQ(packed.report.warnings.size(), 1U);
  EXPECT_TRUE(contains(packed.warnings(), "d.png"));
}

TEST_F(LegacyMaps, BlendersShininessIsRoughness) {
  const std::string maps = "newmtl m\nmap_Ns r.png\nmap_Bump b.png\n";
  const Scene usual = painted_box(maps);
  EXPECT_EQ(images_on(usual, surface_of(usual, "box")), "bump=b.png glossiness=r.png");
  EXPECT_FALSE(surface_of(usual, "box").geometry.uvs.empty());
  const Scene blender = painted_box("# Blender 3.4.1 MTL File: 'None'\n" + maps);
  EXPECT_EQ(images_on(blender, surface_of(blender, "box")), "bump=b.png roughness=r.png");
}

TEST_F(LegacyMaps, AMapsTransformAppliesAfterTheColoursHasBeenBakedIn) {
  const Scene plain = painted_box("newmtl m\nmap_Kd c.png\n");
  const Scene scene =
      painted_box("newmtl m\nmap_Kd -s 2 4 -o 0.5 0.25 0 c.png\nnorm -s 3 5 1 -clamp on n.png\n");
  const Surface& surface = surface_of(scene, "box");
  const Material::Map& normal = surface.material.maps.at(0);
  EXPECT_EQ(normal.wrap_u, Material::Wrap::clamp);
  for (std::size_t i = 0; i < surface.geometry.uvs.size(); ++i) {
    const glm::vec2 flipped = surface_of(plain, "box").geometry.uvs.at(i);
    const float u = flipped.x;
    const float v = 1 - flipped.y;
    const glm::vec3 stored{surface.geometry.uvs[i], 1};
    EXPECT_TRUE(near(stored, {2 * u + 0.5, 1 - (4 * v + 0.25), 1}));
    EXPECT_TRUE(near({normal.transform * stored, 1}, {3 * u, 1 - 5 * v, 1}));
  }
}

TEST_F(LegacyMaps, AnOpacityMapThatLiesDifferentlyCannotBeCarried) {
  const Scene scene = painted_box("newmtl m\nmap_Kd c.png\nmap_d -s 2 2 o.png\n");
  EXPECT_EQ(images_on(scene, surface_of(scene, "box")), "colour=c.png other=o.png");
}

TEST_F(LegacyMaps, FbxGivesEachItsRole) {
  std::string textures;
  std::string links;
  int id = 2000;
  for (const char* property : {"DiffuseColor", "NormalMap", "EmissiveColor", "ShininessExponent",
                               "TransparentColor", "VectorDisplacementColor"}) {
    textures +=
        fmt::format("Texture: {0}, \"Texture::t\", \"\" {{\nRelativeFilename: \"{1}.png\"\n}}\n",
                    ++id, property);
    links += fmt::format("C: \"OP\",{},1001, \"{}\"\n", id, property);
  }
  const Scene scene = scene_of(edited("fbx_transparency/truck.fbx", "}\nConnections:  {\n",
                                      textures + "}\nConnections:  {\n" + links));
  EXPECT_EQ(images_on(scene, surface_of(scene, "hull")),
            "colour=DiffuseColor.png opacity=TransparentColor.png normal=NormalMap.png "
            "emissive=EmissiveColor.png glossiness=ShininessExponent.png "
            "other=VectorDisplacementColor.png");
}

TEST_F(LegacyMaps, ColladaGivesEachItsRoleAndConstantShadingIsUnlit) {
  std::string text = read_text(
      edited("dae_hole/truck.dae", "<phong><diffuse><color>0.3 0.4 0.2 1</color></diffuse></phong>",
             R"(<phong><emission><texture texture="e" texcoord="UV"/></emission></phong><extra>)"
             R"(<technique profile="FCOLLADA"><bump><texture texture="b" texcoord="UV"/></bump>)"
             "</technique></extra>"));
  const std::string_view top = "<phong><diffuse><color>0.2 0.4 0.8 1</color></diffuse></phong>";
  text.replace(text.find(top), top.size(),
               "<constant><emission><color>1 0 0 1</color></emission></constant>");
  text.insert(text.find("<library_effects>"),
              R"(<library_images><image id="e"><init_from>e.png</init_from></image>)"
              R"(<image id="b"><init_from>b.png</init_from></image></library_images>)");
  const Scene scene = scene_of(write("truck.dae", text));
  EXPECT_EQ(images_on(scene, surface_of(scene, "hull")), "emissive=e.png bump=b.png");
  const Material& deck = surface_of(scene, "deck").material;
  EXPECT_TRUE(deck.unlit);
  EXPECT_EQ(deck.colour, (glm::vec4{1, 0, 0, 1}));
}

/// A triangle whose second set of coordinates is its first, doubled.
std::string osg_triangle(std::string_view name, std::string_view state) {
  return fmt::format(
      "Geode {{\nname \"{}\"\nStateSet {{\n{}}}\nGeometry {{\nPrimitiveSets 1 {{\n"
      "DrawArrays TRIANGLES 0 3\n}}\nVertexArray Vec3Array 3 {{\n0 0 0\n1 0 0\n0 2 0\n}}\n"
      "TexCoordArray 0 Vec2Array 3 {{\n0 0\n1 0\n0 1\n}}\n"
      "TexCoordArray 1 Vec2Array 3 {{\n0 0\n2 0\n0 2\n}}\n}}\n}}\n",
      name, state);
}

TEST_F(LegacyMaps, OsgTakesRolesFromSamplersAndFileNames) {
  std::string state = "Uniform {\nname \"normalMap\"\ntype sampler2D 1 IntArray 1 {\n1\n}\n}\n";
  int unit = 0;
  for (const char* file : {"c.png", "n.png", "hull_spec.png", "dirt.png"}) {
    state += fmt::format("textureUnit {} {{\nGL_TEXTURE_2D ON\nTexture2D {{\nfile \"{}\"\n}}\n}}\n",
                         unit++, file);
  }
  const Scene scene = scene_of(write("a.osg", osg_triangle("a", state)));
  const Surface& surface = surface_of(scene, "a");
  EXPECT_EQ(images_on(scene, surface),
            "colour=c.png specularColor=hull_spec.png bump=n.png other=dirt.png");
  EXPECT_EQ(surface.raw_maps.at(0).map.uv_set, 1U);
  EXPECT_EQ(surface.geometry.second_uvs.at(1), (glm::vec2{2, 1}));
}

TEST_F(LegacyMaps, LightingThatIsOffMeansUnlitUnlessMostOfTheModelHasItOff) {
  const std::string lamp = osg_triangle("lamp", "GL_LIGHTING OFF\n");
  const Scene mixed =
      scene_of(write("a.osg", "Group {\n" + osg_triangle("hull", "") + lamp + "}\n"));
  EXPECT_TRUE(surface_of(mixed, "lamp").material.unlit);
  EXPECT_FALSE(surface_of(mixed, "hull").material.unlit);
  EXPECT_FALSE(surface_of(scene_of(write("b.osg", lamp)), "lamp").material.unlit);
}

}  // namespace
}  // namespace repnet::test

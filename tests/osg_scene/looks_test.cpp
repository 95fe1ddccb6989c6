#include <osg/Material>
#include <osg/TriangleFunctor>
#include <osgSim/LightPointNode>
#include <osgSim/MultiSwitch>
#include <random>
#include <set>

#include "osg_scene/stock_osg.hpp"
#include "repnet/appearance_fields.hpp"
#include "repnet/scene/axes.hpp"
#include "repnet/scene/colour.hpp"
#include "support/gltf_validator.hpp"
#include "support/toy_features.hpp"
#include "support/toy_tank.hpp"

namespace repnet::scene {
namespace {

using namespace test;

/// A triangle's middle and its area vector in centimetres, its colours in 16ths, and its texel.
using Facet = std::array<long, 13>;

Facet facet_of(const std::array<osg::Vec3f, 3>& corners, const osg::Vec3f& diffuse,
               const osg::Vec3f& glow, int texel) {
  Facet facet{texel};
  const osg::Vec3f middle = (corners[0] + corners[1] + corners[2]) / 3;
  const osg::Vec3f area = (corners[1] - corners[0]) ^ (corners[2] - corners[0]);
  for (int i = 1; const osg::Vec3f& numbers : {middle * 100, area * 100, diffuse * 16, glow * 16}) {
    for (int axis = 0; axis < 3; ++axis) facet.at(i++) = std::lround(numbers[axis] + 0.123F);
  }
  return facet;
}

/// What a viewer close by would draw.
class Drawn : public osg::NodeVisitor {
 public:
  explicit Drawn(osg::Node& graph) : osg::NodeVisitor{TRAVERSE_ACTIVE_CHILDREN} {
    graph.accept(*this);
  }

  void apply(osg::Node& node) override {
    if (const auto* points = dynamic_cast<osgSim::LightPointNode*>(&node))
      lights.push_back(points->getLightPoint(0));
    traverse(node);
  }

  void apply(osg::Drawable& drawable) override {
    const osg::ref_ptr<osg::StateSet> state = new osg::StateSet;
    for (const osg::Node* node : getNodePath()) {
      if (node->getStateSet() != nullptr) state->merge(*node->getStateSet());
    }
    const auto& material =
        dynamic_cast<osg::Material&>(*state->getAttribute(osg::StateAttribute::MATERIAL));
    auto* texture =
        dynamic_cast<osg::Texture2D*>(state->getTextureAttribute(0, osg::StateAttribute::TEXTURE));
    const auto rgb = [](const osg::Vec4f& c) { return osg::Vec3f{c.r(), c.g(), c.b()}; };
    const osg::Matrix place = osg::computeLocalToWorld(getNodePath());
    osg::TriangleFunctor<Triangles> triangles;
    drawable.accept(triangles);
    for (const auto& [a, b, c] : triangles.list) {
      facets.insert(facet_of({a * place, b * place, c * place},
                             rgb(material.getDiffuse(osg::Material::FRONT)),
                             rgb(material.getEmission(osg::Material::FRONT)),
                             texture != nullptr ? texture->getImage()->data()[0] : -1));
    }
  }

  std::multiset<Facet> facets;
  std::vector<osgSim::LightPoint> lights;

 private:
  struct Triangles {
    std::vector<std::array<osg::Vec3f, 3>> list;

    void operator()(const osg::Vec3f& a, const osg::Vec3f& b, const osg::Vec3f& c) {
      if (a != b && b != c && c != a) list.push_back({a, b, c});
    }
  };
};

/// What a client would draw.
std::multiset<Facet> facets_for(const Representation& vehicle, std::uint32_t bits) {
  const Description& description = vehicle.description();
  const Model model = must(decode_composition(
      vehicle, {description, depict(description, description.conditions_type(), bits), 0}));
  const auto srgb = [](const glm::vec3& c) {
    return osg::Vec3f{to_srgb(c.r), to_srgb(c.g), to_srgb(c.b)};
  };
  std::multiset<Facet> facets;
  for (const Primitive& primitive : model.mesh->primitives) {
    const Material& material = model.mesh->materials[primitive.material];
    const auto corner = [&](std::size_t i) {
      return to_osg(primitive.positions[primitive.indices[i]]);
    };
    for (std::size_t i = 0; i < primitive.indices.size(); i += 3) {
      facets.insert(facet_of({corner(i), corner(i + 1), corner(i + 2)}, srgb(material.colour),
                             srgb(material.emissive),
                             material.texture ? model.textures[*material.texture]->rgba[0] : -1));
    }
  }
  return facets;
}

/// As an image generator would: each switch's mask is the value of the field that it names.
void set_switches(osg::Node& graph, std::uint32_t bits) {
  for (osgSim::MultiSwitch* choice : all<osgSim::MultiSwitch>(graph)) {
    if (choice->getName() == "damage") continue;
    const std::string name = choice->getName().substr(3);
    ASSERT_EQ(choice->getDescriptions(), Comments{"@dis switch " + name});
    const std::uint32_t mask = appearance::find_field({}, name)->mask;
    unsigned value = 0;
    for (int bit = 31; bit >= 0; --bit) {
      if ((mask >> bit & 1) != 0) value = 2 * value + (bits >> bit & 1);
    }
    choice->setActiveSwitchSet(value);
  }
}

template <class Change>
Representation carrier_with(Change change) {
  const Representation carrier = toy_carrier();
  RepresentationBuilder builder;
  for (std::size_t i = 0; i < carrier.blobs.size(); ++i)
    builder.add(to_bytes(carrier.blobs[i].bytes()), carrier.description().blobs[i].media_type);
  Description description = carrier.description();
  change(description);
  return must(builder.build(description));
}

std::vector<Condition> field_is(std::string_view field, std::string_view value = "true") {
  return must(appearance::conditions_for({}, field, value));
}

TEST_P(StockOsgReads, SwitchesThatShowWhatAClientDrawsForAnyAppearance) {
  const Representation vehicle = carrier_with([](Description& description) {
    description.switches[1].when = appearance::both(field_is("tent"), field_is("hatch", "open"));
    description.switches[1].when.push_back(field_is("ramp").front());
    description.liveries.push_back(
        {"plain", field_is("concealed"), description.liveries[0].images});
    description.lights.push_back({.name = "brake",
                                  .when = field_is("brake_lights"),
                                  .colour = {1, 0, 0},
                                  .materials = {"lamp", "trim"}});
  });
  const auto graph = exported(vehicle);
  EXPECT_EQ(Drawn{*graph}.facets, facets_for(vehicle, 0));

  std::mt19937 random{1278};
  for (int trial = 0; trial < 100; ++trial) {
    const auto bits = static_cast<std::uint32_t>(random());
    set_switches(*graph, bits);
    const Drawn drawn{*graph};
    ASSERT_EQ(drawn.facets, facets_for(vehicle, bits)) << bits;
    ASSERT_EQ(drawn.lights.size(),
              std::ranges::count_if(vehicle.description().lights, [&](const Light& light) {
                return !light.is_covert && any_holds(light.when, bits);
              }));
  }
}

TEST_P(StockOsgReads, ALightWithItsPlaceColourConeAndFlashing) {
  const Representation vehicle = carrier_with([](Description& description) {
    description.lights[0].period_s = 2;
    description.lights[0].flash_s = 0.5;
    description.lights[0].phase_s = 0.25;
  });
  const auto graph = exported(vehicle);
  const std::uint32_t bits = field_is("head_lights").front().value;
  EXPECT_TRUE(Drawn{*graph}.lights.empty());
  set_switches(*graph, bits);
  const osgSim::LightPoint point = Drawn{*graph}.lights.at(0);

  EXPECT_TRUE(near(point._position, {0, 2.25F, 1}));
  EXPECT_NEAR(point._color.g(), to_srgb(0.5F), 0.01);
  EXPECT_EQ(point._radius, 0.125F);
  EXPECT_EQ((*point._sector)({std::sin(0.3F), std::cos(0.3F), 0}), 1);  // Half its cone is 0.35.
  EXPECT_EQ((*point._sector)({std::sin(0.4F), std::cos(0.4F), 0}), 0);
  for (const double time_s : {4.1, 4.4, 4.7, 4.9, 5.9}) {
    EXPECT_EQ(point._blinkSequence->color(time_s, 0.001).a() > 0.5,
              vehicle.description().lights[0].is_lit(bits, time_s))
        << time_s;
  }
}

TEST_P(StockOsgReads, OneLookWithItsLightsForAnAppearance) {
  const std::uint32_t bits = field_is("head_lights").front().value | field_is("tent").front().value;
  const auto graph = exported(toy_carrier(), {.appearance = bits});

  EXPECT_TRUE(all<osgSim::MultiSwitch>(*graph).empty());
  EXPECT_EQ(Drawn{*graph}.facets, facets_for(toy_carrier(), bits));
  EXPECT_EQ(Drawn{*graph}.lights.size(), 1);
}

TEST_P(StockOsgReads, TheLookAtRestForOneStateAndLevelAndIsToldSo) {
  const Selection selection{.state = "intact", .level = 0};
  const auto graph = exported(toy_carrier(), selection);

  EXPECT_TRUE(all<osgSim::MultiSwitch>(*graph).empty());
  EXPECT_EQ(Drawn{*graph}.facets, facets_for(toy_carrier(), 0));
  EXPECT_TRUE(
      contains(omissions_of(toy_carrier().description(), "a.flt", selection).visible.at(0).what,
               "off at rest"));
}

TEST_P(StockOsgReads, TheLookAtRestIfAConditionReadsTooMuchAndIsToldSo) {
  const Representation vehicle = carrier_with(
      [](Description& description) { description.switches[1].when = {{0xFFFF'FFFF, 1}}; });

  EXPECT_EQ(Drawn{*exported(vehicle)}.facets, facets_for(vehicle, 0));
  EXPECT_TRUE(
      contains(omissions_of(vehicle.description(), "a.osgb").visible.at(0).remedy, "intricate"));
}

/// Boxes of 24 vertices, each on a part of its own, with the last taller by `stretch_m`.
Representation row_of_boxes(std::uint32_t count, float stretch_m = 0) {
  Mesh mesh{{{}}, {}};
  Description description;
  for (std::uint32_t i = 0; i < count; ++i) {
    const glm::vec3 corner{2 * i, 0, 0};
    mesh.primitives.push_back(
        toy_box(corner, corner + glm::vec3{1, i + 1 == count ? 1 + stretch_m : 1, 1}));
    mesh.primitives.back().part = PartIndex{i};
    description.parts.push_back({.name = "box" + std::to_string(i)});
  }
  return toy_vehicle(mesh, {}, description);
}

TEST_P(StockOsgReads, MovedCopiesInTheirPlacesAndANearCopyAsItIs) {
  const auto graph = exported(row_of_boxes(4, 0.01F));

  for (int i = 0; i < 4; ++i) {
    const osg::BoundingBox box = extent(*all<osg::Group>(*graph, "box" + std::to_string(i)).at(0));
    EXPECT_TRUE(near(box._max, {-2.0F * static_cast<float>(i), 1, i == 3 ? 1.01F : 1}));
  }
}

TEST_P(StockOsgReads, AMeshTooLargeForOneRecord) {
  Mesh mesh{{{}}, {{}}};
  Primitive& all_boxes = mesh.primitives[0];
  for (int i = 0; i < 100; ++i) {
    const glm::vec3 corner{i % 10, 0, i / 10};
    const Primitive box = toy_box(corner, corner + 0.5F);
    for (const std::uint32_t index : box.indices)
      all_boxes.indices.push_back(index + static_cast<std::uint32_t>(all_boxes.positions.size()));
    std::ranges::copy(box.positions, std::back_inserter(all_boxes.positions));
  }
  const Representation vehicle = toy_vehicle(mesh);

  EXPECT_EQ(Drawn{*exported(vehicle)}.facets, facets_for(vehicle, 0));
}

TEST(Export, AFltGivesFacesTheColoursOfTheirVerticesWhichOsgWouldLightAsWhite) {
  Mesh mesh{{{}}, {toy_box({}, {1, 1, 1})}};
  mesh.primitives[0].colours.assign(mesh.primitives[0].positions.size(), {1, 0, 0, 1});
  const TempFolder folder;
  must(export_vehicle(toy_vehicle(mesh), folder / "red.flt"));

  const Facet facet = *Drawn{*osgDB::readRefNodeFile(folder / "red.flt")}.facets.begin();

  EXPECT_EQ((std::array{facet[7], facet[8], facet[9]}), (std::array<long, 3>{16, 0, 0}));
}

TEST(Export, WhatRepeatsIsWrittenOnceAndEqualInputsGiveEqualBytes) {
  const Representation twice = carrier_with([](Description& description) {
    description.states.push_back(description.states[0]);
    description.states[1].name = "again";
  });
  for (const char* name : {"a.flt", "a.osgb"}) {
    const Draft once = must(draft_export(toy_carrier(), name));
    EXPECT_LT(2 * must(draft_export(twice, name)).content.size(), 3 * once.content.size()) << name;
    EXPECT_EQ(must(draft_export(toy_carrier(), name)).content, once.content) << name;
  }
  const auto size_for = [](std::uint32_t boxes) {
    return must(draft_export(row_of_boxes(boxes), "a.flt")).content.size();
  };
  EXPECT_LT(size_for(3) - size_for(2), 24 * 36);  // What the vertices of one more box would take.
}

TEST(Export, AGlbHasItsLiveriesAsValidVariants) {
  REPNET_REQUIRE_GLTF_VALIDATOR();
  const TempFolder folder;
  must(export_vehicle(toy_carrier(), folder / "a.glb"));

  const GltfVerdict verdict = validate_gltf(folder / "a.glb");

  EXPECT_EQ(verdict.errors + verdict.warnings, 0) << verdict.messages;
  EXPECT_TRUE(contains(read_text(folder / "a.glb"), R"("variants":[{"name":"winter"}])"));
}

}  // namespace
}  // namespace repnet::scene

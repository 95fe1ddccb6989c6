#include "model_builder.hpp"
#include "paint.hpp"

namespace repnet::samples {
namespace {

/// Stays 0 until `phase` reaches `from`, and is 1 from `to` onwards.
float during(float phase, float from, float to) {
  return glm::smoothstep(from, to, phase);
}

Animation::Key turned_by(float degrees, vec3 axis) {
  return {glm::angleAxis(glm::radians(degrees), axis)};
}

void add_airframe(ModelBuilder& builder, Paint grey) {
  const Paint radome = builder.plain("radome", 0x4A4F54, 0.6F);
  const Paint metal = builder.plain("nozzle", 0x3A3632, 0.4F);
  const Paint glass = builder.plain("canopy", 0x24343F, 0.1F);
  builder.add(grey, body({{-6.2, 0.55, -0.5, 0.55},
                          {-3.5, 0.95, -0.72, 0.7},
                          {0.5, 1.05, -0.78, 0.72},
                          {3.4, 0.66, -0.66, 0.6},
                          {5.2, 0.48, -0.45, 0.36}},
                         2.6F, 20));
  builder.add(radome,
              body({{5.2, 0.48, -0.45, 0.36}, {6.4, 0.3, -0.36, 0.16}, {7.4, 0.02, -0.2, -0.16}},
                   2.3F, 20));
  builder.add(glass, body({{1.9, 0.1, 0.5, 0.72},
                           {3.0, 0.38, 0.3, 1.12},
                           {4.0, 0.36, 0.2, 1.02},
                           {5.0, 0.08, 0.2, 0.42}},
                          2, 14));
  builder.add(metal, lathe(z_axis, {{-7.0, 0.3}, {-7.2, 0.42}, {-6.2, 0.54}}).moved({0, 0.02, 0}));

  const Shape wing =
      loft({aerofoil({0.8, 0, 1.6}, 5.4F, 0.3F), aerofoil({4.8, -0.05, -2.2}, 1.3F, 0.07F)});
  const Shape tailplane =
      loft({aerofoil({0.5, 0, -4.6}, 2.2F, 0.14F), aerofoil({2.7, -0.2, -6.3}, 0.8F, 0.05F)});
  const Shape fin =
      loft({aerofoil({0.5, 0, -3.0}, 3.2F, 0.18F), aerofoil({3.3, 0, -5.7}, 1.0F, 0.06F)})
          .turned(90, z_axis);
  const Shape intake = slab({{2.6, 0.2}, {2.2, -0.6}, {-1.5, -0.6}, {-1.5, 0.1}}, 0.7F, 1.3F);
  const Shape pylon =
      slab({{-0.3, -0.05}, {-0.6, -0.34}, {-2.4, -0.34}, {-2.6, -0.05}}, 2.96F, 3.04F);
  builder.add(grey, (wing + tailplane + intake + pylon).paired() + fin);
}

/// The doors open, the legs fold, and the doors shut again.
void add_gear(ModelBuilder& builder, Paint grey) {
  const Paint strut = builder.plain("strut", 0xD8D8D2, 0.4F);
  const Paint tyre = builder.plain("tyre", 0x222222);
  std::map<PartIndex, std::function<Animation::Key(float)>> moves;
  const auto add_leg = [&](const std::string& name, vec3 hinge, float radius, vec3 axis) {
    moves[builder.start(name + "_leg", hinge)] = [axis](float phase) {
      return turned_by(95 * during(phase, 0.25, 0.75), axis);
    };
    const vec3 hub{hinge.x, radius - 1.8F, hinge.z};
    builder.add(strut, rod(hinge, hub, 0.06F));
    builder.add(
        tyre,
        lathe(x_axis,
              {{-0.11, radius * 0.6F}, {-0.08, radius}, {0.08, radius}, {0.11, radius * 0.6F}})
            .moved(hub));
  };
  const auto add_door = [&](const std::string& name, vec3 hinge, vec3 size) {
    const float side = hinge.x < 0 ? -1 : 1;
    moves[builder.start(name + "_door", hinge)] = [side](float phase) {
      return turned_by(side * 85 * (during(phase, 0, 0.25) - during(phase, 0.75, 1)), z_axis);
    };
    builder.add(grey, box(hinge - vec3{side * size.x / 2, 0, 0}, size));
  };
  add_leg("nose", {0, -0.35, 3.9}, 0.25F, x_axis);
  add_door("nose", {0.22, -0.69, 2.9}, {0.44, 0.03, 1.5});
  for (const float side : {1.0F, -1.0F}) {
    add_leg(side > 0 ? "left" : "right", {side, -0.3, -1.5}, 0.34F, -x_axis);
    add_door(side > 0 ? "left" : "right", {side * 1.3F, -0.63, -0.45}, {0.5, 0.03, 1.5});
  }

  std::vector<PartIndex> nodes;
  nodes.reserve(moves.size());
  for (const auto& [node, move] : moves) nodes.push_back(node);
  builder.add_clip("raise_gear", 4, nodes,
                   [&](PartIndex node, float phase) { return moves.at(node)(phase); });
}

}  // namespace

void build_jet(ModelBuilder& builder) {
  const Image plates = picture(256, 256, [](vec2 uv) {
    return rgb(0x8C949B) * plating(uv, {4, 6}) * (1 + 0.05F * noise(uv, {3, 3}, 9));
  });
  const Paint grey = builder.textured("grey", plates, tiled(5));
  add_airframe(builder, grey);
  add_gear(builder, grey);
  builder.start("flame", {0, 0, -7.2});
  builder.add(builder.plain("flame", 0xFF9A40, 1, 0.6F),
              lathe(z_axis, {{-10.5, 0}, {-8.2, 0.36}, {-7.1, 0.3}}, 12));
}

void build_missile(ModelBuilder& builder) {
  const Paint white = builder.plain("white", 0xE6E6E0, 0.5F);
  builder.add(white, lathe(z_axis, {{-1.6, 0.07}, {-1.5, 0.1}, {1.2, 0.1}}, 12));
  builder.add(builder.plain("seeker", 0xB03018, 0.3F),
              lathe(z_axis, {{1.2, 0.1}, {1.5, 0.07}, {1.7, 0}}, 12));
  const Shape fins =
      slab({{-1.5, 0.09}, {-1.5, 0.34}, {-1.25, 0.34}, {-0.9, 0.09}}, -0.008F, 0.008F) +
      slab({{0.7, 0.09}, {0.7, 0.25}, {1.05, 0.09}}, -0.008F, 0.008F);
  builder.add(white, fins.turned(45, z_axis).around(4, z_axis));
}

}  // namespace repnet::samples

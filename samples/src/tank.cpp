// A main battle tank: 7.7 m of hull and 3.7 m wide, standing on y = 0.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "model_builder.hpp"

namespace repnet::samples {
namespace {

struct TankPaints {
  Paint camouflage, green, track, rubber, steel, canvas, lens, lamp;
};

struct Wheel {
  vec3 centre;
  float radius;
};

constexpr float track_x = 1.42F;
constexpr Wheel sprocket{{track_x, 0.8, -3.25}, 0.33F};
constexpr Wheel idler{{track_x, 0.82, 3.25}, 0.3F};
constexpr int road_wheels = 7;

Wheel road_wheel(int number) {
  return {{track_x, 0.43, 2.4 - 0.79 * (number - 1)}, 0.35F};
}

TankPaints tank_paints(ModelBuilder& builder) {
  const Image blotches = picture(512, 512, [](vec2 uv) {
    return camouflage(uv, rgb(0x586544), rgb(0x77654A), rgb(0x30332E));
  });
  builder.side_images["winter.png"] = picture(512, 512, [](vec2 uv) {
    return camouflage(uv, rgb(0xDDE0E0), rgb(0xB4B9BA), rgb(0x586544));
  });
  // Along the belt, so that its top run goes forwards as its ground run goes back.
  const Projection round_the_belt = [](vec3 point, vec3 /*normal*/) {
    return vec2{point.y < 0.8F ? point.z : -point.z, point.x + point.y} / 1.5F;
  };
  const Image mud = picture(128, 128, [](vec2 uv) {
    return glm::mix(rgb(0x45423E), rgb(0x6B5B47), 0.5F + 0.6F * noise(uv, {6, 6}, 4));
  });
  return {.camouflage = builder.textured("camouflage", blotches, tiled(6)),
          .green = builder.plain("green", 0x515E3C),
          .track = builder.textured("track", mud, round_the_belt),
          .rubber = builder.plain("rubber", 0x262626),
          .steel = builder.plain("steel", 0x34373A, 0.5),
          .canvas = builder.plain("canvas", 0x8A7F5C),
          .lens = builder.plain("lens", 0x1C3F52, 0.1F),
          .lamp = builder.plain("lamp", 0xE8E4CC, 0.2F)};
}

/// The line of a belt pulled tight round the wheels: in each direction, the farthest rim.
std::vector<vec3> belt_line() {
  const std::array wheels{idler, sprocket, road_wheel(1), road_wheel(road_wheels)};
  std::vector<vec3> line;
  for (int degrees = 0; degrees <= 360; degrees += 3) {
    const vec3 out{0, std::sin(glm::radians(1.0 * degrees)), std::cos(glm::radians(1.0 * degrees))};
    const Wheel farthest = std::ranges::max(
        wheels, {}, [&](const Wheel& wheel) { return glm::dot(wheel.centre, out) + wheel.radius; });
    line.push_back(farthest.centre + out * (farthest.radius + 0.025F));
  }
  return line;
}

void add_link(ModelBuilder& builder, const TankPaints& paint, vec3 from, vec3 to, vec3 side) {
  const vec3 run = to - from;
  const float pitch = glm::length(run);
  const auto placed = [&](const Shape& shape) {
    return shape
        .turned(glm::degrees(std::atan2(-run.y, std::copysign(std::hypot(run.x, run.z), run.z))),
                x_axis)
        .moved(from + run / 2.0F)
        .scaled(side);
  };
  builder.add(paint.track, placed(box({0, -0.02, 0}, {0.64, 0.06, pitch * 0.8})));
  builder.add(paint.rubber, placed(box({0, 0, pitch / 2}, {0.68, 0.045, pitch * 0.36})));
}

void add_tracks(ModelBuilder& builder, const TankPaints& paint) {
  constexpr int links = 80;
  const std::vector<vec3> line = belt_line();
  std::vector<float> along{0};
  for (std::size_t i = 1; i < line.size(); ++i) {
    along.push_back(along.back() + glm::distance(line[i - 1], line[i]));
  }
  const float pitch = along.back() / links;
  const auto pin = [&](int link) {
    const float distance = pitch * static_cast<float>(link % links);
    const auto i = std::ranges::upper_bound(along, distance) - along.begin();
    return glm::mix(line[i - 1], line[i], (distance - along[i - 1]) / (along[i] - along[i - 1]));
  };
  const Shape teeth = box({0.25, 0.34, 0}, {0.05, 0.14, 0.07}).around(11, x_axis);
  builder.add(paint.track, teeth.moved(sprocket.centre).paired());
  for (const auto& [centre, r] : {sprocket, idler}) {
    const Shape drum =
        lathe(x_axis, {{-0.4, r}, {0.28, r}, {0.28, r * 0.8}, {0.16, 0.12}, {0.3, 0.08}});
    builder.add(paint.green, drum.moved(centre).paired());
  }

  for (const vec3 side : {vec3{1, 1, 1}, vec3{-1, 1, 1}}) {
    builder.start(side.x > 0 ? "track_left" : "track_right", vec3{track_x, 0, 0} * side);
    for (int link = 0; link < links; ++link)
      add_link(builder, paint, pin(link), pin(link + 1), side);
  }
  // The right one, run off its wheels and left lying on the ground ahead.
  builder.start("thrown_track", {-track_x, 0, 0});
  const auto lying = [&](int link) {
    const float z = pitch * static_cast<float>(link) - 2.6F;
    const float ahead = std::max(z - 2.8F, 0.0F);
    return vec3{track_x + 0.05F * ahead * ahead,
                0.05F + 0.12F * std::pow(std::sin(1.3F * ahead), 2.0F), z};
  };
  for (int link = 0; link < 48; ++link)
    add_link(builder, paint, lying(link), lying(link + 1), {-1, 1, 1});
}

void add_road_wheels(ModelBuilder& builder, const TankPaints& paint) {
  const float radius = road_wheel(1).radius;
  const Shape tyre = lathe(x_axis, {{-0.25, radius}, {0.25, radius}, {0.25, 0.29}, {0.1, 0.29}});
  const Shape disc =
      lathe(x_axis, {{0.12, 0.29}, {0.26, 0.29}, {0.15, 0.24}, {0.19, 0.1}, {0.29, 0.07}});
  const Shape nuts = box({0.19, 0.16, 0}, {0.06, 0.04, 0.04}).around(5, x_axis);
  for (const vec3 side : {vec3{1, 1, 1}, vec3{-1, 1, 1}}) {
    for (int number = 1; number <= road_wheels; ++number) {
      const vec3 centre = road_wheel(number).centre;
      builder.start(fmt::format("wheel_{}_{}", side.x > 0 ? "left" : "right", number),
                    centre * side);
      builder.add(paint.rubber, (tyre + nuts).moved(centre).scaled(side));
      builder.add(paint.green, disc.moved(centre).scaled(side));
    }
  }
}

void add_tank_hull(ModelBuilder& builder, const TankPaints& paint) {
  const Shape tub =
      slab({{-3.75, 1.25}, {-3.6, 0.8}, {-3.1, 0.42}, {2.9, 0.42}, {3.8, 1.08}, {3.8, 1.25}},
           -1.06F, 1.06F);
  const Shape deck =
      slab({{-3.8, 1.24}, {3.82, 1.24}, {2.85, 1.53}, {1.7, 1.62}, {-3.8, 1.62}}, -1.78F, 1.78F);
  const Shape mudguard =
      slab({{3.55, 1.32}, {3.86, 1.24}, {3.95, 0.98}, {3.91, 0.98}, {3.8, 1.2}}, 1.07F, 1.8F);
  const Shape skirts =
      slab({{2.6, 0.72}, {3.2, 0.78}, {3.7, 1.1}, {3.7, 1.27}, {2.6, 1.36}}, 1.77F, 1.87F) +
      box({1.82, 1.04, 2.17}, {0.1, 0.64, 0.8}).repeated(2, {0, 0, -0.83}) +
      slab({{0.9, 1.3}, {0.9, 0.86}, {0.7, 0.76}, {0.22, 0.76}, {0.02, 0.86}, {0.02, 1.3}}, 1.77F,
           1.81F)
          .repeated(5, {0, 0, -0.9});
  const Shape hatch = house({-0.55, 1.54, 2.2}, {0.75, 0.1, 0.6}, 0.03F, 0.15F);
  builder.add(paint.camouflage, tub + deck + hatch + (mudguard + skirts).paired());

  builder.add(paint.lens, box({-0.77, 1.62, 2.53}, {0.16, 0.07, 0.08}).repeated(3, {0.22, 0, 0}));
  builder.add(paint.green, box({1.35, 1.45, 3.38}, {0.34, 0.17, 0.2}).paired());
  builder.add(paint.lamp, rod({1.35, 1.46, 3.45}, {1.35, 1.46, 3.5}, 0.065F, 10).paired());
  const Shape spare_links = box({-0.6, 0, 0}, {0.34, 0.06, 0.17}).repeated(4, {0.4, 0, 0});
  builder.add(paint.steel,
              spare_links.repeated(2, {0, 0, -0.21}).turned(16.6, x_axis).moved({0, 1.37, 3.45}));
  const Shape cable = rail({{1.6, 1.64, 1.3}, {1.68, 1.64, 0}, {1.66, 1.64, -1.6}}, 0.025F);
  const Shape tow_eye = box({0.75, 1.0, 3.74}, {0.07, 0.16, 0.24});
  builder.add(paint.steel, (cable + tow_eye).paired());
  builder.add(paint.rubber, box({track_x, 1.05, -3.78}, {0.66, 0.42, 0.03}).paired());
}

void add_engine(ModelBuilder& builder, const TankPaints& paint) {
  builder.start("engine_deck", {0, 1.62, -2.8});
  builder.add(paint.camouflage, house({0, 1.62, -2.8}, {3.5, 0.14, 2}, 0.08F, 0.1F));
  const vec3 fan{0.8, 1.76, -3.05};
  builder.add(paint.rubber, lathe(y_axis, {{0, 0.55}, {0.02, 0.55}}, 20).moved(fan).paired());
  builder.add(paint.green,
              box({0.27, 0.03, 0}, {0.54, 0.03, 0.04}).around(10, y_axis).moved(fan).paired());
  builder.start("exhaust", {0, 1.42, -3.8});
  builder.add(paint.rubber, box({0, 1.43, -3.8}, {2.9, 0.3, 0.04}));
  builder.add(paint.green, box({0, 1.33, -3.83}, {2.9, 0.03, 0.05}).repeated(3, {0, 0.1, 0}));
}

Shape hatch_cover() {
  return lathe(y_axis, {{0, 0.38}, {0.08, 0.38}, {0.08, 0.3}, {0.14, 0.27}, {0.16, 0}});
}

void add_turret_fittings(ModelBuilder& builder, const TankPaints& paint) {
  const Shape panorama =
      lathe(y_axis, {{0, 0.13}, {0.16, 0.13}, {0.16, 0.19}, {0.44, 0.19}, {0.48, 0.12}}, 12);
  builder.add(paint.green,
              hatch_cover().moved({0.6, 2.46, -0.2}) + panorama.moved({-0.25, 2.46, -0.95}));
  builder.add(paint.camouflage, house({-0.72, 2.44, 0.85}, {0.52, 0.26, 0.55}, 0.02F, 0.03F));
  builder.add(
      paint.lens,
      box({-0.72, 2.59, 1.11}, {0.38, 0.13, 0.03}) + box({-0.25, 2.77, -0.78}, {0.18, 0.16, 0.05}) +
          box({0, 0.06, 0.38}, {0.14, 0.07, 0.06}).around(6, y_axis).moved({-0.6, 2.47, -0.2}));

  const Shape machine_gun =
      rod({0, -0.36, 0}, {0, 0, 0}, 0.025F) + box({0, 0.03, -0.05}, {0.08, 0.11, 0.55}) +
      rod({0, 0.04, 0.2}, {0, 0.04, 0.85}, 0.02F) + box({0.12, 0, 0.05}, {0.16, 0.15, 0.1});
  builder.add(paint.steel, machine_gun.moved({0.85, 2.82, 0.2}));
  const Shape aerial = lathe(y_axis, {{0, 0.05}, {0.15, 0.03}, {0.17, 0.012}, {1.1, 0.007}}, 5);
  builder.add(paint.steel, aerial.turned(-6, x_axis).moved({0.95, 2.44, -2.0}).paired());
  const Shape smoke_tubes =
      rod({1.3, 2.05, -0.95}, {1.56, 2.3, -0.8}, 0.05F, 8).repeated(4, {0, 0, -0.15});
  builder.add(paint.green, smoke_tubes.paired());

  const Shape basket =
      rail({{1.15, 2, -2.3}, {1.05, 2, -2.85}, {0, 2, -2.85}}, 0.018F).repeated(3, {0, 0.18, 0}) +
      rod({0.2, 2, -2.85}, {0.2, 2.36, -2.85}, 0.018F, 4).repeated(3, {0.425, 0, 0});
  builder.add(paint.green, basket.paired() + box({0, 1.99, -2.58}, {2.1, 0.02, 0.54}));
  const Shape roll =
      lathe(x_axis, {{0, 0.12}, {0.06, 0.2}, {0.45, 0.18}, {0.9, 0.2}, {0.96, 0.12}}, 10);
  builder.add(paint.canvas, roll.moved({0, 2.2, -2.6}) +
                                house({-0.55, 2, -2.6}, {0.7, 0.42, 0.42}, 0.03F, 0.06F));
}

void add_turret(ModelBuilder& builder, const TankPaints& paint) {
  const PartIndex turret = builder.start("turret", {0, 1.62, 0.2});
  const Shape ring = rod({0, 1.6, 0.2}, {0, 1.8, 0.2}, 1.05F, 20);
  const Shape shell = loft({plan(1.78F, {{1.25, 1.3}, {1.3, -0.6}, {1.0, -1.5}}),
                            plan(1.98F, {{1.42, 1.3}, {1.42, -0.7}, {1.2, -2.35}}),
                            plan(2.46F, {{1.18, 1.3}, {1.2, -0.7}, {1.05, -2.3}})});
  const Shape cheek =
      loft({{{0.28, 1.78, 1.3}, {1.25, 1.78, 1.3}, {1.2, 1.78, 1.35}, {0.28, 1.78, 1.9}},
            {{0.28, 1.98, 1.3}, {1.42, 1.98, 1.3}, {1.42, 1.98, 1.75}, {0.28, 1.98, 2.7}},
            {{0.28, 2.46, 1.3}, {1.18, 2.46, 1.3}, {1.16, 2.46, 1.32}, {0.28, 2.46, 1.6}}});
  const Shape side_armour =
      box({0, 0, 0}, {0.1, 0.44, 0.58}).turned(25, z_axis).moved({1.35, 2.22, 0.95});
  const Shape blow_out_panel = house({0.5, 2.46, -1.7}, {0.7, 0.03, 0.8}, 0.01F, 0.04F);
  builder.add(paint.steel, ring);
  builder.add(paint.camouflage,
              shell + (cheek + side_armour.repeated(3, {0, 0, -0.62}) + blow_out_panel).paired());
  add_turret_fittings(builder, paint);
  builder.add(paint.rubber, lathe(y_axis, {{0, 0.33}, {0.01, 0.33}}).moved({-0.6, 2.46, -0.2}));
  builder.start("hatch", {-0.6, 2.5, -0.58}, turret);
  builder.add(paint.green, hatch_cover().moved({-0.6, 2.46, -0.2}));

  const vec3 trunnion{0, 2.08, 1.4};
  builder.start("gun", trunnion, turret);
  const Shape mantlet =
      slab({{-0.2, -0.25}, {0.7, -0.22}, {1.0, -0.1}, {1.0, 0.14}, {0.2, 0.34}, {-0.2, 0.34}},
           -0.26F, 0.26F);
  const Shape barrel = lathe(z_axis,
                             {{0.9, 0.15},
                              {1.35, 0.15},
                              {1.36, 0.115},
                              {2.2, 0.11},
                              {2.32, 0.165},
                              {2.85, 0.165},
                              {3.0, 0.1},
                              {4.1, 0.092},
                              {4.1, 0.11},
                              {4.16, 0.11},
                              {4.16, 0.09},
                              {5.1, 0.085}},
                             14);
  const Shape muzzle = lathe(z_axis, {{5.1, 0.098}, {5.3, 0.098}, {5.3, 0.06}, {5.11, 0.06}}, 14);
  builder.add(paint.camouflage, (mantlet + barrel).moved(trunnion));
  builder.add(paint.steel, (muzzle + box({0, 0.12, 5.17}, {0.06, 0.06, 0.1})).moved(trunnion));
}

}  // namespace

void build_tank(ModelBuilder& builder) {
  const TankPaints paint = tank_paints(builder);
  add_tank_hull(builder, paint);
  add_tracks(builder, paint);
  add_engine(builder, paint);
  add_turret(builder, paint);
  add_road_wheels(builder, paint);
}

}  // namespace repnet::samples

// A frigate, 124 m by 15 m, floating with its waterline at y = 0.

#include <cmath>
#include <glm/geometric.hpp>

#include "model_builder.hpp"

namespace repnet::samples {
namespace {

struct ShipPaints {
  Paint hull, deck, grey, roof, fittings, black, white, glass, orange, bronze;
};

constexpr float length_m = 124;
constexpr float keel_y = -4.5F;

/// The deck rises towards the bow.
float deck_y(float z) {
  const float forward = std::max(z - 15, 0.0F) / (length_m / 2 - 15);
  return 5 + 2.8F * forward * forward;
}

/// The left side of the hull: `along` is 0 at the transom and 1 at the stem, and `up` is 0 at the
/// keel and 1 at the deck's edge.
vec3 hull_point(float along, float up) {
  const float bow = std::max(along - 0.5F, 0.0F) * 2;
  const float stern = std::max(0.35F - along, 0.0F) / 0.35F;
  const float half_beam =
      7.5F * (1 - std::pow(bow, 2.2F + 0.8F * up)) * (1 - 0.17F * stern * stern);
  const float midship_section = std::sqrt(1 - std::pow(1 - up, 5.0F)) * (0.88F + 0.12F * up);
  const float flared_section = 0.45F * std::sqrt(up) + 0.55F * up * up;
  const float rake = (1 - up) * (11 * bow * bow * bow - 1.5F * stern);
  const float z = (along - 0.5F) * length_m - rake;
  return {half_beam * glm::mix(midship_section, flared_section, bow),
          glm::mix(keel_y + 3.9F * stern * stern, deck_y(z), up), z};
}

/// The hull's texture has the left side above the right, each as seen from outside.
constexpr vec2 side_view_m{128, 16};
constexpr float side_view_top_y = 10;

vec2 hull_uv(vec3 point, vec3 normal) {
  const bool left = normal.x >= 0;
  return {0.5F + (left ? -point.z : point.z) / side_view_m.x,
          (side_view_top_y - point.y) / side_view_m.y / 2 + (left ? 0 : 0.5F)};
}

vec3 hull_colour(vec2 uv) {
  const float y = side_view_top_y - glm::fract(uv.y * 2) * side_view_m.y;
  if (y < -0.3F) return rgb(0x7A3229) * (1 + 0.08F * noise(uv, {40, 10}, 6));
  if (y < 0.7F) return rgb(0x202224);
  const float rust = glm::smoothstep(0.45F, 1.1F, noise(uv, {160, 4}, 7));
  return glm::mix(rgb(0x929CA4), rgb(0x7A6654), 0.5F * rust) * (1 + 0.03F * noise(uv, {30, 12}, 8));
}

constexpr vec2 deck_view_m{128, 16};

vec3 deck_colour(vec2 uv) {
  const vec2 point = (uv - 0.5F) * deck_view_m;  // (z, x)
  const vec2 pad = point - vec2{-50, 0};
  const float from_pad = glm::length(pad);
  const float border = std::max(std::abs(pad.x) - 10, std::abs(pad.y) - 5.4F);
  const bool on_centre_line = border < 0 && from_pad > 4 && band(pad.y, 0, 0.3F) > 0;
  if (on_centre_line || band(from_pad, 4, 0.35F) + band(border, 0, 0.3F) > 0 || from_pad < 0.6F) {
    return rgb(0xE6E6E0);
  }
  if (band(glm::distance(point, vec2{40, 0}), 4.2F, 0.2F) > 0) return rgb(0xA8402F);
  return rgb(border < 0 ? 0x44494E : 0x596067) * (1 + 0.06F * noise(uv, {48, 6}, 9));
}

ShipPaints ship_paints(ModelBuilder& builder) {
  const Image plates = picture(512, 512, [](vec2 uv) {
    return rgb(0x9EA8AF) * glm::mix(1.0F, plating(uv, {4, 6}), 0.6F) *
           (1 + 0.035F * noise(uv, {24, 3}, 10));
  });
  return {.hull = builder.textured("hull", picture(1024, 256, hull_colour), hull_uv),
          .deck = builder.textured(
              "deck", picture(1024, 128, deck_colour),
              [](vec3 point, vec3) { return vec2{point.z, point.x} / deck_view_m + 0.5F; }),
          .grey = builder.textured("plating", plates, tiled(16)),
          .roof = builder.plain("roof", 0x596067),
          .fittings = builder.plain("fittings", 0x848E96),
          .black = builder.plain("black", 0x26282A),
          .white = builder.plain("white", 0xE4E6E4),
          .glass = builder.plain("glass", 0x16303F, 0.1F),
          .orange = builder.plain("orange", 0xD8621E),
          .bronze = builder.plain("bronze", 0xA07C3C, 0.4F)};
}

/// A guard rail along the deck's edge, between two places along the hull.
Shape guard_rail(float from, float to, int spans) {
  std::vector<vec3> feet;
  Shape posts;
  for (int i = 0; i <= spans; ++i) {
    const vec3 edge =
        hull_point(glm::mix(from, to, static_cast<float>(i) / static_cast<float>(spans)), 1);
    feet.push_back(edge * vec3{0.98, 1, 1});
    posts += rod(feet.back(), feet.back() + 1.1F * y_axis, 0.04F, 3);
  }
  return posts + rail(feet, 0.03F, 3).moved({0, 0.55, 0}).repeated(2, {0, 0.55, 0});
}

void add_ship_hull(ModelBuilder& builder, const ShipPaints& paint) {
  constexpr int frames = 44;
  constexpr int strakes = 10;
  std::vector<Ring> rings;
  for (int frame = 0; frame <= frames; ++frame) {
    Ring& ring = rings.emplace_back();
    for (int strake = -strakes; strake <= strakes; ++strake) {
      const float up = std::pow(static_cast<float>(std::abs(strake)) / strakes, 1.6F);
      ring.push_back(hull_point(static_cast<float>(frame) / frames, up) *
                     vec3{strake < 0 ? -1 : 1, 1, 1});
    }
  }
  const Shape rudder = slab({{-56.5, -0.5}, {-57, -4.2}, {-59, -4.2}, {-59.5, -0.5}}, 2.35F, 2.65F);
  builder.add(paint.hull, paint.deck, loft(rings));
  builder.add(paint.hull, (rudder + rod({2.5, -2.2, -36}, {2.5, -3, -54}, 0.25F) +
                           rod({2.5, -3, -53}, {2, -1, -53}, 0.2F))
                              .paired());
  const Shape blade =
      ball({0, 0, 0}, 1, 8).scaled({0.5, 0.8, 0.08}).turned(30, y_axis).moved({0, 0.85, 0});
  builder.add(paint.bronze, blade.around(5, z_axis).moved({2.5, -3, -54}).paired());

  builder.add(paint.fittings,
              (guard_rail(0.7F, 0.995F, 16) + guard_rail(0.005F, 0.2F, 10)).paired());
  builder.add(paint.fittings,
              rod({0, 7.6, 61}, {0, 11, 61.3}, 0.06F) + rod({0, 5, -61.5}, {0, 8.5, -62}, 0.06F));
  const Shape capstan =
      lathe(y_axis, {{-0.2, 0.55}, {0.3, 0.3}, {0.8, 0.5}}, 10).moved({1.1, deck_y(50), 50});
  const Shape chain = rod({1.1, deck_y(50) + 0.1, 50}, {1.3, deck_y(55) + 0.1, 55}, 0.12F, 4);
  const Shape anchor = rail({{0, 0.5, -0.7}, {0, 0, 0}, {0, 0.5, 0.7}}, 0.16F) +
                       rod({0, 0, 0}, {0.3, 1.3, 0}, 0.14F, 4);
  builder.add(paint.black, (capstan + chain + anchor.moved(hull_point(0.945F, 0.82F))).paired());
}

void add_superstructure(ModelBuilder& builder, const ShipPaints& paint) {
  builder.add(paint.grey, paint.roof,
              house({0, 5, 9.5}, {14, 5.4, 29}, 0.8F, 3) +              // The forward block,
                  house({0, 10.4, 14.5}, {11.6, 3, 14}, 0.45F, 2.4F) +  // the bridge on it,
                  house({0, 5, -12}, {9, 3, 18}, 0.4F, 0.3F) +          // the waist,
                  house({0, 5, -28}, {13.6, 5.8, 18}, 0.8F, 0.8F) +     // the hangar
                  house({0, 5, 28}, {8, 2.2, 11}, 0.4F, 1.5F));         // and the missile silo.
  builder.add(paint.glass, house({0, 11.9, 14.5}, {11.25, 0.9, 13.65}, 0.135F, 2.29F));
  builder.add(paint.fittings, house({0, 13.4, 14.5}, {11.3, 0.2, 13.7}, 0, 2.3F) +
                                  box({0, 10.9, 14}, {14.4, 1.1, 3}));
  const Shape mullions =
      rod({0.55, 11.9, 21.33}, {0.55, 12.8, 21.19}, 0.1F, 4).repeated(3, {1.35, 0, 0}) +
      rod({5.63, 11.9, 19}, {5.49, 12.8, 19}, 0.1F, 4).repeated(7, {0, 0, -1.5}) +
      rod({4.5, 11.9, 20.2}, {4.4, 12.8, 20.1}, 0.1F, 4);
  builder.add(paint.fittings, mullions.paired());
  builder.add(paint.white, box({0.6, 7.25, 26}, {0.9, 0.15, 1.1})
                               .repeated(2, {1.15, 0, 0})
                               .repeated(4, {0, 0, 1.5})
                               .paired());
  const Shape slat = box({0, 5.4, -36.97}, {7, 0.58, 0.2});
  builder.add(paint.fittings, slat.repeated(7, {0, 0.66, 0.091}));

  const Shape door = box({0, 0, 0}, {0.12, 1.9, 0.85}).turned(8, z_axis);
  const Shape louvre = box({0, 0, 0}, {0.12, 1, 2.2}).turned(8, z_axis);
  builder.add(paint.roof,
              (door.moved({6.83, 6.2, 1}).repeated(2, {0, 0, 16}) + door.moved({6.64, 6.2, -23}) +
               louvre.moved({6.28, 8.9, -32}).repeated(2, {0, 0, 3}) + louvre.moved({6.45, 8.8, 5}))
                  .paired());
}

void add_mast(ModelBuilder& builder, const ShipPaints& paint) {
  builder.add(paint.grey, paint.roof, house({0, 10.4, 6}, {7, 12.6, 8}, 2.1F, 1.9F));
  const Shape array_face = house({0, 0, 0}, {2.2, 0.15, 2.4}, 0.03F, 0.5F).turned(80.5, x_axis);
  builder.add(paint.white,
              array_face.moved({0, 18, 2.74}).around(2, y_axis).moved({0, 0, 6}) +
                  array_face.moved({0, 18, 2.24}).turned(90, y_axis).moved({0, 0, 6}).paired());
  const Shape yard = rail({{0, 21.8, 4.5}, {6, 22, 4.5}, {1.4, 19.6, 4.5}}, 0.12F) +
                     rod({3.5, 21.9, 4.5}, {3.5, 23.6, 4.5}, 0.08F, 4).repeated(2, {2.4, 0, 0}) +
                     rod({0, 28.5, 3}, {2.4, 28.5, 3}, 0.08F, 4);
  const Shape pole =
      lathe(y_axis, {{0, 0.4}, {7, 0.22}, {7, 0.55}, {7.7, 0.55}, {7.7, 0.1}, {11, 0.05}}, 10);
  const Shape whip = rod({4.6, 13.5, 11}, {5.2, 20.5, 11}, 0.05F, 3) +
                     rod({5.4, 10.8, -20.5}, {6.2, 19, -20.5}, 0.05F, 3);
  builder.add(paint.fittings, (yard + whip).paired() + pole.moved({0, 23, 3}) +
                                  house({0, 22.8, 5.6}, {4.2, 0.3, 6.6}, 0, 1));

  builder.add(paint.grey, paint.roof, house({0, 10.8, -23}, {4.6, 5.2, 4.6}, 1.1F, 1));
  const auto radome = [&](vec3 foot, float radius) {
    builder.add(paint.fittings, rod(foot, foot + y_axis * radius, radius * 0.55F, 10));
    builder.add(paint.white, ball(foot + y_axis * radius * 1.6F, radius, 14));
  };
  radome({0, 16, -23}, 1.7F);
  radome({0, 13.6, 17}, 1.1F);
  for (const int x : {-4, 4}) radome({x, 10.4, -1}, 0.95F);
}

void add_deck_gear(ModelBuilder& builder, const ShipPaints& paint) {
  const Shape boat = body(
      {{3.6, 0.1, 0.8, 1.1}, {2.4, 0.85, 0.2, 1.1}, {0, 1.1, 0, 1}, {-3.2, 1.05, 0.1, 1}}, 3, 12);
  const vec3 cradle{5.9, 5.7, -12};
  const Shape davit = rail({{-1.3, -0.7, -2}, {-1.3, 3, -2}, {0, 3.6, -2}, {0, 1, -2}}, 0.13F) +
                      box({0, -0.3, -2}, {1.6, 0.8, 0.3});
  builder.add(paint.orange, paint.black, boat.moved(cradle).paired());
  builder.add(
      paint.fittings,
      (davit.repeated(2, {0, 0, 3.8}) + box({0, 1.3, -0.6}, {0.8, 0.8, 1})).moved(cradle).paired());
  const Shape raft = rod({5.6, 11.2, -33.5}, {5.6, 11.2, -32.1}, 0.38F, 10);
  builder.add(paint.white, raft.repeated(3, {0, 0, 1.9}).paired());

  const Shape canisters = rod({-2.2, 8.7, 0}, {2.4, 10.3, 0}, 0.36F, 10)
                              .repeated(2, {0, 0, 0.8})
                              .repeated(2, {-0.26, 0.75, 0}) +
                          box({0.8, 8.7, 0.4}, {0.4, 1.4, 1.5});
  builder.add(paint.fittings,
              canisters.moved({0, 0, -6.6}) + canisters.scaled({-1, 1, 1}).moved({0, 0, -18.3}));

  const vec3 close_in_gun{0, 10.8, -33};
  builder.add(paint.fittings, house(close_in_gun, {2.4, 1.6, 2.4}, 0.3F, 0.4F));
  builder.add(paint.white,
              lathe(y_axis, {{1.6, 0.6}, {3.4, 0.6}, {3.8, 0.42}, {4, 0}}, 12).moved(close_in_gun));
  builder.add(paint.black, rod({0, 1.8, 0}, {0, 2.1, -2.3}, 0.14F).moved(close_in_gun));
}

void add_funnel(ModelBuilder& builder, const ShipPaints& paint) {
  builder.start("funnel", {0, 8, -12});
  builder.add(paint.grey, house({0, 8, -12}, {6.6, 7, 9}, 1.1F, 1.3F));
  builder.add(paint.roof, box({0, 0, 0}, {0.12, 1.6, 1.5})
                              .turned(9, z_axis)
                              .moved({2.75, 11.5, -13.8})
                              .repeated(3, {0, 0, 1.8})
                              .paired());
  builder.start("exhaust", {0, 15, -12});
  const Shape uptake = rod({0.9, 15.4, -10.6}, {0.9, 17, -11}, 0.65F, 12).repeated(2, {0, 0, -2.4});
  builder.add(paint.black, house({0, 15, -12}, {4.5, 0.9, 6.9}, 0.14F, 0.68F) + uptake.paired());
}

void add_moving_parts(ModelBuilder& builder, const ShipPaints& paint) {
  const vec3 mount{0, deck_y(40), 40};
  const PartIndex turret = builder.start("turret", mount);
  builder.add(paint.roof, rod(mount - y_axis * 0.3F, mount + y_axis * 0.5F, 2, 20));
  builder.add(paint.grey, loft({plan(0.5F, {{0.9, 2.7}, {1.9, 1}, {1.9, -1.6}, {1.3, -2.4}}),
                                plan(3.1F, {{0.6, 0.8}, {1.15, 0.2}, {1.15, -1.4}, {0.8, -1.9}})})
                              .moved(mount));
  const vec3 trunnion = mount + vec3{0, 1.9, 1};
  builder.start("gun", trunnion, turret);
  builder.add(paint.black, rod({-0.4, 0, 0}, {0.4, 0, 0}, 0.85F, 14).moved(trunnion));
  builder.add(
      paint.fittings,
      lathe(z_axis, {{0.6, 0.32}, {2.2, 0.26}, {2.25, 0.17}, {7, 0.12}, {7, 0.17}, {7.4, 0.17}}, 10)
          .moved(trunnion));

  const vec3 pedestal{0, 23.1, 6.8};
  builder.start("radar", pedestal);
  builder.add(paint.fittings,
              (rod({0, 0, 0}, {0, 1.3, 0}, 0.45F, 10) + box({0, 1.5, -0.3}, {1.6, 1, 0.9}))
                  .moved(pedestal));
  builder.add(
      paint.black,
      box({0, 0, 0}, {5.2, 1.9, 0.35}).turned(-15, x_axis).moved(pedestal + vec3{0, 1.9, 0.35}));
  builder.add(paint.white, box(pedestal + vec3{0, 3, 0.05}, {4, 0.25, 0.3}));
}

}  // namespace

void build_ship(ModelBuilder& builder) {
  const ShipPaints paint = ship_paints(builder);
  add_ship_hull(builder, paint);
  add_superstructure(builder, paint);
  add_mast(builder, paint);
  add_deck_gear(builder, paint);
  add_funnel(builder, paint);
  add_moving_parts(builder, paint);
}

}  // namespace repnet::samples

// A two-seat attack helicopter with a 14 m rotor, standing on y = 0 with its mast at z = 0.

#include "model_builder.hpp"

namespace repnet::samples {
namespace {

struct HelicopterPaints {
  Paint camouflage, olive, black, steel, glass, lens, yellow, helmet;
};

void add_panel_maps(ModelBuilder& builder, Paint paint) {
  using Kind = Material::Map::Kind;
  constexpr float repeats = 4;
  const auto height = [](vec2 uv) { return 0.004F * panels(uv); };
  builder.add_map(paint, Kind::normal,
                  picture(256, 256, [&](vec2 uv) { return relief(uv, height); }), repeats);
  // Occlusion is red, roughness green and metal blue, so one image serves as both maps.
  const Image finish = picture(
      256, 256, [](vec2 uv) { return glm::mix(vec3{0.5, 0.95, 0}, vec3{1, 0.7, 0}, panels(uv)); });
  builder.add_map(paint, Kind::occlusion, finish, repeats);
  builder.add_map(paint, Kind::metallic_roughness, finish, repeats);
}

HelicopterPaints helicopter_paints(ModelBuilder& builder) {
  const Image skin = picture(512, 512, [](vec2 uv) {
    return camouflage(uv, rgb(0x667052), rgb(0x9A8F6B), rgb(0x434B3C)) * plating(uv, {7, 10});
  });
  const Paint panelled = builder.textured("camouflage", skin, tiled(7));
  add_panel_maps(builder, panelled);
  return {.camouflage = panelled,
          .olive = builder.plain("olive", 0x4B5340),
          .black = builder.plain("black", 0x26282A),
          .steel = builder.plain("steel", 0x6A6D70, 0.4F),
          .glass = builder.plain("glass", 0x2F566B, 0.05F, 0.65F),
          .lens = builder.plain("lens", 0x1C3F52, 0.1F),
          .yellow = builder.plain("yellow", 0xD9B530),
          .helmet = builder.plain("helmet", 0xC8C8BC, 0.4F)};
}

void add_fuselage(ModelBuilder& builder, const HelicopterPaints& paint) {
  const Shape fuselage = body({{5.3, 0.16, 1.2, 1.42},
                               {4.95, 0.4, 1.0, 1.62},
                               {4.1, 0.56, 0.85, 1.78},
                               {2.7, 0.62, 0.7, 1.98},
                               {1.2, 0.66, 0.66, 2.25},
                               {-0.6, 0.66, 0.68, 2.3},
                               {-2.3, 0.52, 0.9, 2.2},
                               {-4.0, 0.33, 1.25, 2.0},
                               {-6.2, 0.23, 1.42, 1.95},
                               {-7.9, 0.16, 1.52, 1.92},
                               {-8.5, 0.05, 1.66, 1.82}},
                              3, 24);
  const Shape gearbox_fairing = body({{1.4, 0.36, 2.0, 2.82},
                                      {0.7, 0.48, 2.0, 3.02},
                                      {-0.6, 0.48, 2.0, 3.02},
                                      {-1.9, 0.34, 1.9, 2.62},
                                      {-3.2, 0.08, 1.9, 2.14}},
                                     3.5, 20);
  const Shape avionics_bay = body({{4.1, 0.04, 1.1, 1.25},
                                   {3.4, 0.26, 0.86, 1.42},
                                   {2, 0.32, 0.76, 1.46},
                                   {0.4, 0.3, 0.76, 1.42},
                                   {-1.2, 0.04, 1, 1.2}},
                                  4, 16)
                                 .moved({0.58, 0, 0});
  const Shape fin =
      loft({aerofoil({1.8, 0, -7.0}, 1.45F, 0.24F), aerofoil({3.3, 0, -7.95}, 0.95F, 0.2F),
            aerofoil({3.85, 0, -8.4}, 0.6F, 0.08F)})
          .turned(90, z_axis);
  const Shape stabiliser =
      loft({aerofoil({0, 1.72, -6.1}, 0.9F, 0.12F), aerofoil({1.6, 1.72, -6.3}, 0.62F, 0.07F)}) +
      slab({{-6.3, 1.72}, {-6.7, 2.15}, {-7.0, 2.15}, {-6.95, 1.4}, {-6.6, 1.4}}, 1.6F, 1.64F);
  builder.add(paint.camouflage,
              fuselage + gearbox_fairing + fin + (avionics_bay + stabiliser).paired());
  builder.add(paint.olive,
              rod({0, 2.1, -3}, {0, 1.96, -7.3}, 0.09F, 10));  // The tail rotor's shaft.
  builder.add(paint.black,
              slab({{-4.2, 2.1}, {-4.5, 2.55}, {-4.62, 2.55}, {-4.5, 2.1}}, -0.012F, 0.012F) +
                  rod({0.4, 1.5, 4.6}, {0.4, 1.5, 5.5}, 0.014F).paired());

  builder.add(paint.olive, ball({0, 1.24, 5.3}, 0.33F, 16));
  builder.add(paint.lens, rod({0.11, 1.26, 5.4}, {0.11, 1.26, 5.63}, 0.09F, 12).paired());
}

void add_cockpit(ModelBuilder& builder, const HelicopterPaints& paint) {
  const auto arch = [](float z, float sill, float width, float roof, float roof_z) {
    const float shoulder = roof - 0.12F * (roof - sill);
    return Ring{{width, sill, z},
                {width * 0.82F, shoulder, roof_z},
                {width * 0.5F, roof, roof_z},
                {-width * 0.5F, roof, roof_z},
                {-width * 0.82F, shoulder, roof_z},
                {-width, sill, z}};
  };
  const std::vector<Ring> arches{
      arch(4.45F, 1.56F, 0.36F, 1.74F, 4.45F), arch(3.9F, 1.6F, 0.5F, 2.36F, 3.65F),
      arch(2.75F, 1.76F, 0.55F, 2.56F, 2.75F), arch(2.5F, 1.8F, 0.55F, 2.84F, 2.25F),
      arch(1.25F, 2.02F, 0.56F, 2.9F, 1.25F)};
  builder.add(paint.glass, loft(arches));
  std::vector<vec3> sill;
  std::vector<vec3> shoulder;
  for (const Ring& ring : arches) {
    builder.add(paint.olive, rail(ring, 0.03F));
    sill.push_back(ring[0]);
    shoulder.push_back(ring[1]);
  }
  builder.add(paint.olive, (rail(sill, 0.035F) + rail(shoulder, 0.025F)).paired());

  for (const vec3 head : {vec3{0, 2.2, 3.25}, vec3{0, 2.58, 1.8}}) {
    builder.add(paint.helmet, ball(head, 0.135F));
    builder.add(paint.olive, house(head - vec3{0, 0.6, 0}, {0.52, 0.46, 0.32}, 0.04F, 0.08F));
    builder.add(paint.black, box(head - vec3{0, 0.25, 0.22}, {0.44, 0.7, 0.1}) +
                                 box(head + vec3{0, -0.42, 0.62}, {0.62, 0.3, 0.25}) +
                                 ball(head + vec3{0, -0.01, 0.05}, 0.105F, 8));
  }
}

void add_weapons(ModelBuilder& builder, const HelicopterPaints& paint) {
  const Shape wing =
      loft({aerofoil({0.5, 1.78, 0.75}, 1.35F, 0.24F), aerofoil({2.45, 1.62, 0.55}, 0.95F, 0.14F)});
  const Shape pylon = slab({{0.5, 1.7}, {0.4, 1.36}, {-0.3, 1.36}, {-0.4, 1.7}}, -0.05F, 0.05F);
  builder.add(paint.camouflage,
              (wing + pylon.moved({1.35, 0, 0}) + pylon.moved({2.15, -0.05, 0})).paired());

  const vec3 pod{1.35, 1.15, 0.1};
  const Shape tube = rod({0, 0, 0.7}, {0, 0, 0.81}, 0.045F);
  builder.add(
      paint.olive,
      lathe(z_axis, {{-0.8, 0.2}, {-0.7, 0.23}, {0.7, 0.23}, {0.8, 0.21}}).moved(pod).paired());
  builder.add(paint.black, (tube + tube.moved({0.13, 0, 0}).around(6, z_axis)).moved(pod).paired());

  const vec3 rack{2.15, 1.08, 0.1};
  const auto four = [&](const Shape& one) {
    return one.moved({0.16, 0.15, 0}).paired().repeated(2, {0, -0.3, 0}).moved(rack).paired();
  };
  const Shape fins = box({0, 0, -0.65}, {0.3, 0.012, 0.25}).turned(45, z_axis).paired();
  builder.add(
      paint.black,
      four(lathe(z_axis, {{-0.8, 0.085}, {0.65, 0.085}, {0.76, 0.06}, {0.82, 0}}, 10) + fins));
  builder.add(paint.yellow, four(rod({0, 0, 0.42}, {0, 0, 0.48}, 0.09F, 10)));
  builder.add(paint.olive, box(rack, {0.16, 0.5, 0.9}).paired());
}

void add_undercarriage(ModelBuilder& builder, const HelicopterPaints& paint) {
  const Shape tyre =
      lathe(x_axis,
            {{-0.1, 0.17}, {-0.12, 0.26}, {-0.07, 0.32}, {0.07, 0.32}, {0.12, 0.26}, {0.1, 0.17}});
  const Shape hub = rod({-0.115, 0, 0}, {0.115, 0, 0}, 0.16F, 12);
  const auto wheels = [](const Shape& one) {
    return one.moved({1.1, 0.32, 1.5}).paired() + one.scaled(vec3{0.6F}).moved({0, 0.192, -7.4});
  };
  builder.add(paint.black, wheels(tyre));
  builder.add(paint.olive, wheels(hub));
  const Shape main_leg = rail({{0.65, 0.9, 2.5}, {0.95, 0.32, 1.5}, {0.75, 1.0, 1.45}}, 0.055F, 10);
  const Shape tail_leg =
      rail({{0.05, 1.5, -6.5}, {0.1, 0.19, -7.4}, {0.04, 1.55, -7.5}}, 0.032F, 10);
  builder.add(paint.steel, (main_leg + tail_leg).paired());
}

void add_engines(ModelBuilder& builder, const HelicopterPaints& paint) {
  const vec3 engine{0.82, 2.32, 0};
  builder.start("engines", {0, engine.y, 0});
  const Shape nacelle = lathe(
      z_axis,
      {{0.3, 0.23}, {0.5, 0.25}, {0.52, 0.3}, {0.3, 0.38}, {-0.2, 0.41}, {-1.3, 0.4}, {-1.9, 0.3}});
  builder.add(paint.camouflage, nacelle.moved(engine).paired());
  builder.add(paint.black, rod({0, 0, 0.3}, {0, 0, 0.36}, 0.24F, 16).moved(engine).paired());
  builder.add(paint.steel,
              lathe(z_axis, {{0.35, 0.12}, {0.52, 0.09}, {0.62, 0}}, 10).moved(engine).paired());
  builder.start("exhaust", {0, engine.y, -1.8});
  const Shape pipe = lathe(z_axis, {{0.1, 0.27}, {-0.7, 0.25}, {-0.7, 0.21}, {-0.2, 0.2}});
  builder.add(paint.black, pipe.turned(-18, y_axis).moved(engine + vec3{0, 0, -1.8}).paired());
}

void add_rotors(ModelBuilder& builder, const HelicopterPaints& paint) {
  const vec3 hub{0, 3.6, 0};
  builder.start("main_rotor", hub);
  const auto blades = [&](const Shape& one) {
    return one.around(4, y_axis).turned(35, y_axis).moved(hub);
  };
  const Ring tip = aerofoil({6.6, -0.1, 0.18}, 0.55F, 0.04F);
  builder.add(paint.black, blades(loft({aerofoil({0.8, 0, 0.1}, 0.2F, 0.09F),
                                        aerofoil({1.4, 0.02, 0.18}, 0.55F, 0.07F),
                                        aerofoil({4, 0.01, 0.18}, 0.55F, 0.06F), tip})));
  builder.add(paint.yellow, blades(loft({tip, aerofoil({7, -0.13, -0.08}, 0.34F, 0.02F)})));
  builder.add(paint.steel, blades(rod({0.15, 0, 0}, {0.9, 0, 0}, 0.085F, 10) +
                                  rod({0.26, -0.45, 0.12}, {0.4, 0, 0.14}, 0.02F)));
  const Shape mast = lathe(y_axis,
                           {{-0.65, 0.14},
                            {-0.5, 0.14},
                            {-0.5, 0.34},
                            {-0.43, 0.34},
                            {-0.43, 0.11},
                            {-0.1, 0.11},
                            {-0.1, 0.3},
                            {0.1, 0.3},
                            {0.2, 0.08},
                            {0.4, 0.06}},
                           12);
  builder.add(paint.olive, mast.moved(hub));

  const vec3 tail_hub{0.36, 3.15, -8.3};
  builder.start("tail_rotor", tail_hub);
  const auto tail_blades = [&](float from, float to) {
    const Shape one =
        loft({aerofoil({from, 0, 0.1}, 0.24F, 0.035F), aerofoil({to, 0, 0.1}, 0.24F, 0.035F)});
    return one.turned(90, z_axis).around(4, x_axis).turned(25, x_axis).moved(tail_hub);
  };
  builder.add(paint.black, tail_blades(0.1F, 1.1F));
  builder.add(paint.yellow, tail_blades(1.1F, 1.28F));
  builder.add(
      paint.steel,
      lathe(x_axis, {{-0.32, 0.12}, {-0.1, 0.06}, {-0.06, 0.15}, {0.06, 0.15}, {0.16, 0}}, 10)
          .moved(tail_hub));
}

void add_chin_gun(ModelBuilder& builder, const HelicopterPaints& paint) {
  const vec3 mount{0, 0.56, 3.9};
  const PartIndex turret = builder.start("chin_turret", mount);
  builder.add(paint.olive, (lathe(y_axis, {{0.4, 0.3}, {0.16, 0.28}, {0.1, 0.2}}) +
                            box({0.15, 0.03, 0}, {0.05, 0.28, 0.24}).paired())
                               .moved(mount));
  builder.start("chin_gun", mount, turret);
  const Shape barrel =
      lathe(z_axis, {{0.3, 0.055}, {0.6, 0.035}, {1.35, 0.03}, {1.36, 0.05}, {1.52, 0.05}}, 10);
  builder.add(paint.black, (box({0, 0, 0}, {0.22, 0.18, 0.7}) + barrel).moved(mount));
}

}  // namespace

void build_helicopter(ModelBuilder& builder) {
  const HelicopterPaints paint = helicopter_paints(builder);
  add_fuselage(builder, paint);
  add_cockpit(builder, paint);
  add_weapons(builder, paint);
  add_undercarriage(builder, paint);
  add_engines(builder, paint);
  add_rotors(builder, paint);
  add_chin_gun(builder, paint);
}

}  // namespace repnet::samples

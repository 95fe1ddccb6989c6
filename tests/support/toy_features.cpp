#include "support/toy_features.hpp"

#include "repnet/appearance_fields.hpp"
#include "repnet/mesh_codec.hpp"
#include "repnet/texture_codec.hpp"
#include "support/expect.hpp"
#include "support/toy_tank.hpp"

namespace repnet::test {
namespace {

Level add_mesh(RepresentationBuilder& builder, const Mesh& mesh, float error_m = 0) {
  return {.mesh = builder.add(encode_mesh(mesh), media_type::mesh),
          .triangles = static_cast<std::uint32_t>(mesh.triangle_count()),
          .error_m = error_m};
}

/// The last of its tracks goes through these places.
BlobIndex add_path(RepresentationBuilder& builder, std::vector<Animation::Track> tracks,
                   std::initializer_list<glm::vec3> path) {
  std::vector<Animation::Key> keys;
  for (const glm::vec3& place : path) {
    keys.resize(keys.size() + tracks.size());
    keys.back().translation = place;
  }
  return builder.add(encode_animation({std::move(tracks), std::move(keys), 1}),
                     media_type::animation);
}

Mesh carrier_body() {
  Mesh body{
      {{.name = "hull", .texture = 0}, {.name = "trim", .colour = {1, 0, 0, 1}}, {.name = "lamp"}},
      {toy_box({-1, 0.5, -2}, {1, 2, 2}), toy_box({1, 0, 0}, {1.25, 1, 1}, 1),
       toy_box({0, 1, 2}, {0.25, 1.25, 2.25}, 2)}};
  body.primitives[1].part = PartIndex{0};
  body.primitives[1].shown_by = SwitchIndex{0};
  return body;
}

}  // namespace

Representation toy_carrier(const EntityType& type, std::uint32_t stations) {
  const auto when = [](std::string_view field, std::string_view value = "true") {
    return must(appearance::conditions_for({}, field, value));
  };
  RepresentationBuilder builder;
  const BlobIndex green =
      builder.add(must(encode_texture(Image{1, 1, {0, 200, 0, 255}})), media_type::texture);
  const BlobIndex white =
      builder.add(must(encode_texture(Image{1, 1, {255, 255, 255, 255}})), media_type::texture);
  Level fine = add_mesh(builder, carrier_body());
  fine.textures = {green};
  const Level coarse = add_mesh(builder, {{{}}, {toy_box({-1, 0, -2}, {1, 2, 2})}}, 0.5);
  const Level tent = add_mesh(builder, {{{.name = "canvas"}}, {toy_box({-1, 0, -5}, {1, 2, -2})}});
  const Level blue = add_mesh(builder, {{{.name = "trim", .colour = {0, 0, 1, 1}}}, {}});

  const Joint roll{.metric = Metric::elevation, .axis = {-1, 0, 0}, .per_metre = -2};
  const Joint open{.metric = Metric::position,
                   .axis = {-1, 0, 0},
                   .goals = {{when("hatch"), 1}},
                   .travel_s = 2,
                   .curve = {{0, 0}, {0.5, 0.25}, {1, glm::radians(90.0F)}}};
  const Joint lower{.metric = Metric::position,
                    .scale = 0,
                    .limits = Range{0, 1},
                    .goals = {{when("ramp"), 1}},
                    .travel_s = 1,
                    .clip = add_path(builder, {{}, {}}, {{0, 0, 0}, {0, 0, -1}}),
                    .track = 1};

  Description description{
      .name = "Toy carrier", .entity_types = {type}, .bounds = carrier_body().bounds()};
  description.states = {{.name = "intact", .levels = {fine, coarse}}};
  description.parts = {
      {.name = "wheel", .pivot = {1, 0.5, 0.5}, .joints = {roll}, .scroll = {0.25, 0}},
      {.name = "hatch", .dis_class = 3232, .pivot = {0, 2, 0}, .joints = {open}},
      {.name = "ramp", .joints = {lower}}};
  description.switches = {{"wheel", when("mobility_kill", "false")},
                          {"tent", when("tent"), {{{0}, {tent}}}}};
  description.liveries = {{"winter", when("camouflage", "winter"), {{green, white}}, {blue}}};
  description.lights = {{.name = "head",
                         .when = when("head_lights"),
                         .place = {.position = {0, 1, 2.25}},
                         .colour = {1, 0.5, 0.25},
                         .intensity_cd = 900,
                         .cone_deg = 40,
                         .size_m = 0.25,
                         .is_beam = true,
                         .materials = {"lamp"}},
                        {.name = "beacon",
                         .when = when("spot_lights"),
                         .place = {.part = PartIndex{2}},
                         .is_covert = true,
                         .period_s = 2,
                         .flash_s = 0.5,
                         .phase_s = 1}};
  for (std::uint32_t number = 1; number <= stations; ++number)
    description.stations.push_back(
        {"rail " + std::to_string(number), number, {PartIndex{2}, {number, 3, 0}}, {0, -1, 0}});
  description.anchor = {0, 2, 0};
  description.conditions_for = EntityType{1, 1};
  return must(builder.build(description));
}

Representation toy_person() {
  RepresentationBuilder builder;
  Mesh post{{{}}, {toy_box({-0.25, 0, -0.25}, {0.25, 2, 0.25})}};
  for (const glm::vec3& position : post.primitives[0].positions)
    post.primitives[0].influences.push_back(Influence::heaviest({{position.y > 1 ? 1 : 0, 1}}));
  const Mesh lying{{{}}, {toy_box({-0.25, 0, -0.25}, {0.25, 0.2, 0.25})}};
  const auto clip = [&](std::initializer_list<glm::vec3> path) {
    return add_path(builder, {{}, {0, {0, 1, 0}}}, path);
  };

  Description description{
      .name = "Toy person", .entity_types = {{3, 1, 0, 1}}, .bounds = post.bounds()};
  description.states = {{.name = "intact", .levels = {add_mesh(builder, post)}},
                        {.name = "destroyed"}};
  State& dead = description.states[1];
  dead.when = {{appearance::damage_mask, appearance::destroyed}};
  dead.derived = dead.fallen = true;
  dead.levels = {add_mesh(builder, lying)};
  description.bones = 2;
  description.postures = {{"stand", clip({{0, 0, 0}})},
                          {"walk", clip({{0, 0, 0}, {0, 0, 1}, {0, 0, 0}}), 2},
                          {"kneel", clip({{0, -0.5, 0}})},
                          {"dead", clip({{0, 0, 0}, {0, -1.8, 0}})}};
  return must(builder.build(description));
}

}  // namespace repnet::test

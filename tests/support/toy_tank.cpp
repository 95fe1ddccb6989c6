#include "support/toy_tank.hpp"

#include "repnet/mesh_codec.hpp"
#include "repnet/texture_codec.hpp"
#include "support/expect.hpp"

namespace repnet::test {
namespace {

constexpr PartIndex turret{0};
constexpr PartIndex gun{1};
constexpr PartIndex mast{2};

Material paint(std::string name, glm::vec3 colour) {
  return {.name = std::move(name), .colour = {colour, 1}, .roughness = 1};
}

Mesh hull_alone(Material material) {
  return {.materials = {std::move(material)},
          .primitives = {toy_box({-1.5F, 0, -3}, {1.5F, 1.5F, 3})}};
}

void add_part(Mesh& mesh, PartIndex part, Material material, glm::vec3 min, glm::vec3 max) {
  mesh.primitives.push_back(toy_box(min, max, static_cast<std::uint32_t>(mesh.materials.size())));
  mesh.primitives.back().part = part;
  mesh.materials.push_back(std::move(material));
}

Mesh whole_tank(Material hull) {
  Mesh mesh = hull_alone(std::move(hull));
  add_part(mesh, turret, paint("turret", {0, 0, 0.8F}), {-1, 1.5F, -1.5F}, {1, 2.5F, 0.5F});
  add_part(mesh, gun, paint("gun", {0.8F, 0, 0}), {-0.2F, 1.8F, 0.5F}, {0.2F, 2.2F, 4.5F});
  add_part(mesh, mast, paint("mast", {0, 0.8F, 0.8F}), {-0.3F, 0.2F, -2.8F}, {0.3F, 1.2F, -2.2F});
  return mesh;
}

Level add_level(RepresentationBuilder& builder, const Mesh& mesh, float error_m = 0,
                const std::vector<Image>& textures = {}) {
  Level level{.mesh = builder.add(encode_mesh(mesh), media_type::mesh),
              .triangles = static_cast<std::uint32_t>(mesh.triangle_count()),
              .error_m = error_m};
  for (const Image& image : textures) {
    level.textures.push_back(
        builder.add(must(encode_texture(image, {.lossless = true})), media_type::texture));
  }
  return level;
}

std::vector<Part> tank_parts() {
  Joint elevation = Joint::standard(Metric::elevation);
  elevation.limits = Range{-0.1F, 0.8F};
  const Joint rise{.metric = Metric::extension,
                   .kind = Joint::Kind::slide,
                   .axis = {0, 1, 0},
                   .limits = Range{0, 3}};
  return {{"cupola",
           {},
           part_class::primary_turret,
           {0, 1.5F, -0.5F},
           {Joint::standard(Metric::azimuth)}},
          {"barrel", turret, part_class::primary_gun, {0, 2, 0.5F}, {elevation}},
          {"mast", {}, part_class::none, {0, 0.2F, -2.5F}, {rise}}};
}

}  // namespace

Primitive toy_box(glm::vec3 min, glm::vec3 max, std::uint32_t material) {
  struct Face {
    glm::vec3 out;
    glm::vec3 right;
    glm::vec3 up;
  };
  constexpr glm::vec3 x{1, 0, 0};
  constexpr glm::vec3 y{0, 1, 0};
  constexpr glm::vec3 z{0, 0, 1};
  Primitive box{.material = material};
  for (const Face& face : {Face{z, x, y}, Face{-z, -x, y}, Face{x, -z, y}, Face{-x, z, y},
                           Face{y, -x, z}, Face{-y, x, z}}) {
    const auto first = static_cast<std::uint32_t>(box.positions.size());
    for (const glm::vec2 uv :
         {glm::vec2{0, 1}, glm::vec2{1, 1}, glm::vec2{1, 0}, glm::vec2{0, 0}}) {
      const glm::vec3 corner = face.out + face.right * (2 * uv.x - 1) + face.up * (1 - 2 * uv.y);
      box.positions.push_back((min + max + corner * (max - min)) / 2.0F);
      box.normals.push_back(face.out);
      box.uvs.push_back(uv);
    }
    for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) box.indices.push_back(first + corner);
  }
  return box;
}

Representation toy_tank() {
  Material skin = paint("hull", glm::vec3{1});
  skin.texture = 0;
  const Image green{2, 2, {0, 200, 0, 255, 0, 190, 0, 255, 0, 180, 0, 255, 0, 170, 0, 255}};
  const Mesh fine = whole_tank(skin);

  RepresentationBuilder builder;
  State intact = State::named("intact");
  intact.levels = {add_level(builder, fine, 0, {green}),
                   add_level(builder, whole_tank(paint("hull", {0.7F, 0.7F, 0})), 0.5F)};
  intact.infrared_levels = {add_level(builder, hull_alone(paint("heat", glm::vec3{0.5776F})))};
  State destroyed = State::named("destroyed");
  destroyed.levels = {add_level(builder, hull_alone(paint("wreck", {0.7F, 0, 0.7F})))};

  return must(builder.build(
      {.name = "Toy tank",
       .entity_types = {{1, 1, 222, 1, 2, 1, 0}},
       .bounds = fine.bounds(),
       .states = {intact, destroyed},
       .parts = tank_parts(),
       .channels =
           {{.number = 3, .name = "mast_height", .unit = "m", .range = {0, 3}, .part = mast}},
       .markings = {{.place = {.position = {-1.5F, 0.75F, 0}, .direction = {-1, 0, 0}},
                     .height_m = 0.8F}}}));
}

Representation toy_vehicle(const Mesh& mesh, const std::vector<Image>& textures,
                           Description description, const std::vector<Image>& maps) {
  RepresentationBuilder builder;
  State state = State::named("intact");
  state.levels = {add_level(builder, mesh, 0, textures)};
  for (const Image& map : maps) {
    state.levels[0].maps.push_back(
        builder.add(must(encode_texture(map, {.lossless = true})), media_type::texture));
  }
  if (!state.levels[0].images().empty()) {
    // The format wants a last level that needs no texture.
    state.levels.push_back(add_level(builder, hull_alone(paint("plain", glm::vec3{1})), 1));
  }
  if (description.name.empty()) description.name = "Toy";
  description.bounds = mesh.bounds();
  description.states = {state};
  return must(builder.build(std::move(description)));
}

Representation toy_panel(Material material, const Image& map) {
  const Primitive square{.positions = {{-1, 0, 0}, {1, 0, 0}, {1, 2, 0}, {-1, 2, 0}},
                         .normals = std::vector(4, glm::vec3{0, 0, 1}),
                         .uvs = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
                         .indices = {0, 1, 2, 0, 2, 3},
                         .second_uvs = {{1, 1}, {0, 1}, {0, 0}, {1, 0}}};
  material.colour = {0.2F, 0.2F, 0.2F, 1};
  return toy_vehicle({{std::move(material)}, {square}}, {}, {.entity_types = {{1, 1}}}, {map});
}

}  // namespace repnet::test

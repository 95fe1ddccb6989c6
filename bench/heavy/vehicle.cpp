// Writes a tracked vehicle of half a million triangles, with four maps of 4,096 pixels, as a GLB.

#include <stb/stb_perlin.h>

#include <glm/gtc/constants.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <random>

#include "common/kit.hpp"
#include "repnet/files.hpp"
#include "repnet/plain_glb.hpp"
#include "repnet/try.hpp"

namespace repnet::bench {
namespace {

constexpr std::uint32_t map_side = 4096;
constexpr float full_turn = glm::two_pi<float>();

/// From -1 to 1, with `cells` features across a unit.
float noise(glm::vec3 at, float cells, int seed) {
  return stb_perlin_noise3_seed(at.x * cells, at.y * cells, at.z * cells, 0, 0, 0, seed);
}

/// A point for each pair of numbers from 0 to 1. The first goes round.
using Surface = std::function<glm::vec3(glm::vec2)>;

Surface rounded_box(glm::vec3 half_size, float dent_m) {
  return [=](glm::vec2 at) {
    const float round = full_turn * at.x;
    const float up = full_turn * (at.y - 0.5F) / 2;
    const glm::vec3 ray{std::cos(up) * std::sin(round), std::sin(up),
                        std::cos(up) * std::cos(round)};
    const glm::vec3 powers = glm::pow(glm::abs(ray), glm::vec3{8});
    const glm::vec3 point = half_size * ray / std::pow(powers.x + powers.y + powers.z, 0.125F);
    const float plates = glm::smoothstep(0.0F, 0.1F, noise(point, 1.5F, 1));
    return point + ray * dent_m * (plates + 0.2F * noise(point, 9, 2));
  };
}

/// About the Y axis, with grooves in its faces and its rim.
Surface turned(float radius_m, float length_m) {
  return [=](glm::vec2 at) {
    const float out = std::min({3 * at.y, 1.0F, 3 - 3 * at.y});
    const float groove = 0.04F * std::min(radius_m, length_m) * std::sin(5 * full_turn * at.y);
    const float radius = out * (radius_m + groove);
    const float along = length_m * (glm::clamp(3 * at.y - 1, 0.0F, 1.0F) - 0.5F);
    return glm::vec3{radius * std::sin(full_turn * at.x), along + (out < 1 ? 3 * groove : 0),
                     radius * std::cos(full_turn * at.x)};
  };
}

class VehicleBuilder {
 public:
  enum Paint : std::uint8_t { hull, turret, wheels, tracks };

  Mesh build() {
    add(hull, rounded_box({1.3F, 0.55F, 3.4F}, 0.03F), {390, 190}, at({0, 1.05F, 0}), {0, 0, 1, 1});
    add(turret, rounded_box({1.1F, 0.4F, 1.4F}, 0.03F), {250, 120}, at({0, 2, -0.2F}),
        {0, 0, 1, 0.6F});
    add(turret, turned(0.09F, 4.2F), {64, 126}, at({0, 2.05F, 3.1F}, full_turn / 4, {1, 0, 0}),
        {0, 0.6F, 0.2F, 0.4F});
    for (const float side_m : {-1.55F, 1.55F}) add_running_gear(side_m);
    std::uniform_real_distribution<float> spread{-1, 1};
    for (int i = 0; i < 450; ++i) {
      const bool is_on_turret = i % 3 == 0;
      const glm::vec3 place{(is_on_turret ? 0.9F : 1.15F) * spread(random_),
                            is_on_turret ? 2.42F : 1.62F,
                            (is_on_turret ? 1.1F : 3.1F) * spread(random_)};
      const glm::vec3 size{spread(random_), spread(random_), spread(random_)};
      add(turret, rounded_box(0.015F + 0.12F * size * size * size * size, 0), {12, 8},
          at(place, spread(random_), {0, 1, 0}), cell(i, 22, {0.2F, 0.6F, 0.8F, 0.4F}));
    }
    return mesh_;
  }

 private:
  static glm::mat4 at(glm::vec3 place, float angle = 0, glm::vec3 axis = {1, 0, 0}) {
    return glm::rotate(glm::translate(glm::mat4{1}, place), angle, axis);
  }

  /// One of `across` by `across` cells of an area of the map: its corner, and its size.
  static glm::vec4 cell(int number, int across, glm::vec4 area = {0, 0, 1, 1}) {
    const glm::vec2 size = glm::vec2{area.z, area.w} / static_cast<float>(across);
    return {glm::vec2{area} + size * glm::vec2{number % across, number / across}, size};
  }

  void add_running_gear(float side_m) {
    constexpr int wheel_count = 8;
    constexpr int link_count = 90;
    const int first = side_m < 0 ? 0 : 1;
    for (int i = 0; i < wheel_count; ++i) {
      add(wheels, turned(0.38F, 0.4F), {96, 42},
          at({side_m, 0.48F, 0.82F * (static_cast<float>(i) - 3.5F)}, full_turn / 4, {0, 0, 1}),
          cell(2 * i + first, 4));
    }
    constexpr float run_m = 5.74F;
    constexpr float radius_m = 0.44F;
    constexpr float half_m = run_m + radius_m * full_turn / 2;
    for (int i = 0; i < link_count; ++i) {
      const float along_m = 2 * half_m * static_cast<float>(i % (link_count / 2)) / link_count;
      const float way = i < link_count / 2 ? 1 : -1;
      const float angle = std::max(along_m - run_m, 0.0F) / radius_m;
      const glm::vec3 place{
          side_m, 0.48F + way * radius_m * std::cos(angle),
          way * (std::min(along_m, run_m) - run_m / 2 + radius_m * std::sin(angle))};
      add(tracks, rounded_box({0.27F, 0.03F, 0.07F}, 0.004F), {20, 12}, at(place, angle),
          cell(2 * i + first, 14));
    }
  }

  /// Vertices stray from the grid and diagonals run either way, since no real mesh is so regular.
  void add(Paint paint, const Surface& surface, glm::uvec2 quads, const glm::mat4& place,
           glm::vec4 area) {
    Primitive& out = mesh_.primitives[paint];
    const auto first = static_cast<std::uint32_t>(out.positions.size());
    std::uniform_real_distribution<float> stray{-0.25F, 0.25F};
    const glm::vec2 step = 1.0F / glm::vec2{quads};
    for (std::uint32_t y = 0; y <= quads.y; ++y) {
      for (std::uint32_t x = 0; x <= quads.x; ++x) {
        const bool is_inside = x % quads.x != 0 && y % quads.y != 0;
        glm::vec2 uv = step * glm::vec2{x, y};
        if (is_inside) uv += step * glm::vec2{stray(random_), stray(random_)};
        const glm::vec2 near{uv.x, glm::clamp(uv.y, step.y / 2, 1 - step.y / 2)};
        const auto slope = [&](glm::vec2 way) {
          return surface(near + way * step / 2.0F) - surface(near - way * step / 2.0F);
        };
        out.positions.emplace_back(place * glm::vec4{surface(uv), 1});
        out.normals.push_back(glm::mat3{place} *
                              glm::normalize(glm::cross(slope({1, 0}), slope({0, 1}))));
        out.uvs.push_back(glm::vec2{area} + (0.01F + 0.98F * uv) * glm::vec2{area.z, area.w});
        if (x == 0 || y == 0) continue;
        const std::uint32_t c = first + y * (quads.x + 1) + x;
        const std::uint32_t b = c - quads.x - 1;
        if (random_() % 2 == 0) {
          out.indices.insert(out.indices.end(), {b - 1, b, c, b - 1, c, c - 1});
        } else {
          out.indices.insert(out.indices.end(), {b - 1, b, c - 1, b, c, c - 1});
        }
      }
    }
  }

  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): the same vehicle each time.
  Mesh mesh_{
      .primitives = {
          {.material = hull}, {.material = turret}, {.material = wheels}, {.material = tracks}}};
};

/// What one pixel of a weathered, panelled skin is like. Each is from 0 to 1.
struct Skin {
  float seam;
  float rivet;
  float dirt;
  float wear;
  float grain;
  float pattern;

  Skin(glm::uvec2 pixel, int seed) {
    const glm::vec3 at{glm::vec2{pixel} / float{map_side}, 0.5F};
    const glm::uvec2 in_panel = (pixel + glm::uvec2{pixel.y / 233 * 97, 0}) % glm::uvec2{311, 233};
    const glm::vec2 from_rivet{static_cast<int>(in_panel.x % 24) - 12,
                               static_cast<int>(in_panel.y) - 14};
    const float fine = noise(at, 260, seed);
    seam = 1 - glm::smoothstep(1.0F, 4.0F, static_cast<float>(std::min(in_panel.x, in_panel.y)));
    rivet = 1 - glm::smoothstep(2.0F, 5.0F, glm::length(from_rivet));
    dirt = glm::smoothstep(-0.1F, 0.7F, noise(at, 23, seed + 1) + 0.4F * fine);
    wear = glm::smoothstep(0.5F, 0.56F, noise(at, 70, seed + 2) + 0.5F * fine);
    grain = 0.5F + 0.5F * noise(at, 1500, seed + 3);
    pattern = glm::smoothstep(0.0F, 0.02F, noise(at, 9, seed + 4) + 0.04F * fine);
  }

  [[nodiscard]] float height_px() const { return 2 * rivet - 2 * seam - wear + 0.3F * grain; }
};

std::shared_ptr<const Image> paint(const std::function<glm::vec3(glm::uvec2)>& colour_at) {
  Image image{map_side, map_side};
  image.rgba.reserve(std::size_t{4} * map_side * map_side);
  for (std::uint32_t i = 0; i < map_side * map_side; ++i) {
    const glm::vec3 colour = glm::clamp(colour_at({i % map_side, i / map_side}), 0.0F, 1.0F);
    const glm::u8vec3 levels{glm::round(255.0F * colour)};
    image.rgba.insert(image.rgba.end(), {levels.r, levels.g, levels.b, 255});
  }
  return std::make_shared<const Image>(std::move(image));
}

std::shared_ptr<const Image> colour_map(int seed) {
  return paint([seed](glm::uvec2 pixel) {
    const Skin skin{pixel, seed};
    glm::vec3 colour = glm::mix(glm::vec3{0.3F, 0.36F, 0.22F}, {0.55F, 0.48F, 0.33F}, skin.pattern);
    colour = glm::mix(colour, {0.33F, 0.27F, 0.2F}, 0.7F * skin.dirt);
    colour = glm::mix(colour, {0.42F, 0.24F, 0.15F}, skin.wear);
    return colour * (0.88F + 0.24F * skin.grain) * (1 - 0.6F * skin.seam + 0.25F * skin.rivet);
  });
}

std::shared_ptr<const Image> normal_map() {
  std::vector<float> above(map_side);
  float left = 0;
  return paint([&](glm::uvec2 pixel) {
    const float height = Skin{pixel, 0}.height_px();
    const glm::vec3 normal{std::exchange(left, height) - height,
                           height - std::exchange(above[pixel.x], height), 1};
    return 0.5F + 0.5F * glm::normalize(normal);
  });
}

std::shared_ptr<const Image> occlusion_roughness_metal_map() {
  return paint([](glm::uvec2 pixel) {
    const Skin skin{pixel, 0};
    return glm::vec3{1 - 0.5F * skin.seam, 0.5F + 0.3F * skin.dirt + 0.12F * skin.grain,
                     0.6F * skin.wear};
  });
}

Result<bool> write_vehicle(Arguments arguments) {
  using enum Material::Map::Kind;
  const bool has_only_colours = arguments[0] == "painted";
  Mesh mesh = VehicleBuilder{}.build();
  Model model;
  for (int i = 0; i < (has_only_colours ? 4 : 2); ++i) model.textures.push_back(colour_map(10 * i));
  if (!has_only_colours) model.maps = {normal_map(), occlusion_roughness_metal_map()};
  for (std::uint32_t i = 0; const char* name : {"hull", "top", "rollers", "links"}) {
    Material& material = mesh.materials.emplace_back(
        Material{.name = name, .texture = has_only_colours ? i : i / 2});
    if (!has_only_colours) material.maps = {{normal, 0}, {occlusion, 1}, {metallic_roughness, 1}};
    ++i;
  }
  model.mesh = std::make_shared<const Mesh>(std::move(mesh));
  REPNET_TRY(const Bytes glb, to_plain_glb(model, {}, "heavy"));
  REPNET_CHECK(write_file(arguments[1], glb));
  return true;
}

}  // namespace
}  // namespace repnet::bench

int main(int argc, char** argv) {
  return repnet::bench::run(argc, argv, "heavy_vehicle pbr|painted OUT.glb",
                            repnet::bench::write_vehicle);
}

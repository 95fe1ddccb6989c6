#include "import/charred.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <map>

#include "scene/images.hpp"

namespace repnet::convert {
namespace {

constexpr std::uint32_t longest_side = 256;
constexpr glm::vec3 luma{0.2126F, 0.7152F, 0.0722F};

/// Smooth noise from 0 to 1 that repeats every `period` cells, as the texture may.
float blotches(glm::vec2 at, std::uint32_t period) {
  at *= static_cast<float>(period);
  const auto lattice = [&](std::uint32_t dx, std::uint32_t dy) {
    std::uint32_t hash = (static_cast<std::uint32_t>(at.x) + dx) % period * 0x9E3779B1U ^
                         ((static_cast<std::uint32_t>(at.y) + dy) % period + period) * 0x85EBCA77U;
    hash = (hash ^ hash >> 15) * 0xC2B2AE3DU;
    return static_cast<float>(hash >> 24) / 255;
  };
  const glm::vec2 t = glm::smoothstep(0.0F, 1.0F, glm::fract(at));
  return glm::mix(glm::mix(lattice(0, 0), lattice(1, 0), t.x),
                  glm::mix(lattice(0, 1), lattice(1, 1), t.x), t.y);
}

/// Soot, with patches of rust, through which the panel lines still show.
Image char_image(const Image& source) {
  Image image = fitted(source, longest_side);
  std::uint8_t* pixel = image.rgba.data();
  for (std::uint32_t y = 0; y < image.height; ++y) {
    for (std::uint32_t x = 0; x < image.width; ++x, pixel += 4) {
      const glm::vec2 at = glm::vec2{x, y} / glm::vec2{image.width, image.height};
      const float rust =
          glm::smoothstep(0.45F, 0.9F, 0.65F * blotches(at, 7) + 0.35F * blotches(at, 19));
      const float grey = 12 + 0.2F * glm::dot(glm::vec3{pixel[0], pixel[1], pixel[2]}, luma);
      const glm::vec3 burnt = grey * glm::mix(glm::vec3{1}, glm::vec3{1.7F, 1.15F, 0.85F}, rust);
      for (int c = 0; c < 3; ++c) pixel[c] = static_cast<std::uint8_t>(std::lround(burnt[c]));
    }
  }
  return image;
}

/// The share of the surface that would stay bright if only the images were burnt.
double bare_share(const Mesh& mesh) {
  double bare = 0;
  double all = 0;
  for (const Primitive& primitive : mesh.primitives) {
    const Material& material = mesh.materials[primitive.material];
    // A texture tints emission too, so burning it puts out the glow.
    const bool is_bare = !material.texture && (glm::dot(glm::vec3{material.colour}, luma) > 0.05F ||
                                               material.emissive != glm::vec3{0});
    for (std::size_t i = 0; i < primitive.indices.size(); i += 3) {
      const auto corner = [&](std::size_t c) {
        return primitive.positions[primitive.indices[i + c]];
      };
      const double area = glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
      all += area;
      if (is_bare) bare += area;
    }
  }
  return all > 0 ? bare / all : 0;
}

/// Whether it has a shine or a glow that burning its texture would not take away.
bool has_finish(const Material& material) {
  return material.clearcoat > 0 || material.sheen_colour != glm::vec3{0} ||
         material.map(Material::Map::Kind::emissive) != nullptr;
}

}  // namespace

SourceState charred(const SourceState& intact, std::vector<SourceImage>& images) {
  constexpr double most_left_bare = 0.15;
  const Mesh& finest = intact.levels.front();
  SourceState wreck{.levels = intact.levels,
                    .additions = intact.additions,
                    .is_charred = bare_share(finest) > most_left_bare ||
                                  std::ranges::any_of(finest.materials, has_finish)};
  std::map<std::uint32_t, std::uint32_t> burnt;
  for (Mesh& mesh : wreck.levels) {
    for (Material& material : mesh.materials) {
      if (!material.texture) continue;
      const auto [entry, is_new] = burnt.try_emplace(*material.texture, images.size());
      if (is_new) {
        const SourceImage& source = images[*material.texture];
        images.push_back({source.name + ", charred", char_image(source.image)});
      }
      material.texture = entry->second;
    }
  }
  return wreck;
}

}  // namespace repnet::convert

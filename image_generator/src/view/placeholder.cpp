#include "view/placeholder.hpp"

#include "view/drawn_entity.hpp"

namespace repnet::ig {

glm::vec3 force_colour(std::uint8_t force) noexcept {
  if (force == 0) return {0.75F, 0.65F, 0.04F};
  // Forces 4 to 30 are further sides, in the same order as the first three.
  if (force % 3 == 1) return {0.02F, 0.09F, 0.75F};
  return force % 3 == 2 ? glm::vec3{0.70F, 0.04F, 0.03F} : glm::vec3{0.04F, 0.50F, 0.06F};
}

Bounds placeholder_bounds(const EntityType& type) noexcept {
  constexpr std::uint8_t life_form = 3;
  if (is_munition(type)) return {{-0.15F, -0.15F, -0.75F}, {0.15F, 0.15F, 0.75F}};
  if (type.kind == life_form) return {{-0.3F, 0, -0.2F}, {0.3F, 1.8F, 0.2F}};
  const Domain domain = domain_of(type);
  if (domain == Domain::air || domain == Domain::space) return {{-2, -1.5F, -7}, {2, 1.5F, 7}};
  if (domain == Domain::surface) return {{-7, 0, -50}, {7, 12, 50}};
  if (domain == Domain::subsurface) return {{-4, -4, -40}, {4, 4, 40}};
  return {{-1.6F, 0, -3.3F}, {1.6F, 2.3F, 3.3F}};
}

Model make_placeholder(const Bounds& bounds, std::uint8_t force) {
  Primitive box;
  const auto add_face = [&](const glm::vec3& out, const glm::vec3& up) {
    const glm::vec3 right = glm::cross(up, out);
    const auto first = static_cast<std::uint32_t>(box.positions.size());
    for (const glm::vec3& corner : {-right - up, right - up, right + up, up - right}) {
      box.positions.push_back(bounds.centre() + (out + corner) * bounds.size() / 2.0F);
      box.normals.push_back(out);
    }
    for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) box.indices.push_back(first + corner);
  };
  for (const float side : {1.0F, -1.0F}) {
    add_face({side, 0, 0}, {0, 1, 0});
    add_face({0, side, 0}, {0, 0, 1});
    add_face({0, 0, side}, {0, 1, 0});
  }
  const Material paint{.name = "placeholder", .colour = {force_colour(force), 1}};
  return {.mesh = std::make_shared<const Mesh>(Mesh{{paint}, {std::move(box)}})};
}

}  // namespace repnet::ig

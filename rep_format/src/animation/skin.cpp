#include "repnet/skin.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "repnet/appearance_fields.hpp"

namespace repnet {
namespace {

constexpr double posture_blend_s = 0.4;

/// Each posture in the order of its value, and then what stands in for it, the nearest first.
constexpr auto postures_and_substitutes = std::to_array<std::array<std::string_view, 6>>({
    {"stand"},
    {"stand"},
    {"walk", "run", "wade"},
    {"run", "walk"},
    {"kneel", "crouch", "squat", "sit"},
    {"prone", "crawl", "kneel", "crouch", "squat"},
    {"crawl", "prone", "crouch", "kneel", "walk"},
    {"swim", "crawl", "prone", "wade", "walk"},
    {"parachute", "surrender", "jump"},
    {"jump", "run"},
    {"sit", "squat", "kneel", "crouch"},
    {"squat", "crouch", "kneel", "sit"},
    {"crouch", "squat", "kneel"},
    {"wade", "walk", "run"},
    {"surrender", "detained"},
    {"detained", "surrender", "kneel"},
    {"dead", "prone"},
});

/// A clip, and how far through it a person is.
struct Playing {
  const Animation* clip = nullptr;
  double phase = 0;
};

Playing playing(const Description& description, const Posture* posture, double held_s,
                const SkinInputs& inputs) {
  if (posture == nullptr || inputs.animations == nullptr) return {};
  const auto found = inputs.animations->find(posture->clip);
  if (found == inputs.animations->end() || found->second->tracks().size() != description.bones)
    return {};
  const Animation& clip = *found->second;
  const double duration_s = std::max(double{clip.duration_s()}, 1e-3);
  if (posture->name == "dead") return {&clip, held_s / duration_s};
  const double cycles =
      posture->stride_m > 0 ? inputs.walked_m / posture->stride_m : inputs.time_s / duration_s;
  return {&clip, cycles - std::floor(cycles)};
}

void blend(const Playing& from, const Playing& to, float share, std::span<glm::mat4> matrices) {
  for (std::size_t i = 0; const Animation::Track& track : to.clip->tracks()) {
    const glm::mat4 own =
        Animation::Key::blend(from.clip->key_at(i, from.phase), to.clip->key_at(i, to.phase), share)
            .about(track.pivot);
    matrices[i++] = track.parent ? matrices[*track.parent] * own : own;
  }
}

}  // namespace

std::string_view posture_in(std::uint32_t appearance_bits) noexcept {
  if ((appearance_bits & appearance::damage_mask) == appearance::destroyed) return "dead";
  return postures_and_substitutes.at((appearance_bits & appearance::posture_mask) >> 16).front();
}

const Posture* nearest_posture(std::span<const Posture> postures, std::string_view name) noexcept {
  const auto named = [&](std::string_view wanted) {
    const auto found = std::ranges::find(postures, wanted, &Posture::name);
    return found == postures.end() ? nullptr : &*found;
  };
  for (const auto& row : postures_and_substitutes) {
    if (row.front() != name) continue;
    for (const std::string_view candidate : row) {
      if (const Posture* posture = named(candidate)) return posture;
    }
  }
  if (const Posture* standing = named("stand")) return standing;
  return postures.empty() ? nullptr : &postures.front();
}

void pose_bones(const Description& description, const SkinInputs& inputs,
                std::span<glm::mat4> matrices) noexcept {
  const Posture* posture = nullptr;
  const Posture* before = nullptr;
  double held_s = HUGE_VAL;
  for (const AppearanceSpan& span : inputs.appearances) {
    const Posture* next = nearest_posture(description.postures, posture_in(span.bits));
    if (posture != nullptr && next != posture) {
      before = posture;
      held_s = 0;
    }
    posture = next;
    held_s += std::max(span.seconds, 0.0);
  }

  const Playing to = playing(description, posture, held_s, inputs);
  const bool looks_back = to.clip == nullptr || held_s < posture_blend_s;
  const Playing from = looks_back ? playing(description, before, HUGE_VAL, inputs) : Playing{};
  if (to.clip != nullptr && from.clip != nullptr) {
    blend(from, to, glm::smoothstep(0.0F, 1.0F, static_cast<float>(held_s / posture_blend_s)),
          matrices);
  } else if (const Playing& only = to.clip != nullptr ? to : from; only.clip != nullptr) {
    only.clip->pose(only.phase, matrices);
  } else {
    std::ranges::fill(matrices, glm::mat4{1});
  }
}

void skin_vertices(const Primitive& primitive, std::span<const glm::mat4> matrices,
                   std::span<glm::vec3> positions, std::span<glm::vec3> normals) noexcept {
  for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
    glm::mat4 motion{primitive.influences.empty() ? 1.0F : 0.0F};
    for (std::size_t i = 0; i < 4 && !primitive.influences.empty(); ++i) {
      const auto& [bones, weights] = primitive.influences[vertex];
      if (weights.at(i) > 0)
        motion += matrices[bones.at(i)] * (static_cast<float>(weights.at(i)) / 255);
    }
    positions[vertex] = motion * glm::vec4{primitive.positions[vertex], 1};
    if (normals.empty() || primitive.normals.empty()) continue;
    const glm::vec3 normal = glm::mat3{motion} * primitive.normals[vertex];
    normals[vertex] = glm::length(normal) > 0 ? glm::normalize(normal) : primitive.normals[vertex];
  }
}

void pose_skin(Mesh& mesh, std::span<const glm::mat4> matrices) {
  for (Primitive& primitive : mesh.primitives)
    skin_vertices(primitive, matrices, primitive.positions, primitive.normals);
}

void make_still(Mesh& mesh, const glm::mat4& motion) {
  for (Primitive& primitive : mesh.primitives) {
    transform(primitive, motion);
    primitive.influences.clear();
    primitive.part.reset();
  }
}

void transform(Primitive& primitive, const glm::mat4& motion) noexcept {
  for (glm::vec3& position : primitive.positions) position = motion * glm::vec4{position, 1};
  const float scale = glm::length(glm::vec3{motion[0]});
  if (!(scale > 0)) return;
  for (glm::vec3& normal : primitive.normals) normal = glm::mat3{motion} * normal / scale;
}

}  // namespace repnet

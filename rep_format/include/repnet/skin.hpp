#pragma once

#include <span>
#include <string_view>

#include "repnet/description.hpp"
#include "repnet/mesh.hpp"

// People: which clip a skin plays, where that puts its bones, and where they put its vertices.
namespace repnet {

/// The name of the posture that a person's appearance asks for: "stand", "prone", "dead", ...
[[nodiscard]] std::string_view posture_in(std::uint32_t appearance_bits) noexcept;

/// The posture of this name, or else the nearest that there is. Null only if there is none.
[[nodiscard]] const Posture* nearest_posture(std::span<const Posture> postures,
                                             std::string_view name) noexcept;

struct SkinInputs {
  std::span<const AppearanceSpan> appearances;  ///< A person's.
  double time_s = 0;
  double walked_m = 0;
  const Animations* animations = nullptr;
};

/// Sets each bone's joint matrix, which takes vertices from rest to their place in model axes. It
/// blends from the posture before, and keeps that while the new one's clip is missing.
/// @pre There is a matrix for each of the description's bones.
void pose_bones(const Description& description, const SkinInputs& inputs,
                std::span<glm::mat4> matrices) noexcept;

/// Writes the primitive's vertices as its bones move them. One with no influences is copied.
/// @pre Both are as long as its positions, or `normals` is empty, and each bone has a matrix.
void skin_vertices(const Primitive& primitive, std::span<const glm::mat4> matrices,
                   std::span<glm::vec3> positions, std::span<glm::vec3> normals) noexcept;

/// Moves a skin's vertices by its bones, so that this pose becomes its rest.
void pose_skin(Mesh& mesh, std::span<const glm::mat4> matrices);

/// Moves the whole mesh, and frees it from its bones and parts.
void make_still(Mesh& mesh, const glm::mat4& motion = glm::mat4{1});

/// @pre The motion does not shear.
void transform(Primitive& primitive, const glm::mat4& motion) noexcept;

}  // namespace repnet

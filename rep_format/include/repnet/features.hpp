#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <string>
#include <vector>

#include "repnet/appearance.hpp"
#include "repnet/emissions.hpp"
#include "repnet/level.hpp"

// The parts of a description that follow the entity's update, apart from its state and from each
// other. Their conditions are in the terms of Description::conditions_type().
namespace repnet {

/// Geometry that is shown only while one of its conditions holds.
struct Switch {
  /// What it adds to some of the states.
  struct Geometry {
    std::vector<std::uint32_t> states;
    /// Finest first. Each serves the state's levels from the one with its error onwards.
    std::vector<Level> levels;

    bool operator==(const Geometry&) const = default;
  };

  std::string name;
  std::vector<Condition> when;
  /// None if it is shown at rest: its primitives are then in the states' own meshes.
  std::vector<Geometry> geometry;

  bool operator==(const Switch&) const = default;
};

/// Other paint on the same meshes. The first livery of which a condition holds is worn.
struct Livery {
  struct Swap {
    BlobIndex from{};
    BlobIndex to{};

    bool operator==(const Swap&) const = default;
  };

  std::string name;
  std::vector<Condition> when;
  std::vector<Swap> images;
  /// Meshes with no triangles, whose materials replace those of the same names. They are listed as
  /// a switch's levels are.
  std::vector<Level> materials;

  bool operator==(const Livery&) const = default;
};

/// A lamp. Draw it as a point however small the vehicle is on screen.
struct Light {
  std::string name;
  std::vector<Condition> when;
  Place place;
  glm::vec3 colour{1};  ///< Linear.
  float intensity_cd = 40;
  float cone_deg = 360;  ///< The whole angle, about the place's direction, in which it is seen.
  float size_m = 0.15F;  ///< Across its lens.
  bool is_beam = false;  ///< It lights what it points at, as a headlight does.
  /// Only night-vision devices see it, as with a covert strobe. Neither eye nor imager does.
  bool is_covert = false;
  /// If it has a period, it is lit for `flash_s` of each, starting `phase_s` into it.
  float period_s = 0;
  float flash_s = 0;
  float phase_s = 0;
  /// The names of the materials that glow in its colour. A Drawable has them glowing already.
  std::vector<std::string> materials;

  [[nodiscard]] bool is_lit(std::uint32_t appearance_bits, double time_s) const noexcept;

  bool operator==(const Light&) const = default;
};

/// Where a store hangs. The store is a representation of its own, which is found by its type.
struct Station {
  std::string name;
  std::uint32_t number = 0;  ///< As in an attached-part record.
  Place place;               ///< Of the store's anchor, and the way that its nose points.
  glm::vec3 up{0, 1, 0};

  /// Takes a store with this anchor from its own model axes to the carrier's, at rest.
  [[nodiscard]] glm::mat4 mounting(const glm::vec3& anchor) const noexcept;

  bool operator==(const Station&) const = default;
};

/// The clip that a person's skin plays.
struct Posture {
  std::string name;  ///< A value of the field "posture", or "dead".
  BlobIndex clip{};
  /// Metres covered in one cycle, so that the feet do not slide. If 0 it plays at its own pace.
  float stride_m = 0;

  bool operator==(const Posture&) const = default;
};

}  // namespace repnet

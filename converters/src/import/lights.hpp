#pragma once

#include <span>

#include <set>
#include "import/feature_settings.hpp"
#include "import/parts.hpp"

namespace repnet::convert {

/// One level of the first state.
struct PartedView {
  const View* view;
  const PartMap* parts;
};

/// Gathers a vehicle's lights: the model's own, and those of vehicle.toml.
class LightFinder {
 public:
  LightFinder(std::span<const LightSetting> settings, Workspace& workspace)
      : settings_{settings}, workspace_{workspace}, lenses_(settings.size()) {}

  /// Finds the surfaces that the settings make into lenses, and puts out their glow.
  void find_lenses(Scene& scene);

  /// @param levels Of the scene that find_lenses() was first given, finest first.
  Result<std::vector<Light>> finish(std::span<const PartedView> levels,
                                    std::span<const FoundPart> parts, const Frame& frame,
                                    const EntityType& type);

 private:
  struct Lenses {
    std::set<std::string> materials;
    std::optional<glm::vec3> glow;
    std::set<std::size_t> nodes;  ///< Of the first scene.
  };

  void add_own_lights(std::span<const PartedView> levels, const EntityType& type);
  Result<> add_lights(const LightSetting& setting, const Lenses& lenses,
                      std::span<const PartedView> levels, std::span<const FoundPart> parts,
                      const Frame& frame);

  std::span<const LightSetting> settings_;
  Workspace& workspace_;
  std::vector<Lenses> lenses_;  ///< For each setting.
  bool has_seen_a_scene_ = false;
  std::set<std::size_t> claimed_;  ///< The nodes whose own lights a setting has taken over.
  std::vector<Light> lights_;
};

/// The part of a node in the finest level that has it.
[[nodiscard]] std::optional<PartIndex> part_of(std::size_t node,
                                               std::span<const PartedView> levels);

/// To the millimetre, since the first picture pays for each digit.
[[nodiscard]] glm::vec3 rounded(const glm::vec3& vector);

}  // namespace repnet::convert

#pragma once

#include <map>
#include <span>

#include <set>
#include "import/feature_settings.hpp"
#include "import/image_cache.hpp"
#include "import/view.hpp"

namespace repnet::convert {

/// Gives surfaces their materials, and works out what each livery changes in those.
///
/// A livery that only swaps images is kept as those swaps, so the meshes are as they would be
/// without it. Any other replaces materials by name, and those names are then made unique.
class Painter {
 public:
  Painter(std::span<const LiverySetting> settings, std::vector<SourceImage>& images,
          Workspace& workspace)
      : settings_{settings}, images_{images, workspace}, workspace_{workspace} {}

  /// Gives the scene's surfaces a variant for each setting that changes them.
  Result<> add_variants(Scene& scene);

  /// Chooses the liveries, and lists them in the vehicle. Fails if a setting names nothing.
  /// @param views All that the vehicle's visual states draw.
  Result<> plan(std::span<const View* const> views, const EntityType& type, Vehicle& vehicle);

  /// With its images among the vehicle's, and any one colour of all its vertices multiplied in.
  [[nodiscard]] Material material_for(const Scene& scene, const Surface& surface);

  [[nodiscard]] ImageCache& images() noexcept { return images_; }

 private:
  /// A material, and what each livery makes of it.
  struct Paints {
    Material own;
    std::vector<Material> by_livery;

    bool operator==(const Paints&) const = default;
  };

  Result<> add_variant(Scene& scene, Surface& surface, const LiverySetting& setting);
  Result<> check_names() const;
  [[nodiscard]] std::vector<Livery> choose_liveries(const EntityType& type,
                                                    std::vector<std::string>& variants);
  [[nodiscard]] Material finish(const Scene& scene, const Surface& surface);

  std::span<const LiverySetting> settings_;
  ImageCache images_;
  Workspace& workspace_;
  std::filesystem::path model_;
  std::vector<std::string> own_liveries_;                  ///< The model's.
  std::vector<std::string> known_names_;                   ///< Of its textures and materials.
  std::set<std::pair<std::string, std::string>> matched_;  ///< A setting's name, and a key of it.
  std::map<const Surface*, Material> planned_;
};

/// Whether the surface's vertices differ in colour.
[[nodiscard]] bool has_vertex_colours(const Surface& surface);

}  // namespace repnet::convert

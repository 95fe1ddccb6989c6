#pragma once

#include <unordered_map>

#include "figure.hpp"
#include "font.hpp"
#include "heat_paint.hpp"
#include "repnet/ig/feed.hpp"
#include "stage.hpp"
#include "view/local_frame.hpp"
#include "view/shape_loader.hpp"
#include "view/sighting.hpp"

namespace repnet::ig {

/// A figure on the stage for each entity.
class Cast {
 public:
  Cast(osgViewer::Viewer& viewer, osg::Group& subjects, Font marking_font);

  /// Adds and removes figures, and gives each the best model that is ready. The sightings last
  /// until the next call, or the feed's next poll().
  std::span<const Sighting> gather(const Situation& situation, Band band, Time now);

  /// Places, poses and marks the figures that are big enough to see.
  void arrange(const LocalFrame& frame, const Shot& shot, const Optics& optics);

  /// Gives those figures their temperatures, and has the imager take in the ones in the picture.
  void warm(const LocalFrame& frame, const Shot& shot, Imager& imager);

  /// Whether some figure is about to get another model.
  [[nodiscard]] bool is_loading() const { return is_loading_; }

 private:
  /// All that a placeholder's looks depend on: kind, domain and force.
  using BoxKey = std::array<std::uint8_t, 3>;

  struct Actor {
    Figure figure;
    std::shared_ptr<const LoadedShape> worn;
    std::shared_ptr<const LoadedShape> coming;
    std::optional<BoxKey> box;  ///< If that is what it wears.
    std::string marking;        ///< As painted.
    std::uint64_t last_frame = 0;
  };

  void dress(Actor& actor, const Entity& entity, Band band);
  void dress_as_box(Actor& actor, const Entity& entity);
  void mark(Actor& actor, const std::string& marking);
  void dismiss_absent();

  osg::Group& subjects_;
  Font marking_font_;
  ShapeLoader loader_;
  scene::ShapeBuilder small_shapes_{scene::Shading::linear};
  std::map<BoxKey, scene::Shape> boxes_;
  std::unordered_map<dis::EntityId, Actor> actors_;
  TextureShelf masks_{osg::Texture::REPEAT};
  std::vector<Sighting> sightings_;
  std::vector<glm::mat4> transforms_;
  std::uint64_t frame_number_ = 0;
  bool is_loading_ = false;
};

}  // namespace repnet::ig

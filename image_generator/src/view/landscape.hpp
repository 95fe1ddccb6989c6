#pragma once

#include <optional>
#include <span>

#include "render_scene.hpp"
#include "view/drawn_entity.hpp"
#include "view/local_frame.hpp"

namespace repnet::ig {

/// DIS says nothing of terrain, so this makes up the plainest that suits the entities near the
/// camera: level ground under the nearest, and a straight shore between land vehicles and ships.
class Landscape {
 public:
  Ground fit(std::span<const DrawnEntity> drawn_entities, const LocalFrame& frame,
             const CameraPose& shot);

 private:
  /// In world axes. It stays where it is for as long as it parts the two, so as not to slide.
  struct Shore {
    glm::dvec3 point;
    glm::dvec3 seaward;  ///< A unit vector.
  };

  void part(const DrawnEntity& vehicle, const DrawnEntity& ship);

  std::optional<Shore> shore_;
};

}  // namespace repnet::ig

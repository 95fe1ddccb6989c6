#pragma once

#include <optional>
#include <span>
#include <string>

#include "render_scene.hpp"
#include "view/drawn_entity.hpp"
#include "view/local_frame.hpp"

namespace repnet::ig {

/// Decides where the camera is: circling one entity, or taking in all that are near each other.
class CameraController {
 public:
  /// `name` is a marking or an ID. While no entity has it, or if it is empty, all are shown.
  void follow(std::string name);

  /// Follows the vehicle after (1) or before (-1) the present one, in the order of their IDs.
  void step(int direction) { step_ += direction; }

  /// Azimuth is clockwise from north, and elevation above the horizon, both of the camera.
  void set_angles(double azimuth_deg, double elevation_deg);
  void turn(double azimuth_deg, double elevation_deg);

  /// Multiplies the range.
  void zoom(double factor);

  /// Once a frame. It moves frame() to stay near what is watched.
  CameraPose aim(std::span<const DrawnEntity> drawn_entities, double aspect, Time now);

  [[nodiscard]] const LocalFrame& frame() const { return frame_; }

  /// One of the entities that aim() last had, or null.
  [[nodiscard]] const DrawnEntity* subject() const { return subject_; }

 private:
  /// What the camera circles, and from how far.
  struct Focus {
    glm::dvec3 target{0};  ///< World axes.
    double range_m = 50;
    double radius_m = 10;  ///< Of what is watched.
  };

  void choose_subject(std::span<const DrawnEntity> drawn_entities);
  Focus focus_on_subject(double aspect);
  Focus focus_on_all(std::span<const DrawnEntity> drawn_entities, double aspect);
  void cut(double azimuth_deg, double elevation_deg);

  LocalFrame frame_;
  std::string wanted_;
  int step_ = 0;
  const DrawnEntity* subject_ = nullptr;
  std::optional<dis::EntityId> subject_id_;
  bool needs_cut_ = true;  ///< The next frame starts afresh, from the best side.
  double azimuth_deg_ = 180;
  double elevation_deg_ = 12;
  double sun_azimuth_deg_ = 180;
  double zoom_ = 1;
  Focus focus_;
  Time last_aimed_{};
};

}  // namespace repnet::ig

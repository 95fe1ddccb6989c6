#pragma once

#include "render_scene.hpp"
#include "repnet/ig/feed.hpp"
#include "repnet/soundscape.hpp"
#include "view/camera_controller.hpp"
#include "view/entity_nodes.hpp"
#include "view/hud.hpp"
#include "view/landscape.hpp"
#include "view/particle_renderer.hpp"

namespace repnet::ig {

/// The whole picture of a feed, in a window or on a canvas. It must not outlive either.
class ExerciseView {
 public:
  struct Settings {
    Band band = Band::visual;
    bool shows_overlay = true;
    std::string footer;
    Thermal thermal;
    bool measures = false;  ///< An infrared picture is then for radiance_in().
    bool night = false;
  };

  /// The viewer's viewport is `oversampling` times as wide and as high as the finished picture.
  static Result<std::unique_ptr<ExerciseView>> create(osgViewer::Viewer& viewer, Feed& feed,
                                                      std::uint32_t oversampling = 1);

  /// Polls the feed, and sets up the viewer's next frame. It never waits.
  void prepare(Time now);

  /// From now on the mixer, which must outlive the view, plays what the camera would hear.
  void play_on(sound::Mixer& mixer) { soundscape_.emplace(mixer); }

  [[nodiscard]] Settings& settings() { return settings_; }
  [[nodiscard]] CameraController& camera_controller() { return camera_controller_; }

  // As prepare() left them.
  [[nodiscard]] const Situation& situation() const { return situation_; }
  [[nodiscard]] std::span<const DrawnEntity> drawn_entities() const { return drawn_entities_; }

  /// Whether every entity that has a model is drawn with the level and the skin that it needs.
  [[nodiscard]] bool is_sharp() const;

 private:
  ExerciseView(osgViewer::Viewer& viewer, Feed& feed, std::uint32_t oversampling, Font label_font,
               Font marking_font);

  [[nodiscard]] sound::Listener listener_at(const CameraPose& shot, Time now) const;

  osgViewer::Viewer& viewer_;
  Feed& feed_;
  std::uint32_t oversampling_;
  Settings settings_;
  RenderScene render_scene_;
  EntityNodes entity_nodes_;
  ParticleRenderer particles_{render_scene_.root()};
  LightRenderer lights_{render_scene_.root()};
  Hud hud_;
  CameraController camera_controller_;
  Landscape landscape_;
  LiveEffects effects_;
  std::optional<Soundscape> soundscape_;
  Situation situation_;
  std::span<const DrawnEntity> drawn_entities_;
  std::optional<Viewpoint> viewpoint_;
};

}  // namespace repnet::ig

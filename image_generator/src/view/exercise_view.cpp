#include "view/exercise_view.hpp"

#include <algorithm>

#include "looks.hpp"
#include "repnet/try.hpp"
#include "view/overlay.hpp"

namespace repnet::ig {

Result<std::unique_ptr<ExerciseView>> ExerciseView::create(osgViewer::Viewer& viewer, Feed& feed,
                                                           std::uint32_t oversampling) {
  REPNET_TRY(Font regular, Font::load(Font::Weight::regular));
  REPNET_TRY(Font bold, Font::load(Font::Weight::bold));
  return std::unique_ptr<ExerciseView>{
      new ExerciseView{viewer, feed, oversampling, std::move(regular), std::move(bold)}};
}

ExerciseView::ExerciseView(osgViewer::Viewer& viewer, Feed& feed, std::uint32_t oversampling,
                           Font label_font, Font marking_font)
    : viewer_{viewer},
      feed_{feed},
      oversampling_{oversampling},
      render_scene_{viewer},
      entity_nodes_{viewer, render_scene_.subjects(), std::move(marking_font)},
      hud_{render_scene_.root(), std::move(label_font), oversampling} {}

void ExerciseView::prepare(Time now) {
  const osg::Viewport& viewport = *viewer_.getCamera()->getViewport();
  const glm::dvec2 size = glm::max(
      glm::dvec2{viewport.width(), viewport.height()} / static_cast<double>(oversampling_), 1.0);

  situation_ = feed_.poll(viewpoint_, now);
  drawn_entities_ = entity_nodes_.gather(situation_, settings_.band, now);
  CameraPose shot = camera_controller_.aim(drawn_entities_, size.x / size.y, now);
  shot.band = settings_.band;
  shot.night = settings_.night;
  const LocalFrame& frame = camera_controller_.frame();
  const Optics optics{.field_of_view_deg = shot.field_of_view_deg, .pixels = size.y};
  entity_nodes_.arrange(frame, shot, optics, lights_);
  lights_.show(shot, size.y);
  render_scene_.compose(shot, landscape_.fit(drawn_entities_, frame, shot));

  Imager imager{shot.band, settings_.thermal};
  if (shot.band != Band::visual) entity_nodes_.warm(frame, shot, imager);
  imager.apply(*render_scene_.root().getOrCreateStateSet(), settings_.measures);
  const auto effects =
      effects_.update(situation_.entities, situation_.events, now, situation_.speed);
  particles_.show(effects.first(settings_.measures ? 0 : effects.size()), frame, shot, imager, now);
  if (soundscape_) {
    soundscape_->update({situation_.entities, situation_.events, effects}, listener_at(shot, now),
                        now);
  }

  viewpoint_ = {.position = frame.to_world(shot.eye),
                .optics = optics,
                .sensor = shot.band == Band::visual ? Sensor::visual : Sensor::infrared};

  hud_.begin(size);
  if (!settings_.shows_overlay) return;
  draw_labels(hud_, drawn_entities_, frame, shot);
  draw_status(hud_, situation_, camera_controller_.subject(), settings_.band, settings_.footer);
}

/// It travels with the entity that the camera follows. The camera's own swings shift no pitch.
sound::Listener ExerciseView::listener_at(const CameraPose& shot, Time now) const {
  const LocalFrame& frame = camera_controller_.frame();
  sound::Listener listener{.position = frame.to_world(shot.eye)};
  osg::Vec3d right = (shot.target - shot.eye) ^ shot.up;
  right.normalize();
  listener.right = frame.to_world(shot.eye + right) - listener.position;
  if (const DrawnEntity* subject = camera_controller_.subject())
    listener.velocity = subject->entity->velocity_at(now);
  return listener;
}

bool ExerciseView::is_sharp() const {
  return !entity_nodes_.is_loading() &&
         std::ranges::all_of(drawn_entities_, [&](const DrawnEntity& drawn) {
           if (drawn.shown == nullptr) return true;
           const Drawable& shown = *drawn.shown;
           const State& state = shown.description().states[shown.state];
           const double range_m =
               glm::distance(drawn.origin(), viewpoint_->position) - drawn.radius_m();
           return (shown.sensor == Sensor::infrared) ==
                      shows_infrared_skin(state, settings_.band) &&
                  shown.level <= choose_level(levels_for(state, settings_.band), viewpoint_->optics,
                                              std::max(range_m, 0.0));
         });
}

}  // namespace repnet::ig

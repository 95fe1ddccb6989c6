#include "view/cast.hpp"

#include <osg/Polytope>

#include "markings.hpp"
#include "view/placeholder.hpp"

namespace repnet::ig {
namespace {

// Sizes on screen, in pixels across.
constexpr double least_drawn = 1;
constexpr double least_marked = 40;

/// False too for a pose that is not a number.
bool can_be_placed(const glm::dmat4& to_world) {
  constexpr double beyond_the_moon_m = 1e9;
  return glm::length(to_world * glm::dvec4{1}) < beyond_the_moon_m;
}

}  // namespace

Cast::Cast(osgViewer::Viewer& viewer, osg::Group& subjects, Font marking_font)
    : subjects_{subjects}, marking_font_{std::move(marking_font)}, loader_{viewer} {}

std::span<const Sighting> Cast::gather(const Situation& situation, Band band, Time now) {
  loader_.advance();
  sightings_.clear();
  is_loading_ = false;
  ++frame_number_;
  for (const Entity& entity : situation.entities) {
    const Time time =
        entity.updated + from_seconds(situation.speed * to_seconds(now - entity.updated));
    const glm::dmat4 to_world = dis::model_to_world(entity.pose_at(time));
    if (!can_be_placed(to_world)) continue;

    const auto [place, is_new] = actors_.try_emplace(entity.id);
    Actor& actor = place->second;
    if (is_new) subjects_.addChild(&actor.figure.node());
    actor.last_frame = frame_number_;
    dress(actor, entity, band);
    is_loading_ = is_loading_ || actor.coming;

    const Drawable* shown = actor.worn ? actor.worn->drawable.get() : nullptr;
    sightings_.push_back({&entity, shown, time, to_world,
                          shown ? shown->description().bounds : placeholder_bounds(entity.type)});
  }
  if (actors_.size() > sightings_.size()) dismiss_absent();
  return sightings_;
}

void Cast::arrange(const LocalFrame& frame, const Shot& shot, const Optics& optics) {
  const glm::dvec3 eye = frame.to_world(shot.eye);
  const double pixel_at_one_metre = pixel_size_m(optics, 1);
  for (const Sighting& sighting : sightings_) {
    const Entity& entity = *sighting.entity;
    Actor& actor = actors_.at(entity.id);
    const double pixels =
        2 * sighting.radius_m() / (pixel_at_one_metre * glm::distance(eye, sighting.centre()));
    actor.figure.node().setNodeMask(pixels < least_drawn ? 0U : ~0U);
    if (pixels < least_drawn) continue;

    actor.figure.node().setMatrix(frame.place(sighting.to_world));
    actor.figure.set_afloat(sighting.domain() == Domain::surface);
    if (sighting.shown == nullptr) continue;
    // A wreck's shape may have nothing where the vendor's place is.
    const bool is_wreck = (entity.appearance & appearance::damage_mask) == appearance::destroyed;
    const bool shows_paint = shot.band == Band::visual && !is_wreck && pixels >= least_marked;
    mark(actor, shows_paint ? entity.marking : "");
    entity.pose_parts_at(sighting.time, sighting.shown->description(), transforms_);
    actor.figure.pose(transforms_);
  }
}

void Cast::warm(const LocalFrame& frame, const Shot& shot, Imager& imager) {
  osg::Polytope picture;
  picture.setToUnitFrustum(false, false);
  picture.transformProvidingInverse(
      osg::Matrixd::lookAt(shot.eye, shot.target, shot.up) *
      osg::Matrixd::perspective(shot.field_of_view_deg, shot.aspect, shot.near_m, shot.far_m));
  std::vector<double> kelvin;
  for (const Sighting& sighting : sightings_) {
    const Entity& entity = *sighting.entity;
    Actor& actor = actors_.at(entity.id);
    if (actor.figure.node().getNodeMask() == 0) continue;
    Heat heat{.activity = entity.activity()};
    if (const Drawable* shown = sighting.shown) {
      kelvin.clear();
      for (const Zone& zone : actor.worn->zones) {
        kelvin.push_back(
            entity.temperature_of(zone, shown->description(), imager.weather()).kelvin);
      }
      // For a moment after a change of model, the assets are the new one's.
      const bool assets_fit =
          entity.assets && entity.assets->root.checksum() == shown->root.checksum();
      heat = {actor.worn->zones, kelvin, heat.activity, assets_fit ? entity.assets.get() : nullptr,
              shown->sensor == Sensor::infrared};
    }
    const double brightest =
        paint_heat(*actor.figure.node().getOrCreateStateSet(), heat, imager, masks_);
    const osg::Vec3d centre = frame.to_local(sighting.centre());
    if (picture.contains(osg::BoundingSphere{centre, static_cast<float>(sighting.radius_m())})) {
      imager.expose_for(brightest, (centre - shot.eye).length());
    }
  }
}

void Cast::dress(Actor& actor, const Entity& entity, Band band) {
  const auto& wanted = band != Band::visual && entity.infrared ? entity.infrared : entity.drawable;
  if (!wanted) {
    actor.worn.reset();
    actor.coming.reset();
  }
  // One at a time, so that a first picture is not dropped for a level that takes longer.
  if (actor.coming && actor.coming->is_ready) {
    actor.worn = std::exchange(actor.coming, nullptr);
    actor.figure.dress(actor.worn->shape, actor.worn->drawable->sensor == Sensor::infrared);
    actor.box.reset();
    actor.marking.clear();
  }
  if (wanted && !actor.coming && !(actor.worn && actor.worn->drawable == wanted)) {
    actor.coming = loader_.load(wanted);
  }
  if (!actor.worn) dress_as_box(actor, entity);
}

void Cast::dress_as_box(Actor& actor, const Entity& entity) {
  const BoxKey key{entity.type.kind, entity.type.domain, entity.force};
  if (std::exchange(actor.box, key) == key) return;
  constexpr std::size_t max_boxes = 256;  // The keys come off the network.
  if (boxes_.size() >= max_boxes) boxes_.clear();
  scene::Shape& box = boxes_[key];
  if (box.empty()) {
    box = small_shapes_.build(make_placeholder(placeholder_bounds(entity.type), entity.force));
  }
  actor.figure.dress(box, false);
}

void Cast::mark(Actor& actor, const std::string& marking) {
  if (actor.marking == marking) return;
  actor.marking = marking;
  actor.figure.mark(
      small_shapes_.build(paint_markings(actor.worn->drawable->description().markings,
                                         actor.worn->guessed_markings, marking, marking_font_)));
}

/// OSG finds a child by a linear search, so removing many one by one would take quadratic time.
void Cast::dismiss_absent() {
  std::erase_if(actors_, [&](const auto& one) { return one.second.last_frame != frame_number_; });
  subjects_.removeChildren(0, subjects_.getNumChildren());
  for (const auto& [id, actor] : actors_) subjects_.addChild(&actor.figure.node());
}

}  // namespace repnet::ig

#include "view/entity_nodes.hpp"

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

EntityNodes::EntityNodes(osgViewer::Viewer& viewer, osg::Group& subjects, Font marking_font)
    : subjects_{subjects}, marking_font_{std::move(marking_font)}, loader_{viewer} {}

std::span<const DrawnEntity> EntityNodes::gather(const Situation& situation, Band band, Time now) {
  loader_.advance();
  drawn_entities_.clear();
  is_loading_ = false;
  ++frame_number_;
  for (const Entity& entity : situation.entities) {
    const Time time =
        entity.updated + from_seconds(situation.speed * to_seconds(now - entity.updated));
    const glm::dmat4 to_world = dis::model_to_world(entity.pose_at(time));
    if (!can_be_placed(to_world)) continue;

    const auto [place, is_new] = records_.try_emplace(entity.id);
    NodeRecord& record = place->second;
    if (is_new) subjects_.addChild(&record.node.node());
    record.last_frame = frame_number_;
    choose_shape(record, entity, band);
    is_loading_ = is_loading_ || record.coming;

    const Drawable* shown = record.current ? record.current->drawable.get() : nullptr;
    drawn_entities_.push_back(
        {&entity, shown, time, to_world,
         shown ? shown->description().bounds : placeholder_bounds(entity.type)});
  }
  if (records_.size() > drawn_entities_.size()) remove_absent();
  return drawn_entities_;
}

void EntityNodes::arrange(const LocalFrame& frame, const CameraPose& shot, const Optics& optics) {
  const glm::dvec3 eye = frame.to_world(shot.eye);
  const double pixel_at_one_metre = pixel_size_m(optics, 1);
  for (const DrawnEntity& drawn : drawn_entities_) {
    const Entity& entity = *drawn.entity;
    NodeRecord& record = records_.at(entity.id);
    const double pixels =
        2 * drawn.radius_m() / (pixel_at_one_metre * glm::distance(eye, drawn.centre()));
    record.node.node().setNodeMask(pixels < least_drawn ? 0U : ~0U);
    if (pixels < least_drawn) continue;

    record.node.node().setMatrix(frame.place(drawn.to_world));
    record.node.set_afloat(drawn.domain() == Domain::surface);
    if (drawn.shown == nullptr) continue;
    // A wreck's shape may have nothing where the vendor's place is.
    const bool is_wreck = (entity.appearance & appearance::damage_mask) == appearance::destroyed;
    const bool shows_paint = shot.band == Band::visual && !is_wreck && pixels >= least_marked;
    mark(record, shows_paint ? entity.marking : "");
    entity.pose_parts_at(drawn.time, drawn.shown->description(), transforms_);
    record.node.pose(transforms_);
  }
}

void EntityNodes::warm(const LocalFrame& frame, const CameraPose& shot, Imager& imager) {
  osg::Polytope picture;
  picture.setToUnitFrustum(false, false);
  picture.transformProvidingInverse(
      osg::Matrixd::lookAt(shot.eye, shot.target, shot.up) *
      osg::Matrixd::perspective(shot.field_of_view_deg, shot.aspect, shot.near_m, shot.far_m));
  std::vector<double> kelvin;
  for (const DrawnEntity& drawn : drawn_entities_) {
    const Entity& entity = *drawn.entity;
    NodeRecord& record = records_.at(entity.id);
    if (record.node.node().getNodeMask() == 0) continue;
    Heat heat{.activity = entity.activity()};
    if (const Drawable* shown = drawn.shown) {
      kelvin.clear();
      for (const Zone& zone : record.current->zones) {
        kelvin.push_back(
            entity.temperature_of(zone, shown->description(), imager.weather()).kelvin);
      }
      // For a moment after a change of model, the assets are the new one's.
      const bool assets_fit =
          entity.assets && entity.assets->root.checksum() == shown->root.checksum();
      heat = {record.current->zones, kelvin, heat.activity,
              assets_fit ? entity.assets.get() : nullptr, shown->sensor == Sensor::infrared};
    }
    const double brightest =
        paint_heat(*record.node.node().getOrCreateStateSet(), heat, imager, masks_);
    const osg::Vec3d centre = frame.to_local(drawn.centre());
    if (picture.contains(osg::BoundingSphere{centre, static_cast<float>(drawn.radius_m())})) {
      imager.expose_for(brightest, (centre - shot.eye).length());
    }
  }
}

void EntityNodes::choose_shape(NodeRecord& record, const Entity& entity, Band band) {
  const auto& wanted = band != Band::visual && entity.infrared ? entity.infrared : entity.drawable;
  if (!wanted) {
    record.current.reset();
    record.coming.reset();
  }
  // One at a time, so that a first picture is not dropped for a level that takes longer.
  if (record.coming && record.coming->is_ready) {
    record.current = std::exchange(record.coming, nullptr);
    record.node.choose_shape(record.current->shape,
                             record.current->drawable->sensor == Sensor::infrared);
    record.box.reset();
    record.marking.clear();
  }
  if (wanted && !record.coming && !(record.current && record.current->drawable == wanted)) {
    record.coming = loader_.load(wanted);
  }
  if (!record.current) show_box(record, entity);
}

void EntityNodes::show_box(NodeRecord& record, const Entity& entity) {
  const BoxKey key{entity.type.kind, entity.type.domain, entity.force};
  if (std::exchange(record.box, key) == key) return;
  constexpr std::size_t max_boxes = 256;  // The keys come off the network.
  if (boxes_.size() >= max_boxes) boxes_.clear();
  scene::Shape& box = boxes_[key];
  if (box.empty()) {
    box = small_shapes_.build(make_placeholder(placeholder_bounds(entity.type), entity.force));
  }
  record.node.choose_shape(box, false);
}

void EntityNodes::mark(NodeRecord& record, const std::string& marking) {
  if (record.marking == marking) return;
  record.marking = marking;
  record.node.mark(small_shapes_.build(
      paint_markings(record.current->drawable->description().markings,
                     record.current->guessed_markings, marking, marking_font_)));
}

/// OSG finds a child by a linear search, so removing many one by one would take quadratic time.
void EntityNodes::remove_absent() {
  std::erase_if(records_, [&](const auto& one) { return one.second.last_frame != frame_number_; });
  subjects_.removeChildren(0, subjects_.getNumChildren());
  for (const auto& [id, record] : records_) subjects_.addChild(&record.node.node());
}

}  // namespace repnet::ig

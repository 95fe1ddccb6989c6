#include "view/entity_nodes.hpp"

#include <osg/Polytope>

#include "markings.hpp"
#include "repnet/scene/axes.hpp"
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
    choose_stores(record, entity);

    const Drawable* shown = record.current ? record.current->drawable.get() : nullptr;
    drawn_entities_.push_back({&entity, shown, time, to_world,
                               shown ? shown->description().bounds
                                     : placeholder_bounds(entity.guise.value_or(entity.type))});
  }
  if (records_.size() > drawn_entities_.size()) remove_absent();
  return drawn_entities_;
}

void EntityNodes::arrange(const LocalFrame& frame, const CameraPose& shot, const Optics& optics,
                          LightRenderer& lights) {
  const glm::dvec3 eye = frame.to_world(shot.eye);
  const double pixel_at_one_metre = pixel_size_m(optics, 1);
  for (const DrawnEntity& drawn : drawn_entities_) {
    const Entity& entity = *drawn.entity;
    NodeRecord& record = records_.at(entity.id);
    const double pixels =
        2 * drawn.radius_m() / (pixel_at_one_metre * glm::distance(eye, drawn.centre()));
    record.node.node().setNodeMask(pixels < least_drawn ? 0U : ~0U);
    if (drawn.shown != nullptr &&
        (pixels >= least_drawn || !drawn.shown->description().lights.empty())) {
      entity.pose_parts_at(drawn.time, drawn.shown->description(), transforms_);
      entity.lights_at(drawn.time, drawn.shown->description(), transforms_, lit_);
      if (!lit_.empty()) lights.add(lit_, frame.place(drawn.to_world));
    }
    if (pixels < least_drawn) continue;

    record.node.node().setMatrix(frame.place(drawn.to_world));
    record.node.set_afloat(drawn.domain() == Domain::surface);
    if (drawn.shown == nullptr) continue;
    // A wreck's shape may have nothing where the vendor's place is.
    const bool is_wreck = (entity.appearance & appearance::damage_mask) == appearance::destroyed;
    const bool shows_paint = shot.band == Band::visual && !is_wreck &&
                             !entity.type.is_life_form() && pixels >= least_marked;
    mark(record, shows_paint ? entity.marking : "");
    const Description& description = drawn.shown->description();
    record.node.pose(transforms_);
    record.node.scroll(description.parts, entity.driven_m_at(drawn.time));
    entity.pose_bones_at(drawn.time, description, bones_);
    record.node.pose_bones(bones_);
    place_stores(record, entity);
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
    for (auto& [station, store] : record.stores)
      paint_heat(*store.node.node().getOrCreateStateSet(), {}, imager, masks_);
    const osg::Vec3d centre = frame.to_local(drawn.centre());
    if (picture.contains(osg::BoundingSphere{centre, static_cast<float>(drawn.radius_m())})) {
      imager.expose_for(brightest, (centre - shot.eye).length());
    }
  }
}

bool EntityNodes::approach(ShapedNode& shaped, const std::shared_ptr<const Drawable>& wanted) {
  auto& [node, current, coming] = shaped;
  if (!wanted) {
    current.reset();
    coming.reset();
  }
  // One at a time, so that a first picture is not dropped for a level that takes longer.
  const bool is_new = coming && coming->is_ready;
  if (is_new) {
    current = std::exchange(coming, nullptr);
    node.choose_shape(current->shape, current->drawable->sensor == Sensor::infrared);
  }
  if (wanted && !coming && !(current && current->drawable == wanted)) coming = loader_.load(wanted);
  is_loading_ = is_loading_ || coming;
  return is_new;
}

void EntityNodes::choose_shape(NodeRecord& record, const Entity& entity, Band band) {
  if (approach(record,
               band != Band::visual && entity.infrared ? entity.infrared : entity.drawable)) {
    record.box.reset();
    record.marking.clear();
  }
  if (!record.current) show_box(record, entity);
}

void EntityNodes::choose_stores(NodeRecord& record, const Entity& entity) {
  std::erase_if(record.stores, [&](const auto& hung) {
    return std::ranges::count(entity.stores, hung.first, &CarriedStore::station) == 0;
  });
  record.node.stores().removeChildren(0, record.node.stores().getNumChildren());
  for (const CarriedStore& store : entity.stores)
    approach(record.stores[store.station], store.drawable);
}

void EntityNodes::place_stores(NodeRecord& record, const Entity& entity) {
  for (const CarriedStore& store : entity.stores) {
    ShapedNode& hung = record.stores.at(store.station);
    const std::optional<glm::mat4> place =
        place_store(store, record.current->drawable->description(), transforms_);
    if (!place || !hung.current) continue;
    bones_.assign(hung.current->drawable->description().bones, glm::mat4{1});
    hung.node.pose_bones(bones_);
    hung.node.node().setMatrix(scene::to_osg(*place));
    record.node.stores().addChild(&hung.node.node());
  }
}

void EntityNodes::show_box(NodeRecord& record, const Entity& entity) {
  const EntityType type = entity.guise.value_or(entity.type);
  const BoxKey key{type.kind, type.domain, entity.force};
  if (std::exchange(record.box, key) == key) return;
  constexpr std::size_t max_boxes = 256;  // The keys come off the network.
  if (boxes_.size() >= max_boxes) boxes_.clear();
  scene::Shape& box = boxes_[key];
  if (box.empty()) {
    box = small_shapes_.build(make_placeholder(placeholder_bounds(type), entity.force));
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

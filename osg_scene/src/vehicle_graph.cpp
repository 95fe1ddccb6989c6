#include "repnet/scene/vehicle_graph.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <osg/LOD>
#include <osgSim/MultiSwitch>

#include "dof.hpp"
#include "level_nodes.hpp"
#include "light_point.hpp"
#include "repnet/level_choice.hpp"
#include "repnet/scene/shape.hpp"
#include "repnet/still.hpp"
#include "repnet/try.hpp"

namespace repnet::scene {
namespace {

constexpr float farthest_m = 1'000'000;

osg::ref_ptr<osg::Group> named_group(const std::string& name) {
  osg::ref_ptr<osg::Group> group = new osg::Group;
  group->setName(name);
  return group;
}

/// The values of the DIS damage field that select this state.
std::vector<std::uint32_t> damage_values(const Description& description, std::size_t state) {
  std::vector<std::uint32_t> values;
  for (std::uint32_t damage = 0; damage < 4; ++damage) {
    if (description.state_for(damage * appearance::slight_damage) == state)
      values.push_back(damage);
  }
  return values;
}

/// Where each level gives way to the next: once the next one's error is under a pixel of an
/// ordinary display. Every level gets some range, even if the next is as faithful.
std::vector<float> switch_ranges(std::span<const Level> levels) {
  const auto pixel_at_one_metre = static_cast<float>(pixel_size_m(Optics{}, 1));
  std::vector<float> ranges{0};
  for (const Level& level : levels.subspan(1)) {
    ranges.push_back(std::max(level.error_m / pixel_at_one_metre, 1.1F * ranges.back() + 1));
  }
  ranges.push_back(std::max(farthest_m, 2 * ranges.back()));
  return ranges;
}

/// Every level has every DOF, even an empty one: it may be a place to attach something.
osg::ref_ptr<osg::Group> on_parts(std::span<const Part> parts, std::span<const CarriedNode> nodes) {
  osg::ref_ptr<osg::Group> hull = new osg::Group;
  std::vector<osg::ref_ptr<osg::Group>> dofs;
  const auto carrier = [&](std::optional<PartIndex> part) { return part ? dofs[at(*part)] : hull; };
  for (const Part& part : parts) {
    // A track only slides its texture, and a DOF would say that it turns.
    const bool is_track = part.joints.empty() && part.scroll != glm::vec2{0};
    dofs.push_back(is_track ? named_group(part.name) : osg::ref_ptr<osg::Group>{make_dof(part)});
    carrier(part.parent)->addChild(dofs.back());
  }
  for (const auto& [part, node] : nodes) carrier(part)->addChild(node);
  return hull;
}

class GraphBuilder {
 public:
  GraphBuilder(const Representation& representation, const Selection& selection,
               const Limits& limits)
      : representation_{representation},
        description_{representation.description()},
        selection_{selection},
        limits_{limits},
        switches_{description_.conditions_type(), !follows_fields(description_, selection)} {}

  Result<osg::ref_ptr<osg::Group>> all_states() {
    const osg::ref_ptr<osgSim::MultiSwitch> damage = new osgSim::MultiSwitch;
    damage->setName("damage");
    damage->addDescription("@dis switch damage");
    const auto count = static_cast<unsigned>(description_.states.size());
    for (unsigned i = 0; i < count; ++i) {
      REPNET_TRY(const osg::ref_ptr<osg::Group> child, one_state({i}));
      if (const auto values = damage_values(description_, i); !values.empty()) {
        child->addDescription(fmt::format("@dis state {}", fmt::join(values, ",")));
      }
      damage->addChild(child);
    }
    for (unsigned i = 0; i < count; ++i) {
      osgSim::MultiSwitch::ValueList mask(count, false);
      mask[i] = true;
      damage->setValueList(i, mask);
    }
    damage->setActiveSwitchSet(0);
    return osg::ref_ptr<osg::Group>{damage};
  }

  Result<osg::ref_ptr<osg::Group>> one_state(const Depiction& depiction) {
    depiction_ = depiction;
    const State& state = description_.states[depiction.state];
    osg::ref_ptr<osg::Group> group = named_group(state.name);
    REPNET_TRY(const auto levels, selection_.level ? selected_level(state) : all_levels(state));
    group->addChild(levels);
    return group;
  }

 private:
  Result<osg::ref_ptr<osg::Group>> selected_level(const State& state) {
    REPNET_TRY(const std::size_t level, select_level(state.levels, selection_));
    return one_level(level);
  }

  Result<osg::ref_ptr<osg::Group>> all_levels(const State& state) {
    const osg::ref_ptr<osg::LOD> lod = new osg::LOD;
    lod->setName("levels");
    const std::vector<float> ranges = switch_ranges(state.levels);
    for (std::size_t i = 0; i < state.levels.size(); ++i) {
      REPNET_TRY(const osg::ref_ptr<osg::Group> level, one_level(i));
      lod->addChild(level, ranges[i], ranges[i + 1]);
    }
    return osg::ref_ptr<osg::Group>{lod};
  }

  Result<osg::ref_ptr<osg::Group>> one_level(std::size_t level) {
    REPNET_TRY(auto hull, selection_.appearance ? in_one_look(level) : in_every_look(level));
    hull->setName(fmt::format("level_{}", level));
    return hull;
  }

  Result<osg::ref_ptr<osg::Group>> in_one_look(std::size_t level) {
    REPNET_TRY(const Still still, decode_still(representation_, {description_, depiction_, level},
                                               *selection_.appearance, limits_));
    const Shape shape = shapes_.build(still.model);
    std::vector<CarriedNode> nodes{shape.begin(), shape.end()};
    const bool is_destroyed =
        (*selection_.appearance & appearance::damage_mask) == appearance::destroyed;
    for (const Light& light : still.lights) {
      if (!light.is_covert && !is_destroyed)
        nodes.emplace_back(light.place.part, light_points_.emplace_back(make_light_point(light)));
    }
    return on_parts(still.parts, nodes);
  }

  Result<osg::ref_ptr<osg::Group>> in_every_look(std::size_t level) {
    const PaintedLevel painted{representation_,           depiction_.state, level, limits_, images_,
                               /*with_every_switch=*/true};
    REPNET_TRY(std::vector<CarriedNode> nodes,
               LevelNodes(painted, shapes_, pool_, switches_).build());
    const bool is_wreck =
        depiction_.state != 0 && depiction_.state == description_.state_for(appearance::destroyed);
    for (const Light& light : description_.lights) {
      if (light.is_covert || is_wreck) continue;
      REPNET_TRY(
          osg::Node* const point,
          switches_.show_when(light.when, light_points_.emplace_back(make_light_point(light))));
      if (point != nullptr) nodes.emplace_back(light.place.part, point);
    }
    return on_parts(description_.parts, nodes);
  }

  const Representation& representation_;
  const Description& description_;
  const Selection& selection_;
  const Limits& limits_;
  ShapeBuilder shapes_{Shading::fixed_function};
  GeometryPool pool_;
  FieldSwitches switches_;
  std::vector<osg::ref_ptr<osg::Node>> light_points_;
  Depiction depiction_;   ///< Of the state that is being built.
  DecodedImages images_;  ///< Levels that name one blob get one image, and so one texture.
};

}  // namespace

Result<osg::ref_ptr<osg::Group>> make_vehicle_graph(const Representation& representation,
                                                    const Selection& selection,
                                                    const Limits& limits) {
  const Description& description = representation.description();
  REPNET_TRY(const Depiction depiction, select_depiction(description, selection));
  GraphBuilder builder{representation, selection, limits};
  REPNET_TRY(const osg::ref_ptr<osg::Group> body, selection.state || selection.appearance
                                                      ? builder.one_state(depiction)
                                                      : builder.all_states());
  osg::ref_ptr<osg::Group> root = named_group(description.name);
  root->addChild(body);
  return root;
}

}  // namespace repnet::scene

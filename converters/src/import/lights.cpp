#include "import/lights.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assemble/state_table.hpp"
#include "import/field_switches.hpp"
#include "import/states.hpp"
#include "repnet/try.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

NodeSet named_and_below(const Scene& scene, const Words& patterns) {
  NodeSet named(scene.nodes.size());
  for (const std::string& pattern : patterns) {
    for (const std::size_t top : scene.matching(pattern)) {
      for (std::size_t node = top; node < scene.nodes[top].end; ++node) named[node] = true;
    }
  }
  return named;
}

/// Returns the glow that it had.
glm::vec3 put_out(Material& material) {
  for (Material::Map& map : material.maps) {
    if (map.kind == Material::Map::Kind::emissive) map.factor = glm::vec3{0};
  }
  return std::exchange(material.emissive, glm::vec3{0});
}

/// The middles of a node's lenses: one on each side, unless a face crosses the centre line.
std::vector<glm::vec3> centres_of(const Node& node, const std::set<std::string>& materials) {
  std::array<Bounds, 2> sides;
  Bounds whole;
  bool crosses = false;
  for (const Surface& surface : node.surfaces) {
    if (!materials.contains(surface.material.name)) continue;
    const Primitive& faces = surface.geometry;
    for (std::size_t i = 0; i < faces.indices.size(); ++i) {
      const glm::vec3& corner = faces.positions[faces.indices[i]];
      crosses = crosses || corner.x * faces.positions[faces.indices[i / 3 * 3]].x <= 0;
      sides.at(corner.x > 0 ? 0 : 1).include(corner);
      whole.include(corner);
    }
  }
  if (crosses || sides[0].empty() || sides[1].empty())
    return whole.empty() ? std::vector<glm::vec3>{} : std::vector{whole.centre()};
  return {sides[0].centre(), sides[1].centre()};
}

/// What a light is for, by its names, or else by how it looks.
std::string_view fields_for_light(const SourceLight& source, const Scene& scene, std::size_t node) {
  const auto of_lights = [](std::string_view name) {
    const std::string_view fields = fields_for_name(name);
    return fields.find("light") != std::string_view::npos ? fields : "";
  };
  std::string_view fields = of_lights(source.hint);
  for (; fields.empty() && node != 0; node = scene.nodes[node].parent)
    fields = of_lights(scene.nodes[node].name);
  if (!fields.empty()) return fields;

  const Light& light = source.light;
  if (light.period_s > 0) return fields_for_name("beacon");
  const bool is_white =
      std::min(light.colour.g, light.colour.b) > 0.3F * light.colour.r && light.colour.r > 0.3F;
  const bool faces_ahead = light.cone_deg < 180 && light.place.direction.z > 0.5F;
  return is_white && faces_ahead
             ? "head_lights landing_lights running_lights flashlight lights outside_lights"
             : "navigation_lights running_lights tail_lights flashlight lights outside_lights";
}

/// A switch of nothing but lights is saved as by day, which does not mean that they are unwanted.
NodeSet lit_nodes(std::span<const PartedView> levels) {
  const Scene& scene = *levels.front().view->scene;
  const View everything{scene, NodeSet(scene.nodes.size(), true)};
  NodeSet lit(scene.nodes.size());
  for (std::size_t i = 0; i < lit.size(); ++i) {
    lit[i] =
        everything.bulk[i].triangles == 0 ||
        std::ranges::any_of(levels, [&](const PartedView& level) { return level.view->nodes[i]; });
  }
  return scene.reachable(lit);
}

}  // namespace

glm::vec3 rounded(const glm::vec3& vector) {
  return glm::round(vector * 1000.0F) / 1000.0F;
}

std::optional<PartIndex> part_of(std::size_t node, std::span<const PartedView> levels) {
  for (;; node = levels.front().view->scene->nodes[node].parent) {
    for (const auto& [view, parts] : levels) {
      if (view->nodes[node]) return (*parts)[node];
    }
    if (node == 0) return std::nullopt;
  }
}

void LightFinder::find_lenses(Scene& scene) {
  for (std::size_t i = 0; i < settings_.size(); ++i) {
    const LightSetting& setting = settings_[i];
    const Words& patterns = setting.materials.list;
    const NodeSet named = named_and_below(scene, setting.nodes.list);
    for (std::size_t node = 0; node < named.size(); ++node) {
      if (!named[node] && (!setting.nodes.list.empty() || patterns.empty())) continue;
      if (!has_seen_a_scene_) lenses_[i].nodes.insert(node);
      for (Surface& surface : scene.nodes[node].surfaces) {
        Material& material = surface.material;
        const auto matches = [&](const std::string& pattern) {
          return glob_match(pattern, material.name);
        };
        if (!patterns.empty() && std::ranges::none_of(patterns, matches)) continue;
        // Other nodes may have the same material, and must not glow with these.
        if (!setting.nodes.list.empty()) material.name = setting.name + " lens";
        lenses_[i].materials.insert(material.name);
        if (const glm::vec3 glow = put_out(material); glow != glm::vec3{0}) lenses_[i].glow = glow;
      }
    }
  }
  has_seen_a_scene_ = true;
}

Result<std::vector<Light>> LightFinder::finish(std::span<const PartedView> levels,
                                               std::span<const FoundPart> parts, const Frame& frame,
                                               const EntityType& type) {
  for (std::size_t i = 0; i < settings_.size(); ++i)
    REPNET_CHECK(add_lights(settings_[i], lenses_[i], levels, parts, frame));
  add_own_lights(levels, type);

  // Each of the modeller's levels may have the same lights.
  std::vector<Light> distinct;
  for (Light& light : lights_) {
    for (glm::vec3* vector : {&light.place.position, &light.place.direction, &light.colour})
      *vector = rounded(*vector);
    place_of(light, distinct);
    if (distinct.size() > 1024) {
      return Error{.code = Errc::limit_exceeded,
                   .cause = "it has over 1,024 lights",
                   .remedy = "leave some out with --exclude"};
    }
  }
  return distinct;
}

Result<> LightFinder::add_lights(const LightSetting& setting, const Lenses& lenses,
                                 std::span<const PartedView> levels,
                                 std::span<const FoundPart> parts, const Frame& frame) {
  const Scene& scene = *levels.front().view->scene;
  REPNET_TRY(const auto named, nodes_named(scene, setting.nodes.list, setting.nodes.where));
  Light light = setting.light;
  light.colour = setting.colour.value_or(lenses.glow.value_or(light.colour));

  std::vector<Light> found;
  const auto add = [&](std::optional<PartIndex> part, const glm::vec3& position) {
    found.emplace_back(light).place = {part, position};
  };
  for (const glm::dvec3& position : setting.positions) add(std::nullopt, frame.point(position));
  for (const std::size_t node : lenses.nodes) {
    if (!setting.positions.empty()) break;
    if (!setting.nodes.list.empty()) claimed_.insert(node);
    for (const SourceLight& own : scene.nodes[node].lights) {
      if (setting.nodes.list.empty()) break;
      Light& taken = found.emplace_back(own.light);
      taken.name = light.name;
      taken.when = light.when;
      taken.place.part = part_of(node, levels);
      taken.colour = setting.colour.value_or(taken.colour);
      const auto take = [&](auto Light::* member) {
        if (light.*member != Light{}.*member) taken.*member = light.*member;
      };
      for (const auto member : {&Light::intensity_cd, &Light::cone_deg, &Light::size_m,
                                &Light::period_s, &Light::flash_s, &Light::phase_s})
        take(member);
      for (const auto member : {&Light::is_beam, &Light::is_covert}) take(member);
    }
    if (!scene.nodes[node].lights.empty() || !levels.front().view->nodes[node]) continue;
    for (const glm::vec3& centre : centres_of(scene.nodes[node], lenses.materials))
      add(part_of(node, levels), centre);
  }
  for (const std::size_t node : found.empty() ? named : std::vector<std::size_t>{})
    add(part_of(node, levels), scene.to_model * scene.nodes[node].to_file[3]);
  if (found.empty() || (!setting.materials.list.empty() && lenses.materials.empty())) {
    return Error{Errc::not_found, setting.materials.where,
                 fmt::format("no material matches {}", quoted_list(setting.materials.list)),
                 "name the material of its lens, or give it a position"};
  }

  // A mesh cannot flash, so such a light is its point alone.
  if (light.period_s == 0 && !light.is_covert)
    found.front().materials.assign(lenses.materials.begin(), lenses.materials.end());
  for (Light& one : found) {
    if (setting.direction) one.place.direction = frame.direction(*setting.direction);
    if (!setting.part.list.empty()) {
      REPNET_TRY(one.place.part, part_named(parts, setting.part.list.front(), setting.part.where));
    }
    lights_.push_back(std::move(one));
  }
  return {};
}

void LightFinder::add_own_lights(std::span<const PartedView> levels, const EntityType& type) {
  const Scene& scene = *levels.front().view->scene;
  const NodeSet lit = lit_nodes(levels);
  std::map<std::string, Words> guessed;  // By field.
  for (std::size_t i = 0; i < lit.size(); ++i) {
    const Node& node = scene.nodes[i];
    if (!lit[i] || claimed_.contains(i)) continue;
    for (const SourceLight& source : node.lights) {
      Light& light = lights_.emplace_back(source.light);
      light.name = scene.label(i);
      light.place.part = part_of(i, levels);
      const appearance::Field* field = first_field(type, fields_for_light(source, scene, i));
      light.when = field != nullptr ? while_on(type, field->name) : std::vector<Condition>{{}};
      light.is_beam =
          light.is_beam || (field != nullptr && light.cone_deg < 120 &&
                            among(field->name, "head_lights landing_lights spot_lights"));
      if (node.shown_by) {
        // A switch of lights says which it is for. Any other, such as the gear's, is one more
        // condition.
        const bool is_of_lights = node.shown_by->name.find("light") != std::string::npos;
        light.when =
            is_of_lights ? node.shown_by->when : appearance::both(light.when, node.shown_by->when);
        if (is_of_lights) continue;
      }
      place_of(light.name,
               guessed[field != nullptr ? "follow the field " + field->name : "are always on"]);
    }
  }
  for (const auto& [habit, names] : guessed)
    workspace_.note(fmt::format("the lights in {} {}; a [[light]] in vehicle.toml can change that",
                                quoted_list(names), habit));
}

}  // namespace repnet::convert

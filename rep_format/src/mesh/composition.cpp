#include "repnet/composition.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "repnet/appearance_fields.hpp"
#include "repnet/skin.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

Configuration configuration_for(const Description& description, std::uint32_t bits) {
  const std::uint32_t rest = appearance::at_rest(description.conditions_type());
  std::uint32_t read = 0;
  bool departs = false;
  const auto take = [&](const std::vector<Condition>& when, bool holds_by_default) {
    for (const Condition& condition : when) read |= condition.mask;
    departs = departs || any_holds(when, bits) != holds_by_default;
  };
  for (const Switch& one : description.switches) take(one.when, any_holds(one.when, rest));
  for (const Livery& livery : description.liveries) take(livery.when, false);
  for (const Light& light : description.lights) {
    if (!light.materials.empty()) take(light.when, false);
  }
  return {departs ? std::optional{bits & read} : std::nullopt};
}

/// @pre There is a level.
const Level& serving(const std::vector<Level>& levels, const Level& body) {
  const auto too_coarse = std::find_if(levels.begin() + 1, levels.end(), [&](const Level& level) {
    return level.error_m > body.error_m;
  });
  return *std::prev(too_coarse);
}

/// Adds the images of `from` to those of `to`, and returns its materials, which now name them.
std::vector<Material> adopt_materials(const Model& from, Model& to) {
  std::vector<Material> materials = from.mesh->materials;
  for (Material& material : materials) {
    if (material.texture) *material.texture += static_cast<std::uint32_t>(to.textures.size());
    for (Material::Map& map : material.maps) map.slot += static_cast<std::uint32_t>(to.maps.size());
  }
  to.textures.insert(to.textures.end(), from.textures.begin(), from.textures.end());
  to.maps.insert(to.maps.end(), from.maps.begin(), from.maps.end());
  return materials;
}

void set_glow(Material& material, const glm::vec3& colour) {
  const auto map =
      std::ranges::find(material.maps, Material::Map::Kind::emissive, &Material::Map::kind);
  (map != material.maps.end() ? map->factor : material.emissive) = colour;
}

void blacken(Material& material) {
  constexpr glm::vec4 soot{0.07F, 0.06F, 0.05F, 1};
  material.colour *= soot;
  material.clearcoat = 0;
  set_glow(material, glm::vec3{0});
}

/// Keeps each material's own sides, which simplifying may have doubled.
void replace_by_name(std::vector<Material>& materials, const std::vector<Material>& others) {
  std::map<std::string_view, const Material*> by_name;
  for (const Material& other : others) by_name[other.name] = &other;
  for (Material& material : materials) {
    const auto other = by_name.find(material.name);
    if (other == by_name.end()) continue;
    const bool two_sided = material.two_sided || other->second->two_sided;
    material = *other->second;
    material.two_sided = two_sided;
  }
}

/// A livery's material may read UVs that a primitive lacks, and renderers rely on their being
/// there.
void supply_uvs(Mesh& mesh) {
  for (Primitive& primitive : mesh.primitives) {
    const Material& material = mesh.materials[primitive.material];
    if (material.reads_uv_set(0)) primitive.uvs.resize(primitive.positions.size());
    if (material.reads_uv_set(1)) primitive.second_uvs.resize(primitive.positions.size());
  }
}

}  // namespace

Depiction depict(const Description& description, const EntityType& type,
                 std::uint32_t appearance_bits) noexcept {
  Depiction depiction{
      description.state_for(appearance::as_platform(appearance_bits, type)),
      configuration_for(description, appearance::translate(appearance_bits, type,
                                                           description.conditions_type()))};
  const State& state = description.states[depiction.state];
  const bool would_stand =
      depiction.state == 0 && description.postures.empty() && posture_in(appearance_bits) == "dead";
  if (type.is_life_form() && ((state.derived && !state.fallen) || would_stand)) {
    depiction.state = 0;
    depiction.configuration.fallen = true;
  }
  return depiction;
}

glm::mat4 fallen_pose(const Bounds& bounds) noexcept {
  // What is no taller than it is long, such as a horse, falls on its side.
  const bool is_upright = bounds.size().y > bounds.size().z;
  const glm::mat4 turn = glm::rotate(glm::mat4{1}, glm::radians(-90.0F),
                                     is_upright ? glm::vec3{1, 0, 0} : glm::vec3{0, 0, 1});
  const float thickness = is_upright ? bounds.size().z : bounds.size().x;
  return glm::translate(glm::mat4{1}, {0, bounds.min.y + thickness / 2, 0}) *
         glm::translate(turn, -bounds.centre());
}

Composition::Composition(const Description& description, Level level)
    : description_{&description}, body_{std::move(level)} {}

Composition::Composition(const Description& description, const Depiction& depiction,
                         std::size_t level)
    : Composition{description, description.states[depiction.state].levels[level]} {
  const State& state = description.states[depiction.state];
  is_charred_ = state.derived && !state.fallen;
  is_fallen_ = depiction.configuration.fallen;
  const std::optional<std::uint32_t>& bits = depiction.configuration.appearance;
  if (!bits || level + 1 == state.levels.size()) return;

  add_switches(*bits, depiction.state);
  if (is_charred_) return;
  const auto livery = std::ranges::find_if(
      description.liveries, [&](const Livery& one) { return any_holds(one.when, *bits); });
  if (livery != description.liveries.end()) put_on(*livery);
  for (const Light& light : description.lights) {
    if (!light.materials.empty() && any_holds(light.when, *bits)) glowing_.push_back(&light);
  }
}

void Composition::add_switches(std::uint32_t bits, std::size_t state) {
  const std::uint32_t rest = appearance::at_rest(description_->conditions_type());
  for (std::uint32_t i = 0; i < description_->switches.size(); ++i) {
    const Switch& one = description_->switches[i];
    if (!any_holds(one.when, bits)) {
      if (any_holds(one.when, rest)) hidden_.push_back(SwitchIndex{i});
      continue;
    }
    const auto geometry = std::ranges::find_if(one.geometry, [&](const Switch::Geometry& each) {
      return std::ranges::count(each.states, state) > 0;
    });
    if (geometry != one.geometry.end()) additions_.push_back(serving(geometry->levels, body_));
  }
}

void Composition::put_on(const Livery& livery) {
  const auto repaint = [&](Level& level) {
    for (auto* images : {&level.textures, &level.maps}) {
      for (BlobIndex& image : *images) {
        const auto swap = std::ranges::find(livery.images, image, &Livery::Swap::from);
        if (swap != livery.images.end()) image = swap->to;
      }
    }
  };
  repaint(body_);
  std::ranges::for_each(additions_, repaint);
  if (!livery.materials.empty()) livery_materials_ = serving(livery.materials, body_);
}

std::vector<const Level*> Composition::levels() const {
  std::vector<const Level*> all{&body_};
  all.reserve(additions_.size() + 2);
  for (const Level& addition : additions_) all.push_back(&addition);
  if (livery_materials_) all.push_back(&*livery_materials_);
  return all;
}

std::vector<BlobIndex> Composition::blobs(bool with_maps) const {
  std::vector<BlobIndex> all;
  for (const Level* level : levels()) {
    all.push_back(level->mesh);
    std::ranges::copy(level->images(with_maps), std::back_inserter(all));
  }
  return all;
}

std::vector<BlobIndex> Composition::joined(std::vector<BlobIndex> Level::* images) const {
  std::vector<BlobIndex> all;
  for (const Level* level : levels()) std::ranges::copy(level->*images, std::back_inserter(all));
  return all;
}

std::vector<BlobIndex> Composition::textures() const {
  return joined(&Level::textures);
}

std::vector<BlobIndex> Composition::maps() const {
  return joined(&Level::maps);
}

bool Composition::keeps_mesh() const noexcept {
  return additions_.empty() && !livery_materials_ && hidden_.empty() && glowing_.empty() &&
         !is_fallen_;
}

Result<Model> Composition::build(const Decode& decode, const Limits& limits) const {
  REPNET_TRY(Model model, decode(body_));
  if (keeps_mesh()) return model;

  Mesh mesh = *model.mesh;
  std::erase_if(mesh.primitives, [&](const Primitive& primitive) {
    return primitive.shown_by && std::ranges::binary_search(hidden_, *primitive.shown_by);
  });
  // Many switches can name one large blob.
  std::uint64_t bytes = decoded_bytes(model);
  for (const Level& level : additions_) {
    REPNET_TRY(const Model addition, decode(level));
    bytes += array_bytes(*addition.mesh);
    REPNET_CHECK(limits.check(&Limits::representation_bytes, bytes, "a decoded level's size"));
    for (const Primitive& primitive : addition.mesh->primitives) {
      mesh.primitives.emplace_back(primitive).material +=
          static_cast<std::uint32_t>(mesh.materials.size());
    }
    for (Material& material : adopt_materials(addition, model)) {
      if (is_charred_) blacken(material);
      mesh.materials.push_back(std::move(material));
    }
  }
  if (livery_materials_) {
    REPNET_TRY(const Model paint, decode(*livery_materials_));
    replace_by_name(mesh.materials, adopt_materials(paint, model));
    supply_uvs(mesh);
  }
  for (const Light* light : glowing_) {
    for (Material& material : mesh.materials) {
      if (std::ranges::count(light->materials, material.name) > 0)
        set_glow(material, light->colour);
    }
  }
  if (is_fallen_) make_still(mesh, fallen_pose(description_->bounds));
  model.mesh = std::make_shared<const Mesh>(std::move(mesh));
  return model;
}

Result<std::shared_ptr<const Mesh>> Composition::build_mesh(
    const std::function<Result<Blob>(BlobIndex)>& read, const Limits& limits) const {
  const auto without_images = [&](const Level& level) -> Result<Model> {
    REPNET_TRY(const Blob blob, read(level.mesh));
    REPNET_TRY(Mesh mesh, decode_level_mesh(blob.bytes(), level, *description_, limits));
    Model model{std::make_shared<const Mesh>(std::move(mesh))};
    model.textures.resize(level.textures.size());
    model.maps.resize(level.maps.size());
    return model;
  };
  REPNET_TRY(const Model model, build(without_images, limits));
  return model.mesh;
}

Result<Model> decode_composition(const Representation& representation,
                                 const Composition& composition, const Limits& limits) {
  DecodedImages images;
  return composition.build(
      [&](const Level& level) { return decode_level(representation, level, limits, images); },
      limits);
}

}  // namespace repnet

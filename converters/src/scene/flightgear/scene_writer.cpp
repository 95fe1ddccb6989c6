#include "scene/flightgear/scene_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "repnet/try.hpp"
#include "scene/flightgear/motion.hpp"
#include "scene/flightgear/paths.hpp"
#include "scene/texture_slots.hpp"

namespace repnet::convert::flightgear {
namespace {

namespace fs = std::filesystem;

/// What a piece takes from those above it.
struct Context {
  glm::dmat4 placement{1};
  Paint paint;
  bool is_hidden = false;
  bool is_emptied = false;
  std::string label;       ///< The nearest name.
  std::string lamp;        ///< The label of the outermost piece that holds nothing but lights.
  std::string lamp_words;  ///< The labels of that and of those between.
  bool is_switched_lamp = false;  ///< One of the vehicle's lights selects it.
  bool glow = false;              ///< It is a card that stands for a point of light.
};

/// A motion whose group had one member, and so is waiting to be given to that.
struct Pending {
  Motion motion;
  std::string label;
};

Motion placed(Motion motion, const glm::dmat4& placement) {
  motion.pivot = placement * glm::dvec4{motion.pivot, 1};
  for (int i = 0; i < 3; ++i) {
    const glm::dvec3 axis = glm::dmat3{placement} * motion.axes[i];
    if (axis != glm::dvec3{0}) motion.axes[i] = glm::normalize(axis);
  }
  for (Joint& joint : motion.joints) {
    const glm::dvec3 axis = glm::dmat3{placement} * glm::dvec3{joint.axis};
    joint.axis = glm::normalize(axis);
    if (joint.kind == Joint::Kind::slide && joint.metric == Metric::position) {
      stretch(joint, static_cast<float>(glm::length(axis)));
    }
  }
  return motion;
}

void lay_paint(Paint& paint, const Paint& over) {
  if (over.texture) paint.texture = over.texture;
  if (!over.liveries.empty()) paint.liveries = over.liveries;
  if (over.colour) paint.colour = over.colour;
  if (over.emissive) paint.emissive = over.emissive;
  if (over.opacity) paint.opacity = over.opacity;
  paint.fade *= over.fade;
}

/// Whether it has triangles that are not a light's.
bool is_solid(const Piece& piece) {
  return !piece.is_glow && !piece.is_removed &&
         (piece.own_triangles() > 0 || std::ranges::any_of(piece.children, is_solid));
}

/// A flame or a beam is drawn by the same means as a lamp's flare, but is no point of light.
bool is_lamp(const Piece& glow, const Context& context) {
  const Words words = words_of(context.lamp_words);
  const auto is_cone = [](const std::string& effect) {
    return any_among(words_of(effect), "cone flame thrustflame");
  };
  return !any_among(words, "cone beam flame flames fire exhaust burner afterburner volume") &&
         std::ranges::none_of(glow.lost_effects, is_cone) &&
         (context.is_switched_lamp ||
          any_among(words, "light lights lamp beacon strobe flare nav halo"));
}

/// A card's colour is in its texture, but its name, or its texture's, nearly always says it too.
void add_light(const Piece& card, const Context& context, Node& node) {
  Bounds bounds;
  std::string words = context.lamp_words;
  for (const Surface& surface : card.node->surfaces) {
    for (const glm::vec3& point : surface.geometry.positions) bounds.include(point);
    if (surface.material.texture)
      words +=
          " " +
          fs::path{card.model->scene->textures[*surface.material.texture].name}.stem().string();
  }
  Light light{.place = {.position = bounds.centre()}};
  const Words said = words_of(words);
  if (any_among(said, "red beacon")) light.colour = {1, 0.02F, 0.01F};
  if (any_among(said, "green")) light.colour = {0.02F, 1, 0.1F};
  if (any_among(said, "beacon strobe")) {
    light.period_s = 1.2F;
    light.flash_s = 0.15F;
  }
  node.lights.push_back({light, context.lamp_words});
}

std::string name_of(const Piece& piece) {
  if (!piece.name.empty()) return piece.name;
  if (!piece.motion || !piece.is_named_by_member) return piece.label;
  const auto member = std::ranges::find_if(
      piece.children, [](const Piece& child) { return !child.name.empty() && !child.motion; });
  return member == piece.children.end() ? piece.label : member->name;
}

class SceneWriter {
 public:
  SceneWriter(Scene& scene, const fs::path& xml, Workspace& workspace, bool keeps_glows)
      : scene_{&scene},
        xml_{xml},
        workspace_{&workspace},
        builder_{scene, workspace.limits()},
        keeps_glows_{keeps_glows} {}

  Result<> write(const Piece& piece, Context context, std::optional<Pending> pending) {
    enter(piece, context);
    std::optional<Motion> own = piece.motion;
    if (own) own = placed(*own, context.placement);
    if (piece.node != nullptr && piece.node->motion) {
      own = placed(*piece.node->motion, context.placement);
    }
    const bool nests = own && pending && !merge_motions(pending->motion, *own);
    if (nests) {
      REPNET_CHECK(builder_.open(pending->label, glm::dmat4{1}));
      builder_.node().motion = std::exchange(pending, {})->motion;
    }
    if (own && !pending) pending = Pending{*own, piece.label};
    // A part with nothing to move would only take a class from one that has.
    if (piece.triangles() > 0 && (context.is_emptied || !(keeps_glows_ || is_solid(piece)))) {
      pending.reset();
    }

    if (piece.is_animation && piece.name.empty() && piece.children.size() == 1 &&
        piece.rules.empty()) {
      REPNET_CHECK(write(piece.children.front(), context, pending));
    } else {
      REPNET_CHECK(open(piece, context));
      builder_.node().motion = pending ? std::optional{pending->motion} : std::nullopt;
      for (const Piece& child : piece.children) REPNET_CHECK(write(child, context, {}));
      builder_.close();
    }
    if (nests) builder_.close();
    return {};
  }

  void report() const {
    const auto lost = [&](std::string cause, std::string_view remedy) {
      workspace_->warn(loss::dropped_feature, xml_, std::move(cause),
                       fmt::format("{}, or give --accept dropped_feature", remedy));
    };
    if (!lights_.empty()) {
      lost("lights that a shader draws, or that turn to the camera, are left out: " +
               quoted_list(lights_),
           "model them as plain faces");
    }
    std::vector<std::string> kinds;
    kinds.reserve(animations_.size());
    for (const auto& [type, objects] : animations_) {
      kinds.push_back(fmt::format("{} of {}", type, quoted_list(objects)));
    }
    if (!kinds.empty()) {
      lost(fmt::format("animations are not carried, so their objects keep one look: {}",
                       fmt::join(kinds, "; ")),
           "give those objects a [[part]] or a [[switch]] in vehicle.toml");
    }
    if (!effects_.empty()) {
      lost("effects and scripts are not carried: " + quoted_list(effects_),
           "paint their look into the textures");
    }
    if (hides_something_) {
      workspace_->note("FlightGear's conditions were read as for a vehicle parked by day");
    }
  }

 private:
  /// Brings `context` down to `piece`, and lists what that loses.
  void enter(const Piece& piece, Context& context) {
    context.placement *= piece.placement;
    lay_paint(context.paint, piece.paint);
    context.is_hidden = context.is_hidden || piece.is_hidden;
    const bool is_named = !piece.name.empty() || (!piece.is_animation && !piece.label.empty());
    if (is_named) context.label = name_of(piece);
    const bool is_drawn = !context.is_emptied && (keeps_glows_ || is_solid(piece));
    if (!is_drawn && context.lamp.empty() && !piece.is_animation && is_named) {
      context.lamp = context.label;
    }
    const bool is_dropped_light = piece.is_glow && !keeps_glows_;
    if (!is_drawn && is_named) context.lamp_words += " " + context.label;
    for (const Rule& rule : piece.rules) {
      for (const FieldTest& test : rule.front())
        context.is_switched_lamp |= test.fields.find("lights") != std::string::npos;
    }
    if (is_dropped_light && !context.is_emptied && !piece.is_removed)
      context.glow = is_lamp(piece, context);
    if (piece.is_removed) context.glow = false;
    if (is_dropped_light && !context.is_emptied && !piece.is_removed && piece.triangles() > 0 &&
        !context.glow) {
      add_once(lights_, context.lamp.empty() ? context.label : context.lamp);
    }
    context.is_emptied = context.is_emptied || piece.is_removed || is_dropped_light;
    hides_something_ = hides_something_ || (is_drawn && piece.is_hidden);
    // What is hidden gets a warning of its own, as a node that no state shows.
    if (context.is_hidden || context.is_emptied || (!is_drawn && piece.triangles() > 0)) return;
    for (const std::string& effect : piece.lost_effects) add_once(effects_, effect);
    if (!is_drawn) return;
    const bool by_member = piece.is_animation && piece.name.empty();
    for (const std::string& type : piece.lost_animations) {
      const std::string member = by_member ? piece.children.front().name : "";
      add_once(animations_[type], member.empty() ? context.label : member);
    }
    if (piece.is_glow) add_once(animations_["billboard"], context.label);
  }

  Result<> open(const Piece& piece, const Context& context) {
    REPNET_CHECK(builder_.open(name_of(piece), glm::dmat4{1}));
    Node& node = builder_.node();
    if (piece.node != nullptr) {
      const std::size_t parent = node.parent;
      node = *piece.node;
      node.parent = parent;
      node.name = piece.name;
      if (node.origin) node.origin = context.placement * glm::dvec4{*node.origin, 1};
    } else if (!piece.is_animation && glm::dvec3{piece.placement[3]} != glm::dvec3{0}) {
      node.origin = context.placement[3];
    }
    node.to_file = context.placement * (piece.node ? piece.node->to_file : glm::dmat4{1});
    node.distances = piece.distances;
    node.shown = node.shown && !piece.is_hidden;
    node.rules = piece.rules;
    if (context.glow && piece.own_triangles() > 0) add_light(piece, context, node);
    if (piece.is_guide || context.is_emptied) node.lines_and_points = 0;
    std::vector<Surface> surfaces = std::exchange(node.surfaces, {});
    if (piece.node == nullptr) return {};
    count(piece, context.is_emptied);
    if (context.is_emptied) return {};
    for (Surface& surface : surfaces) {
      dress(surface, *piece.model, context.paint);
      REPNET_CHECK(builder_.add(std::move(surface)));
    }
    return {};
  }

  /// The scene declares what its files do, less the lights that it has warned of.
  void count(const Piece& piece, bool is_emptied) {
    std::optional<std::uint64_t>& declared = scene_->declared_triangles;
    const Scene& model = *piece.model->scene;
    if (!model.declared_triangles) declared.reset();
    if (!declared) return;
    if (piece.node == &model.nodes.front()) *declared += *model.declared_triangles;
    if (is_emptied) *declared -= std::min(*declared, piece.own_triangles());
  }

  void dress(Surface& surface, const ModelUse& model, const Paint& paint) {
    Material& material = surface.material;
    const bool is_repainted = paint.texture && !surface.geometry.uvs.empty();
    if (is_repainted) material.texture.reset();
    for_each_texture_slot(surface, [&](std::uint32_t& slot) { slot = carry(model, slot); });
    if (is_repainted) {
      material.texture = builder_.texture_named(paint.texture->name, paint.texture->model);
    }
    const float opacity = paint.opacity.value_or(material.colour.a) * paint.fade;
    if (opacity < material.colour.a) material.alpha = Material::Alpha::blend;
    material.colour = {paint.colour.value_or(glm::vec3{material.colour}), opacity};
    material.emissive = paint.emissive.value_or(material.emissive);
    for (const auto& [livery, texture] : paint.liveries) {
      if (surface.geometry.uvs.empty()) break;
      add_once(scene_->liveries, livery);
      variant_of(surface, livery).material.texture =
          builder_.texture_named(texture.name, texture.model);
    }
  }

  /// Copies a model's texture to the scene, once for each livery. Returns its new position.
  std::uint32_t carry(const ModelUse& model, std::uint32_t slot) {
    const auto [entry, is_new] = slots_.try_emplace(
        {model.scene, model.livery, slot}, static_cast<std::uint32_t>(scene_->textures.size()));
    if (!is_new) return entry->second;
    Texture& texture = scene_->textures.emplace_back(model.scene->textures[slot]);
    const std::vector<std::string_view> steps = split(texture.name, "/\\");
    if (steps.empty() || model.livery.empty()) return entry->second;

    const fs::path folder = texture.model.parent_path();
    std::optional<fs::path> image = locate_in(model.livery, texture.name, *workspace_);
    if (!image && model.livery != folder)
      image = locate_in(model.livery, steps.back(), *workspace_);
    if (image) {
      texture.name = image->lexically_relative(folder);
    } else if (model.livery_is_stated && !locate_in(folder, texture.name, *workspace_)) {
      // A search by name is likely to find another livery's.
      if (const Result<fs::path> other = workspace_->find(texture.name, folder)) {
        workspace_->warn(
            loss::missing_texture, xml_,
            fmt::format("the texture '{}' is not in '{}', so '{}' stands in", texture.name,
                        workspace_->shown(model.livery), workspace_->shown(*other)),
            "put it there, or give --accept missing_texture");
      }
    }
    return entry->second;
  }

  Scene* scene_;
  fs::path xml_;
  Workspace* workspace_;
  SceneBuilder builder_;
  bool keeps_glows_;
  bool hides_something_ = false;
  std::map<std::tuple<const Scene*, fs::path, std::uint32_t>, std::uint32_t> slots_;
  Words lights_;
  Words effects_;
  std::map<std::string, Words> animations_;  ///< The objects, by type.
};

}  // namespace

void add_once(Words& names, std::string name) {
  if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
}

Result<Scene> write_scene(const Piece& root, const fs::path& file, const fs::path& xml,
                          Workspace& workspace) {
  Scene scene{.file = file};
  scene.forward = Axis::minus_x;
  scene.axes_are_customary = true;
  scene.declared_triangles = 0;
  // Whoever packs a lamp by itself wants its faces.
  SceneWriter writer{scene, xml, workspace, !is_solid(root)};
  REPNET_CHECK(writer.write(root, {}, {}));
  writer.report();
  return scene;
}

}  // namespace repnet::convert::flightgear

#include "scene/flightgear/animations.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "scene/flightgear/liveries.hpp"
#include "scene/flightgear/motion.hpp"
#include "scene/flightgear/paths.hpp"
#include "scene/flightgear/situation.hpp"

namespace repnet::convert::flightgear {
namespace {

namespace fs = std::filesystem;

/// These group objects, or serve only FlightGear's shadows, sorting, mouse and collisions.
constexpr std::string_view invisible_types = "null none noshadow alpha-test pick touch interaction";
constexpr std::string_view glow_types = "billboard flash dist-scale light";

Words objects_of(const Property& animation) {
  Words names;
  for (const Property* object : animation.all("object-name")) names.push_back(object->value);
  return names;
}

/// With no names, an animation or an effect acts on the whole file.
std::vector<Piece*> targets_in(Piece& model, const Words& objects) {
  return objects.empty() ? std::vector{&model} : model.find(objects);
}

void apply_effect(Piece& model, const Property& effect) {
  const std::string name = fs::path{effect["inherits-from"].value}.filename();
  if (among(name, "model-default model-transparent")) return;
  const Words words = words_of(name);
  const bool is_glow = (any_among(words, "light") && any_among(words, "procedural cone")) ||
                       any_among(words, "flame thrustflame");
  for (Piece* piece : targets_in(model, objects_of(effect))) {
    piece->is_glow = piece->is_glow || is_glow;
    piece->lost_effects.push_back(name.empty() ? "effect" : name);
  }
}

/// Whether the simulator changes a material animation, or one of its colours, as it runs.
bool is_live(const Property& setting) {
  return std::ranges::any_of(setting.children, [](const Property& child) {
    return child.name.ends_with("-prop") || child.name == "condition" || is_live(child);
  });
}

std::optional<glm::vec3> fixed_colour(const Property& colour) {
  if (!colour.has("red") || is_live(colour)) return std::nullopt;
  const glm::dvec3 srgb =
      glm::dvec3{colour.number("red"), colour.number("green"), colour.number("blue")} *
          colour.number("factor", 1) +
      colour.number("offset");
  return linear_colour({srgb, 1});
}

std::optional<float> parked_opacity(const Property& transparency) {
  if (!transparency.has("alpha") && !transparency.has("alpha-prop")) return std::nullopt;
  const double alpha = transparency.number("alpha") * transparency.number("factor", 1) +
                       transparency.number("offset");
  return static_cast<float>(
      std::min(std::max(alpha, transparency.number("min")), transparency.number("max", 1)));
}

/// Along x, y and z of the AC3D axes.
glm::dvec3 parked_scale(const Property& animation) {
  if (is_opaque(animation["property"].value)) return glm::dvec3{1};
  if (animation.has("interpolation") || animation.has("expression")) {
    return glm::dvec3{Situation{}.output_of(animation, "")};
  }
  const double input = Situation{}.value_of(animation["property"].value);
  const auto along = [&](const std::string& axis) {
    const double scale = input * animation.number(axis + "-factor", animation.number("factor", 1)) +
                         animation.number(axis + "-offset", animation.number("offset"));
    return std::min(std::max(scale, animation.number(axis + "-min")),
                    animation.number(axis + "-max", HUGE_VAL));
  };
  return {along("x"), along("z"), along("y")};
}

/// Applies one animation.
class Animator {
 public:
  Animator(Piece& model, const Property& animation)
      : model_{&model},
        animation_{animation},
        type_{animation["type"].value},
        objects_{objects_of(animation)} {}

  void apply(const fs::path& file, const fs::path& livery, Workspace& workspace) {
    Piece group{.is_animation = true};
    if (among(type_, "rotate spin translate")) {
      group = moving_group(animation_, objects_, *model_);
    } else if (type_ == "scale") {
      group.placement = scale();
    } else if (type_ == "timed") {
      keep_longest_branch();
    } else if (type_ == "material") {
      repaint(file, livery, workspace);
    } else {
      for (Piece* piece : targets_in(*model_, objects_)) mark(*piece);
    }
    group.name = animation_["name"].value;
    if (!group.name.empty() || group.motion || group.placement != glm::dmat4{1} ||
        !group.lost_animations.empty()) {
      wrap(*model_, objects_, group);
    }
  }

 private:
  void mark(Piece& piece) const {
    if (type_.empty() || among(type_, invisible_types)) return;
    if (among(type_, glow_types)) {
      piece.is_glow = true;
      return;
    }
    if (type_ == "range") {
      piece.distances = {std::max(piece.distances.from, animation_.number("min-m")),
                         std::min(piece.distances.to, animation_.number("max-m", HUGE_VAL))};
      return;
    }
    if (type_ == "select") {
      piece.is_removed = piece.is_removed || !animation_.has("condition");
      if (piece.show_while(animation_["condition"])) return;
    } else if (type_ == "blend") {
      const double clearness = std::clamp(Situation{}.output_of(animation_, ""), 0.0, 1.0);
      piece.paint.fade *= static_cast<float>(1 - clearness);
      piece.is_hidden = piece.is_hidden || clearness == 1;
    }
    piece.lost_animations.push_back(type_);
  }

  glm::dmat4 scale() {
    const glm::dvec3 factors = parked_scale(animation_);
    const bool vanishes = factors.x * factors.y * factors.z == 0;
    for (Piece* piece : targets_in(*model_, objects_)) {
      piece->is_hidden = piece->is_hidden || vanishes;
      if (animation_.has("property") || animation_.has("expression")) {
        piece->lost_animations.push_back(type_);
      }
    }
    const glm::dvec3 centre = point_in(animation_["center"], "-m");
    const glm::dmat4 unmoved{1};
    if (vanishes) return unmoved;
    return glm::translate(unmoved, centre) * glm::scale(unmoved, factors) *
           glm::translate(unmoved, -centre);
  }

  /// The objects take turns. The one that is seen for longest stands for them all.
  void keep_longest_branch() {
    std::vector<double> seconds(objects_.size(), animation_.number("duration-sec", 1));
    for (const Property* branch : animation_.all("branch-duration-sec")) {
      if (branch->index >= seconds.size()) continue;
      seconds[branch->index] = to_number(branch->value).value_or((*branch)["random"].number("min"));
    }
    const auto longest =
        static_cast<std::size_t>(std::ranges::max_element(seconds) - seconds.begin());
    for (const std::string& object : objects_) {
      for (Piece* piece : model_->find({object})) {
        piece->is_hidden = piece->is_hidden || object != objects_[longest];
        piece->lost_animations.push_back(type_);
      }
    }
  }

  void repaint(const fs::path& file, const fs::path& livery, Workspace& workspace) {
    std::optional<Texture> texture;
    if (const std::string& name = animation_["texture"].value; !name.empty()) {
      const fs::path image = locate_in(livery, name, workspace).value_or(file.parent_path() / name);
      texture = Texture{.name = image.lexically_relative(file.parent_path()), .model = file};
    }
    const auto liveries = livery_textures(animation_, file, workspace);
    Property rest = animation_;
    if (!liveries.empty())
      std::erase_if(rest.children,
                    [](const Property& child) { return child.name == "texture-prop"; });
    const bool is_whole = !is_live(rest) && !animation_.has("specular");
    for (Piece* piece : targets_in(*model_, objects_)) {
      if (!is_whole) piece->lost_animations.push_back(type_);
      if (!Situation{}.holds(animation_["condition"])) continue;
      Paint& paint = piece->paint;
      if (texture) paint.texture = texture;
      if (!liveries.empty()) paint.liveries = liveries;
      if (const auto colour = fixed_colour(animation_["diffuse"])) paint.colour = colour;
      if (const auto colour = fixed_colour(animation_["emission"])) paint.emissive = colour;
      if (const auto opacity = parked_opacity(animation_["transparency"])) paint.opacity = opacity;
    }
  }

  Piece* model_;
  const Property& animation_;
  const std::string& type_;
  Words objects_;
};

}  // namespace

void animate(Piece& model, const Property& list, const fs::path& file, const fs::path& livery,
             Workspace& workspace) {
  for (const Property* effect : list.all("effect")) apply_effect(model, *effect);
  for (const Property* animation : list.all("animation")) {
    Animator{model, *animation}.apply(file, livery, workspace);
  }
}

}  // namespace repnet::convert::flightgear

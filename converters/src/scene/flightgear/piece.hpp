#pragma once

#include <memory>

#include "scene/flightgear/property_list.hpp"
#include "scene/scene.hpp"
#include "source/names.hpp"

// FlightGear's axes are x aft, y right and z up. An AC3D model is turned from y up to suit, and
// everything here is in those AC3D axes: x aft, y up and z left.

namespace repnet::convert::flightgear {

/// The point in the children x`suffix`, y`suffix` and z`suffix`.
[[nodiscard]] inline glm::dvec3 point_in(const Property& parent, const std::string& suffix) {
  return {parent.number("x" + suffix), parent.number("z" + suffix), -parent.number("y" + suffix)};
}

/// A model file, as one XML file uses it.
struct ModelUse {
  const Scene* scene = nullptr;
  std::filesystem::path livery;  ///< A folder whose images replace those of the same name.
  bool livery_is_stated = false;
};

/// What animations change in the materials below a piece.
struct Paint {
  std::optional<Texture> texture;
  std::optional<glm::vec3> colour;  ///< Linear, as is `emissive`.
  std::optional<glm::vec3> emissive;
  std::optional<float> opacity;
  std::vector<std::pair<std::string, Texture>> liveries;  ///< Other textures, by livery.
  float fade = 1;                                         ///< Multiplies the opacity.
};

/// A node of the tree that FlightGear builds: one of a model file's, a sub-model, or the group
/// that an animation puts around its objects. It holds no geometry until it becomes a Scene.
struct Piece {
  std::string name;   ///< What animations call it.
  std::string label;  ///< What the scene calls it if it has no name.
  const Node* node = nullptr;
  std::shared_ptr<const ModelUse> model;  ///< That of `node`.
  std::vector<Piece> children;

  glm::dmat4 placement{1};       ///< Moves it and all below it.
  std::optional<Motion> motion;  ///< In the coordinates inside `placement`.
  bool is_animation = false;
  bool is_named_by_member = false;  ///< Its first object says more of its motion than `label`.
  Distances distances;
  Paint paint;

  std::vector<Rule> rules;  ///< As in Node.
  bool is_hidden = false;   ///< While the vehicle is parked.
  bool is_removed = false;  ///< FlightGear never draws it.
  bool is_glow = false;   ///< It is a card or a cone that only a shader or a camera makes a light.
  bool is_guide = false;  ///< Its line only gives an animation an axis.
  Words lost_animations;  ///< Their types.
  Words lost_effects;

  /// Shows it only while the <condition> holds. False if the appearance cannot change that, so
  /// that it stays as when the vehicle is parked.
  bool show_while(const Property& condition);

  /// Of its node alone.
  [[nodiscard]] std::uint64_t own_triangles() const;
  [[nodiscard]] std::uint64_t triangles() const;

  /// The pieces below it that have one of the names, but not those below these.
  [[nodiscard]] std::vector<Piece*> find(const Words& names);
};

/// The tree of a model file's nodes. @pre The scene outlives it.
[[nodiscard]] Piece piece_of(const ModelUse& model);

/// The transform that an <offsets> element gives.
[[nodiscard]] glm::dmat4 placement_of(const Property& offsets);

/// Moves the pieces of these names into copies of `group`: one for those of each parent, as
/// FlightGear does. With no names, it takes all the root's children.
void wrap(Piece& root, const Words& names, const Piece& group);

}  // namespace repnet::convert::flightgear

#include "scene/flightgear/piece.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include "scene/flightgear/situation.hpp"

namespace repnet::convert::flightgear {
namespace {

Piece piece_of_node(const std::shared_ptr<const ModelUse>& model, std::size_t index) {
  const Node& node = model->scene->nodes[index];
  Piece piece{.name = node.name, .node = &node, .model = model, .distances = node.distances};
  // Models are often saved with their chocks, which would otherwise fly with them.
  piece.is_hidden = any_among(words_of(node.name), "chock chocks");
  for (const std::size_t child : model->scene->children(index)) {
    piece.children.push_back(piece_of_node(model, child));
  }
  return piece;
}

bool is_named(const Piece& piece, const Words& names) {
  return !piece.name.empty() && std::ranges::count(names, piece.name) > 0;
}

void find_below(Piece& parent, const Words& names, std::vector<Piece*>& found) {
  for (Piece& child : parent.children) {
    is_named(child, names) ? found.push_back(&child) : find_below(child, names, found);
  }
}

}  // namespace

bool Piece::show_while(const Property& condition) {
  const std::optional<Rule> rule = rule_for(condition);
  if (rule) rules.push_back(*rule);
  if (!rule && !Situation{}.holds(condition)) is_hidden = true;
  return rule.has_value();
}

std::uint64_t Piece::own_triangles() const {
  std::uint64_t count = 0;
  if (node == nullptr) return count;
  for (const Surface& surface : node->surfaces) count += surface.geometry.triangle_count();
  return count;
}

std::uint64_t Piece::triangles() const {
  std::uint64_t count = own_triangles();
  for (const Piece& child : children) count += child.triangles();
  return count;
}

std::vector<Piece*> Piece::find(const Words& names) {
  std::vector<Piece*> found;
  find_below(*this, names, found);
  return found;
}

Piece piece_of(const ModelUse& model) {
  Piece piece = piece_of_node(std::make_shared<const ModelUse>(model), 0);
  if (piece.name.starts_with("ACWorld")) piece.name.clear();  // Assimp made it up.
  // FlightGear takes a model that has z up as it stands.
  if (model.scene->up == Axis::z) piece.placement = glm::dmat3{1, 0, 0, 0, 0, -1, 0, 1, 0};
  piece.placement =
      glm::scale(piece.placement, glm::dvec3{model.scene->metres_per_unit.value_or(1)});
  return piece;
}

glm::dmat4 placement_of(const Property& offsets) {
  const auto turn = [&](const char* angle, const glm::dvec3& axis) {
    return glm::rotate(glm::dmat4{1}, glm::radians(offsets.number(angle)), axis);
  };
  // Pitch comes first, about FlightGear's y; then roll, about x; then heading, about z.
  return glm::translate(glm::dmat4{1}, point_in(offsets, "-m")) * turn("heading-deg", {0, 1, 0}) *
         turn("roll-deg", {1, 0, 0}) * turn("pitch-deg", {0, 0, -1});
}

void wrap(Piece& root, const Words& names, const Piece& group) {
  const auto is_member = [&](const Piece& child) {
    return names.empty() || is_named(child, names);
  };
  for (Piece& child : root.children) {
    if (!is_member(child)) wrap(child, names, group);
  }
  if (std::ranges::none_of(root.children, is_member)) return;

  // A switch knows its choices by their positions.
  const bool keeps_positions = root.node != nullptr && root.node->kind != Node::Kind::group;
  std::optional<std::size_t> place;
  for (Piece& child : std::exchange(root.children, {})) {
    if (!is_member(child)) {
      root.children.push_back(std::move(child));
      continue;
    }
    if (!place || keeps_positions) {
      place = root.children.size();
      root.children.push_back(group);
    }
    root.children[*place].children.push_back(std::move(child));
  }
  std::ranges::stable_sort(root.children[*place].children, {}, [&](const Piece& member) {
    return std::ranges::find(names, member.name) - names.begin();
  });
}

}  // namespace repnet::convert::flightgear

#include "level_nodes.hpp"

#include <algorithm>

#include "repnet/try.hpp"

namespace repnet::scene {

Result<std::vector<CarriedNode>> LevelNodes::build() {
  REPNET_TRY(const Model model, level_.decode({}));
  const Geometries& plain = painted_[{}] = geometries_of(model);
  std::map<Variation, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    if (plain[i] == nullptr) continue;
    REPNET_TRY(const Variation variation, variation_of(*model.mesh, i));
    groups[variation].push_back(i);
  }

  std::vector<CarriedNode> nodes;
  for (const auto& [variation, primitives] : groups) {
    REPNET_TRY(osg::Node* const node, node_for(variation, primitives));
    if (node != nullptr) nodes.emplace_back(variation.part, node);
  }
  return nodes;
}

LevelNodes::Geometries LevelNodes::geometries_of(const Model& model) {
  const Shape shape = shapes_.build(model);
  std::map<std::optional<PartIndex>, unsigned> taken;
  Geometries geometries;
  for (const Primitive& primitive : model.mesh->primitives) {
    osg::Geometry*& geometry = geometries.emplace_back();
    if (primitive.indices.empty()) continue;
    geometry =
        pool_.share(*shape.at(primitive.part)->getDrawable(taken[primitive.part]++)->asGeometry());
  }
  return geometries;
}

Result<const LevelNodes::Geometries*> LevelNodes::geometries_in(const Paint& paint) {
  if (!painted_.contains(paint)) {
    REPNET_TRY(const Model model, level_.decode(paint));
    painted_[paint] = geometries_of(model);
  }
  return &painted_.at(paint);
}

Result<LevelNodes::Variation> LevelNodes::variation_of(const Mesh& mesh, std::size_t primitive) {
  const Primitive& source = mesh.primitives[primitive];
  Variation variation{source.part};
  // As in a client, the coarsest level has nothing that can be hidden.
  if (level_.level + 1 < description_.states[level_.state].levels.size())
    variation.shown_by = source.shown_by;
  for (std::size_t i = 0; i < description_.liveries.size() && !variation.is_repainted; ++i) {
    REPNET_TRY(const Geometries* repainted, geometries_in({.livery = i}));
    variation.is_repainted = (*repainted)[primitive] != painted_.at({})[primitive];
  }
  const std::string& material = mesh.materials[source.material].name;
  for (std::size_t i = 0; i < description_.lights.size(); ++i) {
    if (std::ranges::count(description_.lights[i].materials, material) > 0)
      variation.lights.push_back(i);
  }
  return variation;
}

Result<osg::Node*> LevelNodes::node_for(const Variation& variation,
                                        std::span<const std::size_t> primitives) {
  const auto in_livery = [&](std::optional<std::size_t> livery) {
    std::uint32_t mask = 0;
    for (const std::size_t i : variation.lights) mask |= bits_read(description_.lights[i].when);
    return switches_.choose(mask, [&](std::uint32_t bits) -> Result<osg::Node*> {
      Paint paint{livery};
      for (const std::size_t i : variation.lights) {
        if (any_holds(description_.lights[i].when, bits)) paint.light = i;
      }
      REPNET_TRY(const Geometries* all, geometries_in(paint));
      Geometries own;
      for (const std::size_t i : primitives) own.push_back((*all)[i]);
      return pool_.geode_of(own);
    });
  };

  const auto liveries = std::span{description_.liveries}.first(
      variation.is_repainted ? description_.liveries.size() : 0);
  std::uint32_t mask = 0;
  for (const Livery& livery : liveries) mask |= bits_read(livery.when);
  const auto in_worn_livery = [&](std::uint32_t bits) {
    for (std::size_t i = 0; i < liveries.size(); ++i) {
      if (any_holds(liveries[i].when, bits)) return in_livery(i);
    }
    return in_livery(std::nullopt);
  };
  REPNET_TRY(osg::Node* const node, switches_.choose(mask, in_worn_livery));
  if (!variation.shown_by) return node;
  return switches_.show_when(description_.switches[at(*variation.shown_by)].when, node);
}

}  // namespace repnet::scene

#pragma once

#include "scene/scene.hpp"

namespace repnet::convert {

/// How much geometry a node and its descendants have.
struct Bulk {
  Bounds bounds;
  std::size_t triangles = 0;

  void include(const Bulk& other);
  [[nodiscard]] float span() const { return glm::length(bounds.size()); }
};

/// The nodes of a placed scene that are drawn together: one level of one state.
struct View {
  View(const Scene& whole, NodeSet shown);

  const Scene* scene;
  NodeSet nodes;
  std::vector<Bulk> bulk;  ///< For each node of the scene.

  /// Of the node's own surfaces; nothing if it is not in the view.
  [[nodiscard]] Bulk own_bulk(std::size_t node) const;
};

/// The modeller's levels, finest first. Each part has its own ranges, so the whole is sampled at
/// every distance where one changes, and the samples that are worth a level are kept.
[[nodiscard]] std::vector<View> sample_levels(const Scene& scene, const NodeSet& shown);

}  // namespace repnet::convert

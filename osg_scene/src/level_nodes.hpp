#pragma once

#include <map>
#include <vector>

#include "field_switches.hpp"
#include "geometry_pool.hpp"
#include "paint.hpp"
#include "repnet/scene/shape.hpp"

namespace repnet::scene {

/// A node, and the part that carries it.
using CarriedNode = std::pair<std::optional<PartIndex>, osg::Node*>;

/// The triangles of one level of one state, under the switches that hide them, repaint them and
/// make them glow. Only what a switch changes is under it.
class LevelNodes {
 public:
  LevelNodes(const PaintedLevel& level, ShapeBuilder& shapes, GeometryPool& pool,
             FieldSwitches& switches)
      : level_{level},
        description_{level.representation.description()},
        shapes_{shapes},
        pool_{pool},
        switches_{switches} {}

  /// The nodes belong to the pool and the switches.
  Result<std::vector<CarriedNode>> build();

 private:
  /// What decides how some primitives are drawn. Those that agree in this share their switches.
  struct Variation {
    std::optional<PartIndex> part;
    std::optional<SwitchIndex> shown_by;
    bool is_repainted = false;
    std::vector<std::size_t> lights;  ///< Those of which they are a lens.

    auto operator<=>(const Variation&) const = default;
  };
  using Geometries = std::vector<osg::Geometry*>;

  /// One for each primitive of the model, or null if that has no triangles.
  [[nodiscard]] Geometries geometries_of(const Model& model);
  Result<const Geometries*> geometries_in(const Paint& paint);
  Result<Variation> variation_of(const Mesh& mesh, std::size_t primitive);
  Result<osg::Node*> node_for(const Variation& variation, std::span<const std::size_t> primitives);

  const PaintedLevel& level_;
  const Description& description_;
  ShapeBuilder& shapes_;
  GeometryPool& pool_;
  FieldSwitches& switches_;
  std::map<Paint, Geometries> painted_;
};

}  // namespace repnet::scene

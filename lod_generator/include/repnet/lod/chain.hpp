#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "repnet/error.hpp"
#include "repnet/mesh.hpp"
#include "repnet/part.hpp"

namespace repnet::lod {

/// What the default chain ends at.
inline constexpr std::size_t coarsest_triangles = 400;
inline constexpr std::size_t coarsest_moving_parts = 4;

struct ChainOptions {
  /// The most that each level after level 0 may have, as falling shares of its triangles. They
  /// replace the modeller's coarser levels. Empty asks for levels at most four times apart.
  std::vector<double> shares;
  bool best_effort = false;                   ///< Slower, for closer outlines.
  std::size_t coarsest = coarsest_triangles;  ///< What the chain ends at.
};

struct ChainLevel {
  Mesh mesh;
  /// At least 99% of the level's surface, and of what can be seen of level 0's, is this close to
  /// the other, and no point sampled is four times as far. It never falls along a chain.
  float error_m = 0;
  bool operator==(const ChainLevel&) const = default;
};

/// Completes a chain of levels, finest first, from the modeller's own. Level 0 is their first,
/// cleaned. Generated levels keep materials, texture slots, parts and zones. They have no normals,
/// except where a normal map needs those of level 0.
///
/// The last level is meant for `bake_colours`: it has about `options.coarsest` triangles or fewer,
/// and at most `coarsest_moving_parts`. It is the modeller's last if that is so small. A model of a
/// few triangles gets fewer than three levels, and at the least a copy of itself as the last. No
/// image is read, so a repaint changes no level.
Result<std::vector<ChainLevel>> build_chain(std::span<const Mesh> own_levels,
                                            std::span<const Part> parts,
                                            const ChainOptions& options = {});

/// One of the modeller's levels that a generated one clearly betters.
struct PoorLevel {
  struct Figures {
    std::size_t triangles = 0;
    float error_m = 0;
  };

  std::size_t index = 0;  ///< Among the modeller's levels.
  Figures own;
  Figures generated;
};

/// Those of the modeller's coarser levels whose error is several times that of a level generated
/// from the first, with as many triangles or with as many as the last level may have. In rising
/// order.
Result<std::vector<PoorLevel>> find_poor_levels(std::span<const Mesh> own_levels,
                                                std::span<const Part> parts);

}  // namespace repnet::lod

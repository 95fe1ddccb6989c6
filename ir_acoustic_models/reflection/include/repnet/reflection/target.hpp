#pragma once

#include <memory>
#include <span>
#include <vector>

#include "repnet/error.hpp"
#include "repnet/mesh.hpp"
#include "repnet/reflection/table.hpp"

namespace repnet::reflection {

inline constexpr double speed_of_light = 299'792'458;  ///< m/s
inline constexpr double speed_in_sea_water = 1500;     ///< m/s

/// What to compute: every aspect at every frequency.
struct Survey {
  Kind kind = Kind::radar;
  std::vector<double> frequencies_hz;
  std::vector<Aspect> aspects;
  unsigned bounces = 3;
  unsigned threads = 0;  ///< 0 is one a core. The result does not depend on it.
};

/// The far-field echo of a mesh at rest, back towards its source, by scalar physical optics. The
/// mesh is cut into patches. Each that a ray can reach returns its exact integral, and sends a beam
/// on to the next surface, which does the same. So the cost does not grow with frequency.
///
/// Faces reflect on both sides, and fully unless `reflectors` names their material. Returns
/// cross-sections in m², frequency by frequency.
/// @pre Frequencies are positive, and the mesh's numbers are finite.
Result<std::vector<double>> cross_sections(const Mesh& mesh, std::span<const Reflector> reflectors,
                                           const Survey& survey);

}  // namespace repnet::reflection

#pragma once

#include "paint.hpp"
#include "repnet/plain_glb.hpp"

namespace repnet::scene {

/// The level at rest as a plain GLB, with each livery that changes it as a variant of
/// KHR_materials_variants. The variants share its meshes, and the images that they leave alone.
Result<Bytes> to_glb_with_liveries(const PaintedLevel& level, Model at_rest,
                                   const GlbExtras& extras);

}  // namespace repnet::scene

#pragma once

#include <filesystem>

#include "repnet/representation.hpp"
#include "repnet/scene/selection.hpp"

namespace repnet::scene {

/// Writes the vehicle in the format that the path's ending names: .glb holds one level of one
/// state; .osgb and .flt hold all that the selection leaves. The textures of a .flt go beside it.
/// A failure leaves no new file.
Result<> export_vehicle(const Representation& representation, const std::filesystem::path& path,
                        const Selection& selection = {}, const Limits& limits = {});

}  // namespace repnet::scene

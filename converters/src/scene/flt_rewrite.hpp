#pragma once

#include <string>

#include "repnet/bytes.hpp"

namespace repnet::convert {

/// OpenSceneGraph does not read an OpenFlight file's significant sizes or relative priorities. This
/// says the same in records that it does read: a LOD that has only a significant size gets ranges,
/// and a face that is to be drawn over its siblings becomes a subface.
[[nodiscard]] std::string restate_flt(ByteView file, double metres_per_unit);

}  // namespace repnet::convert

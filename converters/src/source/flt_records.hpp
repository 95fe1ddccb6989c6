#pragma once

#include <string>
#include <vector>

#include "repnet/bytes.hpp"
#include "repnet/error.hpp"

namespace repnet::convert {

/// What OpenSceneGraph's OpenFlight reader does not tell.
struct FltOutline {
  double metres_per_unit = 1;
  std::vector<std::string> textures;    ///< The texture palette.
  std::vector<std::string> references;  ///< "wheel.flt", or "parts.flt<wheel>" for one node.
};

/// Walks the records. Fails on a truncated file, which that reader would take for a whole one.
Result<FltOutline> outline_flt(ByteView file);

}  // namespace repnet::convert

#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "repnet/convert/vehicle.hpp"
#include "repnet/representation.hpp"
#include "repnet/texture_codec.hpp"

namespace repnet::convert {

/// The bytes that a signed first picture should keep to: a quarter of a second at 256 kbit/s.
inline constexpr std::size_t first_picture_goal = 8000;

struct AssembleOptions {
  /// The levels after level 0, as shares of its triangles. Empty asks for the default chain.
  std::vector<double> level_shares;
  bool best_effort = false;  ///< Slower, for closer outlines.
  TextureQuality texture_quality;
  unsigned threads = 0;  ///< 0 is one a core. The result does not depend on it.
  Limits limits;
  /// Told of each step as it begins, such as "coding image 2 of 8", perhaps from several threads.
  std::function<void(std::string_view)> on_progress;

  void report_progress(std::string_view step) const {
    if (on_progress) on_progress(step);
  }
};

/// Completes each state's chain of levels and codes the blobs. The same vehicle and options give
/// the same checksum.
Result<Representation> assemble(const Vehicle& vehicle, const AssembleOptions& options = {});

}  // namespace repnet::convert

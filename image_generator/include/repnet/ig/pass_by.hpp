#pragma once

#include <vector>

#include "repnet/ig/portrait.hpp"
#include "repnet/sound/air.hpp"

namespace repnet::ig {

/// A vehicle goes by in a straight line, from the listener's left, and is nearest half way through.
struct PassBy {
  double speed = 10;  ///< m/s
  double nearest_m = 20;
  double seconds = 10;
  std::vector<double> shots_s;    ///< When it fires.
  std::vector<Setting> settings;  ///< Of channels.
  sound::Air air;
  Limits limits;
};

struct StereoRecording {
  std::vector<float> pascals;  ///< Left then right, at Clip::rate_hz.
  /// The RMS pressure at 1 m of the vehicle's loudest loop, or 0: a scale that does not depend on
  /// the distance, so that tapes can be compared.
  double reference_pascals = 0;
};

/// Fails if there would be nothing to hear.
Result<StereoRecording> record(const Representation& representation, const PassBy& pass);

}  // namespace repnet::ig

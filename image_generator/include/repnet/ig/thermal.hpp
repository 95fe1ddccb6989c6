#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "repnet/bytes.hpp"
#include "repnet/infrared/heat.hpp"

namespace repnet::ig {

/// How an infrared view is made. The ground, the air and all that surfaces reflect are at the air's
/// temperature.
struct Thermal {
  infrared::Weather weather;
  std::optional<double> extinction_per_km;  ///< By default, that of clear air in the band.
  bool black_hot = false;
};

/// W/m²/sr at each pixel. The top row is first.
struct RadianceMap {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<float> values;
};

/// A grey Portable Float Map.
[[nodiscard]] Bytes encode_pfm(const RadianceMap& map);

}  // namespace repnet::ig

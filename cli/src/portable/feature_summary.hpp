#pragma once

#include <string>
#include <vector>

#include "repnet/description.hpp"

namespace repnet::cli {

/// A switch, a livery, a light, a station, a posture or a part that follows the appearance.
struct FeatureSummary {
  std::string kind;
  std::string name;
  std::string detail;
  std::vector<Condition> when;
};

[[nodiscard]] std::vector<FeatureSummary> summarise_features(const Description& description);

}  // namespace repnet::cli

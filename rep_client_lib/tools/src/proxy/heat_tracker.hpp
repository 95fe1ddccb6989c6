#pragma once

#include <vector>

#include "repnet/dis/tag.hpp"
#include "repnet/infrared/heat.hpp"
#include "repnet/time.hpp"

namespace repnet::publisher {

/// The temperatures of one entity's zones, worked out from what can be heard of it.
class HeatTracker {
 public:
  /// A zone whose temperature a channel carries.
  struct HeatedZone {
    Heating heating;
    std::uint32_t channel = 0;
    Range range_k;
  };
  [[nodiscard]] static std::vector<HeatedZone> zones_of(const Description& description);

  /// Its past is unknown, so it starts where the activity would have brought it. That is also what
  /// clients have been showing. `zones` must outlive it.
  HeatTracker(std::span<const HeatedZone> zones, const infrared::Weather& weather,
              const infrared::Activity& activity, Time now);

  /// While it is frozen it neither warms nor cools.
  void set_activity(const infrared::Activity& activity, bool is_frozen, Time now);
  void on_shot(Time now);
  [[nodiscard]] std::vector<dis::ChannelValue> channels(Time now);

 private:
  void advance(Time now);

  std::span<const HeatedZone> zones_;
  infrared::Weather weather_;
  infrared::Activity activity_;
  bool is_frozen_ = false;
  Time time_;
  std::vector<double> kelvin_;
};

}  // namespace repnet::publisher

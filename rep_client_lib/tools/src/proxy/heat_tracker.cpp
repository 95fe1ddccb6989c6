#include "proxy/heat_tracker.hpp"

#include <algorithm>
#include <utility>

namespace repnet::publisher {

std::vector<HeatTracker::HeatedZone> HeatTracker::zones_of(const Description& description) {
  std::vector<HeatedZone> zones;
  for (const Channel& channel : description.channels) {
    const auto zone = std::ranges::find(description.zones, channel.number, &Zone::channel);
    if (zone != description.zones.end())
      zones.push_back({zone->heating, channel.number, channel.range});
  }
  return zones;
}

HeatTracker::HeatTracker(std::span<const HeatedZone> zones, const infrared::Weather& weather,
                         const infrared::Activity& activity, Time now)
    : zones_{zones}, weather_{weather}, activity_{activity}, time_{now} {
  for (const HeatedZone& zone : zones)
    kelvin_.push_back(infrared::steady_temperature_k(zone.heating, activity, weather));
}

void HeatTracker::set_activity(const infrared::Activity& activity, bool is_frozen, Time now) {
  advance(now);
  activity_ = activity;
  is_frozen_ = is_frozen;
}

void HeatTracker::on_shot(Time now) {
  advance(now);
  // A long burst must not store up heat beyond what can be shown.
  for (std::size_t i = 0; i < zones_.size(); ++i)
    kelvin_[i] = std::min<double>(kelvin_[i] + zones_[i].heating.shot_k, zones_[i].range_k.max);
}

std::vector<dis::ChannelValue> HeatTracker::channels(Time now) {
  advance(now);
  std::vector<dis::ChannelValue> values;
  for (std::size_t i = 0; i < zones_.size(); ++i) {
    const auto& [heating, channel, range] = zones_[i];
    values.push_back(
        {channel, static_cast<float>(std::clamp<double>(kelvin_[i], range.min, range.max))});
  }
  return values;
}

void HeatTracker::advance(Time now) {
  const double seconds = to_seconds(now - std::exchange(time_, now));
  if (is_frozen_) return;
  for (std::size_t i = 0; i < zones_.size(); ++i) {
    kelvin_[i] =
        infrared::temperature_after_k(seconds, kelvin_[i], zones_[i].heating, activity_, weather_);
  }
}

}  // namespace repnet::publisher

#include "portable/feature_summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "portable/description_words.hpp"
#include "portable/figures.hpp"
#include "repnet/appearance_fields.hpp"

namespace repnet::cli {
namespace {

std::string detail_of(const Light& light) {
  std::string text =
      fmt::format("{:g} cd at {}", light.intensity_cd, in_words(light.place.position));
  if (light.cone_deg < 360) text += fmt::format(", over {:g} degrees", rounded(light.cone_deg, 1));
  if (light.is_beam) text += ", a beam";
  if (light.is_covert) text += ", covert";
  if (light.period_s > 0) text += fmt::format(", flashing every {:g} s", light.period_s);
  if (!light.materials.empty()) text += ", with a lens that glows";
  return text;
}

}  // namespace

std::vector<FeatureSummary> summarise_features(const Description& description) {
  std::vector<FeatureSummary> all;
  for (const Switch& one : description.switches) {
    const bool is_shown = any_holds(one.when, appearance::at_rest(description.conditions_type()));
    all.push_back({"switch", one.name, is_shown ? "shown at rest" : "hidden at rest", one.when});
  }
  for (const Livery& one : description.liveries)
    all.push_back(
        {"livery", one.name, one.materials.empty() ? "other images" : "other materials", one.when});
  for (const Light& one : description.lights)
    all.push_back({"light", one.name, detail_of(one), one.when});
  for (const Part& part : description.parts) {
    const auto joint =
        std::ranges::find_if(part.joints, [](const Joint& one) { return !one.goals.empty(); });
    if (joint != part.joints.end())
      all.push_back({"follower", part.name, fmt::format("moves in {:g} s", joint->travel_s),
                     joint->goals.front().when});
  }
  for (const Station& one : description.stations)
    all.push_back({"station", one.name,
                   fmt::format("number {}, at {}", one.number, in_words(one.place.position))});
  for (const Posture& one : description.postures)
    all.push_back(
        {"posture", one.name,
         one.stride_m > 0 ? fmt::format("{:g} m a cycle", one.stride_m) : "at its own pace"});
  return all;
}

}  // namespace repnet::cli

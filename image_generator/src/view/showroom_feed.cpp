#include <algorithm>
#include <cmath>

#include "repnet/dis/geodesy.hpp"
#include "repnet/followed_fields.hpp"
#include "repnet/ig/feed.hpp"
#include "repnet/try.hpp"
#include "trial_shot.hpp"

namespace repnet::ig {
namespace {

/// A value for each joint that does not spin by itself, swung to and fro within its limits.
std::vector<PartValue> swing_parts(std::span<const Part> parts, double seconds) {
  const auto swing = static_cast<float>(std::sin(seconds));
  std::vector<PartValue> values;
  for (const Part& part : parts) {
    if (part.dis_class == part_class::none) continue;
    for (const Joint& joint : part.joints) {
      if (joint.idle_rate != 0) continue;
      const float reach = joint.metric == Metric::azimuth ? 1 : 0.25F;
      const Range travel = joint.limits.value_or(Range{joint.rest - reach, joint.rest + reach});
      values.push_back(
          {part.dis_class, joint.metric, std::lerp(travel.min, travel.max, (1 + swing) / 2)});
    }
  }
  return values;
}

struct NamedAppearance {
  std::string name;
  std::uint32_t bits = 0;
};

/// The appearance at rest, and then each value of each field that the vehicle follows.
std::vector<NamedAppearance> appearances_to_show(const Description& description) {
  const std::uint32_t rest = appearance::at_rest(description.conditions_type());
  std::vector<NamedAppearance> all{{"", rest}};
  for (const appearance::Field* field : followed_fields(description)) {
    for (const auto& [name, patterns] :
         std::span{field->values}.first(field->values.size() - (field->is_flag() ? 0 : 2))) {
      if (&field->value_in(rest).name != &name)
        all.push_back(
            {", " + field->name + " = " + name, (rest & ~field->mask) | patterns.front()});
    }
  }
  return all;
}

class ShowroomFeed : public Feed {
 public:
  ShowroomFeed(Representation representation, Assets assets, const Limits& limits, Warn warn)
      : representation_{std::move(representation)}, limits_{limits}, warn_{std::move(warn)} {
    entity_.id = showroom_entity;
    entity_.type = description().conditions_type();
    entity_.history.has_lowered_gear = true;
    entity_.motion.pose = dis::to_pose({}, {});
    entity_.assets = std::make_shared<const Assets>(std::move(assets));
  }

  /// A level that the state lacks gives its coarsest.
  Result<> show(std::size_t state, std::size_t level) {
    REPNET_TRY(auto visual, decode(state, level, Sensor::visual));
    REPNET_TRY(entity_.infrared, decode(state, level, Sensor::infrared));
    entity_.drawable = std::move(visual);
    return {};
  }

  Situation poll(const std::optional<Viewpoint>& /*viewpoint*/, Time now) override {
    entity_.updated = now;
    const std::vector<Condition>& when = description().states[entity_.drawable->state].when;
    entity_.appearance = appearances_[chosen_].bits |
                         (is_moving_ ? appearance::power_plant_on : 0) |
                         (when.empty() ? 0 : when[0].value);
    events_.clear();
    if (std::exchange(fires_, false)) events_.push_back({now, trial_shot(entity_, now)});
    entity_.parts.clear();
    if (is_moving_) {
      entity_.parts = swing_parts(description().parts, to_seconds(now.time_since_epoch()));
    }
    return {.entities = {&entity_, 1},
            .heading = "Representation " + to_string(representation_.checksum()) +
                       appearances_[chosen_].name,
            .is_over = true,
            .events = events_};
  }

  void on_key(char key) override {
    if (key == 'm') is_moving_ = !is_moving_;
    if (key == 'f') fires_ = true;
    if (key == 'a') {
      entity_.history.appearances.back() = {entity_.updated, entity_.appearance};
      chosen_ = (chosen_ + 1) % appearances_.size();
    }
    if (key != 's' && key != 'l' && key != 'a') return;
    std::size_t state = entity_.drawable->state;
    std::size_t level = entity_.drawable->level;
    if (key == 's') state = (state + 1) % description().states.size();
    if (key == 'l') level = (level + 1) % description().states[state].levels.size();
    if (const Result<> shown = show(state, level); !shown) warn_(shown.error());
  }

  [[nodiscard]] std::string key_help() const override {
    return "S state   L level   A appearance   M run   F fire";
  }

 private:
  [[nodiscard]] const Description& description() const { return representation_.description(); }

  Result<std::shared_ptr<const Drawable>> decode(std::size_t state, std::size_t level,
                                                 Sensor sensor) const {
    const State& looks = description().states[state];
    const auto& levels = sensor == Sensor::visual ? looks.levels : looks.infrared_levels;
    if (levels.empty()) return nullptr;
    level = std::min(level, levels.size() - 1);
    Configuration configuration;
    if (sensor == Sensor::visual)
      configuration = depict(description(), entity_.type, appearances_[chosen_].bits).configuration;
    const Composition composition = sensor == Sensor::visual
                                        ? Composition{description(), {state, configuration}, level}
                                        : Composition{description(), levels[level]};
    REPNET_TRY(Model model, decode_composition(representation_, composition, limits_));
    return std::make_shared<const Drawable>(
        Drawable{representation_.root, state, level, sensor, std::move(model), configuration});
  }

  Representation representation_;
  Limits limits_;
  Warn warn_;
  std::vector<NamedAppearance> appearances_ = appearances_to_show(description());
  std::size_t chosen_ = 0;
  Entity entity_;
  std::vector<Event> events_;
  bool is_moving_ = false;
  bool fires_ = false;
};

}  // namespace

Result<std::unique_ptr<Feed>> open_showroom(Representation representation, const Limits& limits,
                                            Warn warn) {
  REPNET_TRY(Assets assets, Assets::of(representation, limits));
  auto feed = std::make_unique<ShowroomFeed>(std::move(representation), std::move(assets), limits,
                                             std::move(warn));
  REPNET_CHECK(feed->show(0, 0));
  return feed;
}

}  // namespace repnet::ig

#include <fmt/format.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <set>

#include "description/fields.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

template <class T>
bool all_finite(const T& value) {
  using namespace json_form;
  if constexpr (Record<T>) {
    bool finite = true;
    for_each_field<T>(
        [&](const auto& field) { finite = finite && all_finite(value.*field.member); });
    return finite;
  } else if constexpr (List<T>) {
    return std::ranges::all_of(value, [](const auto& item) { return all_finite(item); });
  } else if constexpr (Optional<T>) {
    return !value || all_finite(*value);
  } else if constexpr (std::is_same_v<T, glm::vec2>) {
    return all_finite(value.x) && all_finite(value.y);
  } else if constexpr (std::is_same_v<T, glm::vec3>) {
    return all_finite(value.x) && all_finite(value.y) && all_finite(value.z);
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::isfinite(value);
  } else {
    return true;
  }
}

/// Walks a description and remembers the first broken rule.
class Validator {
 public:
  explicit Validator(const Description& description) : description_{description} {}

  Result<> run() {
    require(all_finite(description_), "has a number that is not finite");
    const Bounds& bounds = description_.bounds;
    require(glm::min(bounds.min, bounds.max) == bounds.min, "has empty bounds");
    require(!description_.states.empty(), "has no state");
    // An image generator visits each of these for each entity in each frame.
    constexpr std::size_t most_of_a_kind = 1024;
    require(std::max({description_.switches.size(), description_.liveries.size(),
                      description_.lights.size(), description_.stations.size(),
                      description_.postures.size()}) <= most_of_a_kind,
            "has over 1,024 switches, liveries, lights, stations or postures");
    require(description_.bones <= Animation::max_tracks, "has over 256 bones");
    check_each("state", description_.states);
    check_each("part", description_.parts);
    check_each("channel", description_.channels);
    check_each("zone", description_.zones);
    check_each("sound", description_.sounds);
    check_each("effect", description_.effects);
    check_each("switch", description_.switches);
    check_each("livery", description_.liveries);
    check_each("light", description_.lights);
    check_each("station", description_.stations);
    check_each("posture", description_.postures);
    subject_ = "a marking";
    for (const Marking& marking : description_.markings) check_part(marking.place.part);
    subject_ = "a reflector";
    for (const Reflector& reflector : description_.reflectors) check(reflector);
    subject_ = "a reflection table";
    for (const ReflectionTable& table : description_.reflection_tables) check(table);

    if (fault_.empty()) return {};
    return Error{.code = Errc::malformed,
                 .cause = fault_,
                 .remedy = "correct the model and pack it again, or ask its publisher to"};
  }

 private:
  template <class T>
  void check_each(std::string_view kind, const std::vector<T>& items) {
    for (const T& item : items) {
      subject_ = fmt::format("{} '{}'", kind, item.name);
      check(item);
    }
  }

  void check(const State& state) {
    require(state_names_.insert(state.name).second, "is given twice");
    require(!state.levels.empty(), "has no level");
    require(state.levels.empty() || state.levels.back().images().empty(),
            "needs a texture at its coarsest level");
    check(state.levels);
    check(state.infrared_levels);
  }

  void check(const std::vector<Level>& levels) {
    for (const Level& level : levels) {
      check_blob(level.mesh, media_type::mesh);
      for (const BlobIndex image : level.images()) check_blob(image, media_type::texture);
      check_blob(level.soot, media_type::texture);
      require(level.error_m >= 0, "has a level with a negative error");
    }
  }

  void check(const Switch& one) {
    for (const Switch::Geometry& geometry : one.geometry) {
      require(!geometry.levels.empty(), "has geometry with no level");
      check(geometry.levels);
      for (const std::uint32_t state : geometry.states)
        require(state < description_.states.size(), "names a state that does not exist");
    }
  }

  void check(const Livery& livery) {
    check(livery.materials);
    for (const auto& [from, to] : livery.images) {
      for (const BlobIndex image : {from, to}) check_blob(image, media_type::texture);
    }
  }

  void check(const Light& light) {
    check_part(light.place.part);
    require(glm::length(light.place.direction) > 0, "has no direction");
    require(std::min({light.intensity_cd, light.cone_deg, light.size_m, light.period_s,
                      light.flash_s, light.colour.r, light.colour.g, light.colour.b}) >= 0,
            "has a negative size, time, colour or intensity");
  }

  void check(const Station& station) {
    check_part(station.place.part);
    require(description_.station(station.number) == &station, "has the number of another station");
    require(glm::length(glm::cross(station.up, station.place.direction)) > 0.01F,
            "has a direction that is not across its up");
  }

  void check(const Posture& posture) {
    check_blob(posture.clip, media_type::animation);
    require(description_.bones > 0, "has no bones to move");
    require(posture.stride_m >= 0, "has a negative stride");
  }

  void check(const Part& part) {
    const auto position = static_cast<std::size_t>(&part - description_.parts.data());
    require(!part.parent || at(*part.parent) < position, "names a parent that does not precede it");
    for (const Joint& joint : part.joints) {
      require(std::abs(glm::length(joint.axis) - 1) < 0.01F,
              "has an axis that is not a unit vector");
      require(!joint.limits || joint.limits->min <= joint.limits->max, "has reversed limits");
      require(
          std::ranges::is_sorted(joint.curve, {}, [](const glm::vec2& point) { return point.x; }),
          "has a curve whose values do not rise");
      check_blob(joint.clip, media_type::animation);
    }
  }

  void check(const Channel& channel) {
    require(channel.number < Channel::max_count, "has a number over 62");
    require(channel_numbers_.insert(channel.number).second, "has the number of another channel");
    require(channel.range.min <= channel.range.max, "has a reversed range");
    check_part(channel.part);
  }

  void check(const Zone& zone) {
    require(zone.emissivity >= 0 && zone.emissivity <= 1, "has an emissivity outside 0 to 1");
    check_channel(zone.channel);
    check_blob(zone.mask, media_type::texture);
    for (const PartIndex part : zone.parts) check_part(part);
    require(!zone.box || glm::min(zone.box->min, zone.box->max) == zone.box->min,
            "has an empty box");
    require(zone.heating.time_constant_s > 0, "has a time constant that is not positive");
  }

  void check(const Sound& sound) {
    check_channel(sound.channel);
    check_part(sound.place.part);
    require(std::ranges::is_sorted(sound.recordings, {}, &Recording::at),
            "has recordings out of order");
    for (const Recording& recording : sound.recordings)
      check_blob(recording.blob, media_type::sound);
  }

  void check(const Effect& effect) {
    check_part(effect.place.part);
    check_blob(effect.texture, media_type::texture);
    require(effect.size_m > 0 && effect.duration_s > 0, "has no size or no duration");
    require(effect.temperature_k >= 0, "has a negative temperature");
  }

  void check(const Reflector& reflector) {
    require(std::min(reflector.radar, reflector.sonar) >= 0 &&
                std::max(reflector.radar, reflector.sonar) <= 1,
            "has a share outside 0 to 1");
  }

  void check(const ReflectionTable& table) {
    for (const auto* axis : {&table.frequencies_hz, &table.elevations_deg}) {
      require(
          !axis->empty() && std::ranges::adjacent_find(*axis, std::greater_equal{}) == axis->end(),
          "has an axis that is empty or does not rise");
    }
    check_blob(table.blob, media_type::reflection);
    if (!fault_.empty()) return;
    // In floating point, where the product cannot wrap round.
    const double bytes = 2.0 * table.azimuths * static_cast<double>(table.frequencies_hz.size()) *
                         static_cast<double>(table.elevations_deg.size());
    require(bytes == static_cast<double>(description_.blobs[at(table.blob)].size),
            "has a blob of the wrong size");
  }

  void check_blob(std::optional<BlobIndex> index, std::string_view type) {
    if (!index) return;
    const bool listed = at(*index) < description_.blobs.size();
    require(listed, "names a blob that is not in the table");
    require(!listed || description_.blobs[at(*index)].media_type == type,
            "names a blob of the wrong media type");
  }

  void check_part(std::optional<PartIndex> index) {
    require(!index || at(*index) < description_.parts.size(), "names a part that does not exist");
  }

  void check_channel(std::optional<std::uint32_t> number) {
    require(!number || channel_numbers_.contains(*number), "names a channel that does not exist");
  }

  void require(bool holds, std::string_view otherwise) {
    if (!holds && fault_.empty()) fault_ = fmt::format("{} {}", subject_, otherwise);
  }

  const Description& description_;
  std::set<std::string_view> state_names_;
  std::set<std::uint32_t> channel_numbers_;
  std::string subject_ = "the description";
  std::string fault_;
};

Result<> validate_blob_table(std::span<const BlobEntry> table, const Limits& limits) {
  REPNET_CHECK(limits.check(&Limits::blobs, table.size(), "the number of blobs"));
  std::set<Digest> digests;
  std::uint64_t total = 0;
  for (const BlobEntry& entry : table) {
    REPNET_CHECK(limits.check(&Limits::blob_bytes, entry.size, "a blob's size"));
    total += entry.size;
    if (entry.size == 0 || !digests.insert(entry.digest).second) {
      return Error{
          .code = Errc::malformed,
          .cause = fmt::format("blob {} is empty or listed twice", to_string(entry.digest)),
          .remedy = "pack the model again, or ask its publisher to"};
    }
  }
  return limits.check(&Limits::representation_bytes, total, "the representation's size");
}

}  // namespace

Result<> validate(const Description& description, const Limits& limits) {
  REPNET_CHECK(validate_blob_table(description.blobs, limits));
  return Validator{description}.run();
}

}  // namespace repnet

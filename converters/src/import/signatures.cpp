#include "import/signatures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "import/states.hpp"
#include "import/zones.hpp"
#include "repnet/infrared/heat.hpp"
#include "repnet/sound_codec.hpp"
#include "repnet/text_file.hpp"
#include "repnet/texture_codec.hpp"
#include "repnet/try.hpp"
#include "scene/images.hpp"
#include "scene/sound_file.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

constexpr std::uint32_t longest_image_side = 1024;
constexpr Range zone_range_k{150, 1500};

Error no_match(std::string_view kind, const std::string& name, const std::string& where,
               const Words& known) {
  const bool has_names =
      std::ranges::any_of(known, [](const std::string& one) { return !one.empty(); });
  return {
      .code = Errc::not_found,
      .file = where,
      .cause = fmt::format("no {} matches '{}'", kind, name),
      .remedy = has_names
                    ? fmt::format("did you mean '{}'?", nearest(name, known))
                    : fmt::format("the vehicle has no named {}, so add one or remove this", kind)};
}

/// The position of the item that has the name.
template <class Item>
Result<std::size_t> find_named(std::string_view kind, const Names& wanted,
                               const std::vector<Item>& items) {
  Words known;
  for (const Item& item : items) {
    if (item.name == wanted.list.front()) return known.size();
    known.push_back(item.name);
  }
  return no_match(kind, wanted.list.front(), wanted.where, known);
}

class Describer {
 public:
  Describer(const ImportedModel& model, Workspace& workspace, Vehicle& vehicle)
      : model_{model}, workspace_{workspace}, vehicle_{vehicle}, description_{vehicle.description} {
    for (const SourceState& state : vehicle.states) {
      for (const Mesh& mesh : state.levels) scan(mesh);
      for (const Mesh& mesh : state.infrared_levels) scan(mesh);
      for (const auto& [index, mesh] : state.additions) scan(mesh);
    }
  }

  Result<> add(const ZoneSetting& setting) {
    REPNET_CHECK(check_nodes(setting.nodes));
    REPNET_TRY(const Words materials, materials_named(setting.materials));
    if (claims_surfaces(setting) && !used_zones_.contains(description_.zones.size())) {
      return Error{Errc::not_found, setting.where,
                   fmt::format("zone '{}' has no surface", setting.name),
                   "name nodes that are drawn, and that no later zone takes"};
    }
    Zone zone = setting.zone;
    for (const std::string& name : setting.parts.list) {
      REPNET_TRY(zone.parts.emplace_back(), part_named(model_.parts, name, setting.parts.where));
    }
    for (const glm::dvec3& corner : setting.box) {
      if (!zone.box) zone.box.emplace();
      zone.box->include(model_.frame.point(corner));
    }
    if (setting.mask) {
      zone.materials = materials;
      REPNET_CHECK(check_textured(materials, setting.mask->where));
      REPNET_TRY(zone.mask, attach_image(*setting.mask));
    }
    REPNET_TRY(zone.channel, channel_for(setting));
    description_.zones.push_back(std::move(zone));
    return {};
  }

  Result<> add(const SoundSetting& setting) {
    Sound sound = setting.sound;
    REPNET_TRY(sound.place, place_of(setting.place));
    if (!setting.channel.list.empty()) {
      REPNET_TRY(sound.channel, channel_named(setting.channel));
    }
    for (const auto& [recording, file] : setting.recordings) {
      const auto code = [&](ByteView bytes) -> Result<Bytes> {
        REPNET_TRY(const MonoSound mono, decode_sound_file(bytes, workspace_.limits()));
        return encode_sound(mono.samples, mono.rate_hz, sound.loop);
      };
      REPNET_TRY(sound.recordings.emplace_back(recording).blob,
                 attach(file, media_type::sound, code));
    }
    description_.sounds.push_back(std::move(sound));
    return {};
  }

  Result<> add(const EffectSetting& setting) {
    Effect effect = setting.effect;
    REPNET_TRY(effect.place, place_of(setting.place));
    if (setting.texture) {
      REPNET_TRY(effect.texture, attach_image(*setting.texture));
    }
    if (!setting.sound.list.empty()) {
      REPNET_TRY(const std::size_t sound, find_named("sound", setting.sound, description_.sounds));
      effect.sound = setting.sound.list.front();
      if (description_.sounds[sound].loop != (effect.trigger == Effect::Trigger::appearance)) {
        return Error{
            .file = setting.sound.where,
            .cause = fmt::format("sound '{}' cannot be both a loop and a one-shot", effect.sound),
            .remedy = "give this effect a [[sound]] of its own, with no 'when'"};
      }
    }
    description_.effects.push_back(std::move(effect));
    return {};
  }

  Result<> add(const ReflectorSetting& setting) {
    REPNET_TRY(const Words materials, materials_named(setting.materials));
    for (const std::string& name : materials) {
      std::erase_if(description_.reflectors,
                    [&](const Reflector& old) { return old.material == name; });
      description_.reflectors.emplace_back(setting.reflector).material = name;
    }
    return {};
  }

 private:
  void scan(const Mesh& mesh) {
    for (const Primitive& primitive : mesh.primitives) {
      const Material& material = mesh.materials[primitive.material];
      materials_.insert(material.name);
      if (material.texture) textured_.insert(material.name);
      if (primitive.zone) used_zones_.insert(at(*primitive.zone));
    }
  }

  Result<> check_nodes(const Names& patterns) const {
    for (const std::string& pattern : patterns.list) {
      const auto has_match = [&](const Scene* scene) { return !scene->matching(pattern).empty(); };
      if (std::ranges::any_of(model_.scenes, has_match)) continue;
      Words known;
      for (const Scene* scene : model_.scenes) {
        for (const Node& node : scene->nodes) known.push_back(node.name);
      }
      return no_match("node", pattern, patterns.where, known);
    }
    return {};
  }

  Result<Words> materials_named(const Names& patterns) const {
    Words found;
    for (const std::string& pattern : patterns.list) {
      const std::size_t before = found.size();
      std::ranges::copy_if(materials_, std::back_inserter(found),
                           [&](const std::string& name) { return glob_match(pattern, name); });
      if (found.size() == before) {
        return no_match("material", pattern, patterns.where,
                        {materials_.begin(), materials_.end()});
      }
    }
    return found;
  }

  Result<> check_textured(const Words& materials, const std::string& where) const {
    const auto is_textured = [&](const std::string& name) { return textured_.contains(name); };
    if (materials.empty() ? !textured_.empty() : std::ranges::any_of(materials, is_textured))
      return {};
    return Error{.file = where,
                 .cause = "a mask lies over a texture, and these surfaces have none",
                 .remedy = "choose the zone by nodes, materials or a box instead"};
  }

  Result<std::uint32_t> channel_named(const Names& name) const {
    REPNET_TRY(const std::size_t found, find_named("channel", name, description_.channels));
    return description_.channels[found].number;
  }

  /// The channel that the zone names, or the one of its own name, which is made if need be.
  Result<std::uint32_t> channel_for(const ZoneSetting& setting) {
    if (!setting.channel.list.empty()) return channel_named(setting.channel);
    if (Result<std::uint32_t> own = channel_named({{setting.name}})) return own;
    std::vector<Channel>& channels = description_.channels;
    for (std::uint32_t number = 0; number < Channel::max_count; ++number) {
      if (std::ranges::count(channels, number, &Channel::number) > 0) continue;
      channels.push_back(
          {number, setting.name, "K", zone_range_k, static_cast<float>(infrared::Weather{}.air_k)});
      return number;
    }
    return Error{Errc::limit_exceeded, setting.where, "all 63 channels are taken",
                 "merge some zones, or have them share a channel"};
  }

  Result<Place> place_of(const PlaceSetting& setting) const {
    Place place;
    if (!setting.part.list.empty()) {
      REPNET_TRY(place.part,
                 part_named(model_.parts, setting.part.list.front(), setting.part.where));
      place.position = description_.parts[at(*place.part)].pivot;
    }
    if (setting.position) place.position = model_.frame.point(*setting.position);
    if (setting.direction) place.direction = model_.frame.direction(*setting.direction);
    return place;
  }

  Result<BlobIndex> attach_image(const FileSetting& file) {
    return attach(file, media_type::texture, [&](ByteView bytes) -> Result<Bytes> {
      REPNET_TRY(const Image image, decode_image(bytes, workspace_.limits()));
      return encode_texture(fitted(image, longest_image_side));
    });
  }

  template <class Code>
  Result<BlobIndex> attach(const FileSetting& file, std::string_view type, Code code) {
    REPNET_TRY(const std::filesystem::path path, find_setting_file(file, workspace_));
    const Result<Bytes> bytes = workspace_.read(path);
    Result<Bytes> blob = bytes ? code(*bytes) : bytes;
    if (!blob) {
      const Error& error = blob.error();
      return Error{error.code, file.where, fmt::format("'{}': {}", file.name, error.cause),
                   error.remedy};
    }
    vehicle_.attachments.push_back({*std::move(blob), std::string{type}});
    return static_cast<BlobIndex>(vehicle_.attachments.size() - 1);
  }

  const ImportedModel& model_;
  Workspace& workspace_;
  Vehicle& vehicle_;
  Description& description_;
  std::set<std::string> materials_;
  std::set<std::string> textured_;
  std::set<std::size_t> used_zones_;
};

}  // namespace

Result<> add_signatures(const SignatureSettings& settings, const ImportedModel& model,
                        Workspace& workspace, Vehicle& vehicle) {
  Describer describer{model, workspace, vehicle};
  for (const ZoneSetting& zone : settings.zones) REPNET_CHECK(describer.add(zone));
  for (const SoundSetting& sound : settings.sounds) REPNET_CHECK(describer.add(sound));
  for (const EffectSetting& effect : settings.effects) REPNET_CHECK(describer.add(effect));
  for (const ReflectorSetting& reflector : settings.reflectors)
    REPNET_CHECK(describer.add(reflector));
  vehicle.description.reflection_tables = settings.tables;
  return {};
}

}  // namespace repnet::convert

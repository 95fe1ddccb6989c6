#pragma once

#include <filesystem>
#include <limits>
#include <optional>
#include <vector>

#include "repnet/entity.hpp"
#include "repnet/gpu_texture.hpp"
#include "repnet/level_choice.hpp"
#include "repnet/limits.hpp"
#include "repnet/network.hpp"
#include "repnet/registry_options.hpp"
#include "repnet/time.hpp"

namespace repnet {

/// A place that the exercise is seen from. It decides which levels are worth fetching.
struct Viewpoint {
  glm::dvec3 position{0};  ///< World axes, metres.
  Optics optics;
  Sensor sensor = Sensor::visual;
  double max_range_m = std::numeric_limits<double>::infinity();  ///< Nothing further is asked for.
};

/// Takes the entities from a packet capture in place of the network. Models still come from the
/// LAN, and nothing in the capture is sent.
struct Replay {
  std::filesystem::path file;
  double speed = 1;
  std::optional<std::uint8_t> exercise;  ///< All in the file, if absent.
};

/// What to fetch into Entity::assets. Infrared skins and masks follow the viewpoints' sensors.
struct Senses {
  bool effects = true;  ///< Their textures.
  bool sound = false;
  bool reflection = false;  ///< Tables for radar and sonar.
  /// Normal maps and the like, which go into Model::maps. If declined, none is ever asked for.
  bool maps = true;
};

/// How far from an entity's type a model may be, if there is none of that type.
enum class StandIns : std::uint8_t {
  any,            ///< Of the same kind and domain, so that a helicopter may stand for a fighter.
  same_category,  ///< Of the same category too.
  none,
};

struct ClientOptions {
  NetworkOptions network;

  /// The folder that keeps models between runs, which processes may share. If empty, they are
  /// kept in memory while in use.
  std::filesystem::path cache;
  /// The least recently used representations are evicted to stay within this. Those in use stay.
  std::uint64_t cache_bytes = 20ULL << 30;
  /// For decoded meshes and textures. It is spent where it shows most, and what does not fit is
  /// drawn coarser or with smaller images. A first picture is always drawn.
  std::uint64_t memory_bytes = 2ULL << 30;

  /// Fetch every state, level and sound of each vehicle, not only what is needed to draw it now.
  bool fetch_everything = false;

  /// An entity is removed after this much silence: 2.4 heartbeats.
  Duration timeout = std::chrono::seconds{12};
  /// DIS 7 lets an entity that stands still report only once a minute.
  Duration stationary_timeout = std::chrono::seconds{144};

  std::optional<Replay> replay;
  std::filesystem::path record;  ///< If set, all DIS that is heard is written to this pcap file.
  Limits limits;

  /// If it has a URL, models that the LAN does not offer come from this repnet server or registry.
  RegistryOptions upstream;
  /// Files or folders of vendors' public keys. If there are any, only what they signed is drawn.
  std::vector<std::filesystem::path> trust;

  Senses senses;
  /// The force that this viewer belongs to. If it is set, entities of other forces are shown as
  /// their alternative types.
  std::optional<std::uint8_t> force;

  TextureForm texture_form;  ///< Of the images in each Drawable.
  /// Decode a distant vehicle's images no larger than they can show, even with memory to spare.
  bool images_by_range = true;

  StandIns stand_ins = StandIns::any;
  /// An update that corrects dead reckoning is blended in over this time. With 0 the entity jumps.
  Duration smoothing{};
};

}  // namespace repnet

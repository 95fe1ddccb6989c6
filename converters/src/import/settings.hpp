#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "import/feature_settings.hpp"
#include "import/signature_settings.hpp"
#include "repnet/convert/pack.hpp"

// What vehicle.toml says. Points and directions are in the model file's own axes and units. Each
// `where` is the "file:line" to blame.

namespace repnet::convert {

struct StateSetting {
  std::string name;
  std::string where;
  std::optional<FileSetting> file;
  std::optional<FileSetting> infrared;
  std::vector<std::string> show;
  std::vector<std::string> hide;
  std::optional<std::vector<Condition>> when;
  std::optional<std::int32_t> priority;
  bool skip = false;
};

struct JointSetting {
  Joint joint;  ///< In radians and metres, with the metric's usual axis.
  std::optional<glm::dvec3> axis;
};

struct PartSetting {
  std::string name;
  std::string where;
  std::vector<std::string> nodes;
  std::optional<std::uint32_t> dis_class;
  std::optional<std::string> parent;
  std::optional<glm::dvec3> pivot;
  std::vector<JointSetting> joints;
  bool fixed = false;
  bool is_track = false;
};

struct ChannelSetting {
  Channel channel;
  std::string where;
  std::optional<std::string> part;
};

struct MarkingSetting {
  Marking marking;
  std::string where;
  std::optional<std::string> part;
  glm::dvec3 position{0};
  glm::dvec3 direction{0};
  std::optional<glm::dvec3> up;
};

struct Settings {
  FileSetting model;
  PackOptions options;  ///< Those that vehicle.toml can give.
  std::optional<glm::dvec3> origin;
  std::string version;
  std::string vendor;
  std::string licence;
  bool derive_states = true;
  std::vector<StateSetting> states;
  std::vector<PartSetting> parts;
  std::vector<ChannelSetting> channels;
  std::vector<MarkingSetting> markings;
  SignatureSettings signatures;
  FeatureSettings features;
  std::optional<glm::dvec3> anchor;
  /// The type whose appearance fields it names, if the vehicle has one or it names any.
  std::optional<EntityType> type;
};

/// Reads a vehicle.toml. An error names the line.
Result<Settings> read_settings(const std::filesystem::path& file,
                               const PackOptions& overrides = {});

}  // namespace repnet::convert

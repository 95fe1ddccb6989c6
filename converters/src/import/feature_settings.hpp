#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "import/signature_settings.hpp"
#include "repnet/features.hpp"

// What vehicle.toml says of switches, liveries, lights, stations, clips and postures.
namespace repnet::convert {

struct SwitchSetting {
  std::string name;
  std::vector<Condition> when;
  Names nodes;
};

struct LiverySetting {
  std::string name;
  std::string where;
  std::vector<Condition> when;
  std::optional<std::string> variant;           ///< One of the model's own liveries.
  std::map<std::string, FileSetting> textures;  ///< By the name of a texture, or of its material.
  std::map<std::string, glm::vec3> colours;     ///< By the name of a material.
};

struct LightSetting {
  std::string name;
  std::string where;
  Light light;
  std::optional<glm::vec3> colour;
  Names nodes;
  Names materials;
  Names part;
  std::vector<glm::dvec3> positions;
  std::optional<glm::dvec3> direction;
};

struct StationSetting {
  std::string name;
  std::string where;
  std::uint32_t number = 0;
  Names node;
  PlaceSetting place;
  std::optional<glm::dvec3> up;
};

/// A clip of rigid nodes, as one joint.
struct ClipSetting {
  std::string name;
  std::string where;
  std::string clip;
  std::vector<Condition> when;
  std::optional<std::uint32_t> dis_class;
  std::optional<bool> reverse;
  std::optional<float> seconds;
  std::optional<float> cycle_m;
};

struct PostureSetting {
  std::string name;
  std::string where;
  std::string clip;
  std::optional<float> speed;  ///< m/s, at the clip's own pace.
};

struct FeatureSettings {
  std::vector<SwitchSetting> switches;
  std::vector<LiverySetting> liveries;
  std::vector<LightSetting> lights;
  std::vector<StationSetting> stations;
  std::vector<ClipSetting> clips;
  std::vector<PostureSetting> postures;
};

}  // namespace repnet::convert

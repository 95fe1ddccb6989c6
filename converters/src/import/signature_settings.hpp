#pragma once

// What vehicle.toml says of heat, sound, effects and reflection.

#include <optional>
#include <string>
#include <vector>

#include "import/file_setting.hpp"
#include "repnet/emissions.hpp"

namespace repnet::convert {

/// Names or patterns, and the "file:line" that gives them.
struct Names {
  std::vector<std::string> list;
  std::string where;
};

struct PlaceSetting {
  Names part;
  std::optional<glm::dvec3> position;
  std::optional<glm::dvec3> direction;
};

struct ZoneSetting {
  std::string name;
  std::string where;
  Zone zone;
  Names nodes;
  Names materials;
  Names parts;
  Names channel;
  std::vector<glm::dvec3> box;  ///< Two corners, or none.
  std::optional<FileSetting> mask;
};

struct RecordingSetting {
  Recording recording;
  FileSetting file;
};

struct SoundSetting {
  std::string name;
  std::string where;
  Sound sound;
  std::vector<RecordingSetting> recordings;  ///< By rising `at`.
  Names channel;
  PlaceSetting place;
};

struct EffectSetting {
  Effect effect;
  Names sound;
  std::optional<FileSetting> texture;
  PlaceSetting place;
};

struct ReflectorSetting {
  Reflector reflector;
  Names materials;
};

struct SignatureSettings {
  std::vector<ZoneSetting> zones;
  std::vector<SoundSetting> sounds;
  std::vector<EffectSetting> effects;
  std::vector<ReflectorSetting> reflectors;
  std::vector<ReflectionTable> tables;
};

}  // namespace repnet::convert

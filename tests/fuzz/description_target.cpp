// Input: a description's JSON.

#include <cmath>

#include "fuzz/seed_models.hpp"
#include "fuzz/target.hpp"
#include "repnet/composition.hpp"
#include "repnet/first_picture.hpp"
#include "repnet/infrared/heat.hpp"
#include "repnet/level_choice.hpp"
#include "repnet/reflection/table.hpp"
#include "repnet/skin.hpp"
#include "support/toy_features.hpp"

namespace repnet::fuzz {
namespace {

/// Does what a client does with a description, trusting it as a client does.
void use(const Description& description) {
  for (const std::uint32_t appearance_bits : {0U, 24U, ~0U}) {
    const std::size_t state = description.state_for(appearance_bits);
    const std::vector<Level>& levels = description.states.at(state).levels;
    require(choose_level(levels, {}, 500, 0) < levels.size(), "the chosen level exists");
    const BlobEntry& mesh = description.blobs.at(at(first_picture_mesh(description, state)));
    require(mesh.media_type == media_type::mesh, "a first picture is a mesh");
  }

  std::vector<DrivenPart> driven;
  for (const Channel& channel : description.channels) {
    if (channel.part) driven.push_back({*channel.part, channel.initial});
  }
  std::vector<glm::mat4> transforms(description.parts.size());
  const std::vector<PartValue> values{{part_class::primary_gun, Metric::elevation, 1}};
  pose_parts(description.parts, values, 100, transforms, driven);

  const std::array<AppearanceSpan, 2> appearances{{{0, 1}, {~0U, 1}}};
  pose_parts(description.parts, {.appearances = appearances, .driven_m = 3}, transforms);
  transforms.resize(description.bones);
  pose_bones(description, {.appearances = appearances}, transforms);
  for (const std::uint32_t bits : {0U, 0x0102'1001U, ~0U}) {
    const Composition composition{description, depict(description, {1, 1}, bits), 0};
    for (const BlobIndex blob : composition.blobs())
      require(at(blob) < description.blobs.size(), "a composition's blobs exist");
  }

  for (const Zone& zone : infrared::zones_of(description)) {
    const double kelvin = infrared::temperature_after_k(1, 290, zone.heating, {true, 1, 10}, {});
    require(std::isfinite(kelvin), "a zone's temperature is finite");
  }
  for (const ReflectionTable& table : description.reflection_tables) {
    const Bytes cells(description.blobs.at(at(table.blob)).size);
    require(std::abs(reflection::look_up_db(table, cells, {359, 10}, 5e9)) < 0.01,
            "a table of 0 dB gives 0 dB");
  }
}

bool run(ByteView input) {
  const Result<Description> description = parse_description(as_text(input), small_limits);
  if (!accepted(description)) return false;
  const Result<Description> again = parse_description(to_json(*description), small_limits);
  require(again && *again == *description, "a description survives writing and reading");
  use(*description);
  return true;
}

std::vector<Bytes> seeds() {
  return {to_bytes(furnished_tank().root.json().bytes()),
          to_bytes(frozen_tank().root.json().bytes()),
          to_bytes(test::toy_carrier().root.json().bytes()),
          to_bytes(test::toy_person().root.json().bytes())};
}

const Registration registration{{"description", run, seeds, true}};

}  // namespace
}  // namespace repnet::fuzz

#include "repnet/still.hpp"

#include <algorithm>

#include "repnet/skin.hpp"
#include "repnet/try.hpp"

namespace repnet {

std::vector<BlobIndex> clips_for(const Description& description, std::uint32_t appearance_bits) {
  std::vector<BlobIndex> clips = description.part_clips();
  if (const Posture* posture = nearest_posture(description.postures, posture_in(appearance_bits)))
    clips.push_back(posture->clip);
  return clips;
}

Result<Animations> decode_clips(const Representation& representation, std::uint32_t appearance_bits,
                                const Limits& limits) {
  Animations animations;
  std::uint64_t bytes = 0;
  for (const BlobIndex index : clips_for(representation.description(), appearance_bits)) {
    if (animations.contains(index)) continue;
    REPNET_TRY(Animation clip, decode_animation(representation.blob(index).bytes(), limits));
    bytes += clip.decoded_bytes();
    REPNET_CHECK(limits.check(&Limits::decoded_bytes, bytes, "the size of the decoded clips"));
    animations[index] = std::make_shared<const Animation>(std::move(clip));
  }
  return animations;
}

Model in_posture(Model model, const Description& description, const Animations& animations,
                 std::uint32_t appearance_bits) {
  if (description.bones == 0) return model;
  const AppearanceSpan lasting{appearance_bits};
  std::vector<glm::mat4> matrices(description.bones);
  pose_bones(description, {.appearances = {&lasting, 1}, .animations = &animations}, matrices);

  Mesh mesh = *model.mesh;
  pose_skin(mesh, matrices);
  for (Primitive& primitive : mesh.primitives) primitive.influences.clear();
  model.mesh = std::make_shared<const Mesh>(std::move(mesh));
  return model;
}

Result<Still> decode_still(const Representation& representation, const Composition& composition,
                           std::uint32_t appearance_bits, const Limits& limits) {
  const Description& description = representation.description();
  REPNET_TRY(const Animations animations, decode_clips(representation, appearance_bits, limits));
  REPNET_TRY(const Model model, decode_composition(representation, composition, limits));
  Still still{in_posture(model, description, animations, appearance_bits), description.parts,
              description.lights, description.stations};

  const AppearanceSpan lasting{appearance_bits};
  std::vector<glm::mat4> poses(still.parts.size());
  pose_parts(still.parts, {.appearances = {&lasting, 1}, .animations = &animations}, poses);
  const auto pose_of = [&](std::optional<PartIndex> part) {
    return part ? poses[at(*part)] : glm::mat4{1};
  };
  const auto move = [&](Place& place) {
    place.position = pose_of(place.part) * glm::vec4{place.position, 1};
    place.direction = glm::mat3{pose_of(place.part)} * place.direction;
  };

  Mesh mesh = *still.model.mesh;
  for (Primitive& primitive : mesh.primitives) transform(primitive, pose_of(primitive.part));
  still.model.mesh = std::make_shared<const Mesh>(std::move(mesh));
  for (std::size_t i = 0; i < poses.size(); ++i)
    still.parts[i].pivot = poses[i] * glm::vec4{still.parts[i].pivot, 1};
  std::erase_if(still.lights,
                [&](const Light& light) { return !any_holds(light.when, appearance_bits); });
  for (Light& light : still.lights) move(light.place);
  for (Station& station : still.stations) {
    move(station.place);
    station.up = glm::mat3{pose_of(station.place.part)} * station.up;
  }
  return still;
}

}  // namespace repnet

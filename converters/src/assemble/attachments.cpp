#include "assemble/attachments.hpp"

#include "repnet/mesh_codec.hpp"
#include "repnet/reflection/target.hpp"
#include "repnet/try.hpp"

namespace repnet::convert {
namespace {

Result<Bytes> compute(const ReflectionTable& table, const Mesh& mesh,
                      std::span<const Reflector> reflectors, unsigned threads) {
  reflection::Survey survey{
      .kind = table.kind,
      .frequencies_hz = {table.frequencies_hz.begin(), table.frequencies_hz.end()},
      .threads = threads};
  for (const float elevation_deg : table.elevations_deg) {
    for (std::uint32_t i = 0; i < table.azimuths; ++i) {
      survey.aspects.push_back({360.0 * i / table.azimuths, elevation_deg});
    }
  }
  REPNET_TRY(std::vector<double> echoes, reflection::cross_sections(mesh, reflectors, survey));
  for (double& echo : echoes) echo = reflection::to_decibels(table.kind, echo);
  return reflection::encode_table(echoes);
}

}  // namespace

Result<> add_attachments(const Vehicle& vehicle, ByteView finest_mesh,
                         const AssembleOptions& options, RepresentationBuilder& builder,
                         Description& description) {
  std::vector<BlobIndex*> references;
  for (Zone& zone : description.zones) {
    if (zone.mask) references.push_back(&*zone.mask);
  }
  for (Effect& effect : description.effects) {
    if (effect.texture) references.push_back(&*effect.texture);
  }
  for (Sound& sound : description.sounds) {
    for (Recording& recording : sound.recordings) references.push_back(&recording.blob);
  }
  for (Posture& posture : description.postures) references.push_back(&posture.clip);
  for (Part& part : description.parts) {
    for (Joint& joint : part.joints) {
      if (joint.clip) references.push_back(&*joint.clip);
    }
  }
  for (BlobIndex* reference : references) {
    if (at(*reference) >= vehicle.attachments.size()) {
      return Error{.code = Errc::malformed,
                   .cause =
                       "a zone, an effect, a sound, a joint or a posture names an attachment that "
                       "is not there",
                   .remedy = "add it to the vehicle"};
    }
    const Attachment& attachment = vehicle.attachments[at(*reference)];
    *reference = builder.add(attachment.blob, attachment.media_type);
  }

  if (description.reflection_tables.empty()) return {};
  REPNET_TRY(const Mesh mesh, decode_mesh(finest_mesh, options.limits));
  for (ReflectionTable& table : description.reflection_tables) {
    REPNET_TRY(Bytes blob, compute(table, mesh, description.reflectors, options.threads));
    table.blob = builder.add(std::move(blob), media_type::reflection);
  }
  return {};
}

}  // namespace repnet::convert

#include "repnet/scene/export.hpp"

#include <algorithm>
#include <map>

#include "flt/writer.hpp"
#include "glb_liveries.hpp"
#include "osgb.hpp"
#include "repnet/appearance_fields.hpp"
#include "repnet/files.hpp"
#include "repnet/plain_glb.hpp"
#include "repnet/scene/vehicle_graph.hpp"
#include "repnet/still.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::scene {
namespace {

/// Each posture, and each clip of which every track has its part.
Result<std::vector<GlbExtras::NamedClip>> clips_of(const Representation& representation,
                                                   bool is_skinned, const Limits& limits) {
  const Description& description = representation.description();
  std::vector<GlbExtras::NamedClip> clips;
  std::uint64_t bytes = 0;
  const auto add = [&](std::string name, BlobIndex blob, std::vector<PartIndex> parts) -> Result<> {
    REPNET_TRY(Animation clip, decode_animation(representation.blob(blob).bytes(), limits));
    bytes += clip.decoded_bytes();
    if (clip.tracks().size() == (parts.empty() ? description.bones : parts.size()))
      clips.push_back(
          {std::move(name), std::make_shared<const Animation>(std::move(clip)), std::move(parts)});
    return limits.check(&Limits::decoded_bytes, bytes, "the size of the decoded clips");
  };

  for (const Posture& posture : description.postures) {
    if (is_skinned) REPNET_CHECK(add(posture.name, posture.clip, {}));
  }
  std::map<BlobIndex, std::map<std::uint32_t, PartIndex>> parts_by_track;
  std::map<BlobIndex, std::string> names;
  for (std::uint32_t i = 0; i < description.parts.size(); ++i) {
    for (const Joint& joint : description.parts[i].joints) {
      if (!joint.clip) continue;
      parts_by_track[*joint.clip][joint.track] = PartIndex{i};
      const bool follows_a_field = !joint.goals.empty() && !joint.goals.front().when.empty();
      names.try_emplace(*joint.clip, follows_a_field
                                         ? appearance::describe(joint.goals.front().when.front(),
                                                                description.conditions_type())
                                         : description.parts[i].name);
    }
  }
  for (const auto& [blob, tracks] : parts_by_track) {
    std::vector<PartIndex> parts;
    for (const auto& [track, part] : tracks) parts.push_back(part);
    REPNET_CHECK(add(names[blob], blob, parts));
  }
  return clips;
}

Result<Bytes> to_glb(const Representation& representation, const Selection& selection,
                     const Limits& limits) {
  const Description& description = representation.description();
  REPNET_TRY(const Depiction depiction, select_depiction(description, selection));
  REPNET_TRY(const std::size_t level,
             select_level(description.states[depiction.state].levels, selection));
  if (selection.appearance) {
    const Composition composition{description, depiction, level};
    REPNET_TRY(const Still still,
               decode_still(representation, composition, *selection.appearance, limits));
    return to_plain_glb(still.model, still.parts, description.name, {still.lights, still.stations});
  }

  DecodedImages images;
  const PaintedLevel painted{representation, depiction.state, level, limits, images};
  REPNET_TRY(Model model, painted.decode({}));
  const bool is_skinned = std::ranges::any_of(
      model.mesh->primitives, [](const Primitive& one) { return !one.influences.empty(); });
  GlbExtras extras{.stations = description.stations};
  REPNET_TRY(extras.clips, clips_of(representation, is_skinned, limits));
  return to_glb_with_liveries(painted, std::move(model), extras);
}

/// The model goes last, so that it never names a file that is not there. `made` lists the side
/// files that were not there before.
Result<> save(const Draft& draft, const std::filesystem::path& path,
              std::vector<std::filesystem::path>& made) {
  REPNET_TRY(AtomicFile model, AtomicFile::create(path));
  REPNET_CHECK(model.append(draft.content));
  for (const SideFile& file : draft.beside) {
    const std::filesystem::path side_path = path.parent_path() / file.name;
    std::error_code unknown;
    const bool is_new = !std::filesystem::exists(side_path, unknown);
    REPNET_CHECK(write_file(side_path, file.content));
    if (is_new) made.push_back(side_path);
  }
  return model.commit();
}

}  // namespace

Result<Draft> draft_export(const Representation& representation, const std::filesystem::path& path,
                           const Selection& selection, const Limits& limits, FltGeometry geometry) {
  const std::string format = to_lower(path.extension().string());
  if (format == ".glb") {
    REPNET_TRY(Bytes glb, to_glb(representation, selection, limits));
    return Draft{.content = std::move(glb)};
  }
  if (format != ".osgb" && format != ".flt") {
    return Error{.code = Errc::unsupported,
                 .file = path,
                 .cause = "repnet cannot write this kind of file",
                 .remedy = "give a name that ends in .glb, .osgb or .flt"};
  }
  REPNET_TRY(const auto graph, make_vehicle_graph(representation, selection, limits));
  if (format == ".flt") return flt::write(*graph, path.stem().string(), geometry, limits);
  REPNET_TRY(Bytes osgb, to_osgb(*graph));
  return Draft{.content = std::move(osgb)};
}

Result<> export_vehicle(const Representation& representation, const std::filesystem::path& path,
                        const Selection& selection, const Limits& limits, FltGeometry geometry) {
  REPNET_TRY(const Draft draft, draft_export(representation, path, selection, limits, geometry));
  std::vector<std::filesystem::path> made;
  Result<> saved = save(draft, path, made);
  if (!saved) {
    std::error_code ignored;
    for (const std::filesystem::path& file : made) std::filesystem::remove(file, ignored);
  }
  return saved;
}

}  // namespace repnet::scene

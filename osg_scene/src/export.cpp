#include "repnet/scene/export.hpp"

#include "repnet/files.hpp"
#include "repnet/plain_glb.hpp"
#include "repnet/scene/vehicle_graph.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "writers.hpp"

namespace repnet::scene {
namespace {

Result<Draft> to_glb(const Representation& representation, const Selection& selection,
                     const Limits& limits) {
  const Description& description = representation.description();
  REPNET_TRY(const std::size_t state, select_state(description, selection));
  const std::vector<Level>& levels = description.states[state].levels;
  REPNET_TRY(const std::size_t level, select_level(levels, selection));
  REPNET_TRY(const Model model, decode_level(representation, levels[level], limits));
  REPNET_TRY(Bytes glb, to_plain_glb(model, description.parts, description.name));
  return Draft{.content = std::move(glb)};
}

Result<Draft> draft_for(const Representation& representation, const std::filesystem::path& path,
                        const Selection& selection, const Limits& limits) {
  const std::string format = to_lower(path.extension().string());
  if (format == ".glb") return to_glb(representation, selection, limits);
  if (format != ".osgb" && format != ".flt") {
    return Error{.code = Errc::unsupported,
                 .file = path,
                 .cause = "repnet cannot write this kind of file",
                 .remedy = "give a name that ends in .glb, .osgb or .flt"};
  }
  REPNET_TRY(const auto graph, make_vehicle_graph(representation, selection, limits));
  return format == ".osgb" ? to_osgb(*graph) : to_openflight(*graph, path.stem().string());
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

Result<> export_vehicle(const Representation& representation, const std::filesystem::path& path,
                        const Selection& selection, const Limits& limits) {
  REPNET_TRY(const Draft draft, draft_for(representation, path, selection, limits));
  std::vector<std::filesystem::path> made;
  Result<> saved = save(draft, path, made);
  if (!saved) {
    std::error_code ignored;
    for (const std::filesystem::path& file : made) std::filesystem::remove(file, ignored);
  }
  return saved;
}

}  // namespace repnet::scene

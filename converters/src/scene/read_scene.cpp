#include "scene/read_scene.hpp"

#include <fmt/format.h>

#include <set>

#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "scene/cdb_skins.hpp"
#include "scene/flightgear/reader.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

/// Formats with no LOD node carry levels as names: "hull_LOD0", "hull_LOD1".
void read_levels_from_names(Scene& scene) {
  std::vector<std::pair<Node*, unsigned>> named;
  std::set<unsigned> numbers;
  for (Node& node : scene.nodes) {
    if (node.distances != Distances{}) return;
    const Words words = words_of(node.name);
    if (words.size() < 2 || words[words.size() - 2] != "lod") continue;
    if (const std::optional<unsigned> number = whole_number(words.back())) {
      named.emplace_back(&node, *number);
      numbers.insert(*number);
    }
  }
  // Without a level 0 the numbers may only count things.
  if (numbers.size() < 2 || !numbers.contains(0)) return;
  for (const auto& [node, number] : named)
    node->distances = {.from = 1.0 * number, .to = number + 1.0};
}

/// Every choice of a switch must be something that vehicle.toml can name.
void name_choices(Scene& scene) {
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    if (scene.nodes[i].kind == Node::Kind::group) continue;
    std::size_t position = 0;
    for (const std::size_t child : scene.children(i)) {
      std::string& name = scene.nodes[child].name;
      if (name.empty()) name = fmt::format("{}#{}", scene.label(i), position);
      ++position;
    }
  }
}

}  // namespace

Result<Scene> read_model_file(const std::filesystem::path& file, Workspace& workspace) {
  if (!is_model(file)) {
    return Error{
        .code = Errc::unsupported,
        .file = file,
        .cause = "its extension is not that of a model format that repnet reads",
        .remedy = fmt::format("export it as one of: {} {}", osg_extensions, assimp_extensions)};
  }
  auto read = among(extension_of(file), osg_extensions) ? read_with_osg : read_with_assimp;
  if (among(extension_of(file), "gltf glb")) read = read_gltf;
  return read(file, workspace).in(file);
}

Result<Scene> read_scene(const std::filesystem::path& file, Workspace& workspace) {
  const auto read = among(extension_of(file), "xml ac ac3d") ? flightgear::read : read_model_file;
  REPNET_TRY(Scene scene, read(file, workspace).in(file));
  read_levels_from_names(scene);
  name_choices(scene);
  add_cdb_skins(scene, workspace);
  return scene;
}

}  // namespace repnet::convert

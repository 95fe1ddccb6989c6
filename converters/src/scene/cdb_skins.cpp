#include "scene/cdb_skins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>

#include "repnet/text_file.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

/// The file of one skin of a texture is D601_S<kind>_T<index>_W<size>_<name>.rgb.
struct SkinFile {
  std::pair<unsigned, unsigned> scheme;
  std::string size_and_name;

  static std::optional<SkinFile> of(const fs::path& file) {
    const std::string name = to_lower(file.filename().string());
    if (!glob_match("d601_s???_t???_*", name) || among(extension_of(file), "attr"))
      return std::nullopt;
    const std::optional<unsigned> kind = whole_number(name.substr(6, 3));
    const std::optional<unsigned> index = whole_number(name.substr(11, 3));
    if (!kind || !index) return std::nullopt;
    return SkinFile{{*kind, *index}, name.substr(15)};
  }

  /// Plain paint, camouflage or an airline's. The other kinds are layers, such as a light map.
  [[nodiscard]] bool is_paint() const { return scheme.first >= 4 && scheme.first <= 6; }
};

/// What the model's descriptor, if one lies beside it, calls each scheme.
std::map<std::pair<unsigned, unsigned>, std::string> scheme_names(const fs::path& model,
                                                                  Workspace& workspace) {
  std::map<std::pair<unsigned, unsigned>, std::string> names{{{5, 1}, "desert"}};
  const std::string stem = model.stem();
  if (!glob_match("d600_s???_t???_*", stem)) return names;
  const Result<fs::path> file =
      workspace.find("D603_S001_T001_" + stem.substr(15) + ".xml", model.parent_path());
  const Result<Bytes> xml = file ? workspace.read(*file) : file.error();
  pugi::xml_document descriptor;
  if (!xml || !descriptor.load_buffer(xml->data(), xml->size())) return names;

  const pugi::xml_node textures = descriptor.first_element_by_path("Model_Metadata/Textures");
  for (const pugi::xpath_node& state : textures.select_nodes("Switch/State[@name]")) {
    for (const std::string_view number : split(state.node().attribute("textures").value(), " ")) {
      const pugi::xml_node texture =
          textures.find_child_by_attribute("Texture", "no", std::string{number}.c_str());
      names[{texture.child("Kind").text().as_uint(), texture.child("Index").text().as_uint()}] =
          state.node().attribute("name").value();
    }
  }
  return names;
}

}  // namespace

void add_cdb_skins(Scene& scene, Workspace& workspace) {
  std::map<std::pair<unsigned, unsigned>, std::string> names;
  std::multimap<std::uint32_t, std::pair<std::string, std::uint32_t>> skins;  // By texture.
  for (std::uint32_t i = 0, count = static_cast<std::uint32_t>(scene.textures.size()); i < count;
       ++i) {
    const std::string name = scene.textures[i].name;
    const fs::path model = scene.textures[i].model;
    const std::optional<SkinFile> own = SkinFile::of(name.substr(name.find_last_of("/\\") + 1));
    if (!own || (!own->is_paint() && own->scheme.first != 1)) continue;
    const Result<fs::path> file = workspace.find(name, model.parent_path());
    if (!file) continue;

    for (const fs::path& beside : list_folder(file->parent_path())) {
      const std::optional<SkinFile> other = SkinFile::of(beside);
      if (!other || !other->is_paint() || other->scheme == own->scheme ||
          other->size_and_name != own->size_and_name)
        continue;
      if (names.empty()) names = scheme_names(scene.file, workspace);
      const auto& [kind, index] = other->scheme;
      const std::string& livery =
          names.try_emplace(other->scheme, fmt::format("S{:03}_T{:03}", kind, index)).first->second;
      if (std::ranges::count(scene.liveries, livery) == 0) scene.liveries.push_back(livery);
      skins.insert({i, {livery, static_cast<std::uint32_t>(scene.textures.size())}});
      scene.textures.push_back(
          {.name = beside.lexically_relative(model.parent_path()), .model = model});
    }
  }

  for (Node& node : scene.nodes) {
    for (Surface& surface : node.surfaces) {
      if (!surface.material.texture) continue;
      for (auto [skin, end] = skins.equal_range(*surface.material.texture); skin != end; ++skin)
        variant_of(surface, skin->second.first).material.texture = skin->second.second;
    }
  }
}

}  // namespace repnet::convert

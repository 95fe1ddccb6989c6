#include "scene/flightgear/liveries.hpp"

#include "repnet/text_file.hpp"
#include "scene/flightgear/catalogue.hpp"
#include "scene/flightgear/paths.hpp"

namespace repnet::convert::flightgear {
namespace {

const std::string& value_at(const Property& root, std::string_view path) {
  const Property* property = &root;
  for (const std::string_view step : split(path, "/")) property = &(*property)[step];
  return property->value;
}

}  // namespace

std::vector<std::pair<std::string, Texture>> livery_textures(const Property& animation,
                                                             const std::filesystem::path& file,
                                                             Workspace& workspace) {
  namespace fs = std::filesystem;
  const std::string& name = animation["texture-prop"].value;
  if (name.empty()) return {};
  const std::string path =
      name.starts_with('/') ? name : animation["property-base"].value + "/" + name;
  const fs::path home = file.parent_path();

  std::vector<std::pair<std::string, Texture>> textures;
  for (const fs::path& near : {home, home.parent_path()}) {
    for (const fs::path& livery : list_folder(near / "Liveries")) {
      if (!is_xml(livery) || !workspace.permit(livery)) continue;
      const Result<PropertyList> list = read_property_list(livery, workspace);
      if (!list || value_at(list->root, path).empty()) continue;
      workspace.depend_on(livery);
      const Result<fs::path> image = locate(value_at(list->root, path), home, workspace);
      if (!image) {
        workspace.warn(loss::missing_texture, livery, "its texture " + image.error().cause,
                       image.error().remedy);
        continue;
      }
      const std::string& title = value_at(list->root, "sim/model/livery/name");
      textures.emplace_back(title.empty() ? livery.stem().string() : title,
                            Texture{.name = image->lexically_relative(home), .model = file});
    }
  }
  return textures;
}

}  // namespace repnet::convert::flightgear

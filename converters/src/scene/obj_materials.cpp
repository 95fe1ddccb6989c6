#include "scene/obj_materials.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

Result<> merge_mtl_file(std::string_view name, const fs::path& model, Workspace& workspace,
                        MtlLibrary& all) {
  REPNET_TRY(const fs::path file, workspace.find(name, model.parent_path()));
  REPNET_TRY(const Bytes bytes, workspace.read(file));
  MtlLibrary library = read_mtl(decode_text(bytes));
  if (library.tr_is_opacity) {
    workspace.note(fmt::format("{}: 'Tr 1' is taken to mean opaque, as some exporters have it",
                               workspace.shown(file)));
  }
  all.materials.merge(library.materials);
  return {};
}

/// A statement names one file, perhaps with spaces in its name, or several.
Result<> merge_mtllib(std::string_view statement, const fs::path& model, Workspace& workspace,
                      MtlLibrary& all) {
  Result<> whole = merge_mtl_file(statement, model, workspace, all);
  const std::vector<std::string_view> names = split(statement, " \t");
  const auto is_library = [](std::string_view name) { return extension_of(name) == "mtl"; };
  if (whole || !std::ranges::all_of(names, is_library)) return whole;
  Result<> outcome;
  for (const std::string_view name : names) {
    if (Result<> one = merge_mtl_file(name, model, workspace, all); !one) outcome = one;
  }
  return outcome;
}

}  // namespace

std::vector<MtlMaterial> load_obj_materials(const TidyObj& obj, const fs::path& model,
                                            Workspace& workspace) {
  MtlLibrary library;
  bool lacks_a_library = false;
  for (const std::string& statement : obj.libraries) {
    const Result<> merged = merge_mtllib(statement, model, workspace, library);
    if (merged) continue;
    lacks_a_library = true;
    // A model and its library are often renamed together.
    const std::string namesake = model.stem().string() + ".mtl";
    const bool stands_in = static_cast<bool>(merge_mtl_file(namesake, model, workspace, library));
    workspace.warn(loss::missing_file, model,
                   merged.error().cause + (stands_in ? ", so '" + namesake + "' stands in" : ""),
                   merged.error().remedy);
  }

  std::vector<MtlMaterial> materials;
  std::set<std::string> undefined;
  for (const ObjPaint& paint : obj.paints) {
    const auto found = library.materials.find(paint.material);
    if (found == library.materials.end()) {
      materials.push_back({plain_grey()});
      materials.back().material.name = paint.material;
      // Exporters give these names to faces that have no material.
      if (!paint.material.empty() && !among(to_lower(paint.material), "none (null) default")) {
        undefined.insert(paint.material);
      }
      continue;
    }
    MtlMaterial& entry = materials.emplace_back(found->second);
    if (entry.material.colour.a > 0) continue;
    if (std::ranges::any_of(entry.maps, [](const auto& map) {
          return map.second.role == SourceMap::Role::opacity;
        })) {
      entry.material.colour.a = 1;  // The map takes its place.
      continue;
    }
    workspace.warn(loss::dropped_feature, model,
                   fmt::format("the material '{}' is wholly transparent, so its faces are not seen",
                               paint.material),
                   "give it 'd 1' in its .mtl file, or give --accept dropped_feature");
  }
  if (!undefined.empty() && !lacks_a_library) {
    workspace.warn(loss::missing_file, model,
                   fmt::format("no material file defines {}, so those faces are plain",
                               quoted_list(Words(undefined.begin(), undefined.end()))),
                   "export the .mtl file again, or give --accept missing_file");
  }
  return materials;
}

}  // namespace repnet::convert

#include "scene/gltf/omissions.hpp"

#include <fmt/core.h>

#include <set>

#include "source/names.hpp"

namespace repnet::convert::gltf_file {
namespace {

/// An image that cannot be decoded has a warning of its own.
constexpr std::string_view read_extensions =
    "EXT_mesh_gpu_instancing EXT_meshopt_compression EXT_texture_avif EXT_texture_webp "
    "KHR_draco_mesh_compression KHR_materials_clearcoat KHR_materials_emissive_strength "
    "KHR_materials_ior KHR_materials_pbrSpecularGlossiness KHR_materials_sheen "
    "KHR_materials_specular KHR_materials_transmission KHR_materials_unlit KHR_mesh_quantization "
    "KHR_node_visibility KHR_texture_basisu KHR_texture_transform MSFT_texture_dds";
/// These say nothing of how the model looks.
constexpr std::string_view metadata_extensions = "KHR_xmp KHR_xmp_json_ld";

bool is_only_of_looks(std::string_view name) {
  return name.starts_with("KHR_materials_") || name.starts_with("KHR_technique") ||
         name == "KHR_lights_punctual";
}

void drop_extension(const Document& document, const std::string& name) {
  if (name == "KHR_lights_punctual") {
    document.drop("its lights (KHR_lights_punctual) are not carried",
                  "give lamps an emissive material");
  } else if (name == "KHR_materials_variants") {
    document.drop("only its default materials are carried, and not its KHR_materials_variants",
                  "export each variant as a model of its own");
  } else {
    document.drop(fmt::format("the glTF extension {} is not carried", name),
                  "check the look without it in 'repnet render'");
  }
}

/// Some writers leave an extension out of the list, so the places where they go are looked at too.
std::set<std::string> extensions_in(const Json& root) {
  std::set<std::string> names;
  for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
    for (const Json& name : rows(root, list)) names.insert(name.get<std::string>());
  }
  for (const char* table : {"materials", "nodes"}) {
    for (const Json& row : rows(root, table)) {
      for (const auto& item : member(row, "extensions").items()) names.insert(item.key());
    }
  }
  return names;
}

}  // namespace

void account_for_omissions(const Document& document) {
  const Json& root = document.root();
  for (const std::string& name : extensions_in(root)) {
    if (among(name, read_extensions) || among(name, metadata_extensions)) continue;
    if (std::ranges::count(rows(root, "extensionsRequired"), Json(name)) > 0 &&
        !is_only_of_looks(name)) {
      throw Failure{{.code = Errc::unsupported,
                     .cause = fmt::format(
                         "it requires the glTF extension {}, which repnet does not read", name),
                     .remedy = "export it without that extension"}};
    }
    drop_extension(document, name);
  }
  Words clips;
  for (const Json& animation : rows(root, "animations")) {
    const std::string name = text(animation, "name");
    clips.push_back(name.empty() ? fmt::format("animation {}", clips.size()) : name);
  }
  if (clips.empty()) return;
  document.drop(fmt::format("keyframe animations are not carried: {}", quoted_list(clips)),
                "name what is to move as a [[part]] in vehicle.toml, for DIS to move");
}

}  // namespace repnet::convert::gltf_file

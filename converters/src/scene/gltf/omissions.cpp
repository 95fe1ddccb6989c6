#include "scene/gltf/omissions.hpp"

#include <fmt/format.h>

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
    "KHR_lights_punctual KHR_materials_variants "
    "KHR_node_visibility KHR_texture_basisu KHR_texture_transform MSFT_texture_dds";
/// These say nothing of how the model looks.
constexpr std::string_view metadata_extensions = "KHR_xmp KHR_xmp_json_ld";

bool is_only_of_looks(std::string_view name) {
  return name.starts_with("KHR_materials_") || name.starts_with("KHR_technique");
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
    document.drop(fmt::format("the glTF extension {} is not carried", name),
                  "check the look without it in 'repnet render'");
  }
}

}  // namespace repnet::convert::gltf_file

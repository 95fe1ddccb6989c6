#include "glb_liveries.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "repnet/byte_io.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::scene {
namespace {

using SharedImages = std::vector<std::shared_ptr<const Image>>;

struct MaterialVariant {
  std::string name;
  std::map<std::size_t, std::size_t> materials;  ///< What replaces each one that it changes.
};

/// Turns a slot of `from` into one of `to`, which gains the image if it lacks it.
void move_slot(std::uint32_t& slot, const SharedImages& from, SharedImages& to) {
  const std::shared_ptr<const Image>& image = from[slot];
  if (slot < to.size() && to[slot] == image) return;
  slot = static_cast<std::uint32_t>(std::ranges::find(to, image) - to.begin());
  if (slot == to.size()) to.push_back(image);
}

/// Adds the livery's own materials and images to `mesh` and `model`, and the UVs that they read.
MaterialVariant add_livery(const Model& livery, Mesh& mesh, Model& model) {
  MaterialVariant variant;
  for (std::size_t i = 0; i < livery.mesh->materials.size(); ++i) {
    Material material = livery.mesh->materials[i];
    if (material.texture) move_slot(*material.texture, livery.textures, model.textures);
    for (Material::Map& map : material.maps) move_slot(map.slot, livery.maps, model.maps);
    if (material == mesh.materials[i]) continue;
    variant.materials[i] = mesh.materials.size();
    mesh.materials.push_back(std::move(material));
  }
  for (std::size_t i = 0; i < mesh.primitives.size(); ++i) {
    for (const auto uvs : {&Primitive::uvs, &Primitive::second_uvs}) {
      if ((mesh.primitives[i].*uvs).empty())
        mesh.primitives[i].*uvs = livery.mesh->primitives[i].*uvs;
    }
  }
  return variant;
}

void declare_variants(std::span<const MaterialVariant> variants, nlohmann::json& document) {
  constexpr const char* khr_variants = "KHR_materials_variants";
  document["extensionsUsed"].push_back(khr_variants);
  for (std::size_t i = 0; i < variants.size(); ++i) {
    document["extensions"][khr_variants]["variants"].push_back({{"name", variants[i].name}});
    for (nlohmann::json& mesh : document["meshes"]) {
      for (nlohmann::json& primitive : mesh["primitives"]) {
        const auto other = variants[i].materials.find(primitive["material"]);
        if (other == variants[i].materials.end()) continue;
        primitive["extensions"][khr_variants]["mappings"].push_back(
            {{"material", other->second}, {"variants", {i}}});
      }
    }
  }
}

/// A GLB has its whole length at byte 8, its JSON's length at 12, and that JSON from 20.
Bytes with_variants(ByteView glb, std::span<const MaterialVariant> variants) {
  constexpr std::size_t json_start = 20;
  std::uint32_t json_bytes = 0;
  std::memcpy(&json_bytes, &glb[12], sizeof json_bytes);
  nlohmann::json document = nlohmann::json::parse(glb.subspan(json_start, json_bytes));
  declare_variants(variants, document);
  std::string text = document.dump();
  text.resize((text.size() + 3) / 4 * 4, ' ');

  Bytes out;
  for (const ByteView piece :
       {glb.first(json_start), as_bytes(text), glb.subspan(json_start + json_bytes)})
    ByteWriter{out}.append(piece);
  const std::array lengths{static_cast<std::uint32_t>(out.size()),
                           static_cast<std::uint32_t>(text.size())};
  std::memcpy(&out[8], lengths.data(), sizeof lengths);
  return out;
}

}  // namespace

Result<Bytes> to_glb_with_liveries(const PaintedLevel& level, Model at_rest,
                                   const GlbExtras& extras) {
  const Description& description = level.representation.description();
  Mesh mesh = *at_rest.mesh;
  std::vector<MaterialVariant> variants;
  for (std::size_t i = 0; i < description.liveries.size(); ++i) {
    REPNET_TRY(const Model livery, level.decode({.livery = i}));
    MaterialVariant variant = add_livery(livery, mesh, at_rest);
    variant.name = to_utf8(description.liveries[i].name);
    if (!variant.materials.empty()) variants.push_back(std::move(variant));
  }
  const bool is_drawn = mesh.triangle_count() > 0;
  at_rest.mesh = std::make_shared<const Mesh>(std::move(mesh));
  REPNET_TRY(Bytes glb, to_plain_glb(at_rest, description.parts, description.name, extras));
  if (variants.empty() || !is_drawn) return glb;
  return with_variants(glb, variants);
}

}  // namespace repnet::scene

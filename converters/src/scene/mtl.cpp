#include "scene/mtl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "repnet/text.hpp"
#include "scene/scene.hpp"
#include "scene/wavefront_lines.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

SourceMap::Role role_of_statement(std::string_view keyword, bool from_blender) {
  using enum SourceMap::Role;
  // Blender puts its roughness and its metalness in statements that mean other things.
  if (keyword == "map_ns") return from_blender ? roughness : glossiness;
  if (from_blender && among(keyword, "refl map_refl")) return metallic;
  constexpr std::array<std::pair<std::string_view, SourceMap::Role>, 12> roles{{
      {"map_kd", colour},
      {"map_d map_opacity", opacity},
      {"norm map_kn map_norm map_normal", normal},
      {"bump map_bump", bump},
      {"map_ka map_ao", occlusion},
      {"map_ke map_emissive", emissive},
      {"map_pm", metallic},
      {"map_pr", roughness},
      {"map_ks", specular},
      {"map_ps", sheen},
      {"map_pc", clearcoat},
      {"map_pcr", clearcoat_roughness},
  }};
  for (const auto& [keywords, role] : roles) {
    if (among(keyword, keywords)) return role;
  }
  return other;
}

/// Reads the options before a map's file name, and then the name, which may hold spaces.
void read_map_statement(std::string_view statement, SourceMap map, MtlMaterial& entry) {
  const std::vector<std::string_view> words = split(statement, " \t");
  if (words.empty()) return;
  glm::vec2 scale{1};
  glm::vec2 offset{0};
  std::size_t next = 0;
  const auto has_more = [&] { return next + 1 < words.size(); };
  const auto numbers = [&](std::size_t most, glm::vec2 values) {
    for (std::size_t i = 0; i < most && has_more(); ++i, ++next) {
      const std::optional<float> value = decimal_number(words[next]);
      if (!value) break;
      if (i < 2 && std::isfinite(*value)) values[static_cast<int>(i)] = *value;
    }
    return values;
  };
  const auto word = [&] { return has_more() ? to_lower(words[next++]) : ""; };
  while (has_more() && words[next].starts_with('-')) {
    const std::string option = word();
    bool is_lost = false;
    if (option == "-s") {
      scale = numbers(3, scale);
    } else if (option == "-o") {
      offset = numbers(3, offset);
    } else if (option == "-bm") {
      const float strength = numbers(1, {1, 1}).x;
      if (map.role == SourceMap::Role::bump || map.role == SourceMap::Role::normal) {
        map.factor = glm::vec3{strength};
      }
    } else if (option == "-t") {
      is_lost = numbers(3, {0, 0}) != glm::vec2{0};
    } else if (option == "-mm") {
      is_lost = numbers(2, {0, 1}) != glm::vec2{0, 1};
    } else if (option == "-clamp") {
      if (word() == "on") map.wrap_u = map.wrap_v = Material::Wrap::clamp;
    } else if (option == "-imfchan") {
      is_lost = among(word(), "r g b z");
    } else if (among(option, "-blendu -blendv -boost -cc -texres -type")) {
      word();
    } else {
      --next;  // It begins the file's name.
      break;
    }
    if (is_lost) entry.unread.insert(fmt::format("the map option {}", option));
  }
  map.transform = uv_placement(scale, offset);
  entry.maps.emplace_back(statement.substr(words[next].begin() - statement.begin()), map);
}

/// One material's statements, by keyword in lower case.
struct MtlDraft {
  MtlMaterial entry;
  std::map<std::string, glm::vec3> values;  ///< One number stands for three alike.

  [[nodiscard]] std::optional<glm::vec3> value(const char* keyword) const {
    const auto found = values.find(keyword);
    return found == values.end() ? std::nullopt : std::optional{found->second};
  }

  [[nodiscard]] float share(const char* keyword, float usual) const {
    return std::clamp(value(keyword).value_or(glm::vec3{usual}).x, 0.0F, 1.0F);
  }

  [[nodiscard]] glm::vec3 colour(const char* keyword) const {
    return linear_colour({value(keyword).value_or(glm::vec3{0}), 1});
  }

  MtlMaterial finish(bool tr_is_opacity) && {
    Material& material = entry.material;
    const bool textured = std::ranges::any_of(
        entry.maps, [](const auto& map) { return map.second.role == SourceMap::Role::colour; });
    // Exporters write black or their default grey beside a texture, and mean no tint.
    const glm::vec3 diffuse = value("kd").value_or(glm::vec3{0.6F});
    const bool is_unset = diffuse == glm::vec3{0} || diffuse == glm::vec3{0.6F};
    const float opacity = share("d", tr_is_opacity ? share("tr", 1) : 1 - share("tr", 0));
    material.colour = linear_colour({textured && is_unset ? glm::vec3{1} : diffuse, opacity});
    material.emissive = colour("ke");
    material.metallic = share("pm", material.metallic);
    material.roughness = share("pr", material.roughness);
    material.sheen_colour = colour("ps");
    material.clearcoat = share("pc", 0);
    material.clearcoat_roughness = material.clearcoat > 0 ? share("pcr", 0) : 0;
    material.unlit = value("illum") == glm::vec3{0};
    if (share("aniso", 0) > 0) entry.unread.emplace("anisotropy");
    return std::move(entry);
  }
};

}  // namespace

Material plain_grey() {
  return {.colour = linear_colour({0.6F, 0.6F, 0.6F, 1})};
}

MtlLibrary read_mtl(std::string_view text) {
  const bool from_blender = trim(text).starts_with("# Blender");
  std::vector<MtlDraft> drafts;
  for (WavefrontLines line{text}; line.next();) {
    const std::string keyword = to_lower(line.keyword());
    if (keyword == "newmtl") drafts.emplace_back().entry.material.name = line.name();
    if (keyword == "newmtl" || drafts.empty()) continue;
    MtlDraft& draft = drafts.back();
    if (keyword == "map_aat") continue;  // It asks for anti-aliasing, and names no image.
    if (keyword.starts_with("map_") || among(keyword, "bump norm disp decal refl")) {
      read_map_statement(line.name(), {role_of_statement(keyword, from_blender)}, draft.entry);
      continue;
    }
    std::vector<float> values = line.numbers();
    if (values.empty()) continue;
    if (values.size() < 3) values.assign(3, float{values[0]});
    if (std::isfinite(values[0] + values[1] + values[2])) {
      draft.values[keyword] = {values[0], values[1], values[2]};
    } else if (among(keyword, "kd ke d")) {
      draft.entry.unread.insert(fmt::format("a '{}' that is not plain numbers", line.keyword()));
    }
  }
  const auto has_only_tr = [&](float value) {
    return std::ranges::any_of(drafts, [&](const MtlDraft& draft) {
      return !draft.value("d") && draft.share("tr", 0.5F) == value;
    });
  };
  MtlLibrary library{.tr_is_opacity = has_only_tr(1) && !has_only_tr(0)};
  for (MtlDraft& draft : drafts) {
    const std::string name = draft.entry.material.name;
    library.materials[name] = std::move(draft).finish(library.tr_is_opacity);
  }
  return library;
}

}  // namespace repnet::convert

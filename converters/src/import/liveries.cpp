#include "import/liveries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assemble/state_table.hpp"
#include "import/states.hpp"
#include "repnet/appearance_fields.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

/// Keeps the variants that settings add apart from the model's own of the same names.
std::string variant_name(const LiverySetting& setting) {
  return setting.where;
}

std::string file_name_of(const Texture& texture) {
  return texture.name.substr(texture.name.find_last_of("/\\") + 1);
}

/// An image inside a GLB is often named without its ending.
bool names_texture(const std::string& pattern, const Texture& texture) {
  const std::string stem = std::filesystem::path{pattern}.replace_extension();
  return !texture.name.empty() &&
         (glob_match(pattern, texture.name) || glob_match(pattern, file_name_of(texture)) ||
          glob_match(stem, texture.name));
}

std::string_view scheme_named(std::string_view livery) {
  const Words words = words_of(livery);
  if (any_among(words, "winter snow arctic")) return "winter";
  if (any_among(words, "desert sand")) return "desert";
  if (any_among(words, "forest woodland jungle")) return "forest";
  return any_among(words, "camo camouflage") ? "true" : "";
}

/// Records which image takes the place of which. False if more than images differ, or if one image
/// would have to become two.
bool note_swaps(const Material& own, Material other,
                std::map<std::uint32_t, std::uint32_t>& swaps) {
  bool agrees = true;
  const auto note = [&](std::uint32_t from, std::uint32_t& to) {
    agrees = agrees && swaps.try_emplace(from, to).first->second == to;
    to = from;
  };
  if (own.texture && other.texture) note(*own.texture, *other.texture);
  for (std::size_t i = 0; i < std::min(own.maps.size(), other.maps.size()); ++i)
    note(own.maps[i].slot, other.maps[i].slot);
  other.name = own.name;
  return agrees && other == own;
}

}  // namespace

bool has_vertex_colours(const Surface& surface) {
  const std::vector<glm::vec4>& colours = surface.geometry.colours;
  return std::ranges::adjacent_find(colours, std::not_equal_to{}) != colours.end();
}

Result<> Painter::add_variants(Scene& scene) {
  if (model_.empty()) model_ = scene.file;
  for (const std::string& livery : scene.liveries) place_of(livery, own_liveries_);
  for (Node& node : scene.nodes) {
    for (Surface& surface : node.surfaces) {
      for (const LiverySetting& setting : settings_)
        REPNET_CHECK(add_variant(scene, surface, setting));
    }
  }
  return {};
}

Result<> Painter::add_variant(Scene& scene, Surface& surface, const LiverySetting& setting) {
  const auto base = std::ranges::find_if(surface.variants, [&](const Surface& one) {
    return setting.variant && folded(one.livery) == folded(*setting.variant);
  });
  if (base != surface.variants.end()) {
    Surface copy = *base;
    copy.livery = variant_name(setting);
    surface.variants.push_back(std::move(copy));
  }

  const Material own = surface.material;
  place_of(own.name, known_names_);
  if (own.texture) place_of(file_name_of(scene.textures[*own.texture]), known_names_);
  for (const auto& [key, colour] : setting.colours) {
    if (!glob_match(key, own.name)) continue;
    matched_.emplace(setting.name, key);
    glm::vec4& painted = variant_of(surface, variant_name(setting)).material.colour;
    painted = {colour, painted.a};
  }
  for (const auto& [key, file] : setting.textures) {
    const auto is_named = [&, &pattern = key](std::uint32_t slot) {
      return names_texture(pattern, scene.textures[slot]);
    };
    const bool takes_colour = own.texture && (is_named(*own.texture) || glob_match(key, own.name));
    if (!takes_colour && std::ranges::none_of(own.maps, is_named, &Material::Map::slot)) continue;
    matched_.emplace(setting.name, key);
    REPNET_TRY(const std::filesystem::path path, find_setting_file(file, workspace_));
    const Texture image{.name = path.filename(),
                        .model = path,
                        .flip_dds = own.texture && scene.textures[*own.texture].flip_dds};
    const auto slot = static_cast<std::uint32_t>(
        std::ranges::find(scene.textures, path, &Texture::model) - scene.textures.begin());
    if (slot == scene.textures.size()) scene.textures.push_back(image);

    Material& painted = variant_of(surface, variant_name(setting)).material;
    if (takes_colour) painted.texture = slot;
    for (Material::Map& map : painted.maps) {
      if (is_named(map.slot)) map.slot = slot;
    }
  }
  return {};
}

Result<> Painter::check_names() const {
  for (const LiverySetting& setting : settings_) {
    const auto is_wanted = [&](const std::string& name) {
      return folded(name) == folded(*setting.variant);
    };
    if (setting.variant && std::ranges::none_of(own_liveries_, is_wanted)) {
      return Error{Errc::not_found, setting.where,
                   fmt::format("the model has no variant '{}'", *setting.variant),
                   own_liveries_.empty() ? "it has none, so give the livery 'textures' or 'colours'"
                                         : "give one of " + quoted_list(own_liveries_)};
    }
    Words keys;
    for (const auto& [key, file] : setting.textures) keys.push_back(key);
    for (const auto& [key, colour] : setting.colours) keys.push_back(key);
    for (const std::string& key : keys) {
      if (matched_.contains({setting.name, key})) continue;
      return Error{
          Errc::not_found, setting.where,
          fmt::format("no {} matches '{}'",
                      setting.colours.contains(key) ? "material" : "texture or textured material",
                      key),
          fmt::format("did you mean '{}'?", nearest(key, known_names_))};
    }
  }
  return {};
}

std::vector<Livery> Painter::choose_liveries(const EntityType& type,
                                             std::vector<std::string>& variants) {
  std::vector<Livery> liveries;
  Words unworn = own_liveries_;
  for (const LiverySetting& setting : settings_) {
    liveries.push_back({setting.name, setting.when});
    variants.push_back(variant_name(setting));
    std::erase_if(unworn, [&](const std::string& name) {
      return setting.variant && folded(name) == folded(*setting.variant);
    });
  }
  std::erase_if(unworn, [&](const std::string& name) {
    const std::string_view scheme = scheme_named(name);
    const auto when = appearance::conditions_for(type, "camouflage", scheme);
    if (!when || std::ranges::count(liveries, *when, &Livery::when) > 0) return false;
    workspace_.note(fmt::format("the livery '{}' is worn for camouflage = {}", name, scheme));
    liveries.push_back({name, *when});
    variants.push_back(name);
    return true;
  });
  if (!unworn.empty()) {
    workspace_.warn(
        loss::dropped_feature, model_,
        fmt::format(
            "no appearance selects these of its liveries or variants, so they are left out: {}",
            quoted_list(unworn)),
        "give each a [[livery]] in vehicle.toml, with 'variant' and 'when', or give --accept "
        "dropped_feature");
  }
  return liveries;
}

Result<> Painter::plan(std::span<const View* const> views, const EntityType& type,
                       Vehicle& vehicle) {
  REPNET_CHECK(check_names());
  Words variants;
  vehicle.description.liveries = choose_liveries(type, variants);
  if (variants.empty()) return {};

  std::vector<Paints> all;
  std::map<const Surface*, std::size_t> paints_of;
  const auto add = [&](const Scene& scene, const Surface& surface) {
    Paints paints{finish(scene, surface)};
    for (const std::string& name : variants) {
      const auto variant = std::ranges::find(surface.variants, name, &Surface::livery);
      if (variant == surface.variants.end()) {
        paints.by_livery.push_back(paints.own);
        continue;
      }
      Surface repainted = *variant;
      repainted.geometry = surface.geometry;
      paints.by_livery.emplace_back(finish(scene, repainted)).name = paints.own.name;
    }
    paints_of[&surface] = place_of(paints, all);
  };
  for (const View* view : views) {
    for (std::size_t node = 0; node < view->nodes.size(); ++node) {
      for (const Surface& surface : view->scene->nodes[node].surfaces) {
        if (view->nodes[node] && !paints_of.contains(&surface)) add(*view->scene, surface);
      }
    }
  }

  std::vector<Material> finished;
  finished.reserve(all.size());
  for (const Paints& paints : all) finished.push_back(paints.own);
  for (std::size_t i = 0; i < variants.size(); ++i) {
    SourceLivery& livery = vehicle.liveries.emplace_back();
    const auto swaps = [&](const Paints& paints) {
      return note_swaps(paints.own, paints.by_livery[i], livery.images);
    };
    if (!std::ranges::all_of(all, swaps)) livery.images.clear();
    std::erase_if(livery.images, [](const auto& swap) { return swap.first == swap.second; });

    for (std::size_t paint = 0; paint < all.size() && livery.images.empty(); ++paint) {
      if (all[paint].by_livery[i] == all[paint].own) continue;
      Material& own = finished[paint];
      if (std::ranges::count(finished, own.name, &Material::name) > 1)
        own.name += fmt::format("#{}", paint);
      Material& other = livery.materials.emplace_back(all[paint].by_livery[i]);
      other.name = own.name;
      if (other.reads_uv_set(0)) own.livery_uv_sets |= 1U;
      if (other.reads_uv_set(1)) own.livery_uv_sets |= 2U;
    }
  }
  for (const auto& [surface, paint] : paints_of) planned_[surface] = finished[paint];
  return {};
}

Material Painter::material_for(const Scene& scene, const Surface& surface) {
  const auto planned = planned_.find(&surface);
  return planned != planned_.end() ? planned->second : finish(scene, surface);
}

Material Painter::finish(const Scene& scene, const Surface& surface) {
  Material material = images_.material_for(scene, surface);
  const std::vector<glm::vec4>& colours = surface.geometry.colours;
  if (!colours.empty() && !has_vertex_colours(surface)) material.colour *= colours.front();
  if (material.alpha == Material::Alpha::opaque) material.colour.a = 1;
  if (material.transmission) {
    const float factor = std::exchange(material.transmission, std::nullopt)->factor;
    if (factor > 0 || material.map(Material::Map::Kind::transmission) != nullptr)
      material.make_transmissive(factor);
  }
  return material;
}

}  // namespace repnet::convert

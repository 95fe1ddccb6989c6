#include "assemble/additions.hpp"

#include <algorithm>
#include <cmath>

#include "assemble/state_table.hpp"
#include "assemble/texture_sizes.hpp"
#include "repnet/lod/clean.hpp"
#include "repnet/try.hpp"

namespace repnet::convert {
namespace {

/// With fewer, coarser meshes would cost more to list than they save.
constexpr std::size_t fewest_simplified_triangles = 1500;

Result<std::vector<SharedLevel>> code_addition(const Mesh& mesh, const Description& description,
                                               const AssembleOptions& options) {
  std::vector<lod::ChainLevel> chain;
  if (mesh.triangle_count() < fewest_simplified_triangles) {
    REPNET_TRY(chain.emplace_back().mesh, lod::clean(mesh));
  } else {
    REPNET_TRY(chain, lod::build_chain({&mesh, 1}, description.parts,
                                       {.best_effort = options.best_effort}));
    chain.pop_back();
  }
  std::vector<SharedLevel> coded;
  coded.reserve(chain.size());
  for (lod::ChainLevel& level : chain)
    coded.push_back(SharedLevel::code(std::move(level), description.bounds));
  return coded;
}

/// Lists an addition beside each of a state's levels but the coarsest.
class AdditionLister {
 public:
  AdditionLister(const Vehicle& vehicle, const AssembleOptions& options, LevelCoder& coder,
                 const Description& description)
      : vehicle_{vehicle},
        options_{options},
        coder_{coder},
        span_m_{glm::length(description.bounds.size())} {}

  /// @param chain Finest first. Its slots are positions in Vehicle::images.
  Result<std::vector<Level>> beside(const State& state, std::span<const SharedLevel> chain) {
    std::vector<Level> levels;
    for (const Level& body : std::span{state.levels}.first(state.levels.size() - 1)) {
      while (chain.size() > 1 && chain[1].mesh.error_m <= body.error_m) chain = chain.subspan(1);
      REPNET_TRY(const std::vector<TextureSize> sizes, sizes_for(chain.front(), body));
      REPNET_CHECK(coder_.code(sizes));
      Level level = coder_.add(chain.front(), sizes);
      level.error_m = body.error_m;
      if (levels.empty() || levels.back().mesh != level.mesh ||
          levels.back().images() != level.images())
        levels.push_back(std::move(level));
    }
    return levels;
  }

 private:
  Result<std::vector<TextureSize>> sizes_for(const SharedLevel& level, const Level& body) const {
    std::vector<TextureSize> sizes;
    for (const bool is_map : {false, true}) {
      const SharedLevel::Slots& slots = is_map ? level.maps : level.textures;
      for (std::size_t slot = 0; const std::uint32_t image : slots.of_geometry) {
        REPNET_CHECK(check_image(image, vehicle_, options_.limits));
        // A livery's materials have no faces to measure, so their images may span the vehicle.
        const float metres =
            slot < slots.metres_per_uv.size() ? slots.metres_per_uv[slot] : span_m_;
        TextureSize size{image, !is_map || level.colour_maps.contains(slot),
                         halvings_for(vehicle_.images[image].image, metres, body.error_m)};
        for (const BlobIndex held : body.images()) {
          if (!coder_.added().contains(held)) continue;
          const TextureSize& shared = coder_.added().at(held);
          if (shared.image == image && shared.is_colour == size.is_colour) size = shared;
        }
        sizes.push_back(size);
        ++slot;
      }
    }
    return sizes;
  }

  const Vehicle& vehicle_;
  const AssembleOptions& options_;
  LevelCoder& coder_;
  float span_m_;
};

/// The size of `to` that has as many pixels as `from` has. The full size stands for the full size.
TextureSize like(TextureSize from, std::uint32_t to, const std::vector<SourceImage>& images) {
  const double ratio = static_cast<double>(images[to].image.rgba.size()) /
                       static_cast<double>(images[from.image].image.rgba.size());
  const auto more = static_cast<int>(std::lround(std::log2(ratio) / 2));
  return {to, from.is_colour, from.halvings == 0 ? 0 : std::max(from.halvings + more, 0)};
}

}  // namespace

Result<> add_switch_geometry(const Vehicle& vehicle, const AssembleOptions& options,
                             LevelCoder& coder, Description& description) {
  AdditionLister lister{vehicle, options, coder, description};
  for (std::uint32_t i = 0; i < description.switches.size(); ++i) {
    Switch& one = description.switches[i];
    std::vector<const Mesh*> listed;
    for (std::uint32_t state = 0; state < vehicle.states.size(); ++state) {
      const auto found = vehicle.states[state].additions.find(SwitchIndex{i});
      if (found == vehicle.states[state].additions.end()) continue;
      const Mesh& mesh = found->second;
      const auto known =
          std::ranges::find_if(listed, [&](const Mesh* other) { return *other == mesh; });
      if (known != listed.end()) {
        one.geometry[known - listed.begin()].states.push_back(state);
        continue;
      }
      REPNET_TRY(const std::vector<SharedLevel> chain, code_addition(mesh, description, options));
      REPNET_TRY(std::vector<Level> levels, lister.beside(description.states[state], chain));
      one.geometry.push_back({{state}, std::move(levels)});
      listed.push_back(&mesh);
    }
  }
  return {};
}

Result<> add_liveries(const Vehicle& vehicle, const AssembleOptions& options, LevelCoder& coder,
                      Description& description) {
  const std::map<BlobIndex, TextureSize> default_images = coder.added();
  AdditionLister lister{vehicle, options, coder, description};
  for (std::size_t i = 0; i < std::min(vehicle.liveries.size(), description.liveries.size()); ++i) {
    const auto& [images, materials] = vehicle.liveries[i];
    Livery& livery = description.liveries[i];
    std::vector<TextureSize> sizes;
    for (const auto& [blob, size] : default_images) {
      if (!images.contains(size.image)) continue;
      REPNET_CHECK(check_image(images.at(size.image), vehicle, options.limits));
      sizes.push_back(like(size, images.at(size.image), vehicle.images));
      livery.images.push_back({.from = blob});
    }
    REPNET_CHECK(coder.code(sizes));
    for (std::size_t swap = 0; swap < sizes.size(); ++swap)
      livery.images[swap].to = coder.add(sizes[swap]);

    if (materials.empty()) continue;
    const SharedLevel paint = SharedLevel::code({Mesh{materials}}, description.bounds);
    REPNET_TRY(livery.materials, lister.beside(description.states.front(), {&paint, 1}));
  }
  return {};
}

}  // namespace repnet::convert

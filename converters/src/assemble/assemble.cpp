#include "repnet/convert/assemble.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "assemble/additions.hpp"
#include "assemble/attachments.hpp"
#include "assemble/code_mesh.hpp"
#include "assemble/level_coder.hpp"
#include "assemble/parallel.hpp"
#include "assemble/state_table.hpp"
#include "assemble/texture_sizes.hpp"
#include "repnet/first_picture.hpp"
#include "repnet/lod/bake.hpp"
#include "repnet/lod/chain.hpp"
#include "repnet/try.hpp"

namespace repnet::convert {
namespace {

constexpr std::size_t first_picture_bytes = first_picture_goal - sizeof(Signature);
/// Fewer would not show what the vehicle is, so the first picture is left over its size.
constexpr std::size_t fewest_first_triangles = 120;

struct Chain {
  std::vector<SharedLevel> shared;
  Mesh finest;
  lod::ChainLevel coarsest;  ///< Baked anew for each look.
};

Result<Chain> make_chain(const Geometry& geometry, const Vehicle& vehicle,
                         const AssembleOptions& options, std::size_t coarsest) {
  options.report_progress(fmt::format("simplifying {}", geometry.name));
  auto levels = lod::build_chain(geometry.levels, vehicle.description.parts,
                                 {options.level_shares, options.best_effort, coarsest});
  if (!levels) {
    Error error = levels.error();
    if (error.code == Errc::malformed) error.cause = "in " + geometry.name + ", " + error.cause;
    return error;
  }
  Chain chain{.finest = levels->front().mesh, .coarsest = std::move(levels->back())};
  levels->pop_back();
  for (lod::ChainLevel& level : *levels) {
    options.report_progress(
        fmt::format("coding level {} of {}", chain.shared.size(), geometry.name));
    chain.shared.push_back(SharedLevel::code(std::move(level), {}, geometry.may_be_charred));
  }
  chain.shared.front().mesh.error_m = 0;  // Errors are measured from level 0.
  return chain;
}

/// Turns looks into blobs and lists of levels. Blobs are numbered in the order of the looks.
class Assembly {
 public:
  Assembly(const Vehicle& vehicle, const AssembleOptions& options)
      : vehicle_{vehicle}, options_{options}, coder_{vehicle, options} {}

  /// May be called again, and then codes only the textures that are new.
  Result<Representation> build(const StateTable& table, std::size_t coarsest) {
    const auto chain_of = [&](std::size_t i) {
      return make_chain(table.geometries[i], vehicle_, options_, coarsest);
    };
    REPNET_TRY(chains_,
               map_in_parallel<Chain>(table.geometries.size(), options_.threads, chain_of));
    coder_.restart();
    const std::vector<Look>& looks = table.looks;
    REPNET_CHECK(code_textures(looks));
    options_.report_progress("colouring the first pictures");
    REPNET_TRY(const std::vector<CodedMesh> baked,
               map_in_parallel<CodedMesh>(looks.size(), options_.threads,
                                          [&](std::size_t i) { return bake(looks[i]); }));
    std::vector<std::vector<Level>> levels;
    levels.reserve(looks.size());
    for (std::size_t i = 0; i < looks.size(); ++i) {
      REPNET_TRY(levels.emplace_back(), add_levels(looks[i], baked[i]));
    }

    Description description = vehicle_.description;
    description.bounds = chains_.front().finest.bounds();
    description.states.clear();
    for (std::size_t i = 0; i < table.states.size(); ++i) {
      const auto& [visual, infrared] = table.states[i];
      State& state = description.states.emplace_back(vehicle_.states[i].state);
      state.levels = levels[visual];
      state.infrared_levels = infrared ? levels[*infrared] : std::vector<Level>{};
    }
    REPNET_CHECK(add_switch_geometry(vehicle_, options_, coder_, description));
    REPNET_CHECK(add_liveries(vehicle_, options_, coder_, description));
    REPNET_CHECK(add_attachments(vehicle_, chains_.front().shared.front().mesh.blob, options_,
                                 coder_.builder(), description));
    return coder_.builder().build(std::move(description), options_.limits);
  }

 private:
  /// For its textures, and then its maps.
  [[nodiscard]] std::vector<TextureSize> sizes_for(const Look& look,
                                                   const SharedLevel& level) const {
    std::vector<TextureSize> sizes;
    for (const bool is_map : {false, true}) {
      const SharedLevel::Slots& slots = is_map ? level.maps : level.textures;
      for (std::size_t slot = 0; slot < slots.of_geometry.size(); ++slot) {
        const std::uint32_t image = (is_map ? look.maps : look.images)[slots.of_geometry[slot]];
        sizes.push_back({image, !is_map || level.colour_maps.contains(slot),
                         halvings_for(vehicle_.images[image].image, slots.metres_per_uv[slot],
                                      level.mesh.error_m)});
      }
    }
    return sizes;
  }

  Result<> code_textures(const std::vector<Look>& looks) {
    std::vector<TextureSize> sizes;
    for (const Look& look : looks) {
      for (const SharedLevel& level : chains_[look.geometry].shared) {
        std::ranges::copy(sizes_for(look, level), std::back_inserter(sizes));
      }
    }
    return coder_.code(sizes);
  }

  [[nodiscard]] CodedMesh bake(const Look& look) const {
    std::vector<const Image*> images;
    images.reserve(look.images.size());
    for (const std::uint32_t image : look.images) images.push_back(&vehicle_.images[image].image);
    const Chain& chain = chains_[look.geometry];
    const auto as_seen = [&look](Mesh mesh) {
      if (look.is_charred) std::ranges::for_each(mesh.materials, &Material::char_surface);
      return mesh;
    };
    const Mesh finest = as_seen(chain.finest);
    Mesh baked = lod::bake_colours(as_seen(chain.coarsest.mesh), finest, images);
    const float colour_error_m = lod::colour_error_m(baked, finest, images);
    return code_mesh(std::move(baked), chain.coarsest.error_m, colour_error_m);
  }

  Result<Level> add_level(const Look& look, const SharedLevel& shared) {
    Level level = coder_.add(shared, sizes_for(look, shared));
    level.charred = look.is_charred;
    if (shared.needs_soot) {
      REPNET_TRY(level.soot, coder_.add_soot(look.is_charred));
    }
    // Nobody should fetch a map that charring has taken away.
    for (std::size_t slot = 0; look.is_charred && slot < level.maps.size(); ++slot) {
      if (shared.charred_maps.contains(slot)) continue;
      REPNET_TRY(level.maps[slot], coder_.add_soot(/*is_charred=*/true));
    }
    return level;
  }

  Result<std::vector<Level>> add_levels(const Look& look, const CodedMesh& baked) {
    std::vector<Level> levels;
    for (const SharedLevel& shared : chains_[look.geometry].shared) {
      REPNET_TRY(levels.emplace_back(), add_level(look, shared));
    }
    levels.push_back(coder_.add(SharedLevel{baked}, {}));
    for (std::size_t i = 1; i < levels.size(); ++i)
      levels[i].error_m = std::max(levels[i].error_m, levels[i - 1].error_m);
    return levels;
  }

  const Vehicle& vehicle_;
  const AssembleOptions& options_;
  std::vector<Chain> chains_;
  LevelCoder coder_;
};

/// The triangles at which every first picture should fit, unless all do or one never could. A long
/// list of parts leaves less room for the mesh.
std::optional<std::size_t> triangles_that_fit(const Representation& packed) {
  const Description& description = packed.description();
  std::optional<std::size_t> fewest;
  for (const State& state : description.states) {
    const Level& level = state.levels.back();
    const Blob& mesh = packed.blob(level.mesh);
    const std::size_t bytes = encode_first_picture({packed.root, mesh}).size();
    if (bytes <= first_picture_bytes) continue;
    // Bytes fall more slowly than triangles, so cut a quarter more.
    const std::size_t cut =
        1 + level.triangles * (bytes - first_picture_bytes) * 5 / 4 / mesh.size();
    if (level.triangles < cut + fewest_first_triangles) return std::nullopt;
    // A chain may end a tenth above what it is asked for.
    const std::size_t triangles = (level.triangles - cut) * 10 / 11;
    fewest = std::min(fewest.value_or(triangles), triangles);
  }
  return fewest;
}

}  // namespace

Result<Representation> assemble(const Vehicle& vehicle, const AssembleOptions& options) {
  REPNET_TRY(const StateTable table, make_state_table(vehicle, options.limits));
  Assembly assembly{vehicle, options};
  for (std::size_t coarsest = lod::coarsest_triangles;;) {
    REPNET_TRY(Representation packed, assembly.build(table, coarsest));
    const std::optional<std::size_t> fewer = triangles_that_fit(packed);
    if (!fewer || *fewer >= coarsest) return packed;
    coarsest = *fewer;
  }
}

}  // namespace repnet::convert

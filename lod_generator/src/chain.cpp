#include "repnet/lod/chain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "budgets.hpp"
#include "collapser.hpp"
#include "error_metric.hpp"
#include "fold_parts.hpp"
#include "repair/repair.hpp"
#include "repnet/lod/clean.hpp"
#include "repnet/try.hpp"
#include "transfer_attributes.hpp"

namespace repnet::lod {
namespace {

constexpr std::size_t fewest_levels = 3;
/// A modeller knows what matters in ways that the error does not measure, so ours must win by far.
constexpr float clearly_better = 2.5F;

/// One of the modeller's levels, and the levels to make from it.
struct Stage {
  Mesh mesh;
  std::vector<std::size_t> budgets;
  std::size_t index = 0;  ///< Among the modeller's levels.
};

Result<> check_parts(const Mesh& mesh, std::span<const Part> parts) {
  const auto fault = [](std::string cause) {
    return Error{.code = Errc::malformed,
                 .cause = std::move(cause),
                 .remedy = "list every moving part, each after its parent"};
  };
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!parts[i].parent || at(*parts[i].parent) < i) continue;
    return fault(fmt::format("part '{}' does not come after its parent", parts[i].name));
  }
  for (const Primitive& primitive : mesh.primitives) {
    if (!primitive.part || at(*primitive.part) < parts.size()) continue;
    return fault(fmt::format("a surface moves with part {}, but there are {} parts",
                             at(*primitive.part), parts.size()));
  }
  return {};
}

/// A later level that is empty, or no lighter than the one before, is of no use and is left out.
Result<std::vector<Stage>> usable_levels(std::span<const Mesh> own_levels,
                                         std::span<const Part> parts) {
  std::vector<Stage> stages;
  for (const Mesh& own : own_levels) {
    if (!stages.empty() && own.triangle_count() == 0) continue;
    REPNET_CHECK(check_parts(own, parts));
    REPNET_TRY(Mesh mesh, clean(own));
    if (stages.empty() || mesh.triangle_count() < stages.back().mesh.triangle_count()) {
      stages.push_back(
          {.mesh = std::move(mesh), .index = static_cast<std::size_t>(&own - own_levels.data())});
    }
  }
  return stages;
}

Result<std::vector<Stage>> plan_stages(std::span<const Mesh> own_levels,
                                       std::span<const Part> parts, const ChainOptions& options) {
  const std::span<const double> shares = options.shares;
  REPNET_TRY(std::vector<Stage> stages,
             usable_levels(shares.empty() ? own_levels : own_levels.first(1), parts));
  Stage& last = stages.back();
  if (!shares.empty()) {
    REPNET_TRY(last.budgets,
               budgets_for_shares(last.mesh.triangle_count(), shares, options.coarsest));
    return stages;
  }
  std::size_t planned = stages.size();
  for (std::size_t i = 0; i + 1 < stages.size(); ++i) {
    stages[i].budgets =
        budgets_between(stages[i].mesh.triangle_count(), stages[i + 1].mesh.triangle_count());
    planned += stages[i].budgets.size();
  }
  const std::size_t triangles = last.mesh.triangle_count();
  if (planned >= fewest_levels && can_end_chain(triangles, options.coarsest)) return stages;
  last.budgets = budgets_below(triangles, fewest_levels - std::min(planned, fewest_levels - 1),
                               options.coarsest);
  return stages;
}

Result<Source> study(const Mesh& mesh, bool thorough) {
  Surface surface{mesh};
  if (surface.faces.empty()) {
    return Error{.code = Errc::malformed,
                 .cause = fmt::format("every triangle is under a millionth of the model's {:g} m",
                                      2 * surface.frame.radius),
                 .remedy = "remove the pieces that lie far from the rest"};
  }
  return Source{std::move(surface), thorough};
}

/// Drawing a collapse costs ten times as much as making it, so only the last are drawn. They are
/// the ones that take whole panels.
std::size_t faces_to_watch(std::size_t faces, bool best_effort) {
  return best_effort ? 6000 : std::clamp<std::size_t>(faces / 8, 560, 2000);
}

std::vector<Mesh> simplify(const Source& source, std::span<const std::size_t> budgets,
                           bool ends_chain, bool best_effort) {
  const Surface& surface = source.surface;
  Collapser collapser{surface, source.visibility,
                      faces_to_watch(surface.faces.size(), best_effort)};
  std::vector<Mesh> meshes;
  for (const std::size_t budget : budgets) {
    if (ends_chain && meshes.size() + 1 == budgets.size()) collapser.make_two_sided();
    collapser.reduce_to(budget);
    Shape shape = collapser.shape();
    if (best_effort) fit_outlines(shape, source);
    tether_strays(shape, source);
    lift_decals(shape, source);
    seal_holes(shape, source);
    Mesh mesh = transfer_attributes(shape, surface, collapser.merged_wedges());
    // Only if the last few faces fell into a line.
    if (mesh.primitives.empty()) mesh = meshes.empty() ? *surface.mesh : meshes.back();
    meshes.push_back(std::move(mesh));
  }
  return meshes;
}

}  // namespace

Result<std::vector<ChainLevel>> build_chain(std::span<const Mesh> own_levels,
                                            std::span<const Part> parts,
                                            const ChainOptions& options) {
  if (own_levels.empty()) {
    return Error{.code = Errc::invalid_argument,
                 .cause = "there is no mesh to make levels from",
                 .remedy = "give at least the full model"};
  }
  REPNET_TRY(std::vector<Stage> stages, plan_stages(own_levels, parts, options));

  REPNET_TRY(const Source finest, study(stages.front().mesh, options.best_effort));
  std::vector<ChainLevel> chain;
  for (const Stage& stage : stages) {
    chain.push_back({stage.mesh});
    if (stage.budgets.empty()) continue;
    std::optional<Source> own;
    if (chain.size() > 1) {
      REPNET_TRY(own, study(stage.mesh, options.best_effort));
    }
    for (Mesh& mesh : simplify(own ? *own : finest, stage.budgets, &stage == &stages.back(),
                               options.best_effort)) {
      chain.push_back({std::move(mesh)});
    }
  }
  chain.back().mesh = fold_parts(std::move(chain.back().mesh), parts, coarsest_moving_parts);

  const ErrorMetric error_metric{finest};
  for (std::size_t i = 1; i < chain.size(); ++i) {
    chain[i].error_m = std::max(chain[i - 1].error_m, error_metric.error_m(chain[i].mesh));
  }
  return chain;
}

Result<std::vector<PoorLevel>> find_poor_levels(std::span<const Mesh> own_levels,
                                                std::span<const Part> parts) {
  std::vector<PoorLevel> poor;
  if (own_levels.size() < 2) return poor;
  REPNET_TRY(const std::vector<Stage> stages, usable_levels(own_levels, parts));
  const std::span coarser = std::span{stages}.subspan(1);
  const std::size_t last_budget =
      budgets_below(stages.front().mesh.triangle_count(), fewest_levels - 1, coarsest_triangles)
          .back();
  std::vector<std::size_t> budgets;
  budgets.reserve(coarser.size());
  for (const Stage& stage : coarser)
    budgets.push_back(std::max(stage.mesh.triangle_count(), last_budget));

  REPNET_TRY(const Source finest, study(stages.front().mesh, /*thorough=*/false));
  const std::vector<Mesh> generated =
      simplify(finest, budgets, /*ends_chain=*/false, /*best_effort=*/false);
  const ErrorMetric metric{finest};
  // An error under this shows only from so near that level 0 is wanted anyway.
  const float least_error_m = finest.surface.frame.radius / 500;
  for (std::size_t i = 0; i < coarser.size(); ++i) {
    const PoorLevel level{coarser[i].index,
                          {coarser[i].mesh.triangle_count(), metric.error_m(coarser[i].mesh)},
                          {generated[i].triangle_count(), metric.error_m(generated[i])}};
    if (level.own.error_m > clearly_better * std::max(level.generated.error_m, least_error_m))
      poor.push_back(level);
  }
  return poor;
}

}  // namespace repnet::lod

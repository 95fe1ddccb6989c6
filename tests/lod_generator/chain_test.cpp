#include "repnet/lod/chain.hpp"

#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <set>

#include "budgets.hpp"
#include "geometry.hpp"
#include "lod_generator/shapes.hpp"
#include "repnet/lod/clean.hpp"
#include "support/expect.hpp"

namespace repnet::lod {
namespace {

using Chain = std::vector<ChainLevel>;
using test::ball;
using test::fails;
using test::mesh_of;
using test::must;

Chain chain_of(const Mesh& mesh, const ChainOptions& options = {},
               std::span<const Part> parts = {}) {
  return must(build_chain({&mesh, 1}, parts, options));
}

std::vector<std::size_t> counts(const Chain& chain) {
  std::vector<std::size_t> triangles;
  for (const ChainLevel& level : chain) triangles.push_back(level.mesh.triangle_count());
  return triangles;
}

bool falls_in_steps_up_to_four(const std::vector<std::size_t>& triangles) {
  return std::ranges::adjacent_find(triangles, [](std::size_t finer, std::size_t coarser) {
           return coarser >= finer || finer > 4 * coarser;
         }) == triangles.end();
}

/// Balls of two materials, some crossing, and a tangle.
Mesh jumble(std::uint32_t seed) {
  std::mt19937 random{seed};
  const auto below = [&](int end) { return static_cast<int>(random() % end); };
  std::vector<Primitive> pieces{test::tangle(seed, below(40), below(200))};
  for (int left = below(5); left > 0; --left) {
    pieces.push_back(ball(glm::vec3{below(10), below(10), below(10)},
                          static_cast<float>(1 + below(3)), 2 + below(9)));
    pieces.back().material = below(2);
  }
  Mesh mesh = mesh_of(pieces);
  mesh.materials[0].texture = 0;
  return mesh;
}

/// The share of `from`'s area that is within `distance` of `to`, by brute force.
double share_within(const Mesh& from, const Mesh& to, float distance) {
  const std::vector<Triangle> targets = triangles_of(to, {});
  double near = 0;
  double all = 0;
  std::uint32_t sample = 0;
  for (const Triangle& triangle : triangles_of(from, {})) {
    for (int i = 0; i < 3; ++i) {
      const glm::vec3 point = interpolate(triangle, spread_weights(sample += 7));
      const auto is_near = [&](const Triangle& target) {
        return glm::distance(interpolate(target, nearest_weights(target, point)), point) <=
               distance;
      };
      all += area(triangle);
      if (std::ranges::any_of(targets, is_near)) near += area(triangle);
    }
  }
  return near / all;
}

/// RapidCheck's hundred cases would take too long for whole chains.
constexpr std::uint32_t seeds = 16;

TEST(Budgets, AnyModelGetsThreeLevelsAtMostFourTimesApart) {
  EXPECT_TRUE(rc::check([] {
    const std::size_t full = *rc::gen::inRange<std::size_t>(12, 100) << *rc::gen::inRange(0, 18);
    std::vector<std::size_t> triangles = budgets_below(full, 2, coarsest_triangles);
    triangles.insert(triangles.begin(), full);
    RC_ASSERT(triangles.size() >= 3U);
    RC_ASSERT(triangles.back() <= coarsest_triangles);
    RC_ASSERT(falls_in_steps_up_to_four(triangles));
  }));
}

TEST(Chain, MeetsAnyBudgetOnAnyTopologyWithErrorsThatNeverFall) {
  const std::vector<double> shares{0.6, 0.1, 0.02, 1e-6};
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(seed);
    const Mesh mesh = jumble(seed);
    const Chain chain = chain_of(mesh, {shares});

    ASSERT_EQ(chain.size(), 5U);
    EXPECT_EQ(chain[0].mesh, must(clean(mesh)));
    EXPECT_EQ(chain[0].error_m, 0);
    for (std::size_t i = 1; i < chain.size(); ++i) {
      const double budget = std::max(1.0, shares[i - 1] * static_cast<double>(counts(chain)[0]));
      EXPECT_LE(counts(chain)[i], budget + 1e-6);
      EXPECT_GE(chain[i].error_m, chain[i - 1].error_m);
      EXPECT_TRUE(clean(chain[i].mesh));
    }
  }
}

TEST(Chain, IsTheSameEveryTimeAndFallsInStepsUpToFour) {
  for (std::uint32_t seed = 0; seed < seeds / 2; ++seed) {
    const Chain chain = chain_of(jumble(seed));
    EXPECT_EQ(chain_of(jumble(seed)), chain) << seed;
    EXPECT_TRUE(falls_in_steps_up_to_four(counts(chain))) << seed;
  }
}

TEST(Chain, ErrorHoldsNinetyNinePerCentOfBothSurfacesAndIsNotSlack) {
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    std::mt19937 random{seed};
    Mesh mesh = mesh_of({ball({0, 0, 0}, 20, 8), ball({50, 0, 0}, 8, 6)});
    const glm::vec3 stretch{1 + random() % 3, 1 + random() % 3, 1 + random() % 3};
    for (Primitive& primitive : mesh.primitives) {
      for (glm::vec3& position : primitive.positions) position *= stretch;
    }
    const auto [coarse, error_m] = chain_of(mesh, {{0.2}}).back();

    const auto share = [&, &coarse = coarse](float distance) {
      return std::min(share_within(mesh, coarse, distance), share_within(coarse, mesh, distance));
    };
    EXPECT_GE(share(error_m), 0.985) << seed;  // This test's own samples are few.
    EXPECT_LT(share(error_m / 2), 0.985) << seed;
  }
}

TEST(Chain, ErrorOfAShrunkenBallIsTheDifferenceInRadius) {
  const std::vector own{mesh_of({ball({}, 10, 40)}), mesh_of({ball({}, 9, 30)})};

  EXPECT_NEAR(must(build_chain(own, {}))[1].error_m, 1, 0.03);
}

TEST(Chain, SmallModelsGetWhatLevelsTheyCan) {
  const Chain jeep = chain_of(mesh_of({ball({}, 1, 9)}));
  ASSERT_EQ(jeep.size(), 3U);
  EXPECT_EQ(counts(jeep)[0], 288U);
  EXPECT_LT(counts(jeep)[2], 100U);

  EXPECT_EQ(counts(chain_of(mesh_of({test::tangle(0, 0, 0)}))), (std::vector<std::size_t>{1, 1}));
}

TEST(Chain, KeepsAModellersLevelsAndFillsOnlyTheGaps) {
  const std::vector own{mesh_of({ball({}, 1, 40)}), mesh_of({ball({}, 1, 30)}),
                        mesh_of({ball({}, 1, 30)}), mesh_of({ball({}, 1, 12)}), Mesh{}};

  const Chain chain = must(build_chain(own, {}));

  ASSERT_EQ(chain.size(), 5U);
  EXPECT_EQ(chain[1].mesh, must(clean(own[1])));
  EXPECT_EQ(chain[3].mesh, must(clean(own[3])));
  EXPECT_TRUE(falls_in_steps_up_to_four(counts(chain)));
  EXPECT_LE(counts(chain).back(), coarsest_triangles);
}

TEST(Chain, EndsAtTheModellersLastLevelIfThatIsSmallEnough) {
  const std::vector own{mesh_of({ball({}, 1, 12)}), mesh_of({ball({}, 1, 7)}),
                        mesh_of({ball({}, 1, 4)})};

  const Chain chain = must(build_chain(own, {}));

  ASSERT_EQ(chain.size(), 3U);
  EXPECT_EQ(chain.back().mesh, must(clean(own.back())));
}

TEST(Chain, SimplifiesRoundAPointThatThousandsOfFacesShare) {
  constexpr std::uint32_t spokes = 3000;
  Primitive cone{.positions = {{0, 1, 0}}};
  for (std::uint32_t i = 0; i < spokes; ++i) {
    const double angle = 2 * std::numbers::pi * i / spokes;
    cone.positions.emplace_back(std::sin(angle), 0, std::cos(angle));
    cone.indices.insert(cone.indices.end(), {0, 1 + i, 1 + (i + 1) % spokes});
  }

  const ChainLevel last = chain_of(mesh_of({cone})).back();

  EXPECT_NEAR(static_cast<double>(last.mesh.triangle_count()), 395, 5);
  EXPECT_LT(last.error_m, 0.01);
}

TEST(Chain, RefusesSpecksThatAreLostInTheSpaceBetweenThem) {
  const Mesh mesh = mesh_of({test::sheet({0, -1e8, 0}, {1, 0, 0}, {0, 0, 1}, 1),
                             test::sheet({0, 1e8, 0}, {1, 0, 0}, {0, 0, 1}, 1)});

  EXPECT_TRUE(fails(build_chain({&mesh, 1}, {}), Errc::malformed, "under a millionth"));
}

TEST(Chain, AddsACoarsestLevelOnlyIfTheSharesStopShortOfOne) {
  const Mesh mesh = mesh_of({ball({}, 1, 25)});

  EXPECT_EQ(counts(chain_of(mesh, {{0.5}})), (std::vector<std::size_t>{2400, 1200, 400}));
  EXPECT_EQ(counts(chain_of(mesh, {{0.1}})), (std::vector<std::size_t>{2400, 240}));
}

TEST(Chain, KeepsPartsAndZonesApartThenFoldsAllButFourParts) {
  std::vector<Part> parts;
  std::vector<Primitive> pieces{ball({0, 0, 0}, 2, 12)};
  for (std::uint32_t i = 0; i < 7; ++i) {
    const glm::vec3 pivot{3 * (i + 1), 0, 0};
    parts.push_back({.dis_class = part_class::left_wheel + 64 * i, .pivot = pivot});
    pieces.push_back(ball(pivot, 2, 12));
    pieces.back().part = PartIndex{i};
    pieces.back().zone = ZoneIndex{i};
  }
  parts[5].dis_class = part_class::primary_turret;
  parts[6].parent = PartIndex{5};
  parts[6].dis_class = part_class::left_wheel;
  pieces.back() = ball(parts[6].pivot, 1, 12);
  pieces.back().part = PartIndex{6};
  pieces.back().zone = ZoneIndex{6};

  const Chain chain = chain_of(mesh_of(pieces), {}, parts);

  for (const Primitive& primitive : chain[1].mesh.primitives) {
    ASSERT_EQ(primitive.part.has_value(), primitive.zone.has_value());
    if (!primitive.part) continue;
    EXPECT_EQ(at(*primitive.part), at(*primitive.zone));
    EXPECT_LT(glm::distance(primitive.positions[0], parts[at(*primitive.part)].pivot), 2.2);
  }
  std::set<PartIndex> moving;
  for (const Primitive& primitive : chain.back().mesh.primitives) {
    if (primitive.part) moving.insert(*primitive.part);
    if (primitive.zone >= ZoneIndex{5}) {
      EXPECT_EQ(primitive.part, PartIndex{5});
    }
  }
  EXPECT_EQ(moving.size(), coarsest_moving_parts);
}

TEST(Chain, RefusesBadSharesAndUnknownParts) {
  Mesh mesh = mesh_of({ball({}, 1, 4)});
  for (const std::vector<double>& shares : {std::vector{0.1, 0.5}, {1.0}, {0.0}, {double{NAN}}}) {
    EXPECT_TRUE(fails(build_chain({&mesh, 1}, {}, {shares}), Errc::invalid_argument, "share"));
  }
  EXPECT_TRUE(fails(build_chain({}, {}), Errc::invalid_argument, "no mesh"));
  mesh.primitives[0].part = PartIndex{3};
  EXPECT_TRUE(fails(build_chain({&mesh, 1}, {}), Errc::malformed, "part 3"));
}

}  // namespace
}  // namespace repnet::lod

#include "fuzz/target.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"

namespace repnet::fuzz {
namespace {

class FuzzTarget : public testing::TestWithParam<Target> {};

TEST_P(FuzzTarget, TakesEachOfItsSeedsAllTheWayInAndNotAnEmptyInput) {
  const std::vector<Bytes> seeds = GetParam().seeds();

  ASSERT_FALSE(seeds.empty());
  for (std::size_t i = 0; i < seeds.size(); ++i) EXPECT_TRUE(GetParam().run(seeds[i])) << i;
  EXPECT_FALSE(GetParam().run({}));
}

INSTANTIATE_TEST_SUITE_P(Each, FuzzTarget, testing::ValuesIn(targets()),
                         [](const auto& one) { return std::string{one.param.name}; });

TEST(FuzzFindings, StayFixed) {
  for (const auto& folder :
       std::filesystem::directory_iterator{test::source_path("tests/fuzz/findings")}) {
    const auto target =
        std::ranges::find(targets(), folder.path().filename().string(), &Target::name);
    ASSERT_NE(target, targets().end()) << folder << " is not named for a target";
    for (const auto& file : std::filesystem::directory_iterator{folder}) {
      EXPECT_NO_THROW(target->run(test::must(read_file(file)))) << file;
    }
  }
}

}  // namespace
}  // namespace repnet::fuzz

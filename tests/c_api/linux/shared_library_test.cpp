#include <regex>
#include <set>
#include <sstream>

#include "support/expect.hpp"
#include "support/process.hpp"

namespace repnet::test {
namespace {

TEST(SharedLibrary, ExportsEachFunctionOfTheHeaderAndNothingElse) {
  std::set<std::string> declared;
  const std::regex function{R"(^[a-z][a-z_ *]* (repnet_[a-z_]+)\()"};
  std::istringstream header{read_text(source_path("c_api/include/repnet.h")) +
                            read_text(source_path("c_api/include/repnet_hla.h"))};
  std::smatch match;
  for (std::string line; std::getline(header, line);) {
    if (std::regex_search(line, match, function)) declared.insert(match[1]);
  }
  std::istringstream symbols{
      run({"nm", "-Dj", "--defined-only", build_path("lib/librepnet.so")}).out};

  EXPECT_EQ((std::set<std::string>{std::istream_iterator<std::string>{symbols}, {}}), declared);
  EXPECT_GE(declared.size(), 80);
}

TEST(SharedLibrary, NeedsNoEncoder) {
  const std::string needs = run({"readelf", "-d", build_path("lib/librepnet.so")}).out;
  EXPECT_TRUE(contains(needs, "libopusfile"));
  EXPECT_FALSE(contains(needs, "libopusenc"));
  EXPECT_FALSE(contains(needs, "libpng"));
}

}  // namespace
}  // namespace repnet::test

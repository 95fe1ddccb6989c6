// Runs each guide as it is printed. Its `sh` blocks make one script, and each line of its `text`
// blocks must be in what that prints, with … standing for anything within a line.

#include <ranges>
#include <sstream>

#include "support/lan.hpp"

namespace repnet::test {
namespace {

/// The lines of the fenced blocks in this language.
std::vector<std::string> fenced(const std::string& page, const std::string& language) {
  std::vector<std::string> lines;
  std::istringstream text{page};
  bool is_inside = false;
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with("```")) {
      is_inside = line == "```" + language;
    } else if (is_inside) {
      lines.push_back(line);
    }
  }
  return lines;
}

bool line_fits(std::string_view line, std::string_view pattern) {
  for (const auto piece : std::views::split(pattern, std::string_view{"…"})) {
    const std::string_view wanted{piece.begin(), piece.end()};
    const std::size_t place = line.find(wanted);
    if (place == std::string_view::npos) return false;
    line.remove_prefix(place + wanted.size());
  }
  return true;
}

bool has_line(const std::string& output, std::string_view pattern) {
  std::istringstream text{output};
  for (std::string line; std::getline(text, line);) {
    if (line_fits(line, pattern)) return true;
  }
  return false;
}

class Guide : public testing::TestWithParam<std::string> {};

TEST_P(Guide, WorksAsItIsPrinted) {
  REPNET_REQUIRE_NAMESPACES();  // The guides use the default ports.
  const TempFolder folder;
  ASSERT_EQ(run({"cmake", "--install", build_path(""), "--prefix", folder / "prefix"}).status, 0);
  const std::string page = read_text(source_path("docs/guides/" + GetParam() + ".md"));
  std::string script = R"sh(
    trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT
    export PATH=$1/prefix/bin:$PATH no_proxy='*'
    export PKG_CONFIG_PATH=$(dirname "$(find "$1/prefix" -name repnet.pc)")
    mkdir "$1/work" && cd "$1/work"
  )sh";
  for (const std::string& line : fenced(page, "sh")) script += line + "\n";

  const Lan lan{1};
  Process shell{lan.on(0, {"bash", "-ec", script, "-", folder.path()})};
  const int status = shell.wait(std::chrono::minutes{10});

  const std::string printed = shell.out() + shell.err();
  EXPECT_EQ(status, 0) << printed;
  const std::vector<std::string> promised = fenced(page, "text");
  ASSERT_FALSE(promised.empty());
  for (const std::string& line : promised)
    EXPECT_TRUE(has_line(printed, line)) << "no '" << line << "' in:\n" << printed;
}

INSTANTIATE_TEST_SUITE_P(Page, Guide,
                         testing::Values("publish", "image-generator", "site", "convert"));

}  // namespace
}  // namespace repnet::test

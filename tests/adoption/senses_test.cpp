// The C API and the C# binding, as their users meet them.

#include <regex>
#include <sstream>

#include "support/lan.hpp"

namespace repnet::test {
namespace {

class Bindings : public testing::Test {
 protected:
  static std::string output_of(const Arguments& command) {
    const Outcome outcome = run(command);
    if (outcome.status == 0) return outcome.out;
    throw std::runtime_error{command.front() + " failed:\n" + outcome.out + outcome.err};
  }

  /// Compiles a C# program with the binding, and returns the command that runs it.
  [[nodiscard]] Arguments csharp(std::string_view source, const Arguments& arguments = {}) const {
    const std::string binding = folder / "Repnet.dll";
    const std::string executable = folder / "Program.exe";
    output_of({"mcs", "-unsafe", "-warnaserror", "-r:System.Numerics", "-t:library",
               "-out:" + binding,
               "-recurse:" + source_path("bindings/csharp/Repnet/*.cs").string()});
    output_of({"mcs", "-warnaserror", "-r:System.Numerics", "-r:" + binding, "-out:" + executable,
               source_path(source)});
    Arguments command{"env", "LD_LIBRARY_PATH=" + build_path("lib").string(), "mono", executable};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return command;
  }

  static void expect_every_sense(const std::string& printed) {
    EXPECT_TRUE(contains(printed, "loading: 100% of "));
    EXPECT_TRUE(contains(printed, "zone engine: 351 K"));
    EXPECT_TRUE(contains(printed, "zone body: "));
    EXPECT_TRUE(std::regex_search(printed, std::regex{"sound: -?[0-9]+ dB"})) << printed;
    EXPECT_TRUE(contains(printed, "flash: 2.1 m up")) << "the muzzle is 2.08 m up";
  }

  TempFolder folder;
};

TEST_F(Bindings, CAndCSharpGetTheSampleTanksHeatSoundFlashAndProgress) {
  REPNET_REQUIRE_NAMESPACES();
  REPNET_REQUIRE(is_installed("mcs"), "Mono");
  output_of(program("repnet", {"pack", build_path("share/repnet/samples/tank/vehicle.toml"), "-o",
                               folder / "tank.rep"}));
  std::filesystem::copy(source_path("tests/adoption/firing_tank.toml"), folder.path());
  const Lan lan{2};
  const Process host{lan.on(0, program("repnet", {"host", "--scenario", folder / "firing_tank.toml",
                                                  "--heartbeat", "0.2"}))};

  expect_every_sense(output_of(lan.on(0, {build_path("examples/example_senses")})));
  expect_every_sense(output_of(lan.on(0, csharp("examples/csharp/Senses.cs"))));
  output_of(lan.on(1, csharp("tests/csharp/Checks.cs", {"frames", folder / "tank.rep"})));
}

TEST_F(Bindings, CSharpHasEachStructureAndFunctionOfTheHeader) {
  REPNET_REQUIRE(is_installed("mcs"), "Mono");
  const std::string layout = output_of(csharp("tests/csharp/Checks.cs", {"layout"}));
  output_of({"cc", "-fsyntax-only", "-I", source_path("c_api/include"),
             folder.write("layout.c", layout)});

  const std::regex declaration{R"(^[a-z][a-z_ *]* (repnet_[a-z_]+\()|^\} (repnet_[a-z_]+);)"};
  std::istringstream header{read_text(source_path("c_api/include/repnet.h"))};
  std::smatch match;
  for (std::string line; std::getline(header, line);) {
    if (!std::regex_search(line, match, declaration)) continue;
    const std::string wanted = match[1].matched ? match[1].str() : "sizeof(" + match[2].str() + ")";
    EXPECT_NE(layout.find(wanted), std::string::npos) << wanted;
  }
}

TEST_F(Bindings, CSharpConvertsToUnitysAndUnrealsAxes) {
  REPNET_REQUIRE(is_installed("mcs"), "Mono");
  const Outcome outcome = run(csharp("tests/csharp/Checks.cs", {"axes"}));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

}  // namespace
}  // namespace repnet::test

#include <fstream>

#include "repnet/rep_file.hpp"
#include "support/ballast.hpp"
#include "support/lan.hpp"

namespace repnet::test {
namespace {

namespace fs = std::filesystem;

std::string succeed(const Arguments& command) {
  Process process{command};
  if (process.wait(std::chrono::minutes{18}) == 0) return process.out();
  throw std::runtime_error{command.front() + " failed:\n" + process.out() + process.err()};
}

class Adoption : public testing::Test {
 protected:
  Adoption() {
    fs::copy(source_path("examples"), folder / "examples", fs::copy_options::recursive);
  }

  void install() const { succeed({"cmake", "--install", build_path(""), "--prefix", prefix}); }

  /// Builds the C++ example as a project of its own, and returns the program.
  std::string build_with_cmake(const Arguments& definitions) const {
    Arguments configure{"cmake", "-GNinja", "-S", folder / "examples/cpp", "-B", folder / "build"};
    configure.insert(configure.end(), definitions.begin(), definitions.end());
    succeed(configure);
    succeed({"cmake", "--build", folder / "build", "--target", "receive"});
    return folder / "build/receive";
  }

  std::string build_with_pkg_config(const std::string& compiler, const std::string& source,
                                    const std::string& package) const {
    constexpr const char* script = R"sh(
      export PKG_CONFIG_PATH=$(dirname "$(find "$1" -name repnet.pc)")
      $2 "$3" -o "$3.bin" $(pkg-config --cflags --libs "$4") -Wl,-rpath,"$PKG_CONFIG_PATH/..")sh";
    succeed({"bash", "-ec", script, "-", prefix, compiler, folder / source, package});
    return folder / (source + ".bin");
  }

  /// The examples use the default ports, so they run in a namespace.
  void expect_to_receive_a_model(const std::string& example) const {
    const Lan lan{1};
    must(write_rep(folder / "tank.rep", ballasted_tank({})));
    const Process host{
        lan.on(0, program("repnet", {"host", folder / "tank.rep", "--heartbeat", "0.2"}))};
    EXPECT_TRUE(contains(run(lan.on(0, {example})).out, ": level 0, "));
  }

  TempFolder folder;
  fs::path prefix = folder / "prefix";
};

TEST_F(Adoption, CAndCppProgramsBuildAgainstTheInstalledPackageAndReceiveAModel) {
  REPNET_REQUIRE_NAMESPACES();
  install();
  EXPECT_LT(std::ranges::count(read_text(folder / "examples/cpp/receive.cpp"), '\n'), 40);

  expect_to_receive_a_model(build_with_cmake({"-DCMAKE_PREFIX_PATH=" + prefix.string()}));
  expect_to_receive_a_model(
      build_with_pkg_config("c++ -std=c++20", "examples/cpp/receive.cpp", "repnet"));
  expect_to_receive_a_model(
      build_with_pkg_config("cc -std=c99", "examples/c/receive.c", "repnet-c"));
}

TEST_F(Adoption, EveryReleasedSymbolLayoutHeaderAndFlagIsStillThere) {
  install();
  const std::string present = "\n" + succeed({source_path("tests/compat/interface.sh"), prefix});

  int checked = 0;
  for (const fs::path& file : fs::directory_iterator{source_path("tests/frozen")}) {
    if (!file.filename().string().starts_with("interface-")) continue;
    std::ifstream released{file};
    for (std::string line; std::getline(released, line); ++checked) {
      EXPECT_NE(present.find("\n" + line + "\n"), std::string::npos) << "gone or changed: " << line;
    }
  }
  EXPECT_GT(checked, 0);
}

TEST_F(Adoption, TheInstalledExampleHostBuildsOutsideTheCheckoutAndPublishesAModel) {
  REPNET_REQUIRE_NAMESPACES();
  install();
  succeed({"cmake", "-GNinja", "-S", prefix / "share/doc/repnet/examples/sim_host_example", "-B",
           folder / "build", "-DCMAKE_PREFIX_PATH=" + prefix.string(), "-DCMAKE_UNITY_BUILD=ON"});
  succeed({"cmake", "--build", folder / "build"});

  const Lan lan{1};
  const Representation tank = ballasted_tank({});
  must(write_rep(folder / "tank.rep", tank));
  Process watch{
      lan.on(0, program("repnet", {"watch", "--until-complete", "1", "--seconds", "60"}))};
  Process host{lan.on(0, {folder / "build/example_host", folder / "tank.rep"})};
  EXPECT_EQ(watch.wait(), 0) << watch.err();
  EXPECT_TRUE(contains(watch.out(), to_string(tank.checksum())));
  EXPECT_EQ(host.stop(), 0) << host.err();
}

TEST_F(Adoption, AProgramThatUsesFetchContentReceivesAModel) {
  REPNET_REQUIRE_NAMESPACES();
  // FetchContent then takes the working tree as it is, and never turns to the URL.
  Arguments definitions{"-DREPNET_GIT_URL=file://" + source_path("").string(),
                        "-DREPNET_GIT_TAG=main",
                        "-DFETCHCONTENT_SOURCE_DIR_REPNET=" + source_path("").string()};
  if (is_installed("ccache") && std::getenv("CCACHE_DISABLE") == nullptr) {
    // The precompiled header would be in the temporary folder, and so make every compilation new.
    definitions.insert(definitions.end(), {"-DCMAKE_CXX_COMPILER_LAUNCHER=ccache",
                                           "-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON"});
  }
  expect_to_receive_a_model(build_with_cmake(definitions));
}

TEST_F(Adoption, TheInstalledDemoShowsEachVehicleArrivingAndSavesPictures) {
  install();
  const std::string shown =
      succeed({prefix / "bin/repnet", "demo", "--pictures", "--folder", folder / "demo"});

  for (const char* name : {"tank        ", "helicopter  ", "frigate     "}) {
    std::string_view rest = shown;
    for (const char* step : {"unknown", "first picture", "complete"}) {
      const std::string line = name + std::string{step};
      ASSERT_TRUE(contains(rest, line));
      rest.remove_prefix(rest.find(line));
    }
  }
  EXPECT_TRUE(
      std::ranges::any_of(fs::directory_iterator{folder / "demo"}, [&](const fs::path& file) {
        return file.extension() == ".png" && contains(shown, file.string());
      }));
}

TEST_F(Adoption, OfTheThreeDebianPackagesTheServersNeedsNoOpenGl) {
  REPNET_REQUIRE(is_installed("dpkg-shlibdeps") && is_installed("file"), "dpkg-dev and file");
  succeed({"cpack", "--config", build_path("CPackConfig.cmake"), "-B", folder / "packages"});
  std::map<std::string, std::string> needs;
  for (const fs::directory_entry& entry : fs::directory_iterator{folder / "packages"}) {
    const fs::path& file = entry.path();
    if (file.extension() != ".deb") continue;
    needs[succeed({"dpkg-deb", "-f", file, "Package"})] =
        succeed({"dpkg-deb", "-f", file, "Depends"});
  }

  ASSERT_EQ(needs.size(), 3);
  EXPECT_TRUE(contains(needs.at("repnet-tools\n"), "libopenscenegraph"));
  EXPECT_TRUE(contains(needs.at("repnet-dev\n"), "libglm-dev"));
  const std::string server =
      needs.at("repnet-server\n") + succeed({"ldd", build_path("bin/repnet")});
  EXPECT_TRUE(contains(server, "libzstd"));
  for (const char* unwanted : {"libgl1", "libegl", "libGL", "libEGL", "scenegraph", "assimp"}) {
    EXPECT_FALSE(contains(server, unwanted)) << unwanted;
  }
}

TEST_F(Adoption, BashCompletesCommandsAndTheOptionsOfEachProgram) {
  const auto complete = [](const Arguments& words) {
    Arguments command{"bash",
                      "-c",
                      R"(source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                         _repnet "$1"; echo "${COMPREPLY[*]}")",
                      "-",
                      source_path("packaging/completion.bash"),
                      build_path("bin/repnet")};
    command.insert(command.end(), words.begin(), words.end());
    return succeed(command);
  };
  EXPECT_EQ(complete({"ins"}), "inspect\n");
  EXPECT_EQ(complete({"watch", "--unt"}), "--until-complete\n");
  EXPECT_EQ(complete({"pack", "--outp"}), "--output\n");
}

}  // namespace
}  // namespace repnet::test

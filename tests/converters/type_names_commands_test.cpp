// What `types`, `pack` and `inspect` make of the names of entity types.

#include "converters/workbench.hpp"
#include "repnet/store.hpp"
#include "support/siso_xml.hpp"

namespace repnet::test {
namespace {

class NamedTypes : public Workbench {
 protected:
  [[nodiscard]] Outcome repnet(Arguments arguments) const {
    arguments.insert(arguments.end(), {"--type-names", xml});
    return run(program("repnet", arguments));
  }

  [[nodiscard]] std::string found(const std::string& query) const {
    std::string types;
    std::istringstream lines{repnet({"types", query}).out};
    for (std::string line; std::getline(lines, line);) types += line.substr(0, line.find(' ') + 1);
    return types;
  }

  std::filesystem::path xml = folder.write("siso.xml", siso_xml);
  std::filesystem::path box = write("box.obj", obj_box("hull", {-1.5, 0, -3}, {1.5, 2, 3}));
};

TEST_F(NamedTypes, AreFoundByWordsHoweverTheyArePartedOrByTheirFirstNumbers) {
  const std::string badgers =
      "1.1.222.1.2.0.0 1.1.222.1.2.1.0 1.1.222.1.2.1.2 1.1.222.1.2.2.0 1.1.222.1.2.3.0 "
      "1.1.222.1.2.10.0 ";
  EXPECT_EQ(found("B-72"), badgers);
  EXPECT_EQ(found("b72"), badgers);
  EXPECT_EQ(found("1.1.222.1.2"), badgers);
  EXPECT_EQ(found("ruritania LEGER"), "1.1.222.1.2.2.0 ");
  EXPECT_TRUE(contains(repnet({"types", "1.1.222.1.2.3.0"}).out, "B-72 Badger; deprecated"));
  EXPECT_EQ(repnet({"types", "zebra"}).status, 1);

  EXPECT_TRUE(contains(run(program("repnet", {"types", "B-72"})).err, "--type-names"));
  EXPECT_TRUE(contains(run(program("repnet", {"types", "1.2.3.4.5.6.7"})).out, "air platform"));
}

TEST_F(NamedTypes, PackWarnsOfATypeThatIsNotListedAndInspectNamesOneThatIs) {
  const Outcome slip = repnet({"pack", box, "-o", output, "--entity-type", "1.1.222.1.2.7.0"});
  EXPECT_EQ(slip.status, 0);
  EXPECT_TRUE(contains(slip.err, "nearest above it is 1.1.222.1.2.0.0 (B-72 Badger)"));

  const Outcome right = repnet({"pack", box, "-o", output, "--entity-type", "1.1.222.1.2.1.0"});
  EXPECT_FALSE(contains(right.err, "SISO"));
  EXPECT_TRUE(contains(right.out, "1.1.222.1.2.1.0 (B-72M)"));
  EXPECT_TRUE(contains(repnet({"inspect", output}).out, "1.1.222.1.2.1.0 (B-72M)"));
  EXPECT_TRUE(contains(run(program("repnet", {"inspect", output})).out, "(land platform)"));
}

TEST_F(NamedTypes, LsAddsThemToAScriptsRowsOnlyWhenItIsGivenTheFile) {
  ASSERT_EQ(repnet({"pack", box, "-o", output, "--entity-type", "1.1.222.1.2.1.0"}).status, 0);
  const std::string store = folder / "store";
  must(Store::open(store));
  ASSERT_EQ(run(program("repnet", {"load", "--store", store, output})).status, 0);

  EXPECT_TRUE(repnet({"ls", "--store", store}).out.ends_with("  B-72M\n"));
  EXPECT_TRUE(run(program("repnet", {"ls", "--store", store})).out.ends_with("  box\n"));
}

}  // namespace
}  // namespace repnet::test

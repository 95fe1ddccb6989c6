// repnet save and repnet load.

#include "rep_server/served.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/signing.hpp"
#include "support/ballast.hpp"
#include "support/process.hpp"

namespace repnet::test {
namespace {

class Library : public testing::Test {
 protected:
  static Outcome repnet(const Arguments& arguments) { return run(program("repnet", arguments)); }

  TempFolder folder;
  Store home = must(Store::open(folder / "home"));
  Representation tank = ballasted_tank({{5'000, 1}}, "1.1.222.1.2.1.0", "../Léclerc: \"A\"");
  Representation ship = ballasted_tank({{5'000, 2}}, "1.3.225.6.1.1.0", "Ship");
};

TEST_F(Library, MovesOnADiskIntoARunningServerWithItsSignatures) {
  const SigningKey vendor = must(SigningKey::generate());
  must(vendor.write(folder / "vendor.key", folder / "vendor.pub"));
  tank.root = must(vendor.sign(tank.root));
  for (const Representation& model : {tank, ship}) must(home.put_representation(model));

  ASSERT_EQ(
      repnet({"save", "--store", home.folder(), "--all", "-o", folder / "disk/models"}).status, 0);
  EXPECT_TRUE(read_rep(folder / ("disk/models/leclerc-a-" + to_string(tank.checksum()) + ".rep")));
  folder.write("disk/models/._ship.rep", "what macOS leaves");

  const Served server{{.trust = {folder / "vendor.pub"}}};
  const Outcome loaded = repnet({"load", "--store", server.store().folder(), folder / "disk",
                                 "--trust", folder / "vendor.pub"});
  EXPECT_EQ(loaded.status, 1);
  EXPECT_TRUE(contains(loaded.err, "ship-" + to_string(ship.checksum())));
  EXPECT_TRUE(contains(loaded.err, "1 of 2 models could not be loaded"));
  EXPECT_TRUE(eventually([&] { return server.serves(tank); }));
  EXPECT_EQ(must(server.store().pins()), std::vector{tank.checksum()});
}

TEST_F(Library, AModelThatIsPartialOrBrokenIsNamedAndTheRestAreMoved) {
  must(home.put_root(tank.root));
  must(home.put_representation(ship));

  const Outcome saved = repnet({"save", "--store", home.folder(), "--all", "-o", folder / "disk"});
  EXPECT_EQ(saved.status, 1);
  EXPECT_TRUE(contains(saved.err, "only part of it is held"));

  must(write_rep(folder / "disk/BROKEN.REP", with_broken_mesh(tank)));
  folder.write("disk/cut.rep", "not a model");
  const Store away = must(Store::open(folder / "away"));
  const Outcome loaded = repnet({"load", "--store", away.folder(), folder / "disk"});
  EXPECT_EQ(loaded.status, 1);
  for (const char* file : {"BROKEN.REP", "cut.rep"}) EXPECT_TRUE(contains(loaded.err, file));
  EXPECT_EQ(must(away.list()), std::vector{ship.checksum()});
}

}  // namespace
}  // namespace repnet::test

// repnet map.

#include "rep_server/served.hpp"
#include "rep_server/viewer.hpp"
#include "repnet/audit_log.hpp"
#include "repnet/signing.hpp"
#include "support/ballast.hpp"
#include "support/siso_xml.hpp"

namespace repnet::test {
namespace {

class Mapping : public testing::Test {
 protected:
  Mapping() {
    must(vendor.write(folder / "vendor.key", folder / "vendor.pub"));
    for (Representation* model : {&badger, &other}) {
      model->root = must(vendor.sign(model->root));
      must(store.put_representation(*model));
    }
    must(store.pin(other.checksum()));
  }

  [[nodiscard]] Outcome on_store(const std::string& command, Arguments arguments) const {
    arguments.insert(arguments.begin(), {command, "--store", store.folder()});
    return run(program("repnet", arguments));
  }

  /// What a new client that trusts only the vendor draws for the type, unless that is a stand-in.
  [[nodiscard]] std::optional<Checksum> drawn(ClientOptions options) const {
    options.trust = {folder / "vendor.pub"};
    options.stand_ins = StandIns::none;
    const Result<Root> root = Viewer{options}.fetch(std::nullopt, type);
    return root ? std::optional{root->checksum()} : std::nullopt;
  }

  const std::string type = "1.1.222.1.2.2.0";
  TempFolder folder;
  SigningKey vendor = must(SigningKey::generate());
  Store store = must(Store::open(folder / "store"));
  Representation badger = ballasted_tank({{5'000, 1}}, "1.1.222.1.2.1.0", "B-72");
  Representation other = ballasted_tank({{5'000, 2}}, type, "=Léclerc, \"A\"");
};

TEST_F(Mapping, BeatsAPinInARunningServerOnTheLanAndByHttpAndCanBeTakenAway) {
  must(AuditLog{store.folder()}.enable());
  const Served server{{.store = store.folder()}};
  const auto by_http = [&] { return drawn({.upstream = {server.url()}}); };
  ASSERT_EQ(by_http(), other.checksum());

  ASSERT_EQ(on_store("map", {type, "B-72"}).status, 0);
  EXPECT_TRUE(eventually([&] { return by_http() == badger.checksum(); }));
  EXPECT_EQ(drawn({.network = server.network()}), badger.checksum());

  EXPECT_EQ(on_store("map", {type, to_string(other.checksum()), "--remove"}).status, 1);
  ASSERT_EQ(on_store("map", {type, "B-72", "--remove"}).status, 0);
  EXPECT_TRUE(eventually([&] { return by_http() == other.checksum(); }));
  const std::string audited = read_text(store.folder() / "audit/changes.jsonl");
  EXPECT_TRUE(contains(audited, R"("action":"unmap")"));
  EXPECT_EQ(occurrences(audited, R"("name":"B-72","detail":")" + type), 2);
}

TEST_F(Mapping, OutlivesEvictionABackupAndTheIndex) {
  ASSERT_EQ(on_store("map", {type, "B-72"}).status, 0);
  ASSERT_EQ(on_store("gc", {"--quota", "1"}).status, 0);
  std::filesystem::copy(store.folder(), folder / "backup",
                        std::filesystem::copy_options::recursive);
  std::filesystem::remove(folder / "backup/index.sqlite");

  const Served server{{.store = folder / "backup"}};
  EXPECT_EQ(drawn({.network = server.network()}), badger.checksum());
}

TEST_F(Mapping, KeepsItsModelFromRemovalUnlessThatIsForced) {
  ASSERT_EQ(on_store("map", {type, "B-72"}).status, 0);
  EXPECT_TRUE(contains(on_store("ls", {type}).out, "mapped to 1 type"));

  EXPECT_TRUE(contains(on_store("rm", {"B-72"}).err, "is mapped to " + type));
  ASSERT_EQ(on_store("rm", {"B-72", "--force"}).status, 0);

  EXPECT_FALSE(contains(on_store("map", {}).out, type));
  EXPECT_TRUE(must(store.audit()).faults.empty());
}

TEST_F(Mapping, AnOldTableIsTakenAsFarAsItCanBeAndTheListReadsBack) {
  const std::string broken = "1.1.222.1.2.9.0";
  must(store.put_representation(with_broken_mesh(ballasted_tank({}, broken, "Broken"))));
  const auto table = folder.write("old.csv",
                                  "Model file;DIS type\r\n"
                                  "C:\\db\\tanks\\b72_good.flt;1.1.222.1.2.2.0\r\n"
                                  "leclerc_a/vehicle.toml;1 1 71 1 1 0 0\r\n"
                                  "missing.flt;1.1.71.1.2.0.0\r\n"
                                  "broken.flt;1.1.71.1.3.0.0\r\n"
                                  "B-72;1.1.71.1.1.0.0\r\n");

  const Outcome mapped = on_store("map", {"--map", table});

  EXPECT_EQ(mapped.status, 1);
  for (const char* words : {"old.csv:4: no model", "old.csv:5", "does not decode",
                            "old.csv:6: an earlier row", "3 of 5 rows"}) {
    EXPECT_TRUE(contains(mapped.err, words));
  }
  const Arguments named{"--type-names", folder.write("siso.xml", siso_xml)};
  const std::string list = on_store("map", named).out;
  EXPECT_EQ(list, "entity_type,model,name,type_name\n1.1.71.1.1.0.0," +
                      to_string(other.checksum()) +
                      ",\"'=Léclerc, \"\"A\"\"\",\"land platform, not listed\"\n" + type + "," +
                      to_string(badger.checksum()) + ",B-72,'=Blaireau <léger>\n");
  std::filesystem::remove(store.folder() / "mappings");
  EXPECT_EQ(on_store("map", {"--map", folder.write("list.csv", list)}).status, 0);
  EXPECT_EQ(on_store("map", named).out, list);
}

TEST_F(Mapping, ADamagedFileIsNamedStopsEvictionAndLeavesTheServerItsLastMappings) {
  ASSERT_EQ(on_store("map", {type, "B-72"}).status, 0);
  const Served server{{.store = store.folder()}};

  must(write_file(store.folder() / "mappings", as_bytes("1.1.222.1.2.2.0 6c1\n")));

  EXPECT_TRUE(eventually([&] { return contains(server.log(), "mappings:1"); }));
  EXPECT_EQ(drawn({.network = server.network()}), badger.checksum());
  EXPECT_TRUE(contains(on_store("gc", {"--quota", "1"}).err, "mappings:1"));
  EXPECT_EQ(must(store.audit()).faults.size(), 1);
}

}  // namespace
}  // namespace repnet::test

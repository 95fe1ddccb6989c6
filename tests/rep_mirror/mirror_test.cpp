#include "repnet/mirror/mirror.hpp"

#include "rep_mirror/folder_view.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"

namespace repnet::mirror {
namespace {

using namespace test;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

constexpr const char* tank_type = "1.1.222.1.2.1.0";
constexpr const char* truck_type = "1.1.225.6.0.0.0";

class FixedSource : public Source {
 public:
  void offer(std::string_view type, const Representation& model,
             Match::Kind kind = Match::Kind::exact) {
    offered[must(EntityType::parse(type))].push_back({model.checksum(), kind});
    models.insert_or_assign(model.checksum(), model);
  }

  Candidates candidates(const Rows& /*listed*/, Time /*now*/) override { return offered; }

  std::optional<Root> root_of(Checksum checksum) override {
    return models.contains(checksum) ? std::optional{models.at(checksum).root} : std::nullopt;
  }

  Result<Representation> fetch(const Root& root) override {
    ++fetches;
    if (is_cut_off) return Error{Errc::network, "server", "it is away", "wait"};
    return models.at(root.checksum());
  }

  [[nodiscard]] bool has_ended() const override { return false; }
  Result<> outcome() const override { return {}; }

  Candidates offered;
  std::map<Checksum, Representation> models;
  int fetches = 0;
  bool is_cut_off = false;
};

class Mirroring : public testing::Test {
 protected:
  /// One run of the program.
  Result<> run() {
    Mirror mirror = must(Mirror::open(options));
    mirror.update(source, now);
    return mirror.outcome();
  }

  [[nodiscard]] Listed row(const std::string& type) const { return listed_in(folder).at(type); }

  TempFolder parent;
  fs::path folder = parent / "models";
  std::string log;
  int changes = 0;
  MirrorOptions options{
      .folder = folder,
      .format = "flt",
      .on_change = [this] { return ++changes, Result<>{}; },
      .log = [this](Severity, std::string_view line) { log.append(line) += '\n'; }};
  FixedSource source;
  Time now{};
  Representation tank = ballasted_tank({}, tank_type, "T-72 tank");
  Representation other = ballasted_tank({}, tank_type, "Other");
};

TEST_F(Mirroring, ListsEachTypeThatWasAskedForAndWritesASharedModelOnce) {
  source.offer(truck_type, tank);
  source.offer("1.1.0.1.0.0.0", tank, Match::Kind::stand_in);

  must(run());

  const std::string checksum = to_string(tank.checksum());
  const std::string rest = ",t_72_tank_" + checksum + ".flt,T-72 tank," + checksum;
  EXPECT_EQ(read_text(folder / "models.csv"),
            "entity_type,file,name,checksum,stand_in\n1.1.0.1.0.0.0" + rest + ",true\n" +
                truck_type + rest + ",false\n");
  EXPECT_EQ(source.fetches, 1);
  EXPECT_EQ(changes, 1);
  EXPECT_TRUE(contains(log, "which leaves out infrared skins"));
}

TEST_F(Mirroring, ARestartWritesNothingAndRunsNoCommandEvenAfterTheFilesAreTouched) {
  source.offer(tank_type, tank);
  must(run());
  fs::last_write_time(folder / row(tank_type).file, fs::file_time_type::clock::now() - 1h);
  const auto before = times_in(folder);

  must(run());

  EXPECT_EQ(times_in(folder), before);
  EXPECT_EQ(source.fetches, 1);
  EXPECT_EQ(changes, 1);
}

TEST_F(Mirroring, FilesThatACrashLeftUnrecordedAreKeptAsTheyAre) {
  source.offer(tank_type, tank);
  must(run());
  fs::remove(folder / "models.csv");
  fs::remove(folder / ".repnet-mirror/ledger.json");
  auto before = times_in(folder);

  must(run());

  before["models.csv"] = fs::last_write_time(folder / "models.csv");
  EXPECT_EQ(times_in(folder), before);
}

TEST_F(Mirroring, AnImageOrATableThatIsRemovedComesBack) {
  source.offer(tank_type, tank);
  Mirror mirror = must(Mirror::open(options));
  mirror.update(source, now);
  const auto before = times_in(folder);
  for (const auto& [name, time] : before) {
    if (name.ends_with(".rgb") || name.ends_with(".csv")) fs::remove(folder / name);
  }

  mirror.update(source, now + 10s);

  EXPECT_EQ(times_in(folder).size(), before.size());
  EXPECT_EQ(changes, 2);
}

TEST_F(Mirroring, AUsersFileOfAModelsNameIsLeftAloneAndSoIsOneThatTheyChanged) {
  options.prune = true;
  const std::string taken = "t_72_tank_" + to_string(tank.checksum()) + ".flt";
  parent.write("models/" + taken, "mine");
  source.offer(tank_type, tank);
  must(run());
  const std::string second = row(tank_type).file;
  parent.write("models/" + second, "edited");

  must(run());

  EXPECT_EQ(read_text(folder / taken), "mine");
  EXPECT_EQ(read_text(folder / second), "edited");
  EXPECT_GT(fs::file_size(folder / row(tank_type).file), 1000);
  EXPECT_TRUE(contains(log, "somebody has changed it"));
}

TEST_F(Mirroring, AUsersTableOrLinkIsRefused) {
  parent.write("models/models.csv", "entity_type,file,name,checksum,stand_in\n");
  EXPECT_TRUE(fails(Mirror::open(options), Errc::conflict, "did not write"));

  fs::remove(folder / "models.csv");
  fs::create_symlink(parent / "elsewhere", folder / "models.csv");
  EXPECT_TRUE(fails(Mirror::open(options), Errc::conflict, "did not write"));
}

TEST_F(Mirroring, ATableThatIsEditedMeanwhileIsLeftAloneUntilItIsMovedAway) {
  Mirror mirror = must(Mirror::open(options));
  mirror.update(source, now);
  parent.write("models/models.csv", "edited");
  source.offer(tank_type, tank);

  mirror.update(source, now);
  EXPECT_EQ(read_text(folder / "models.csv"), "edited");
  EXPECT_TRUE(fails(mirror.outcome(), Errc::conflict));

  fs::remove(folder / "models.csv");
  mirror.update(source, now + 10s);
  EXPECT_EQ(row(tank_type).name, "T-72 tank");
  EXPECT_TRUE(mirror.outcome());
}

TEST_F(Mirroring, ASecondMirrorIsRefusedUntilTheFirstHasGone) {
  {
    const Mirror first = must(Mirror::open(options));
    EXPECT_TRUE(fails(Mirror::open(options), Errc::conflict, "another mirror"));
  }
  EXPECT_TRUE(Mirror::open(options));
}

TEST_F(Mirroring, ADamagedLedgerIsAnErrorAtEveryLength) {
  source.offer(tank_type, tank);
  must(run());
  const std::string ledger = read_text(folder / ".repnet-mirror/ledger.json");
  for (std::size_t length = 0; length < ledger.size(); length += 37) {
    parent.write("models/.repnet-mirror/ledger.json", ledger.substr(0, length));
    EXPECT_TRUE(fails(Mirror::open(options), Errc::malformed, "ledger.json"));
  }
}

TEST_F(Mirroring, NoNameLeavesTheFolder) {
  int number = 0;
  for (const std::string name :
       {"../../up", "/etc/passwd", "..", "-rf", "C:\\x", "CON", "танк", "a\nb"})
    source.offer("1.1.0.1.0.0." + std::to_string(++number), ballasted_tank({}, tank_type, name));

  must(run());

  EXPECT_EQ(times_in(parent.path()).size(), 1);
  EXPECT_EQ(listed_in(folder).size(), number);
  for (const auto& [type, listed] : listed_in(folder)) {
    EXPECT_EQ(listed.file.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_"),
              listed.file.size() - 4);
    EXPECT_TRUE(fs::is_regular_file(folder / listed.file));
  }
}

TEST_F(Mirroring, ABadModelIsReportedOnceAndTheNextBestAndTheRestAreListed) {
  const Representation broken = with_broken_mesh(tank);
  source.offer(tank_type, broken, Match::Kind::named);
  source.offer(tank_type, other, Match::Kind::stand_in);
  source.offer(truck_type, tank);
  Mirror mirror = must(Mirror::open(options));

  mirror.update(source, now);
  mirror.update(source, now + 1h);

  EXPECT_EQ(row(tank_type).name, "Other");
  EXPECT_EQ(row(truck_type).name, "T-72 tank");
  EXPECT_EQ(source.fetches, 3);
  EXPECT_TRUE(contains(log, to_string(broken.checksum()) + " (T-72 tank): it is left out"));
  EXPECT_TRUE(fails(mirror.outcome(), Errc::io, to_string(broken.checksum())));
}

TEST_F(Mirroring, ATypeKeepsItsModelUntilTheNewOneIsWrittenAndLosesItsRowWithTheSource) {
  source.offer(tank_type, tank);
  Mirror mirror = must(Mirror::open(options));
  mirror.update(source, now);
  const std::string old_file = row(tank_type).file;
  source.offered.clear();
  source.offer(tank_type, other);

  source.is_cut_off = true;
  mirror.update(source, now);
  EXPECT_EQ(row(tank_type).file, old_file);

  source.is_cut_off = false;
  mirror.update(source, now + 1min);
  EXPECT_EQ(row(tank_type).name, "Other");
  EXPECT_TRUE(mirror.outcome());

  source.offered.clear();
  mirror.update(source, now + 1min);
  EXPECT_TRUE(listed_in(folder).empty());
  EXPECT_TRUE(fs::exists(folder / old_file));
}

TEST_F(Mirroring, PruningWaitsForTheCommandAndRemovesOnlyTheMirrorsUnlistedFiles) {
  options.prune = true;
  parent.write("models/mine.flt", "mine");
  source.offer(tank_type, tank);
  must(run());
  const std::size_t count = times_in(folder).size();
  const fs::path old_file = folder / row(tank_type).file;
  source.offered.clear();
  source.offer(tank_type, other);

  options.on_change = [] { return Result<>{Error{Errc::io, "command", "it failed", "mend it"}}; };
  EXPECT_TRUE(fails(run(), Errc::io, "it failed"));
  EXPECT_TRUE(fs::exists(old_file));

  options.on_change = [this] { return ++changes, Result<>{}; };
  must(run());
  EXPECT_EQ(changes, 2);
  EXPECT_FALSE(fs::exists(old_file));
  EXPECT_EQ(times_in(folder).size(), count);
}

TEST_F(Mirroring, TrustAlsoAppliesToWhatAnEarlierRunWrote) {
  const SigningKey key = must(SigningKey::generate());
  tank.root = must(key.sign(tank.root));
  source.offer(tank_type, tank);
  source.offer(truck_type, other);
  must(run());

  options.trust.add(key.public_key(), "vendor");
  must(run());

  EXPECT_EQ(listed_in(folder).size(), 1);
  EXPECT_EQ(row(tank_type).name, "T-72 tank");
  EXPECT_EQ(source.fetches, 2);
  EXPECT_TRUE(contains(log, "it is not signed"));
}

TEST_F(Mirroring, AnotherFormatIsWrittenAnew) {
  source.offer(tank_type, tank);
  must(run());
  options.format = "glb";
  must(run());

  EXPECT_TRUE(read_text(folder / row(tank_type).file).starts_with("glTF"));
}

TEST(MirrorCommandLine, IsToldTheFolderAndItsFailureAndItsHangingAreErrors) {
  const TempFolder parent;
  const fs::path folder = parent.write("a $(b); 'c/kept", "").parent_path();

  must(run_command("echo ran > \"$REPNET_MIRROR/kept\"", folder, 1min));

  EXPECT_EQ(read_text(folder / "kept"), "ran\n");
  EXPECT_TRUE(fails(run_command("exit 3", folder, 1min), Errc::io, "status 3"));
  EXPECT_TRUE(fails(run_command("sleep 1000", folder, 50ms), Errc::io, "stopped after"));
}

}  // namespace
}  // namespace repnet::mirror

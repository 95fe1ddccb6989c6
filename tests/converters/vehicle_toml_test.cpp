#include <fmt/format.h>
#include <toml++/toml.h>

#include <glm/trigonometric.hpp>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "converters/workbench.hpp"
#include "repnet/text_file.hpp"

// The fixtures have z up and y forward, so a point (x, y, z) is (-x, z, y) in model axes.

namespace repnet::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view model_table =
    "[model]\nfile = 'tank.obj'\nunits = 'cm'\nup = 'z'\nforward = 'y'\n";

constexpr std::string_view every_key = R"(name = "Char léger"
version = "2.1"
vendor = "Atelier"
licence = "CC0-1.0"
entity_type = ["1.1.71.1.1.0.0", "1:1:71:1:2:0:0"]

[model]
file = "tank.obj"
units = "cm"
up = "z"
forward = "y"
exclude = ["shadow*"]
accept = ["dropped_lines"]
siblings = false
derive_states = false

[[state]]
name = "open"
file = "tank.obj"
infrared = "tank.obj"
show = ["hull"]
hide = ["lid"]
when = ["frozen", 23]
priority = 5
skip = false

[[part]]
name = "hatch"
nodes = ["lid"]
class = "hatch"
parent = "turret"
pivot = [0, -50, 200]
fixed = false

[[part.joint]]
metric = "position"
kind = "turn"
axis = [1, 0, 0]
scale = 90
rest = 0
min = 0
max = 1
idle_rate = 0

[[channel]]
name = "hatch_open"
unit = "share"
number = 4
min = 0
max = 1
initial = 0.5
part = "hatch"

[[marking]]
position = [100, 0, 150]
direction = [1, 0, 0]
up = [0, 0, 1]
part = "turret"
height_m = 0.25
colour = [1, 1, 0]
)";

class VehicleToml : public Workbench {
 protected:
  VehicleToml() {
    write("tank.obj", obj_box("hull", {-200, -300, 0}, {200, 300, 100}) +
                          obj_box("Turret", {-100, -100, 100}, {100, 100, 200}) +
                          obj_box("Gun", {-10, 100, 140}, {10, 400, 160}) +
                          obj_box("lid", {-50, -50, 200}, {50, 50, 210}) +
                          obj_box("shadow", {-200, -300, -2}, {200, 300, -1}));
  }

  [[nodiscard]] fs::path with(std::string_view tables) const {
    return write("vehicle.toml", fmt::format("{}{}", model_table, tables));
  }

  /// The verdict of python-jsonschema, which owes nothing to repnet's reader.
  [[nodiscard]] Outcome validate(const std::vector<std::string>& texts) const {
    Arguments arguments{"jsonschema"};
    for (const std::string& text : texts) {
      std::ostringstream json;
      json << toml::json_formatter{toml::parse(text)};
      arguments.insert(arguments.end(),
                       {"-i", folder.write(fmt::format("{}.json", arguments.size()), json.str())});
    }
    arguments.push_back(source_path("converters/vehicle.schema.json"));
    return run(arguments);
  }

  [[nodiscard]] Outcome init(Arguments flags = {}) const {
    flags.insert(flags.begin(),
                 {"init", folder / "in/tank.obj", "--units", "cm", "--up", "z", "--forward", "y"});
    return run(program("repnet-convert", flags));
  }
};

TEST_F(VehicleToml, EveryKeyReachesThePackage) {
  write("tank_destroyed.obj", obj_box("hull", {0, 0, 0}, {100, 100, 100}));
  const Packed packed = pack(write("vehicle.toml", every_key));
  const Description& description = packed.description();

  EXPECT_EQ(packed.warnings(), "");
  EXPECT_EQ(fmt::format("{}|{}|{}|{}", description.name, description.version, description.vendor,
                        description.licence),
            "Char léger|2.1|Atelier|CC0-1.0");
  EXPECT_EQ(to_string(description.entity_types.at(1)), "1.1.71.1.2.0.0");
  EXPECT_TRUE(near(packed.report.extent_m, {7, 4, 2.1}));

  EXPECT_EQ(packed.states(), "intact=48 open=36");
  EXPECT_EQ(description.states.size(), 2U);
  EXPECT_EQ(description.state_for(1U << 23), 1U);
  EXPECT_EQ(packed.state("open").priority, 5);
  EXPECT_FALSE(packed.state("open").infrared_levels.empty());

  EXPECT_EQ(packed.parts(), "Turret=4096 Turret/Gun=4416 Turret/hatch=3232");
  EXPECT_TRUE(near(packed.part("hatch").pivot, {0, 2, -0.5}));
  const Joint& joint = packed.part("hatch").joints.at(0);
  EXPECT_TRUE(near(joint.axis, {-1, 0, 0}));
  EXPECT_FLOAT_EQ(joint.scale, glm::radians(90.0F));
  EXPECT_EQ(joint.limits, (Range{0, 1}));

  EXPECT_EQ(description.channels.at(0),
            (Channel{4, "hatch_open", "share", {0, 1}, 0.5F, PartIndex{2}}));
  EXPECT_EQ(description.markings.at(0),
            (Marking{{PartIndex{0}, {-1, 1.5, 0}, {-1, 0, 0}}, {0, 1, 0}, 0.25F, {1, 1, 0}}));
}

TEST_F(VehicleToml, GivesOneResultHoweverItIsSaved) {
  const Checksum clean = pack(write("vehicle.toml", every_key)).vehicle.checksum();
  for (const auto& [how, bytes] : as_people_save(every_key)) {
    EXPECT_EQ(pack(write("vehicle.toml", bytes)).vehicle.checksum(), clean) << how;
  }
}

TEST_F(VehicleToml, ReadsAnEntityTypeHoweverItIsWritten) {
  for (const char* type : {"'1.1.222.1.2.1.0'", "'1:1:222:1:2:1:0'", "'1, 1, 222, 1, 2, 1, 0'",
                           "'1-1-222-1-2-1-0'", "'1 1 222 1 2 1 0'", "[1, 1, 222, 1, 2, 1, 0]"}) {
    const Packed packed =
        pack(write("vehicle.toml", fmt::format("entity_type = {}\n{}", type, model_table)));
    EXPECT_EQ(to_string(packed.description().entity_types.at(0)), "1.1.222.1.2.1.0") << type;
  }
}

TEST_F(VehicleToml, FindsAModelNamedAsOnWindows) {
  write("Models/tank two.obj", obj_box("hull", {-2, 0, -3}, {2, 1, 3}));
  for (const char* name :
       {R"('models\TANK TWO.obj')", R"("models\tank two.obj")", R"('D:\db\Models\tank two.obj')"}) {
    EXPECT_EQ(pack(write("vehicle.toml", fmt::format("[model]\nfile = {}", name))).states(),
              "intact=12");
  }
}

TEST_F(VehicleToml, OverridesNamesAndYieldsToOptions) {
  const fs::path source = with(
      "[[part]]\nname = 'Turret'\nclass = 'radar'\npivot = [10, 20, 30]\n"
      "[[part]]\nname = 'Gun'\nfixed = true\n");
  options.metres_per_unit = 0.02;
  const Packed packed = pack(source);
  EXPECT_EQ(packed.parts(), "Turret=5376");
  EXPECT_TRUE(near(packed.part("Turret").pivot, {-0.2, 0.6, 0.4}));
}

TEST_F(VehicleToml, ShowsAStatesOwnNodesInThatStateOnly) {
  EXPECT_EQ(pack(with("[[state]]\nname = 'destroyed'\nshow = 'shadow'\nhide = ['Turret', 'Gun']"))
                .states(),
            "intact=48 destroyed=36");
}

TEST_F(VehicleToml, NamesTheLineOfAMistake) {
  for (const auto& [tables, words] : std::vector<std::pair<const char*, const char*>>{
           {"exlude = []", ":6: unknown key 'exlude'; did you mean 'exclude'?"},
           {"accept = dropped_lines", ":6: this is not valid TOML"},
           {"[[part]]\nname = 'Gun'\npivot = [1, 2]", ":8: the value of 'pivot'"},
           {"[[part]]\nname = 'Gun'\npivot = [1, '2', 3]", ":8: the value of 'pivot' is in quotes"},
           {"[[zone]]\nname = 'Gun'\nemissivity = '0.9'", "to 1, with no quotes"},
           {"siblings = 'false'", "give true or false, with no quotes"},
           {"[[part]]\nname = 'Gun'\nclass = 4429", ":8: 4429 is not a DIS part class"},
           {"[[part]]\nname = 'Gun'\nparent = 'turet'", ":6: there is no part named 'turet'"},
           {"[[part]]\nname = 'Gun'\nparent = 'Gun'", ":6: the parents of part 'Gun' form a loop"},
           {"[[state]]\nname = 'damaged'", ":6: state 'damaged' has no look"},
           {"[[state]]\nname = 'damaged'\nfile = 'bent.obj'", ":8: 'bent.obj' was not found"},
           {"[[state]]\nname = 'damaged'\nhide = 'lidd'", "did you mean 'lid'?"},
       }) {
    const auto result = attempt(with(tables));
    ASSERT_FALSE(result) << tables;
    EXPECT_TRUE(contains(result.error().message(), words));
  }
}

TEST_F(VehicleToml, InitWritesAFileThatPacksAsTheModelDoes) {
  write("tank_damaged.obj", read_text(folder / "in/tank.obj"));
  write("tank_ir.obj", read_text(folder / "in/tank.obj"));
  ASSERT_EQ(init({"--entity-type", "1.1.0.1.0.0.0", "--exclude", "shadow"}).status, 0);
  const std::string text = read_text(folder / "in/vehicle.toml");
  EXPECT_TRUE(contains(text, "# pivot = [0, 100, 150]  # Guessed"));
  EXPECT_TRUE(contains(text, "infrared = \"tank_ir.obj\""));
  const Checksum drafted = pack("vehicle.toml").vehicle.checksum();

  options.entity_types = {must(EntityType::parse("1.1.0.1.0.0.0"))};
  options.exclude = {"shadow"};
  options.metres_per_unit = 0.01;
  options.up = convert::Axis::z;
  options.forward = convert::Axis::y;
  EXPECT_EQ(pack("tank.obj").vehicle.checksum(), drafted);
}

TEST_F(VehicleToml, InitReplacesCorrectionsOnlyByForce) {
  const fs::path file = write("vehicle.toml", "# Mine\n");
  EXPECT_TRUE(contains(init().err, "--force"));
  EXPECT_EQ(read_text(file), "# Mine\n");
  EXPECT_EQ(init({"--force"}).status, 0);
  EXPECT_TRUE(contains(read_text(file), "[model]"));
}

TEST_F(VehicleToml, TheSchemaPassesTheSamplesTheManualAndWhatInitWrites) {
  REPNET_REQUIRE(is_installed("jsonschema"), "the package python3-jsonschema");
  std::vector<std::string> texts{std::string{every_key}, init({"-o", "-"}).out};
  for (const char* sample : {"tank", "helicopter", "ship", "jet", "missile", "soldier"}) {
    texts.push_back(read_text(source_path("samples") / sample / "vehicle.toml"));
  }
  const std::string manual =
      read_text(source_path("docs/vehicle-toml.md")) + read_text(source_path("docs/appearance.md"));
  std::string examples;
  for (std::size_t at = 0; (at = manual.find("```toml\n", at)) != std::string::npos;) {
    at += std::string_view{"```toml\n"}.size();
    examples += manual.substr(at, manual.find("```", at) - at);
  }
  texts.push_back(examples);
  const Outcome verdict = validate(texts);
  EXPECT_EQ(verdict.status, 0) << verdict.err;
}

TEST_F(VehicleToml, TheSchemaRefusesMistakes) {
  REPNET_REQUIRE(is_installed("jsonschema"), "the package python3-jsonschema");
  const std::string model{model_table};
  const Outcome verdict =
      validate({"name = 'x'", model + "exlude = []", model + "[[part]]\nname = 'a'\npivot = [1, 2]",
                "entity_type = '1.1.222'\n" + model});
  EXPECT_EQ(verdict.status, 1);
  for (const char* words : {"'model' is a required", "'exlude' was unexpected",
                            "[1, 2] is too short", "'1.1.222' is not valid"}) {
    EXPECT_TRUE(contains(verdict.err, words));
  }
}

TEST_F(VehicleToml, TheSchemaHasTheKeysAndChoicesThatTheReaderHas) {
  const auto schema =
      nlohmann::json::parse(read_text(source_path("converters/vehicle.schema.json")));
  // The reader's answer to a word that it does not know ends with a list of those that it does.
  const auto offered = [&](const fs::path& source, std::string_view lead) {
    const std::string remedy = attempt(source).error().remedy;
    const auto words =
        split(std::string_view{remedy}.substr(remedy.find(lead) + lead.size()), ", ");
    return std::set<std::string>(words.begin(), words.end());
  };
  const auto keys = [](const nlohmann::json& table) {
    std::set<std::string> names;
    for (const auto& property : table.at("properties").items()) names.insert(property.key());
    return names;
  };
  const nlohmann::json& tables = schema.at("definitions");
  EXPECT_EQ(offered(with("[odd]"), "table are"), keys(schema));
  EXPECT_EQ(offered(with("odd = 1"), "table are"), keys(tables.at("model")));
  EXPECT_EQ(offered(with("[[part]]\njoint = {odd = 1}"), "table are"), keys(tables.at("joint")));
  for (const std::string name :
       {"state", "part", "channel", "marking", "zone", "sound", "effect", "reflector", "reflection",
        "switch", "livery", "light", "station", "clip", "posture"}) {
    EXPECT_EQ(offered(with("[[" + name + "]]\nodd = 1"), "table are"), keys(tables.at(name)));
  }
  const auto choices = [&](const char* place) {
    return tables.at(nlohmann::json::json_pointer{place}).get<std::set<std::string>>();
  };
  EXPECT_EQ(offered(with("accept = 'odd'"), "one of"), choices("/warning/enum"));
  EXPECT_EQ(offered(with("[[part]]\nname = 'a'\njoint = {metric = 'odd'}"), "one of"),
            choices("/joint/properties/metric/enum"));
}

}  // namespace
}  // namespace repnet::test

#include <fmt/format.h>

#include "converters/flightgear_files.hpp"
#include "converters/workbench.hpp"
#include "repnet/convert/batch.hpp"

namespace repnet::test {
namespace {

class BatchDiscovery : public Workbench {
 protected:
  BatchDiscovery() {
    batch.pack = options;
    batch.no_pictures = true;
  }

  /// Each lies elsewhere, or they would be merged as repeated triangles.
  void model(const std::string& name) { write(name, ac_model({{"piece", ++models}})); }

  void xml(const std::string& name, const std::string& content, std::string_view include = "") {
    write(name, property_list(content, include));
  }

  /// Runs the batch, and returns "source=status" for each vehicle.
  std::string convert() {
    report = must(convert::convert_batch(folder / "in", folder / "out", batch));
    std::string outcomes;
    for (const convert::BatchEntry& entry : report.entries) {
      outcomes += fmt::format(" {}={}", entry.source.string(), to_string(entry.status));
    }
    return outcomes.erase(0, 1);
  }

  [[nodiscard]] std::string text() const { return to_text(report, convert::Detail::problems); }

  /// "state=file" for each sibling of a model among these empty files.
  [[nodiscard]] std::string siblings(std::initializer_list<std::string> names) const {
    const TempFolder place;
    for (const std::string& name : names) place.write(name + ".ive", "");
    std::string found;
    for (const auto& [state, file] : convert::state_siblings(place / (*names.begin() + ".ive"))) {
      found += fmt::format(" {}={}", state, file.stem().string());
    }
    return found.erase(0, 1);
  }

  void airliner() {
    model("jet/Models/jet.ac");
    xml("jet/main.xml", "<path>Models/jet.ac</path>");
    for (const char* name : {"Aer", "default", "Zed"}) {
      xml(fmt::format("jet/jet-{}.xml", name), "", "main.xml");
    }
  }

  double models = 0;
  convert::BatchOptions batch;
  convert::BatchReport report;
};

TEST_F(BatchDiscovery, AnAircraftIsOneVehicleWhateverItsSubModelsAndSparePieces) {
  for (const char* name : {"body", "wheels", "light/red", "light/unused"}) {
    model(fmt::format("c208/{}.ac", name));
    xml(fmt::format("c208/{}.xml", name),
        element("path", std::filesystem::path{name}.filename().string() + ".ac"));
  }
  xml("c208/wheels-hot.xml", "<path>wheels.ac</path>");
  xml("c208/whole.xml",
      sub_model("body.xml") + sub_model("wheels.xml") + sub_model("light/red.xml"));
  xml("c208/sound.xml", "<fx><engine><path>engine.wav</path></engine></fx>");
  model("c208/light_tug.ac");
  model("c208/Lamps/flash.ac");
  model("c208/NavLights.ac");

  EXPECT_EQ(convert(), "c208/light_tug.ac=converted c208/whole.xml=converted");
  EXPECT_EQ(report.entries[1].report.states[0].triangles, 3U);
  EXPECT_TRUE(contains(text(), "'light/unused.xml', 'wheels-hot.xml'"));

  write("c208/light/red.ac", ac_model({{"lens"}, {"rim", 2}}));
  EXPECT_EQ(convert(), "c208/light_tug.ac=unchanged c208/whole.xml=converted");
}

TEST_F(BatchDiscovery, OneLiveryIsPackedAndTheRestOnRequest) {
  airliner();
  EXPECT_EQ(convert(), "jet/jet-default.xml=converted");
  EXPECT_TRUE(contains(text(), "not packed: 'jet-Aer.xml', 'jet-Zed.xml'"));

  batch.map = folder.write("map.csv", "jet.ac,1.2.0.1.0.0.0\njet-Zed,1.2.0.2.0.0.0\n");
  EXPECT_EQ(convert(), "jet/jet-Zed.xml=converted jet/jet-default.xml=converted");
  EXPECT_TRUE(report.warnings.empty()) << text();

  batch.map.clear();
  batch.pack.strict = true;
  EXPECT_EQ(convert(), "jet/jet-default.xml=failed");
  batch.all = true;
  EXPECT_EQ(convert(),
            "jet/jet-Aer.xml=converted jet/jet-Zed.xml=converted jet/jet-default.xml=converted");
}

TEST_F(BatchDiscovery, AModelWithItsXmlBesideItKeepsItsNameAndNoticesNewXml) {
  model("jeep.ac");
  model("jeep_destroyed.ac");
  EXPECT_EQ(convert(), "jeep.ac=converted");
  xml("army.xml", "<path>jeep.ac</path><offsets><z-m>1</z-m></offsets>");
  EXPECT_EQ(convert(), "jeep.ac=converted");
  EXPECT_EQ(convert(), "jeep.ac=unchanged");
}

TEST_F(BatchDiscovery, XmlAboveItsModelTakesThatModelsStates) {
  model("Models/tank.ac");
  write("Models/tank_destroyed.ac", ac_model({{"hull"}, {"lid", 2}}));
  xml("tank.xml", "<path>Models/tank.ac</path><offsets><z-m>3</z-m></offsets>");
  EXPECT_EQ(convert(), "tank.xml=converted");
  const Packed tank = pack("tank.xml");
  EXPECT_EQ(tank.states(), "intact=1 destroyed=2");
  EXPECT_NEAR(tank.finest("destroyed").mesh->bounds().min.y, 3, 0.01) << "where the tank stood";
}

TEST_F(BatchDiscovery, XmlThatLoopsOrIsBrokenFailsRatherThanVanishes) {
  model("body.ac");
  xml("a.xml", "<path>body.ac</path>" + sub_model("b.xml"));
  xml("b.xml", sub_model("a.xml"));
  write("cut.xml", "<PropertyList><path>x.ac");
  EXPECT_EQ(convert(), "body.ac=failed cut.xml=failed");
  EXPECT_TRUE(contains(text(), "form a loop"));
}

TEST_F(BatchDiscovery, AnInfraredSkinServesEveryPaintButNoOtherVehicle) {
  EXPECT_EQ(siblings({"bmp2_desert_good", "bmp2_ir_good", "bmp2_winter_good", "bmp2_desert_damaged",
                      "bmp2_ir_damaged", "bmp2_winter_destroyed"}),
            "damaged=bmp2_desert_damaged damaged_ir=bmp2_ir_damaged ir=bmp2_ir_good");
  EXPECT_EQ(siblings({"bmp2_desert_good", "bmp2_ir", "bmp2_ir_desert_good"}),
            "ir=bmp2_ir_desert_good");
  EXPECT_EQ(siblings({"bmp2_iraq_good", "bmp2_ir_good"}), "ir=bmp2_ir_good");
  EXPECT_EQ(siblings({"t72_plough", "t72", "t72_ir"}), "");
  EXPECT_EQ(siblings({"truck_fuel", "truck_cargo", "truck_ir"}), "");
  EXPECT_EQ(siblings({"bmp2_desert_good", "bmp2_winter_ir", "bmp3_ir_good"}), "");

  model("bmp2_desert_good.ac");
  model("bmp2_ir_good.ac");
  EXPECT_EQ(convert(), "bmp2_desert_good.ac=converted");
  EXPECT_TRUE(report.entries[0].report.states[0].infrared);
  EXPECT_EQ(report.entries[0].report.name, "bmp2_desert");
}

}  // namespace
}  // namespace repnet::test

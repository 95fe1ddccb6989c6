#include <set>

#include "converters/workbench.hpp"
#include "repnet/convert/batch.hpp"

namespace repnet::test {
namespace {

namespace fs = std::filesystem;

class BatchHtml : public Workbench {
 protected:
  BatchHtml() { batch.pack = options; }

  void tank(const std::string& name, float length_m = 6) const {
    write(name, obj_box("hull", {-1.5, 0, -length_m / 2}, {1.5, 1.5, length_m / 2}) +
                    obj_box("turret", {-0.5, 1.5, -1}, {0.5, 2.5, 2}));
  }

  /// A viewer that is a shell script.
  void use_viewer(const std::string& script) {
    batch.viewer = folder.write("viewer", "#!/bin/sh\n" + script + "\n");
    fs::permissions(batch.viewer, fs::perms::owner_exec, fs::perm_options::add);
  }

  /// Runs the batch, and returns the page.
  std::string convert() {
    report = must(convert::convert_batch(folder / "in", folder / "out", batch));
    return read_text(folder / "out/report.html");
  }

  convert::BatchOptions batch;
  convert::BatchReport report;
};

TEST_F(BatchHtml, ShowsAVehicleAtRestMovedAndDestroyed) {
  tank("tank.obj");
  const std::string page = convert();

  EXPECT_EQ(report.why_no_pictures, "");
  std::set<std::string> pictures;
  for (const convert::ReportPicture& picture : report.entries.at(0).pictures) {
    EXPECT_TRUE(contains(page, "<img src=\"" + picture.file.string()));
    EXPECT_TRUE(
        pictures.insert(read_text(folder / "out" / picture.file)).first->starts_with("\x89PNG"));
  }
  EXPECT_EQ(pictures.size(), 3U) << "each differs from the others";
}

TEST_F(BatchHtml, DrawsOnlyWhatIsNewAndDeletesWhatIsOld) {
  use_viewer("printf x >> \"$0.calls\"; : > \"$4\"");
  const auto calls = [&] { return read_text(folder / "viewer.calls").size(); };
  tank("tank.obj");
  convert();
  EXPECT_EQ(calls(), 3U);
  EXPECT_TRUE(contains(convert(), "<img"));
  EXPECT_EQ(calls(), 3U);

  tank("tank.obj", 7);
  convert();
  EXPECT_EQ(calls(), 6U);
  EXPECT_EQ(std::distance(fs::directory_iterator{folder / "out/report-pictures"}, {}), 3);
}

TEST_F(BatchHtml, SaysWhyItHasNoPicturesAndStillConverts) {
  tank("tank.obj");
  batch.viewer = folder / "absent";
  EXPECT_TRUE(contains(convert(), "Pictures cannot be drawn on this machine"));
  EXPECT_EQ(report.count(convert::BatchEntry::Status::converted), 1U);

  use_viewer("echo chatter; echo 'OpenGL cannot draw' >&2; exit 1");
  const std::string page = convert();
  EXPECT_TRUE(contains(page, "on this machine: OpenGL cannot draw"));
  EXPECT_FALSE(contains(page, "<img"));

  use_viewer("exec sleep 100");
  batch.pack.assemble.limits.importer_seconds = 5;
  EXPECT_TRUE(contains(convert(), "was stopped after 5 s"));
}

TEST_F(BatchHtml, PutsTheWorstFirstAndKeepsUsersTextAsText) {
  using Status = convert::BatchEntry::Status;
  const std::string hostile = "<script>\"x\"&</script>";
  const auto warned = [&](const char* source, const char* kind) {
    return convert::BatchEntry{.source = source,
                               .output = hostile,
                               .status = Status::converted,
                               .report = {.states = {{hostile, hostile}},
                                          .parts = {{hostile}},
                                          .notes = {hostile},
                                          .warnings = {{kind, hostile, hostile, hostile}}},
                               .pictures = {{hostile, hostile}, {hostile, "", hostile}}};
  };
  report.entries = {{.source = "a-clean", .status = Status::converted},
                    warned("b-plainer", "dropped_feature"),
                    warned("c-huge", "implausible_size"),
                    {.source = "d-failed" + hostile, .error = {.cause = hostile}}};
  report.warnings = {{hostile, hostile, hostile, hostile}};
  const std::string page = to_html(report);

  EXPECT_LT(page.find("d-failed"), page.find("c-huge"));
  EXPECT_LT(page.find("c-huge"), page.find("b-plainer"));
  EXPECT_LT(page.find("b-plainer"), page.find("a-clean"));
  EXPECT_TRUE(contains(page, "a-clean"));
  EXPECT_FALSE(contains(page, "<script"));
  EXPECT_FALSE(contains(page, "\"x\""));
}

}  // namespace
}  // namespace repnet::test

#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>

#include <random>

#include "converters/open_flight.hpp"
#include "converters/workbench.hpp"

namespace repnet::test {
namespace {

namespace fs = std::filesystem;

std::string car() {
  return obj_box("body", {-1, 0, -2.31}, {1, 1.4, 2.31});
}

struct Entry {
  std::string name;
  std::string content;
  std::string link;
};

class Guards : public Workbench {
 protected:
  void write_painted_car(const std::string& texture) const {
    write("car.obj", "mtllib car.mtl\nusemtl paint\n" + car());
    write("car.mtl", "newmtl paint\nmap_Kd " + texture + "\n");
  }

  /// The warning names the cause and the remedy, --strict fails on it, and the remedy works.
  void expect_mended(const fs::path& source, std::string_view cause, Arguments remedy) const {
    const Outcome lenient = command(source);
    EXPECT_EQ(lenient.status, 0);
    EXPECT_TRUE(contains(lenient.err, "warning: "));
    EXPECT_TRUE(contains(lenient.err, cause));
    EXPECT_TRUE(contains(lenient.err, remedy.front()));
    const Outcome strict = command(source, {"--strict"});
    EXPECT_EQ(strict.status, 1);
    EXPECT_TRUE(contains(strict.err, cause));
    remedy.emplace_back("--strict");
    const Outcome mended = command(source, remedy);
    EXPECT_EQ(mended.status, 0) << mended.err;
  }

  [[nodiscard]] fs::path archive_of(const char* name, const std::vector<Entry>& entries) const {
    const fs::path path = write(name, "");
    archive* const out = archive_write_new();
    EXPECT_EQ(archive_write_set_format_filter_by_ext(out, name), ARCHIVE_OK);
    archive_write_open_filename(out, path.c_str());
    for (const Entry& entry : entries) {
      archive_entry* const header = archive_entry_new();
      archive_entry_set_pathname(header, entry.name.c_str());
      archive_entry_set_mode(header, (entry.link.empty() ? S_IFREG : S_IFLNK) | 0644);
      archive_entry_set_size(header, static_cast<la_int64_t>(entry.content.size()));
      if (!entry.link.empty()) archive_entry_set_symlink(header, entry.link.c_str());
      archive_write_header(out, header);
      archive_write_data(out, entry.content.data(), entry.content.size());
      archive_entry_free(header);
    }
    archive_write_free(out);
    return path;
  }

  /// Puts a shell script in the place of the program that imports.
  void import_with(const std::string& script) {
    options.worker = folder.write("importer.sh", "#!/bin/sh\n" + script + "\n");
    fs::permissions(options.worker, fs::perms::owner_all);
  }
};

TEST_F(Guards, WarnOfAMissingTexture) {
  write_painted_car("paint.png");
  folder.write("library/paint.png", plain_png(200));
  expect_mended("car.obj", "'paint.png' was not found", {"--search", folder / "library"});
}

TEST_F(Guards, WarnOfATextureThatCannotBeDecoded) {
  write_painted_car("paint.png");
  write("paint.png", plain_png(200).substr(0, 40));
  expect_mended("car.obj", "'paint.png' is left off", {"--accept", "missing_texture"});
}

TEST_F(Guards, WarnOfAMaterialThatIsNotDefined) {
  write_painted_car("paint.png");
  write("car.mtl", "# newmtl paint\n");
  expect_mended("car.obj", "no material file defines 'paint'", {"--accept", "missing_file"});
}

TEST_F(Guards, WarnOfACarInCentimetres) {
  write("car.obj", obj_box("body", {-100, 0, -231}, {100, 140, 231}));
  expect_mended("car.obj", "its size is 462 m", {"--units", "cm"});
  EXPECT_TRUE(contains(pack("car.obj").warnings(), "--units cm makes it 4.62 m"));
}

TEST_F(Guards, JudgeSizeByTheEntityType) {
  write("long.obj", obj_box("body", {-8, 0, -70}, {8, 20, 70}));
  options.entity_types = {must(EntityType::parse("1.3.225.4.1.0.0"))};
  EXPECT_EQ(pack("long.obj").warnings(), "");
  options.entity_types = {must(EntityType::parse("1.1.225.1.1.0.0"))};
  EXPECT_TRUE(contains(pack("long.obj").warnings(), "implausible for a land vehicle"));
}

TEST_F(Guards, WarnOfASkyBox) {
  write("car.obj", car() + obj_box("sky", glm::vec3{-500}, glm::vec3{500}));
  expect_mended("car.obj", "without the node 'sky'", {"--exclude", "SKY*"});
}

TEST_F(Guards, WarnOfAShipThatFacesBackwards) {
  write("ship.obj",
        obj_box("hull", {-7, 0, -40}, {7, 9, 60}) + obj_box("bow", {-1, 0, -60}, {1, 9, -40}));
  expect_mended("ship.obj", "faces backwards", {"--forward", "-z"});
}

TEST_F(Guards, WarnOfABoatThatLiesCrosswiseButNotOfAGlider) {
  flt::Database db;
  flt::Records boat;
  flt::Records glider = db.box({-0.3, -3, 0}, {0.3, 1, 0.6});
  for (int x = -5; x < 5; ++x) {
    boat += db.box({x, -0.2 * (6 - x), 0}, {x + 1, 0.2 * (6 - x), x == -5 ? 2 : 1});
    glider += db.box({x, 0, 0.5}, {x + 1, 0.5, 0.6});
  }
  write("boat.flt", db.file(boat));
  expect_mended("boat.flt", "perhaps --forward x", {"--forward", "x"});
  EXPECT_EQ(pack(write("glider.flt", db.file(glider))).warnings(), "");
}

TEST_F(Guards, WarnOfWhatIsNotMadeOfTriangles) {
  write("car.obj", car() + "o aerial\nv 0 1 0\nv 0 3 0\nl -1 -2\n");
  expect_mended("car.obj", "dropped, in 'aerial'", {"--exclude", "aerial"});
}

TEST_F(Guards, WarnOfAnExclusionThatMatchesNothing) {
  options.exclude = {"bdoy"};
  EXPECT_TRUE(contains(pack(write("car.obj", car())).warnings(), "did you mean 'body'?"));
}

TEST_F(Guards, CountTheTrianglesThatAreNotKept) {
  const Packed packed =
      pack(write("car.obj", car() + "f 1 2 2\nf 1 2 7\nf 2 7 1\nv nan 0 0\nf 1 2 9\n"));
  EXPECT_EQ(packed.report.source_triangles, 16U);
  EXPECT_EQ(packed.report.degenerate_triangles, 1U);
  EXPECT_EQ(packed.report.repeated_triangles, 1U);
  EXPECT_EQ(packed.report.non_finite_triangles, 1U);
  EXPECT_EQ(packed.states(), "intact=13");
  EXPECT_TRUE(contains(packed.warnings(), "bad_geometry"));
}

TEST_F(Guards, RefuseAnEmptyModel) {
  for (const char* name : {"a.flt", "a.ive", "a.osg", "a.osgt", "a.osgb", "a.obj", "a.glb",
                           "a.gltf", "a.fbx", "a.dae", "a.3ds", "a.ac"}) {
    EXPECT_TRUE(fails(attempt(write(name, "")), Errc::malformed, "empty")) << name;
  }
  write("bare.flt", flt::Database{}.file(flt::group("hull", "")));
  EXPECT_TRUE(fails(attempt("bare.flt"), Errc::malformed, "the model is empty"));
  options.exclude = {"*"};
  EXPECT_TRUE(fails(attempt(write("car.obj", car())), Errc::malformed, "exclude fewer"));
}

TEST_F(Guards, KeepTheOldOutputWhenAPackFails) {
  ASSERT_TRUE(attempt(write("car.obj", car())));
  const std::string bytes = read_text(output);
  EXPECT_FALSE(convert::pack(write("car.obj", "v 0 0 0\n"), output, options));
  EXPECT_EQ(read_text(output), bytes);
  EXPECT_TRUE(fails(convert::pack(write("car.obj", car()), folder / "in/car.obj", options),
                    Errc::invalid_argument, "would replace"));
}

TEST_F(Guards, OutliveAnImporterThatCrashes) {
  import_with("kill -SEGV $$");
  EXPECT_TRUE(fails(attempt(write("car.obj", car())), Errc::importer_failed,
                    "car.obj: the importer crashed (Segmentation fault)"));
}

TEST_F(Guards, StopAnImporterThatHangs) {
  // Opening a pipe that nobody writes to never returns.
  import_with("echo $$ >\"$0.pid\"; mkfifo \"$0.pipe\"; read -r _ <\"$0.pipe\"");
  options.assemble.limits.importer_seconds = 2;
  EXPECT_TRUE(fails(attempt(write("car.obj", car())), Errc::limit_exceeded, "importer_seconds"));
  EXPECT_NE(::kill(std::stoi(read_text(folder / "importer.sh.pid")), 0), 0);
}

TEST_F(Guards, NameTheLimitThatAModelPasses) {
  write("car.obj", car());
  options.assemble.limits = {.source_triangles = 11};
  EXPECT_TRUE(fails(attempt("car.obj"), Errc::limit_exceeded, "source_triangles"));
  options.assemble.limits = {.importer_bytes = 1U << 20};
  write("big.obj", car() + std::string(900'000, '\n'));
  EXPECT_TRUE(fails(attempt("big.obj"), Errc::limit_exceeded, "importer_bytes"));

  flt::Database db;
  flt::Records nodes = db.box({0, 0, 0}, {2, 4, 1});
  for (int depth = 0; depth < 300; ++depth) nodes = flt::group("g", nodes);
  options.assemble.limits = {};
  EXPECT_TRUE(fails(attempt(write("deep.flt", db.file(nodes))), Errc::limit_exceeded, "nesting"));
}

TEST_F(Guards, GiveAResultOrARemedyForAnyDamage) {
  flt::Database db;
  const std::string whole = db.file(flt::dof("turret", {}, db.box({0, 0, 0}, {2, 4, 1})));
  options.assemble.limits = {.importer_bytes = 1ULL << 30, .importer_seconds = 20};
  std::mt19937 random{3};
  for (int round = 0; round < 12; ++round) {
    std::string damaged = whole;
    for (int i = 0; i < 20; ++i) damaged[random() % damaged.size()] = static_cast<char>(random());
    const auto result = attempt(write("damaged.flt", damaged));
    EXPECT_TRUE(result || !result.error().remedy.empty()) << round;
  }
}

TEST_F(Guards, PackEachKindOfArchiveAsItsFolder) {
  write_painted_car(R"(maps\Paint.png)");
  write("maps/paint.png", plain_png(200));
  const Checksum clean = pack("car.obj").vehicle.checksum();
  std::vector<Entry> entries{{"__MACOSX/db/._car.obj", "junk"}};
  for (const std::string name : {"car.obj", "car.mtl", "maps/paint.png"}) {
    entries.push_back({"db/" + name, read_text(folder / ("in/" + name))});
  }
  for (const char* name : {"a.zip", "a.7z", "a.tar", "a.tar.gz"}) {
    EXPECT_EQ(pack(archive_of(name, entries)).vehicle.checksum(), clean) << name;
  }
}

TEST_F(Guards, RefuseAnArchiveThatReachesOutsideItsFolder) {
  const std::string outside = folder / "planted.txt";
  for (const Entry& entry : std::vector<Entry>{{"../planted.txt", "x"},
                                               {R"(a\..\..\planted.txt)", "x"},
                                               {outside, "x"},
                                               {"paint.png", "", outside},
                                               {"a/paint.png", "", "../../planted.txt"}}) {
    for (const char* name : {"a.zip", "a.tar"}) {
      EXPECT_TRUE(fails(attempt(archive_of(name, {{"car.obj", car()}, entry})), Errc::refused,
                        "reaches outside"))
          << name << ": " << entry.name;
    }
  }
  EXPECT_FALSE(fs::exists(outside));
}

TEST_F(Guards, RefuseAnArchiveThatSwellsOrIsCutShort) {
  const fs::path zip =
      archive_of("a.zip", {{"car.obj", car()}, {"zeros", std::string(4U << 20, '\0')}});
  ASSERT_LT(fs::file_size(zip), 16U << 10);
  options.assemble.limits = {.archive_bytes = 1U << 20};
  EXPECT_TRUE(fails(attempt(zip), Errc::limit_exceeded, "archive_bytes"));
  options.assemble.limits = {.archive_files = 1};
  EXPECT_TRUE(fails(attempt(zip), Errc::limit_exceeded, "archive_files"));
  options.assemble.limits = {};
  fs::resize_file(zip, fs::file_size(zip) / 2);
  EXPECT_TRUE(fails(attempt(zip), Errc::malformed, "the archive cannot be read"));
}

TEST_F(Guards, TakeNoTextureFromOutsideTheFolder) {
  const fs::path secret = folder.write("private/secret.png", plain_png(200));
  write_painted_car("");
  fs::create_symlink(secret, folder / "in/link.png");
  fs::create_directory_symlink(folder / "private", folder / "in/maps");
  for (const std::string& path : Arguments{"../private/secret.png", secret, "link.png",
                                           "maps/secret.png", "%2E%2E/private/secret.png"}) {
    write_painted_car(path);
    flt::Database db{.textures = {path}};
    write("car.flt", db.file(db.box({0, 0, 0}, {2, 4, 1}, {.texture = 0})));
    for (const char* source : {"car.obj", "car.flt"}) {
      const Packed packed = pack(source);
      EXPECT_TRUE(packed.finest().textures.empty()) << source << ": " << path;
      EXPECT_TRUE(contains(packed.warnings(), "lies outside the source's folder")) << path;
    }
  }
  options.search = {folder / "private"};
  EXPECT_EQ(pack("car.flt").finest().textures.size(), 1U);
}

TEST_F(Guards, TakeNoModelOrSideFileFromOutsideTheFolder) {
  flt::Database db;
  const flt::Records box = db.box({0, 0, 0}, {2, 4, 1});
  folder.write("private/secret.flt", db.file(box));
  folder.write("private/secret.mtl", "newmtl secret\nKd 1 0 0\n");
  folder.write("private/secret.bin", std::string(36, '\x3F'));
  write("car.flt", db.file(box + flt::reference("../private/secret.flt", {5, 0, 0})));
  fs::create_symlink(folder / "private/secret.flt", folder / "in/car_destroyed.flt");
  write("van.obj", "mtllib ../private/secret.mtl\nusemtl secret\n" + car());
  write("vehicle.toml", "[model]\nfile = '../private/secret.flt'\n");
  write("bus.gltf", R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"uri": "../private/secret.bin", "byteLength": 36}]})");

  for (const char* source : {"car.flt", "van.obj"}) {
    const Packed packed = pack(source);
    EXPECT_EQ(packed.states(), "intact=12");
    EXPECT_TRUE(contains(packed.warnings(), "lies outside the source's folder"));
    EXPECT_EQ(packed.report.files_read.size(), 1U);
  }
  EXPECT_TRUE(fails(attempt("vehicle.toml"), Errc::refused, "--search"));
  EXPECT_TRUE(fails(attempt("bus.gltf"), Errc::refused, "--search"));
}

}  // namespace
}  // namespace repnet::test

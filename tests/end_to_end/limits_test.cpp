// Each default limit on files, tried just over with the real programs. They run under caps that
// are too small to take in what the file claims, so a late refusal fails too.

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "end_to_end/watching.hpp"
#include "repnet/manifest.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/texture_codec.hpp"
#include "support/ballast.hpp"
#include "support/toy_tank.hpp"

namespace repnet::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr Limits defaults;

/// With 256 MiB of address space, and 10 s of processor time. Threads would reserve more than that
/// and never use it, so their stacks and arenas are cut down.
Arguments capped(const Arguments& command, int more_mib = 0) {
  Arguments whole{"env",      "MALLOC_ARENA_MAX=1",
                  "prlimit",  "--stack=2097152",
                  "--cpu=10", fmt::format("--as={}", (256 + more_mib) << 20)};
  whole.insert(whole.end(), command.begin(), command.end());
  return whole;
}

testing::AssertionResult refuses(const Outcome& outcome, std::string_view limit) {
  if (outcome.status == 1) return contains(outcome.err, fmt::format("--limit {}", limit));
  return testing::AssertionFailure() << "exit status " << outcome.status << ": " << outcome.err;
}

std::string raised(std::string_view limit, std::uint64_t value) {
  return fmt::format("--limit={}={}", limit, value);
}

/// The port is this test's own for UDP, and nothing else takes TCP ports on this address.
std::string http_address(const Loopback& exercise) {
  return fmt::format("127.0.0.77:{}", exercise.network.dis->port);
}

/// The low bytes of `value`, least first.
std::string little_endian(std::uint64_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> 8 * i);
  return text;
}

/// A file of a tar: `content`, and then a hole that takes no disk.
struct Member {
  std::string name;
  std::string content;
  std::uint64_t hole_bytes = 0;
};

/// POSIX ustar. It is written here because libarchive would fill the holes.
void write_tar(const fs::path& path, const std::vector<Member>& members) {
  constexpr std::uint64_t block = 512;
  std::ofstream out{path, std::ios::binary};
  std::uint64_t end = 0;
  for (const Member& member : members) {
    const std::uint64_t size = member.content.size() + member.hole_bytes;
    std::string header(block, '\0');
    const auto put = [&](std::size_t at, const std::string& text) { text.copy(&header[at], 100); };
    put(0, member.name);
    put(124, fmt::format("{:011o}", size));
    put(148, member.name.ends_with('/') ? "        5" : "        0");
    put(257, "ustar");
    put(263, "00");
    put(148, fmt::format("{:06o}", std::accumulate(&header[0], &header[265], 0)));
    out.seekp(static_cast<std::streamoff>(end)) << header << member.content;
    end += block + (size + block - 1) / block * block;
  }
  out.close();
  fs::resize_file(path, end + 2 * block);
}

class SourceLimits : public testing::Test {
 protected:
  Outcome pack(const fs::path& source, Arguments flags = {}) const {
    constexpr int library_mib = 256;  // For Assimp, OpenSceneGraph and Embree.
    fs::remove(output);
    flags.insert(flags.begin(), {"pack", source, "-o", output, "--threads", "1", "--lods", "0.5"});
    Outcome outcome = run(capped(program("repnet", flags), library_mib));
    EXPECT_EQ(fs::exists(output), outcome.status == 0) << outcome.err;
    return outcome;
  }

  /// A glTF file whose one mesh is the same triangle, `triangles` times.
  fs::path gltf(const json& nodes, std::uint64_t triangles = 1) const {
    const std::array<float, 9> corners{0, 0, 0, 2, 0, 0, 0, 1, 4};
    std::string buffer{reinterpret_cast<const char*>(corners.data()), sizeof corners};
    for (std::uint64_t i = 0; i < triangles; ++i) buffer += {0, 1, 2};
    folder.write("model.bin", buffer);
    json model = json::parse(R"({"asset": {"version": "2.0"}, "scene": 0,
      "scenes": [{"nodes": [0]}], "buffers": [{"uri": "model.bin"}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                    {"bufferView": 1, "componentType": 5121, "type": "SCALAR"}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36}]})");
    model["nodes"] = nodes;
    model["buffers"][0]["byteLength"] = buffer.size();
    model["accessors"][1]["count"] = model["bufferViews"][1]["byteLength"] = 3 * triangles;
    return folder.write("model.gltf", model.dump());
  }

  fs::path painted(const std::string& texture, std::string_view content) const {
    folder.write(texture, content);
    folder.write("car.mtl", "newmtl paint\nmap_Kd " + texture + "\n");
    return folder.write("car.obj", "mtllib car.mtl\nusemtl paint\n" + car);
  }

  fs::path archive(std::vector<Member> members) const {
    members.push_back({"car.obj", car});
    write_tar(folder / "car.tar", members);
    return folder / "car.tar";
  }

  TempFolder folder;
  fs::path output = folder / "out.rep";
  std::string car = "v 0 0 0\nv 2 0 0\nv 0 1 4\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";
};

TEST_F(SourceLimits, TrianglesAreCountedBeforeTheImporterRuns) {
  const std::uint64_t count = defaults.source_triangles + 1;
  const fs::path stl = folder.write("big.stl", std::string(80, ' ') + little_endian(count, 4));
  fs::resize_file(stl, 84 + 50 * count);
  const fs::path ply = folder.write(
      "big.ply", fmt::format("ply\nformat ascii 1.0\nelement vertex 0\nelement face {}\n"
                             "property list uchar int vertex_indices\nend_header\n",
                             count));
  EXPECT_TRUE(refuses(pack(stl), "source_triangles"));
  EXPECT_TRUE(refuses(pack(ply), "source_triangles"));
  EXPECT_TRUE(refuses(
      pack(folder.write("big.obj", car + "f 1 2 3\nf cut short"), {raised("source_triangles", 2)}),
      "source_triangles"));
  EXPECT_TRUE(contains(pack(stl, {raised("source_triangles", count)}).err, "ulimit -v"));
}

TEST_F(SourceLimits, TrianglesOfInstances) {
  constexpr std::uint64_t instances = 1000;
  json nodes{{{"mesh", 0}}};
  for (std::uint64_t i = 1; i < instances; ++i) {
    nodes[0]["children"].push_back(i);
    nodes.push_back({{"mesh", 0}});
  }
  EXPECT_TRUE(
      refuses(pack(gltf(nodes, defaults.source_triangles / instances + 1)), "source_triangles"));
  EXPECT_TRUE(refuses(pack(gltf(nodes), {raised("source_triangles", 999)}), "source_triangles"));
  EXPECT_EQ(pack(gltf(nodes), {raised("source_triangles", 1000)}).status, 0);
}

TEST_F(SourceLimits, Nesting) {
  json nodes;
  for (std::uint64_t i = 0; i <= defaults.nesting; ++i) nodes.push_back({{"children", {i + 1}}});
  nodes.push_back({{"mesh", 0}});
  EXPECT_TRUE(refuses(pack(gltf(nodes)), "nesting"));
  EXPECT_EQ(pack(gltf(nodes), {raised("nesting", defaults.nesting + 1)}).status, 0);
}

TEST_F(SourceLimits, NestingThatUsesUpTheImportersStack) {
  std::string groups;
  for (int i = 0; i < 100'000; ++i) groups += "OBJECT group\nkids 1\n";
  const Outcome outcome =
      pack(folder.write("deep.ac", "AC3Db\n" + groups + "OBJECT group\nkids 0\n"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.err, "over the limit nesting"));
}

TEST_F(SourceLimits, ATextureOverTheSideIsScaledDownWithAWarning) {
  const auto side = static_cast<std::uint32_t>(defaults.texture_side + 1);
  std::string tga = little_endian(2 << 16, 8) + little_endian(0, 4) + little_endian(side, 2) +
                    little_endian(2, 2) + little_endian(24, 2) + std::string(6UL * side, 'x');
  const auto width_packed = [&] {
    const Representation packed = must(read_rep(output));
    const BlobIndex texture = packed.description().states.at(0).levels.at(0).textures.at(0);
    return must(decode_texture(packed.blob(texture).bytes())).width;
  };
  EXPECT_TRUE(contains(pack(painted("wide.tga", tga)).err, "the limit texture_side, 16383"));
  EXPECT_EQ(width_packed(), defaults.texture_side);

  const Bytes webp = must(encode_texture({64, 2, Bytes(512, 255)}));
  EXPECT_TRUE(contains(pack(painted("wide.webp", as_text(webp)), {raised("texture_side", 32)}).err,
                       "scaled down to the limit texture_side, 32"));
  EXPECT_EQ(width_packed(), 32U);
}

TEST_F(SourceLimits, ATextureOverTheDecodedBytesIsLeftOffWithAWarning) {
  constexpr std::uint64_t side = 16'385;
  static_assert(4 * side * side > defaults.decoded_bytes);
  const std::string tga = little_endian(2 << 16, 8) + little_endian(0, 4) +
                          little_endian(side << 16 | side, 4) + little_endian(24, 2);
  // Big-endian and run-length coded, with three channels whose rows are all empty.
  std::string sgi{"\x01\xDA\x01\x01\x00\x03\x40\x01\x40\x01\x00\x03", 12};
  sgi.resize(512 + side * 3 * 8);
  std::string dds = "DDS " + little_endian(124, 4) + little_endian(0x1007, 4) +
                    little_endian(side << 32 | side, 8) + std::string(56, '\0') +
                    little_endian(32, 4) + little_endian(4, 4) + "DXT5";
  dds.resize(128);
  const std::string png{"\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\1\0\0\0\1\0\0", 24};  // 65,536 square.
  for (const auto& [name, content] :
       {std::pair{"a.tga", tga}, {"a.rgb", sgi}, {"a.dds", dds}, {"a.png", png}}) {
    EXPECT_TRUE(refuses(pack(painted(name, content), {"--strict"}), "decoded_bytes")) << name;
  }
  EXPECT_EQ(pack(painted("a.tga", tga)).status, 0);
  EXPECT_TRUE(
      contains(pack(folder / "car.obj", {raised("decoded_bytes", 2ULL << 30)}).err, "ulimit -v"));
}

TEST_F(SourceLimits, ArchiveBytes) {
  const std::uint64_t half = defaults.archive_bytes / 2;
  EXPECT_TRUE(refuses(pack(archive({{"a", "", half}, {"b", "", half}})), "archive_bytes"));
  EXPECT_TRUE(
      refuses(pack(archive({}), {raised("archive_bytes", car.size() - 1)}), "archive_bytes"));
  EXPECT_EQ(pack(archive({}), {raised("archive_bytes", car.size())}).status, 0);
}

TEST_F(SourceLimits, ArchiveFiles) {
  const fs::path tar = archive(std::vector<Member>(defaults.archive_files, {"empty/"}));
  EXPECT_TRUE(refuses(pack(tar), "archive_files"));
  EXPECT_EQ(pack(tar, {raised("archive_files", defaults.archive_files + 1)}).status, 0);
}

TEST_F(SourceLimits, PackWritesNothingThatAReaderWouldRefuse) {
  const fs::path source = folder.write("car.obj", car);
  for (const char* limit : {"blobs", "blob_bytes", "description_bytes", "representation_bytes"}) {
    EXPECT_TRUE(refuses(pack(source, {raised(limit, 1)}), limit));
  }
}

TEST(ServerLimits, AServerWithNoRoomForItsThreadsFailsAndDoesNotHang) {
  const TempFolder folder;
  const Loopback exercise;
  Arguments command =
      exercise.repnet({"serve", "--store", folder / "store", "--http", http_address(exercise)});
  command.insert(command.begin(), {"prlimit", "--stack=8388608", "--as=268435456"});
  Process server{command};
  EXPECT_EQ(server.wait(std::chrono::seconds{20}), 1);
  EXPECT_TRUE(contains(server.err(), "memory"));
}

/// The toy tank, taken apart so that a test can add what no packer would.
class RepresentationLimits : public testing::Test {
 protected:
  RepresentationLimits() {
    for (const Blob& blob : tank.blobs) blobs.push_back(member(std::string{as_text(blob.bytes())}));
  }

  void SetUp() override { ASSERT_TRUE(server.wait_for("serving")) << server.err(); }
  void TearDown() override { EXPECT_EQ(server.stop(), 0) << server.err(); }

  static json descriptor(const std::string& content, std::string_view type = "") {
    return {{"digest", to_string(Digest::of(as_bytes(content)))},
            {"size", content.size()},
            {"mediaType", type}};
  }

  static Member member(const std::string& content, std::uint64_t hole_bytes = 0) {
    return {"blobs/sha256/" + Digest::of(as_bytes(content)).hex(), content, hole_bytes};
  }

  /// With a hole, the digest is wrong, which a reader can learn only by reading it all.
  void add_blob(const std::string& content, std::uint64_t hole_bytes = 0) {
    description["blobs"].push_back({{"digest", descriptor(content)["digest"]},
                                    {"size", content.size() + hole_bytes},
                                    {"media_type", "application/octet-stream"}});
    blobs.push_back(member(content, hole_bytes));
  }

  [[nodiscard]] std::string manifest() const {
    return json{{"config", descriptor(description.dump(), media_type::description)},
                {"layers", description["blobs"]}}
        .dump();
  }

  void write_file() const {
    std::vector<Member> members{
        {"index.json", json{{"manifests", {descriptor(manifest())}}}.dump()},
        member(manifest()),
        member(description.dump())};
    members.insert(members.end(), blobs.begin(), blobs.end());
    write_tar(file, members);
  }

  [[nodiscard]] Outcome verify(const std::string& flag) const {
    return run(program("repnet", {"verify", file, flag}));
  }

  /// Each status and body, up to the first refusal. The description goes first, then the tank's
  /// blobs and the first that was added, and then the manifest.
  [[nodiscard]] std::string replies_to_push() const {
    Arguments curl{"curl", "--fail-early"};
    const auto send = [&](const char* method, const std::string& route, const Member& body) {
      const fs::path path = folder.write(body.name, body.content);
      fs::resize_file(path, body.content.size() + body.hole_bytes);
      curl.insert(curl.end(),
                  {"--silent", "--noproxy", "*", "--fail-with-body", "--write-out", "%{http_code} ",
                   "-X", method, "-T", path, "--request-target", "/v2/a/" + route, http, "--next"});
    };
    const auto upload = [&](const Member& blob) {
      send("POST", "blobs/uploads/?digest=sha256:" + fs::path{blob.name}.filename().string(), blob);
    };
    upload(member(description.dump()));
    for (const Member& blob : std::span{blobs}.first(tank.blobs.size() + 1)) upload(blob);
    send("PUT", "manifests/latest", member(manifest()));
    curl.pop_back();
    return run(curl).out;
  }

  void expect_refused_everywhere(std::string_view limit) const {
    write_file();
    for (const Arguments& command :
         {program("repnet", {"verify", file}), program("repnet", {"inspect", file}),
          program("repnet", {"push", file, "http://" + http + "/a"}),
          exercise.repnet({"host", file}),
          exercise.repnet({"serve", file, "--store", folder / "store"})}) {
      EXPECT_TRUE(refuses(run(capped(command)), limit)) << command[1];
    }
    expect_push_refused(limit);
  }

  void expect_push_refused(std::string_view limit) const {
    const std::string reply = replies_to_push();
    EXPECT_TRUE(contains(reply, "413 "));
    EXPECT_TRUE(contains(reply, fmt::format("--limit {}", limit)));
  }

  TempFolder folder;
  Loopback exercise;
  std::string http = http_address(exercise);
  Process server{
      capped(exercise.repnet({"serve", "--store", folder / "served", "--open", "--http", http}))};
  fs::path file = folder / "over.rep";
  Representation tank = toy_tank();
  json description = json::parse(as_text(tank.root.json().bytes()));
  std::vector<Member> blobs;
};

TEST_F(RepresentationLimits, Blobs) {
  while (blobs.size() <= defaults.blobs) add_blob(std::to_string(blobs.size()));
  expect_refused_everywhere("blobs");
  EXPECT_EQ(verify(raised("blobs", defaults.blobs + 1)).status, 0);
}

TEST_F(RepresentationLimits, BlobBytes) {
  add_blob("x", defaults.blob_bytes);
  expect_refused_everywhere("blob_bytes");
  fs::resize_file(file, 1 << 20);
  EXPECT_TRUE(contains(verify(raised("blob_bytes", defaults.blob_bytes + 1)).err, "cut short"));
}

TEST_F(RepresentationLimits, RepresentationBytes) {
  add_blob("small");
  add_blob("the first with a wrong digest", 1);
  for (char name = 'a'; name < 'i'; ++name) add_blob({name}, defaults.representation_bytes / 8 - 1);
  expect_refused_everywhere("representation_bytes");
  EXPECT_TRUE(contains(verify(raised("representation_bytes", 3ULL << 30)).err, "digest"));
}

TEST_F(RepresentationLimits, DescriptionBytes) {
  add_blob("small");
  description["notes"] = "";
  description["notes"] =
      std::string(defaults.description_bytes + 1 - description.dump().size(), 'x');
  expect_refused_everywhere("description_bytes");
  EXPECT_EQ(verify(raised("description_bytes", defaults.description_bytes + 1)).status, 0);
}

TEST_F(RepresentationLimits, Nesting) {
  add_blob("small");
  description["notes"] =
      json::parse(std::string(defaults.nesting, '[') + std::string(defaults.nesting, ']'));
  expect_refused_everywhere("nesting");
  EXPECT_EQ(verify(raised("nesting", defaults.nesting + 1)).status, 0);
}

TEST_F(RepresentationLimits, DecodedBytes) {
  // A zstd frame (RFC 8878) of run-length blocks: 128 KiB for each four bytes, and then one byte.
  constexpr std::uint64_t block = 128 << 10;
  std::string frame = "\x28\xB5\x2F\xFD\x80\x38" + little_endian(defaults.decoded_bytes + 1, 4);
  for (std::uint64_t size = 0; size < defaults.decoded_bytes; size += block) {
    frame += little_endian(block << 3 | 2, 4);
  }
  add_blob(frame + little_endian(1 << 3 | 3, 4));
  json& mesh = description["states"][0]["levels"][0]["mesh"];
  description["blobs"].back()["media_type"] = description["blobs"][mesh.get<int>()]["media_type"];
  mesh = blobs.size() - 1;
  write_file();
  EXPECT_TRUE(refuses(run(capped(program("repnet", {"verify", file}))), "decoded_bytes"));
  expect_push_refused("decoded_bytes");

  save(tank, file);
  EXPECT_TRUE(refuses(verify(raised("decoded_bytes", 100)), "decoded_bytes"));
}

TEST(Memory, ATextureThatCannotBeHadIsAWarningAndACoarserLevel) {
  const TempFolder folder;
  const Loopback exercise;
  const Process host{
      exercise.repnet({"host", save(with_vast_texture(16'383), folder / "vast.rep")})};

  const Outcome watched =
      run(capped(exercise.repnet({"watch", "--json", "--until-complete", "1", "--seconds", "60"})));

  EXPECT_EQ(watched.status, 0) << watched.err;
  EXPECT_TRUE(contains(watched.out, "not enough memory"));
  EXPECT_EQ(events(watched.out, "drawable").back().at("level"), "1");
}

}  // namespace
}  // namespace repnet::test

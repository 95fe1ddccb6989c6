#include <fmt/format.h>

#include <fstream>
#include <random>
#include <thread>

#include "rep_server/served.hpp"
#include "rep_server/viewer.hpp"
#include "repnet/publisher.hpp"
#include "repnet/rep_file.hpp"
#include "support/ballast.hpp"

namespace repnet::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// 100 kB of its own, beside the toy tank's blobs, which all of them share.
Representation model(std::uint32_t number) {
  return ballasted_tank({{100'000, number}}, "1.1.222.1.2.1.0", fmt::format("Tank {}", number));
}

void flip_a_byte(const fs::path& file, std::size_t position) {
  std::fstream stream{file, std::ios::in | std::ios::out | std::ios::binary};
  const int byte = stream.seekg(static_cast<std::streamoff>(position)).get();
  stream.seekp(static_cast<std::streamoff>(position)).put(static_cast<char>(byte ^ 1));
}

Publisher announce(const Served& server, const Representation& shown) {
  Publisher host = must(Publisher::open({.network = server.network()}));
  host.publish(shown);
  must(host.update({.id = {1, 1, 1}, .checksum = shown.checksum()}));
  return host;
}

class StoreMaintenance : public testing::Test {
 protected:
  [[nodiscard]] Outcome admin(Arguments arguments) const {
    arguments.insert(arguments.end(), {"--store", store});
    return run(program("repnet", arguments));
  }

  [[nodiscard]] Arguments serve() const {
    const NetworkOptions network = must(NetworkOptions::private_loopback());
    return program(
        "repnet", {"serve", "--store", store, "--open", "--http", fmt::format("127.0.0.1:{}", port),
                   "--dis", to_string(*network.dis), "--transfer", to_string(*network.transfer)});
  }

  TempFolder folder;
  fs::path store = folder / "store";
  std::uint16_t port = free_port();
  ServerOptions options{.store = store, .http = {.is_open = true}};
};

TEST_F(StoreMaintenance, TheQuotaEvictsTheLeastRecentlyUsedAndSparesPinnedLiveAndSharedBlobs) {
  options.files = {save(model(1), folder)};
  options.quota_bytes = 470'000;
  const Served server{options};
  must(push(model(2), server.url()));
  const Publisher host = announce(server, model(2));
  ASSERT_TRUE(eventually([&] { return server.metric("entities") == 1; }));
  must(push(model(3), server.url()));
  must(push(model(4), server.url()));
  must(pull({server.url() + ":" + tag_of(model(3).checksum())}));

  must(push(model(5), server.url()));

  ASSERT_TRUE(eventually([&] { return !server.serves(model(4)); }));
  for (const std::uint32_t kept : {1, 2, 3, 5}) {
    EXPECT_TRUE(pull({server.url() + ":" + tag_of(model(kept).checksum())})) << kept;
  }
  EXPECT_TRUE(fails(push(ballasted_tank({{400'000, 6}}), server.url()), Errc::refused, "quota"));
}

TEST_F(StoreMaintenance, AVehicleOnTheLanNeitherDisplacesNorEvictsTheAdminsModel) {
  options.quota_bytes = 150'000;
  std::optional<Served> server{options};
  must(push(model(1), server->url()));
  const Publisher host = announce(*server, model(2));
  ASSERT_TRUE(eventually([&] { return contains(server->log(), "cannot be evicted"); }));
  ASSERT_TRUE(eventually([&] { return server->serves(model(2)); }));
  const auto for_the_type = [&] {
    return must(Viewer{{.network = server->network()}}.fetch({}, "1.1.222.1.2.1.0")).checksum();
  };
  EXPECT_EQ(for_the_type(), model(1).checksum());

  server.emplace(options);

  EXPECT_EQ(for_the_type(), model(1).checksum());
  EXPECT_TRUE(eventually([&] { return !server->serves(model(2)); }));
}

TEST_F(StoreMaintenance, ALostOrDamagedIndexIsRebuiltAndPinsAreKept) {
  must(push(model(1), Served{options}.url()));
  must(push(model(2), Served{options}.url()));
  ASSERT_EQ(admin({"pin", "Tank 1"}).status, 0);
  const std::string listing = admin({"ls"}).out;
  const fs::path index = store / "index.sqlite";
  const std::function<void()> mishaps[] = {
      [&] { fs::remove(index); }, [&] { fs::resize_file(index, 5000); },
      [&] { folder.write("store/index.sqlite", as_text(random_bytes(8192, 1))); },
      [&] { flip_a_byte(index, read_text(index).rfind("Tank 2")); }};

  for (const auto& mishap : mishaps) {
    mishap();
    EXPECT_EQ(must(pull({Served{options}.url() + ":dis-1.1.222.1.2.1.0"})).checksum(),
              model(1).checksum());
    const Outcome listed = admin({"ls"});
    EXPECT_EQ(listed.out + listed.err, listing);
    EXPECT_TRUE(contains(read_text(index), "Tank 2"));
  }
}

TEST_F(StoreMaintenance, TheScrubDropsADamagedBlobAndHasItFetchedAgain) {
  const Served origin;
  must(push(model(1), origin.url()));
  options.upstream.url = origin.url();
  options.scrub_interval = 200ms;
  const Served server{options};
  must(pull({server.url()}));
  ASSERT_TRUE(eventually([&] { return server.serves(model(1)); }));
  const Blob blob = model(1).blobs.back();
  const fs::path file = server.store().blob_path(blob.digest());

  flip_a_byte(file, 5000);

  EXPECT_TRUE(eventually([&] { return contains(server.log(), "damaged on disk"); }));
  EXPECT_TRUE(eventually([&] { return fs::exists(file) && server.serves(model(1)); }));
  EXPECT_TRUE(read_text(file) == as_text(blob.bytes()));
  EXPECT_EQ(server.metric("damaged_files_total"), 1U);
}

TEST_F(StoreMaintenance, ADamagedBlobIsNotSentAndAFreshPushMendsIt) {
  const Served server{options};
  must(push(model(1), server.url()));
  const Digest digest = model(1).blobs.back().digest();
  flip_a_byte(server.store().blob_path(digest), 0);

  EXPECT_EQ(server.ask("GET", blob_path(digest)).status, 404);
  EXPECT_EQ(must(push(model(1), server.url())), 100'000U);
  EXPECT_TRUE(eventually([&] { return static_cast<bool>(pull({server.url()})); }));
}

TEST_F(StoreMaintenance, AfterTwoHundredKillsDuringWritesEveryAcknowledgedPushIsThere) {
  std::minstd_rand random{1278};
  std::vector<std::uint32_t> acknowledged;
  std::uint32_t number = 0;
  const auto url = [&](std::uint32_t tag) {
    return fmt::format("{}/a:{}", loopback_url(port), tag);
  };
  // So that on any machine the kills fall all over a push, and some pushes get through.
  Duration span = 20ms;
  for (int kill = 0; kill < 200; ++kill) {
    Process server{serve()};
    ASSERT_TRUE(server.wait_for("serving")) << server.err();
    const std::size_t before = acknowledged.size();
    std::jthread pusher{[&] {
      while (++number, push(model(number), url(number))) acknowledged.push_back(number);
    }};
    std::this_thread::sleep_for(span * static_cast<int>(random() % 100) / 100);
    server.stop(SIGKILL);
    pusher.join();
    span = acknowledged.size() == before ? span * 11 / 10 : span * 8 / 10;
  }

  const Outcome verified = run(program("repnet", {"verify", store}));
  EXPECT_TRUE(contains(verified.out, " 0 in part")) << verified.err;
  EXPECT_GT(acknowledged.size(), 20U);
  Process server{serve()};
  ASSERT_TRUE(server.wait_for("serving"));
  for (const std::uint32_t tag : acknowledged) {
    EXPECT_EQ(must(pull({url(tag)})).checksum(), model(tag).checksum());
  }
  EXPECT_EQ(server.stop(SIGTERM), 0);
}

TEST_F(StoreMaintenance, AFullDiskRefusesPushesLosesNothingAndIsRecoveredFrom) {
  REPNET_REQUIRE(run({"unshare", "--mount", "true"}).status == 0, "root, to mount a small disk");
  fs::create_directory(store);
  // The disk exists only for this shell and its children. It prints where others can reach it.
  Arguments command{"unshare",
                    "--mount",
                    "sh",
                    "-c",
                    R"(mount -t tmpfs -o size=1m none "$0" && echo "/proc/$$/root$0" && exec "$@")",
                    store};
  std::ranges::copy(serve(), std::back_inserter(command));
  Process server{command};
  ASSERT_TRUE(server.wait_for("serving")) << server.err();
  store = server.out().substr(0, server.out().find('\n'));
  const std::string url = loopback_url(port);

  std::uint32_t last = 0;
  Result<std::uint64_t> pushed = 0U;
  while (pushed && last < 20) pushed = push(model(++last), url);

  EXPECT_TRUE(fails(pushed, Errc::refused, "507"));
  EXPECT_TRUE(contains(run(program("repnet", {"verify", store})).out,
                       fmt::format("ok, {} representations whole and 0 in part", last - 1)));
  for (std::uint32_t number = 1; number < last; ++number) {
    EXPECT_TRUE(pull({url + "/a:" + tag_of(model(number).checksum())}));
  }
  ASSERT_EQ(admin({"rm", "Tank 1", "Tank 2", "Tank 3"}).status, 0);
  must(push(model(last), url));
}

TEST_F(StoreMaintenance, APushThatFailsAtItsLastWriteIsNotKept) {
  const Served server{options};
  folder.write("store/pushes", "a file, where the record of pushes needs a folder");

  EXPECT_FALSE(push(model(1), server.url()));
  EXPECT_TRUE(must(must(Store::open(store)).list()).empty());
  fs::remove(store / "pushes");
  must(push(model(1), server.url()));
}

TEST_F(StoreMaintenance, AnAdminsCommandsTakeEffectOnARunningServer) {
  const Served server{options};
  for (const std::uint32_t number : {1, 2, 3}) must(push(model(number), server.url()));
  const std::string first = to_string(model(1).checksum());

  EXPECT_EQ(admin({"pin", first.substr(0, 6)}).out, "pinned " + first + " (Tank 1)\n");
  EXPECT_TRUE(eventually([&] {
    return must(pull({server.url() + ":dis-1.1.222.1.2.1.0"})).checksum() == model(1).checksum();
  }));
  EXPECT_EQ(occurrences(admin({"ls", "pushed"}).out, "Tank"), 2U);
  EXPECT_TRUE(contains(admin({"rm", "Tank 2", first}).err, "is pinned"));
  EXPECT_TRUE(contains(admin({"rm", "Tank 9"}).err, "names 0 representations"));
  EXPECT_EQ(admin({"rm", "Tank 2"}).status, 0);
  EXPECT_TRUE(eventually([&] { return !server.serves(model(2)); }));
  EXPECT_EQ(server.ask("GET", blob_path(model(2).blobs.back().digest())).status, 404);

  const Blob orphan{random_bytes(7000, 9)};
  must(server.store().put(orphan));
  EXPECT_TRUE(contains(admin({"gc"}).out, "freed 0 B"));
  fs::last_write_time(server.store().blob_path(orphan.digest()),
                      fs::file_time_type::clock::now() - 1h);
  EXPECT_TRUE(contains(admin({"gc"}).out, "freed 7.0 kB"));
  EXPECT_TRUE(contains(admin({"gc", "--quota", "1"}).out, to_string(model(3).checksum())));
  EXPECT_EQ(must(server.store().list()), std::vector{model(1).checksum()});
}

TEST_F(StoreMaintenance, AVendorSignsAndPushesToAServerRunFromASettingsFileAndAPullResumes) {
  const auto repnet = [](const Arguments& arguments) { return run(program("repnet", arguments)); };
  const std::string file = save(model(1), folder);
  const std::string url = loopback_url(port) + "/acme/tanks:v1";
  const NetworkOptions network = must(NetworkOptions::private_loopback());
  ASSERT_EQ(repnet({"keygen", folder / "acme"}).status, 0);
  const std::string tokens = folder.write("tokens", "\xEF\xBB\xBF# Acme\r\nsesame \r\n");
  const std::string settings = folder.write(
      "server.toml", fmt::format("store = 'store'\nhttp = '127.0.0.1:1'\ntoken_file = 'tokens'\n"
                                 "trust = 'acme.pub'\nquota = '1Gi'\ndis = '{}'\ntransfer = '{}'\n",
                                 to_string(*network.dis), to_string(*network.transfer)));
  Process server{program(
      "repnet", {"serve", "--http", fmt::format("127.0.0.1:{}", port), "--settings", settings})};
  ASSERT_TRUE(server.wait_for("serving")) << server.err();

  EXPECT_TRUE(contains(repnet({"push", file, url, "--token-file", tokens}).err, "not signed"));
  ASSERT_EQ(repnet({"sign", file, "--key", folder / "acme.key"}).status, 0);
  EXPECT_EQ(repnet({"push", file, url, "--token-file", tokens}).status, 0);
  must(must(Store::open(folder / "back.rep.partial")).put(model(1).blobs.back()));
  const Outcome pulled =
      repnet({"pull", url, "-o", folder / "back.rep", "--trust", folder / "acme.pub"});

  EXPECT_TRUE(read_text(folder / "back.rep") == read_text(file)) << pulled.err;
  EXPECT_FALSE(fs::exists(folder / "back.rep.partial"));
  EXPECT_TRUE(contains(
      ask(port, "GET", "/metrics").body,
      fmt::format("\nrepnet_saved_bytes_total {}\n", model(1).root.total_bytes() - 100'000)));
  EXPECT_TRUE(Store::exists(store));
  const Outcome mistyped = repnet({"serve", "--settings", folder.write("bad.toml", "\nqouta = 1")});
  EXPECT_EQ(mistyped.status, 2);
  EXPECT_TRUE(contains(mistyped.err, "bad.toml:2"));
  const std::string sample = source_path("rep_server/service/server.toml");
  EXPECT_TRUE(contains(repnet({"serve", "--settings", sample, "--tls-key", "k"}).err, "together"));
}

}  // namespace
}  // namespace repnet::test

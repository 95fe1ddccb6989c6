#include <fmt/format.h>

#include "rep_server/served.hpp"
#include "rep_server/viewer.hpp"
#include "repnet/publisher.hpp"
#include "support/ballast.hpp"

namespace repnet::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr const char* tank_type = "1.1.222.1.2.1.0";

Representation version(std::uint32_t number) {
  return ballasted_tank({{10'000, number}}, tank_type, fmt::format("Tank {}", number));
}

class StoreSafety : public testing::Test {
 protected:
  [[nodiscard]] Outcome admin(Arguments arguments) const {
    arguments.insert(arguments.end(), {"--store", store.folder()});
    return run(program("repnet", arguments));
  }
  [[nodiscard]] Outcome verify() const {
    return run(program("repnet", {"verify", store.folder()}));
  }

  void pin(const Representation& model) const {
    ASSERT_TRUE(store.put_representation(model));
    ASSERT_TRUE(store.pin(model.checksum()));
  }

  /// Past the time for which a blob that nothing lists is spared.
  void age_blobs() const {
    for (const auto& blob : fs::directory_iterator{store.blob_path({}).parent_path()}) {
      fs::last_write_time(blob, fs::file_time_type::clock::now() - 1h);
    }
  }

  /// As a copy might leave them: the newest file is now the oldest.
  void reverse_file_times() const {
    const auto now = fs::file_time_type::clock::now();
    for (const auto& file : fs::recursive_directory_iterator{store.folder()}) {
      fs::last_write_time(file, now - 1h + (now - file.last_write_time()));
    }
  }

  [[nodiscard]] static Checksum winner(const Served& server) {
    const Checksum by_http = must(pull({server.url() + ":dis-" + tank_type})).checksum();
    EXPECT_EQ(must(Viewer{{.network = server.network()}}.fetch({}, tank_type)).checksum(), by_http);
    return by_http;
  }

  TempFolder folder;
  Store store = must(Store::open(folder / "store"));
  ServerOptions options{.store = store.folder(), .http = {.is_open = true}};
};

TEST_F(StoreSafety, NothingIsRemovedWhileAManifestCannotBeRead) {
  must(push(version(1), Served{options}.url()));
  ASSERT_TRUE(store.put_representation(version(2)));
  age_blobs();
  const fs::path manifest = store.manifest_path(version(1).checksum());
  const std::string whole = read_text(manifest);
  fs::resize_file(manifest, whole.size() / 2);

  for (const Arguments& command : {Arguments{"gc"}, {"gc", "--quota", "1"}, {"rm", "Tank 2"}}) {
    const Outcome outcome = admin(command);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(contains(outcome.err, manifest.string() + ": nothing was removed"));
    EXPECT_TRUE(contains(outcome.err, "repnet rm --force " + to_string(version(1).checksum())));
  }

  ASSERT_TRUE(write_file(manifest, as_bytes(whole)));
  EXPECT_TRUE(store.get_representation(version(1).checksum()));
  EXPECT_TRUE(store.get_representation(version(2).checksum()));
}

TEST_F(StoreSafety, TheRemedyForAnUnreadableManifestWorks) {
  must(push(version(1), Served{options}.url() + ":v1"));
  pin(version(2));
  age_blobs();
  fs::resize_file(store.manifest_path(version(1).checksum()), 10);

  EXPECT_EQ(admin({"rm", to_string(version(1).checksum())}).status, 1);
  EXPECT_EQ(admin({"rm", "--force", to_string(version(1).checksum())}).status, 0);

  EXPECT_EQ(admin({"gc"}).status, 0);
  EXPECT_TRUE(contains(verify().out, "ok, 1 representation whole"));
}

TEST_F(StoreSafety, AManifestOverALimitStopsGcAndNamesTheLimit) {
  pin(version(1));
  age_blobs();

  const Outcome outcome = admin({"gc", "--limit", "blobs=2"});

  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.err, "--limit blobs="));
  EXPECT_TRUE(store.get_representation(version(1).checksum()));
}

TEST_F(StoreSafety, VerifyFailsForWhatAnAdminChoseAndNotForACachedPart) {
  pin(version(1));
  must(push(version(2), Served{options}.url() + ":v2"));
  ASSERT_TRUE(store.put_representation(version(3)));
  fs::remove(store.blob_path(version(3).blobs.back().digest()));
  ASSERT_TRUE(contains(verify().out, "2 representations whole and 1 in part"));

  for (const fs::path& file :
       {store.blob_path(version(1).blobs.back().digest()),
        store.blob_path(version(2).blobs.back().digest()),
        store.manifest_path(version(1).checksum()), store.manifest_path(version(2).checksum())}) {
    fs::rename(file, folder / "aside");
    const Outcome outcome = verify();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(contains(outcome.err, file.string()));
    fs::rename(folder / "aside", file);
  }
  for (const char* kind : {"tags", "pushes", "pins"}) {
    for (const auto& file :
         std::vector<fs::path>(fs::directory_iterator{store.folder() / kind}, {})) {
      const std::string content = read_text(file);
      ASSERT_TRUE(write_file(file, random_bytes(40, 1)));
      EXPECT_EQ(verify().status, 1) << file;
      ASSERT_TRUE(write_file(file, as_bytes(content)));
    }
  }
  EXPECT_EQ(verify().status, 0);
}

TEST_F(StoreSafety, TheLatestPinAndPushWinWhateverTheFileTimes) {
  for (const std::uint32_t number : {2, 3, 1}) must(push(version(number), Served{options}.url()));
  reverse_file_times();
  EXPECT_EQ(winner(Served{options}), version(1).checksum());

  for (const std::uint32_t number : {1, 3, 2}) pin(version(number));
  reverse_file_times();
  EXPECT_EQ(winner(Served{options}), version(2).checksum());
}

TEST_F(StoreSafety, TheOrderOfPinsThatReleaseOneLeftInFileTimesIsKeptAndWrittenDown) {
  auto time = fs::file_time_type::clock::now() - 1h;
  for (const std::uint32_t number : {3, 1, 2}) {
    ASSERT_TRUE(store.put_representation(version(number)));
    fs::last_write_time(folder.write("store/pins/" + to_string(version(number).checksum()), ""),
                        time += 1s);
  }
  EXPECT_EQ(winner(Served{options}), version(2).checksum());

  reverse_file_times();

  EXPECT_EQ(winner(Served{options}), version(2).checksum());
}

TEST_F(StoreSafety, ABrokenModelThatWasHeardFirstWinsNoTypeAndCannotBePushed) {
  ASSERT_TRUE(store.put_representation(version(1)));
  const Representation broken = with_broken_mesh(version(2));
  const Served server{options};
  Publisher host = must(Publisher::open({.network = server.network()}));
  must(host.update({.id = {1, 1, 1}, .checksum = host.publish(broken)}));
  ASSERT_TRUE(eventually([&] { return server.serves(broken); }));

  EXPECT_TRUE(fails(push(broken, server.url()), Errc::refused, "HTTP 400"));

  EXPECT_EQ(must(Viewer{{.network = server.network()}}.fetch({}, tank_type)).checksum(),
            version(1).checksum());
  EXPECT_TRUE(contains(server.log(), "(Tank 2) does not decode"));
}

TEST_F(StoreSafety, APinnedBrokenModelWinsNoType) {
  must(push(version(1), Served{options}.url()));
  ASSERT_TRUE(store.put_representation(with_broken_mesh(version(2))));

  EXPECT_TRUE(contains(admin({"pin", "Tank 2"}).err, "does not decode"));

  EXPECT_EQ(winner(Served{options}), version(1).checksum());
}

TEST_F(StoreSafety, ABrokenModelFromUpstreamDoesNotDisplaceAGoodOne) {
  REPNET_REQUIRE_TOOL("docker-registry");
  const StockRegistry upstream;
  must(push(with_broken_mesh(version(2)), upstream.url()));
  ASSERT_TRUE(store.put_representation(version(1)));
  options.upstream.url = upstream.url();
  const Served server{options};
  const auto on_the_lan = [&] {
    return must(Viewer{{.network = server.network()}}.fetch({}, tank_type)).checksum();
  };

  EXPECT_EQ(on_the_lan(), version(1).checksum());
  ASSERT_TRUE(eventually([&] { return server.serves(with_broken_mesh(version(2))); }));
  EXPECT_EQ(on_the_lan(), version(1).checksum());
  EXPECT_EQ(winner(server), version(1).checksum());
}

}  // namespace
}  // namespace repnet::test

// Each mock does what some real registry is known to do.

#include <fmt/format.h>

#include <atomic>
#include <map>

#include "rep_server/mock_registry.hpp"
#include "repnet/lan/upstream.hpp"
#include "repnet/rep_file.hpp"
#include "support/ballast.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;
using Request = MockRegistry::Request;
using Answer = std::optional<Reply>;

Representation tank_with(std::size_t bytes) {
  return ballasted_tank({{bytes, 1}});
}

void expect_to_cross(const Representation& model, const MockRegistry& registry) {
  must(push(model, registry.url()));
  EXPECT_EQ(must(pull({registry.behind().url()})).checksum(), model.checksum());
}

TEST(RegistryHabits, ChunksOverFourMebibytesAreRefused) {
  std::atomic<int> refusals = 0;
  const MockRegistry registry{[&](const Request& request) -> Answer {
    if (request.body.size() <= 4 << 20) return {};
    ++refusals;
    return MockRegistry::reply(416, "", "the request body is too large");
  }};

  expect_to_cross(ballasted_tank({{9 << 20, 1}, {10 << 20, 2}}), registry);

  EXPECT_LE(refusals, 3);
}

TEST(RegistryHabits, AnyChunkIsRefused) {
  const MockRegistry registry{[](const Request& request) -> Answer {
    return request.method == "PATCH" ? MockRegistry::reply(405) : Answer{};
  }};

  expect_to_cross(tank_with(9 << 20), registry);
}

TEST(RegistryHabits, EveryFifthRequestIsToldToComeBack) {
  int count = 0;
  const MockRegistry registry{[&](const Request& request) -> Answer {
    return ++count % 5 == 0 ? MockRegistry::reply(request.method == "GET" ? 429 : 503) : Answer{};
  }};

  must(push(tank_with(100), registry.url()));
  EXPECT_TRUE(pull({registry.url()}));
}

TEST(RegistryHabits, RetryAfterIsObeyed) {
  std::optional<Time> open_at;
  std::atomic<int> early = 0;
  const MockRegistry registry{[&](const Request&) -> Answer {
    if (open_at && Clock::now() >= *open_at) return {};
    if (std::exchange(open_at, Clock::now() + 1s)) ++early;
    return MockRegistry::reply(429, "Retry-After: 1\r\n");
  }};
  must(push(tank_with(100), registry.behind().url()));

  EXPECT_TRUE(pull({registry.url()}));
  EXPECT_EQ(early, 0);
}

TEST(RegistryHabits, ALongRetryAfterIsReportedAndNotRememberedAsNoSuchModel) {
  std::atomic<bool> is_limited = true;
  const MockRegistry registry{[&](const Request& request) -> Answer {
    // It has only a tag that someone chose, so it must be found through the list.
    if (contains(request.path, "/manifests/dis-")) return MockRegistry::reply(404);
    if (request.path.ends_with("/tags/list")) {
      return Reply{200, "HTTP/1.1 200 OK\r\nConnection: close\r\n", R"({"tags":["latest"]})"};
    }
    return is_limited ? MockRegistry::reply(429, "Retry-After: 3600\r\n") : Answer{};
  }};
  const Representation tank = tank_with(100);
  must(push(tank, registry.behind().url()));
  const auto upstream = must(Upstream::open({registry.url()}, {}, std::nullopt, {}));
  const EntityType type = tank.description().entity_types[0];

  EXPECT_TRUE(fails(upstream->match(type), Errc::network, "try again in 3600 s"));

  is_limited = false;
  EXPECT_EQ(must(upstream->match(type)).value_or(Upstream::Match{}).checksum, tank.checksum());
}

TEST(RegistryHabits, ABusyTokenServiceIsNotAWrongPassword) {
  const MockRegistry tokens{
      [](const Request&) -> Answer { return MockRegistry::reply(503, "Retry-After: 900\r\n"); }};
  const MockRegistry registry{[&](const Request&) -> Answer {
    return MockRegistry::reply(
        401, fmt::format("WWW-Authenticate: Bearer realm=\"{}/token\"\r\n", tokens.origin()));
  }};

  EXPECT_TRUE(fails(pull({registry.url()}), Errc::network, "try again in 900 s"));
}

TEST(RegistryHabits, ARelativeLocationStartsFromWhereTheRedirectLed) {
  const MockRegistry storage{[](const Request&) { return Answer{}; }};
  const MockRegistry front{[&](const Request& request) -> Answer {
    if (contains(request.path, "/uploads/") && request.method != "POST")
      return MockRegistry::reply(404);
    return MockRegistry::reply(307, "Location: " + storage.origin() + request.path + "\r\n");
  }};

  must(push(tank_with(9 << 20), front.url()));

  EXPECT_TRUE(pull({storage.behind().url()}));
}

TEST(RegistryHabits, TagsCannotMove) {
  std::map<std::string, std::string> taken;
  const MockRegistry registry{[&](const Request& request) -> Answer {
    if (!contains(request.path, "/manifests/")) return {};
    if (request.method == "GET")
      return Reply{200, "HTTP/1.1 200 OK\r\nConnection: close\r\n", taken[request.path]};
    if (taken.emplace(request.path, request.body).second) return {};
    return MockRegistry::reply(400, "", "the tag exists and is immutable");
  }};
  const TempFolder folder;
  const auto push_as = [&](const Representation& model, const std::string& tag) {
    return run(program("repnet", {"push", save(model, folder), registry.url() + ":" + tag}));
  };
  ASSERT_EQ(push_as(tank_with(100), "v1").status, 0);
  EXPECT_EQ(push_as(tank_with(100), "v1").status, 0);

  const Outcome second = push_as(tank_with(200), "v2");

  EXPECT_EQ(second.status, 0);
  EXPECT_TRUE(contains(second.err, "by that type still gets"));
  EXPECT_EQ(must(pull({registry.url() + ":v2"})).checksum(), tank_with(200).checksum());
  EXPECT_TRUE(contains(push_as(tank_with(300), "v2").err, "give a new one"));
}

TEST(RegistryHabits, AnUnknownConfigTypeIsRefused) {
  const MockRegistry registry{[](const Request& request) -> Answer {
    if (!contains(request.path, "/manifests/")) return {};
    return MockRegistry::reply(400, "", "manifest invalid: unknown config media type");
  }};

  EXPECT_TRUE(fails(push(tank_with(100), registry.url()), Errc::unsupported, "config type"));
}

TEST(RegistryHabits, ALayoutWithTwoTagsOnOneManifestIsOneModel) {
  REPNET_REQUIRE_TOOL("skopeo");
  const TempFolder folder;
  const Representation tank = tank_with(100);
  for (const char* tag : {":a", ":b"}) {
    ASSERT_EQ(skopeo_copy("oci-archive:" + save(tank, folder),
                          "oci:" + (folder / "layout").string() + tag)
                  .status,
              0);
  }
  ASSERT_EQ(run({"tar", "cf", folder / "two.rep", "-C", folder / "layout", "."}).status, 0);

  EXPECT_EQ(must(read_rep(folder / "two.rep")).checksum(), tank.checksum());
}

TEST(RegistryHabits, OurServerTellsSkopeoThatAWrongPasswordIsWrong) {
  REPNET_REQUIRE_TOOL("skopeo");
  const Served server{{.http = {.write_tokens = {"the-right-password"}}}};
  const TempFolder folder;
  const auto log_in = [&](const std::string& password) {
    return run({"skopeo", "login", "--tls-verify=false", "--authfile", folder / "auth.json", "-u",
                "admin", "-p", password, fmt::format("127.0.0.1:{}", server.port())});
  };

  EXPECT_NE(log_in("a-wrong-password").status, 0);
  EXPECT_EQ(log_in("the-right-password").status, 0);
  must(push(tank_with(100), server.url(), "the-right-password"));
  EXPECT_EQ(skopeo_copy(fmt::format("docker://127.0.0.1:{}/site/models", server.port()),
                        "oci:" + (folder / "anonymous").string())
                .status,
            0);
}

}  // namespace
}  // namespace repnet::test

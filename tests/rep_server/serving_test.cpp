#include <fmt/format.h>

#include <future>

#include "rep_server/served.hpp"
#include "rep_server/viewer.hpp"
#include "repnet/manifest.hpp"
#include "repnet/rep_file.hpp"
#include "support/ballast.hpp"

namespace repnet::test {
namespace {

class Serving : public testing::Test {
 protected:
  TempFolder folder;
  Representation tank = ballasted_tank({{3000, 2}, {3'000'000, 1}}, "1.1.222.1.2.1.0");
  Representation ship = ballasted_tank({{50'000, 3}}, "1.3.225.6.1.1.0", "Ship");
  Blob large = tank.blobs.back();
};

TEST_F(Serving, SkopeoPushesAndPullsWithATokenAndTheChecksumIsUnchanged) {
  REPNET_REQUIRE_TOOL("skopeo");
  const Served server{{.http = {.write_tokens = {"sesame"}}}};
  const std::string file = "oci-archive:" + save(tank, folder);
  const std::string remote = fmt::format("docker://127.0.0.1:{}/site/models:t72", server.port());

  EXPECT_NE(skopeo_copy(file, remote).status, 0);
  const Outcome pushed = skopeo_copy(file, remote, {"--dest-creds", "anyone:sesame"});
  ASSERT_EQ(pushed.status, 0) << pushed.err;
  ASSERT_EQ(skopeo_copy(remote, "oci-archive:" + (folder / "back.rep").string()).status, 0);

  EXPECT_EQ(must(read_rep(folder / "back.rep")).checksum(), tank.checksum());
  EXPECT_EQ(must(pull({server.url() + ":dis-1.1.222.1.2.1.0"})).checksum(), tank.checksum());
}

TEST_F(Serving, WhatIsPushedIsFoundOnTheLanByChecksumAndByType) {
  const Served server;
  const Representation truck = ballasted_tank({}, "1.1.225.7.1.0.0", "Truck");
  must(push(truck, server.url()));
  must(push(ship, server.url()));
  Viewer viewer{{.network = server.network()}};

  EXPECT_EQ(must(viewer.fetch(truck.checksum())).checksum(), truck.checksum());
  EXPECT_EQ(must(viewer.fetch({}, "1.3.225.6.1.1.0")).checksum(), ship.checksum());
  EXPECT_GT(server.metric("hits_total{via=\"lan\"}"), 0U);
  EXPECT_GE(server.metric("saved_bytes_total"), 50'000U);
}

TEST_F(Serving, BlobsComeInRangesAndMayBeCachedForEverButTagsMayNot) {
  const Served server;
  must(push(tank, server.url() + ":t72"));
  for (const Blob& blob : {large, tank.blobs[tank.blobs.size() - 2]}) {
    const std::string path = blob_path(blob.digest());
    const std::string_view bytes = as_text(blob.bytes());
    const Reply whole = server.ask("GET", path);
    EXPECT_TRUE(whole.body == bytes);
    EXPECT_TRUE(contains(whole.head, "public, max-age=31536000, immutable"));
    EXPECT_EQ(server.ask("GET", path, "Range: bytes=10-19\r\n").body, bytes.substr(10, 10));
    EXPECT_EQ(server.ask("GET", path, "Range: bytes=-5\r\n").body, bytes.substr(bytes.size() - 5));
    EXPECT_EQ(server.ask("GET", path, "Range: bytes=2000-\r\n").body.size(), bytes.size() - 2000);
    EXPECT_EQ(server.ask("GET", path, "Range: bytes=9000000-\r\n").status, 416);
    EXPECT_EQ(server.ask("HEAD", path).body, "");
    const std::string known = fmt::format("If-None-Match: \"{}\"\r\n", to_string(blob.digest()));
    EXPECT_EQ(server.ask("GET", path, known).status, 304);
  }
  EXPECT_TRUE(contains(server.ask("GET", manifest_path("t72")).head, "no-cache"));
  const Reply page = server.ask("GET", "/v2/site/models/tags/list?n=2");
  EXPECT_EQ(page.body, "{\"name\":\"site/models\",\"tags\":[\"dis-1.1.222.1.2.1.0\",\"t72\"]}\n");
  EXPECT_TRUE(contains(page.head, "n=2&last=t72>"));
}

TEST_F(Serving, AManifestKeepsItsBytesAndItsTagThroughARestart) {
  const std::string manifest = "  " + to_manifest_json(ship.root);
  const ServerOptions options{.store = folder / "store", .http = {.is_open = true}};
  {
    const Served server{options};
    must(push(ship, server.url()));
    ASSERT_EQ(server.ask("PUT", manifest_path("spaced"), "", manifest).status, 201);
  }
  const Served server{options};
  EXPECT_EQ(server.ask("GET", manifest_path("spaced")).body, manifest);
  EXPECT_EQ(server.ask("GET", manifest_path(to_string(Digest::of(as_bytes(manifest))))).body,
            manifest);
}

TEST_F(Serving, AnUploadGoesOnFromWhereItWasCutOffAndRequestsMayBePipelined) {
  const Served server;
  const std::string head = server.ask("POST", "/v2/a/blobs/uploads/").head;
  const std::string upload = head.substr(head.find("/v2/a"), sizeof "/v2/a/blobs/uploads" + 32);
  Wire{server.port()}.send("PATCH " + upload + " HTTP/1.1\r\nContent-Length: 10\r\n\r\n0123");
  ASSERT_TRUE(eventually([&] { return contains(server.ask("GET", upload).head, "Range: 0-3"); }));
  EXPECT_EQ(server.ask("PATCH", upload, "Content-Range: 2-9\r\n", "23456789").status, 416);

  const std::string digest = to_string(Digest::of(as_bytes("0123456789")));
  const Wire wire{server.port()};
  wire.send("PUT " + upload + "?digest=" + digest +
            " HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n45\r\n4\r\n6789\r\n0\r\n\r\n"
            "GET /v2/a/blobs/" +
            digest + " HTTP/1.1\r\nConnection: close\r\n\r\n");
  const std::string replies = wire.read_all();
  EXPECT_TRUE(replies.starts_with("HTTP/1.1 201") && replies.ends_with("0123456789")) << replies;
}

TEST_F(Serving, ALanClientIsServedFromDockerRegistryWithOneFetchOfEachBlob) {
  REPNET_REQUIRE_TOOL("docker-registry");
  const StockRegistry registry;
  must(push(tank, registry.url()));
  must(push(ship, registry.url()));
  const Served server{{.bits_per_second = 200'000'000, .upstream = {registry.url()}}};

  std::vector<std::future<Result<Root>>> pulls(12);
  for (auto& one : pulls) {
    one = std::async([&] { return pull({server.url() + ":" + tag_of(tank.checksum())}); });
  }
  Viewer viewer{{.network = server.network()}};
  EXPECT_EQ(must(viewer.fetch(tank.checksum())).checksum(), tank.checksum());
  EXPECT_EQ(must(viewer.fetch({}, "1.3.225.6.1.1.0")).checksum(), ship.checksum());
  for (auto& one : pulls) EXPECT_EQ(must(one.get()).checksum(), tank.checksum());

  EXPECT_EQ(occurrences(registry.access_log(), "GET " + blob_path(large.digest())), 1U);
  EXPECT_TRUE(eventually([&] { return server.serves(tank) && server.serves(ship); }));
}

TEST_F(Serving, ACacheOfAnotherServerGoesOnServingWhenThatOneIsGone) {
  std::optional<Served> origin{
      ServerOptions{.http = {.write_tokens = {"w"}, .read_tokens = {"r"}}}};
  must(push(ship, origin->url() + ":frigate", "w"));
  const Served cache{{.upstream = {loopback_url(origin->port()), "r"}}};

  EXPECT_EQ(must(pull({cache.url() + ":frigate"})).checksum(), ship.checksum());
  EXPECT_EQ(cache.ask("GET", manifest_path("absent")).status, 404);
  ASSERT_TRUE(eventually([&] { return cache.serves(ship); }));
  origin.reset();

  EXPECT_EQ(must(pull({cache.url() + ":dis-1.3.225.6.1.1.0"})).checksum(), ship.checksum());
  EXPECT_EQ(cache.ask("GET", manifest_path("absent")).status, 502);
}

TEST_F(Serving, NginxInFrontPassesPushesAndKeepsBlobs) {
  REPNET_REQUIRE_NGINX();
  const Served server{{.http = {.write_tokens = {"sesame"}}}};
  const Nginx nginx{
      fmt::format("location / {{ proxy_pass {}; proxy_cache kept; "
                  "proxy_cache_convert_head off; "
                  "proxy_cache_key $request_method$uri; }}",
                  loopback_url(server.port()))};
  const std::string url = loopback_url(nginx.port()) + "/site/models";
  must(push(tank, url, "sesame"));

  for (int time = 0; time < 3; ++time) EXPECT_EQ(must(pull({url})).checksum(), tank.checksum());

  EXPECT_EQ(server.metric("saved_bytes_total"), tank.root.total_bytes());
}

TEST_F(Serving, TheClientGetsABearerTokenAndDropsItAtARedirectToAnotherOrigin) {
  REPNET_REQUIRE_NGINX();
  const Served server;
  const std::string behind = loopback_url(server.port());
  const Nginx storage{fmt::format(
      "location / {{ if ($http_authorization) {{ return 400; }} proxy_pass {}; }}", behind)};
  const Nginx front{fmt::format(R"(
    location = /token {{
      if ($http_authorization != "Basic YW5uOnB3") {{ return 401; }}
      if ($arg_scope != "repository%3Asite%2Fmodels%3Apull%2Cpush") {{ return 400; }}
      return 200 '{{"token":"granted"}}';
    }}
    location / {{
      add_header WWW-Authenticate
        'Bearer realm="http://$http_host/token",scope="repository:site/models:pull,push"' always;
      if ($http_authorization != "Bearer granted") {{ return 401; }}
      if ($request ~ "^GET .*/blobs/sha") {{ return 307 {}$request_uri; }}
      proxy_pass {};
    }})",
                                loopback_url(storage.port()), behind)};
  const std::string url = loopback_url(front.port()) + "/site/models";

  EXPECT_TRUE(fails(push(ship, url, "ann:wrong"), Errc::refused, "401"));
  must(push(ship, url, "ann:pw"));
  EXPECT_EQ(must(pull({url, "ann:pw"})).checksum(), ship.checksum());
}

TEST_F(Serving, TheClientResumesABlobThatIsCutOff) {
  REPNET_REQUIRE_NGINX();
  const Served server;
  must(push(tank, server.url()));
  const std::string start = folder.write("start", as_text(large.bytes().first(1000)));
  // With no Range, it promises the whole and sends only the start.
  const Nginx flaky{fmt::format(R"(
    keepalive_timeout 0;
    location / {{ if ($http_range != "bytes=1000-") {{ rewrite ^ /cut last; }} proxy_pass {}; }}
    location = /cut {{ alias {}; ssi on; ssi_types *; chunked_transfer_encoding off;
                       add_header Content-Length 3000000; }})",
                                loopback_url(server.port()), start)};
  const Registry registry = must(Registry::open({loopback_url(flaky.port())}));

  EXPECT_EQ(must(registry.get_blob(large.digest(), large.size())).digest(), large.digest());
  EXPECT_EQ(server.metric("saved_bytes_total"), large.size() - 1000);
}

TEST_F(Serving, HttpsWorksForAClientThatKnowsTheCertificate) {
  REPNET_REQUIRE_TOOL("openssl");
  const std::filesystem::path certificate = folder / "server.crt";
  const std::filesystem::path key = folder / "server.key";
  ASSERT_EQ(run({"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test",
                 "-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key})
                .status,
            0);
  const Served server{{.http = {.certificate = certificate, .private_key = key, .is_open = true}}};
  const RegistryOptions secure{fmt::format("https://127.0.0.1:{}", server.port()), "", certificate};

  must(must(Registry::open(secure)).push(tank));
  EXPECT_EQ(must(pull(secure)).checksum(), tank.checksum());
  EXPECT_TRUE(fails(pull({secure.url}), Errc::refused, "the option 'ca-file'"));
  EXPECT_EQ(server.ask("GET", "/v2/").status, 0);
}

}  // namespace
}  // namespace repnet::test

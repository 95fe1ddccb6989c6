#include <fmt/format.h>

#include <random>

#include "rep_server/served.hpp"
#include "rep_server/viewer.hpp"
#include "repnet/manifest.hpp"
#include "repnet/publisher.hpp"
#include "repnet/signing.hpp"
#include "support/ballast.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view uploads = "/v2/site/models/blobs/uploads/";

class Refusing : public testing::Test {
 protected:
  Refusing() { must(key.write(folder / "acme.key", folder / "acme.pub")); }

  static Representation signed_by(const SigningKey& signer, Representation model) {
    model.root = must(signer.sign(model.root));
    return model;
  }

  TempFolder folder;
  SigningKey key = must(SigningKey::generate());
  Representation tank = ballasted_tank({{3000, 1}});
  Representation ship = ballasted_tank({{3000, 2}}, "1.3.225.6.1.1.0", "Ship");
};

TEST_F(Refusing, WritingAlwaysNeedsATokenAndReadingCanBeMadeTo) {
  EXPECT_TRUE(fails(push(tank, Served{ServerOptions{}}.url(), "any"), Errc::refused, "--open"));
  const Served server{{.http = {.write_tokens = {"writer"}, .read_tokens = {"reader"}}}};
  const std::string before = server.files();

  for (const char* credentials : {"", "wrong", "writer:wrong", "write", ":"}) {
    EXPECT_TRUE(fails(push(tank, server.url(), credentials), Errc::refused, "401")) << credentials;
  }
  EXPECT_TRUE(fails(push(tank, server.url(), "reader"), Errc::refused, "403"));
  EXPECT_EQ(server.files(), before);

  must(push(tank, server.url(), "ann:writer"));
  EXPECT_EQ(must(pull({server.url(), "reader"})).checksum(), tank.checksum());
  const std::string blob = blob_path(tank.blobs[0].digest());
  for (const std::string path : {"/", "/metrics", "/api/models", "/v2/", blob.c_str()}) {
    EXPECT_EQ(server.ask("GET", path).status, 401) << path;
  }
  EXPECT_TRUE(
      contains(server.ask("GET", blob, "Authorization: Bearer reader\r\n").head, "private"));
  EXPECT_EQ(server.ask("GET", "/healthz").body, "ok\n");
  EXPECT_FALSE(contains(server.log(), "wrong"));
}

TEST_F(Refusing, BadRequestsGetTheRightStatusAndChangeNothing) {
  const Served server{
      {.limits = {.blob_bytes = 50'000, .description_bytes = 50'000}, .http = {.is_open = true}}};
  must(push(tank, server.url()));
  const std::string before = server.files();
  const std::string manifest = to_manifest_json(tank.root);
  const std::string other = to_string(Digest::of(as_bytes("other")));

  EXPECT_EQ(server.ask("POST", fmt::format("{}?digest={}", uploads, other), "", "this").status,
            400);
  EXPECT_EQ(server.ask("PUT", manifest_path(other), "", manifest).status, 400);
  EXPECT_EQ(server.ask("PUT", manifest_path("a"), "", "{}").status, 400);
  EXPECT_EQ(server.ask("PUT", manifest_path("a"), "", to_manifest_json(ship.root)).status, 400);
  EXPECT_EQ(server.ask("PUT", manifest_path("a"), "", std::string(50'001, ' ')).status, 413);
  EXPECT_EQ(
      server.ask("POST", fmt::format("{}?digest={}", uploads, other), "", std::string(50'001, ' '))
          .status,
      413);
  EXPECT_EQ(server.ask("PUT", manifest_path("dis-1.3.0.0.0.0.0"), "", manifest).status, 409);
  EXPECT_EQ(server.ask("DELETE", manifest_path("latest")).status, 405);
  EXPECT_EQ(server.ask("GET", "/", "X: " + std::string(20'000, 'x') + "\r\n").status, 431);
  EXPECT_EQ(server.ask("POST", uploads, "Transfer-Encoding: chunked\r\n").status, 400);
  for (const char* header : {"Origin: http://127.0.0.1:1\r\n", "Sec-Fetch-Site: cross-site\r\n"}) {
    EXPECT_EQ(server.ask("POST", uploads, header).status, 403);
  }
  for (const char* path :
       {"/v2/../manifests/a", "/v2/a/../b/manifests/a", "/v2/a..b/manifests/a",
        "/v2/%2e%2e/manifests/a", "/v2/a/manifests/..", "/three/../../etc/passwd",
        "/v2/a/blobs/uploads/../../repnet-store", "/v2/a/blobs/sha256:.."}) {
    EXPECT_EQ(server.ask("GET", path).status, 400) << path;
    EXPECT_EQ(server.ask("PUT", path, "", manifest).status, 400) << path;
  }
  EXPECT_EQ(server.files(), before);
}

TEST_F(Refusing, OtherContentUnderAKnownChecksumIsRefusedAndLogged) {
  const Served server;
  must(push(tank, server.url()));
  must(push(ship, server.url()));
  const std::string tag = tag_of(tank.checksum());

  EXPECT_EQ(server.ask("PUT", manifest_path(tag), "", to_manifest_json(ship.root)).status, 409);

  EXPECT_EQ(must(pull({server.url() + ":" + tag})).checksum(), tank.checksum());
  EXPECT_TRUE(contains(server.log(), tag + " is on other content"));
}

TEST_F(Refusing, AModelThatCannotBeDrawnIsNeverServed) {
  RepresentationBuilder builder;
  for (std::uint32_t row = 0; row < tank.blobs.size(); ++row) {
    builder.add(random_bytes(100, row + 1), tank.description().blobs[row].media_type);
  }
  const Served server;
  const std::string before = server.files();
  EXPECT_TRUE(fails(push(must(builder.build(tank.description())), server.url()), Errc::refused));
  EXPECT_EQ(server.files(), before);
}

TEST_F(Refusing, StalledRequestsAreEndedWhileOthersAreServed) {
  const Served server{{.http = {.is_open = true, .timeout = 500ms}}};
  const std::string before = server.files();
  const Wire silent{server.port()};
  const Wire in_header{server.port()};
  const Wire in_body{server.port()};
  in_header.send("GET /v2/ HTTP/1.1\r\nHo");
  in_body.send("PUT /v2/a/manifests/b HTTP/1.1\r\nContent-Length: 100\r\n\r\n{");

  EXPECT_TRUE(in_header.read_all().starts_with("HTTP/1.1 408"));
  EXPECT_TRUE(in_body.read_all().starts_with("HTTP/1.1 408"));
  EXPECT_EQ(silent.read_all(), "");
  EXPECT_EQ(server.files(), before);
}

TEST_F(Refusing, MangledRequestsLeaveTheServerAnswering) {
  const Served server;
  must(push(tank, server.url()));
  const std::string samples[] = {
      "GET " + blob_path(tank.blobs[0].digest()) + " HTTP/1.1\r\nRange: bytes=1-20\r\n\r\n",
      "PUT /v2/a/manifests/b HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n",
      "GET /api/models?q=%41+b&n=%2 HTTP/1.1\r\nAuthorization: Basic YTpi\r\n\r\n"};
  std::minstd_rand random{7};
  for (int round = 0; round < 900; ++round) {
    std::string request = samples[round % 3];
    request[random() % request.size()] = static_cast<char>(random());
    Wire{server.port()}.send(request.erase(random() % request.size(), random() % 8));
  }
  EXPECT_EQ(must(pull({server.url()})).checksum(), tank.checksum());
}

TEST_F(Refusing, ATrustingServerTakesOnlySignedPushes) {
  const Served server{{.http = {.is_open = true}, .trust = {folder.path()}}};
  const std::string before = server.files();
  Representation altered = ship;
  altered.root = must(Root::parse(ship.root.json(), signed_by(key, tank).root.signatures()));

  EXPECT_TRUE(fails(push(tank, server.url()), Errc::refused, "not signed"));
  EXPECT_TRUE(fails(push(signed_by(must(SigningKey::generate()), tank), server.url()),
                    Errc::refused, "not trusted"));
  EXPECT_TRUE(fails(push(altered, server.url()), Errc::refused, "altered"));
  EXPECT_EQ(server.files(), before);

  must(push(signed_by(key, tank), server.url()));
  EXPECT_EQ(signers_of(must(pull({server.url()}))), std::vector{key.public_key()});
}

TEST_F(Refusing, ATrustingServerServesNothingUnsignedFromItsStoreItsUpstreamOrTheLan) {
  const Representation heard = ballasted_tank({}, "1.2.225.1.3.0.0", "Heard");
  const Representation good = signed_by(key, ballasted_tank({}, "1.1.225.7.1.0.0", "Good"));
  const Served origin;
  must(push(ship, origin.url()));
  must(must(Store::open(folder / "store")).put_representation(tank));
  const Served server{
      {.store = folder / "store", .upstream = {origin.url()}, .trust = {folder / "acme.pub"}}};
  Publisher host = must(Publisher::open({.network = server.network()}));
  std::uint16_t number = 0;
  for (const Representation& model : {heard, good}) {
    host.publish(model);
    must(host.update({.id = {1, 1, ++number}, .checksum = model.checksum()}));
  }

  EXPECT_TRUE(eventually([&] { return server.serves(good); }));
  EXPECT_TRUE(eventually(
      [&] { return contains(server.log(), to_string(heard.checksum()) + ": it is not signed"); }));
  for (const Representation& model : {tank, ship, heard}) {
    EXPECT_FALSE(pull({server.url() + ":" + tag_of(model.checksum())}));
  }
  EXPECT_TRUE(fails(Server::open({.network = must(NetworkOptions::private_loopback()),
                                  .store = folder / "other",
                                  .files = {save(tank, folder)},
                                  .trust = {folder / "acme.pub"}}),
                    Errc::refused, ".rep: it is not signed"));
}

TEST_F(Refusing, ATrustingClientDrawsNothingUnsignedFromTheLanOrItsCache) {
  const Served server;
  must(push(tank, server.url()));
  must(push(signed_by(key, ship), server.url()));
  must(must(Store::open(folder / "cache")).put_representation(tank));
  Viewer viewer{{.network = server.network(), .cache = folder / "cache", .trust = {folder.path()}}};

  EXPECT_EQ(must(viewer.fetch(ship.checksum())).checksum(), ship.checksum());
  EXPECT_TRUE(fails(viewer.fetch(tank.checksum()), Errc::refused, "not signed"));
  EXPECT_EQ(viewer.latest().drawable, nullptr);
}

TEST_F(Refusing, AForgedSignatureCannotTakeTheRealOnesPlaceInAStore) {
  const Store store = must(Store::open(folder / "store"));
  const Root forged = must(Root::parse(tank.root.json(), {Signature{key.public_key()}}));
  for (const Root& root : {forged, must(key.sign(tank.root)), forged}) must(store.put_root(root));
  EXPECT_EQ(signers_of(must(store.get_root(tank.checksum()))), std::vector{key.public_key()});
}

TEST_F(Refusing, KeysAndSignaturesAreThoseOfOpenSsl) {
  REPNET_REQUIRE_TOOL("openssl");
  const Signature signature = must(key.sign(tank.root)).signatures().front();
  const auto digest = folder.write("digest", as_text(tank.root.json().digest().bytes));

  EXPECT_EQ(run({"openssl", "pkey", "-pubout", "-in", folder / "acme.key"}).out,
            read_text(folder / "acme.pub"));
  EXPECT_EQ(
      run({"openssl", "pkeyutl", "-sign", "-rawin", "-inkey", folder / "acme.key", "-in", digest})
          .out,
      as_text(signature.value));
  using std::filesystem::perms;
  EXPECT_EQ(status(folder / "acme.key").permissions(), perms::owner_read | perms::owner_write);
  EXPECT_TRUE(fails(key.write(folder / "acme.key", folder / "new.pub"), Errc::conflict));
  EXPECT_TRUE(fails(Trust::read(std::array{folder / "acme.key"}), Errc::malformed, "no public"));
}

TEST_F(Refusing, AKeyIsReadHoweverItWasSavedOrPastedAndADamagedOneIsNamed) {
  const std::string pem = read_text(folder / "acme.pub");
  const auto with_line_ends = [&](std::string_view end) {
    std::string text;
    for (const char letter : pem) text += letter == '\n' ? end : std::string_view{&letter, 1};
    return text;
  };
  std::string utf16 = "\xFF\xFE";
  for (const char letter : with_line_ends("\r\n")) utf16 += {letter, '\0'};
  const auto read = [&](const std::string& text) {
    return Trust::read(std::array{folder.write("saved.pub", text)});
  };

  for (const std::string& saved :
       {utf16, "\xEF\xBB\xBF" + pem, with_line_ends("\r"), with_line_ends(" "),
        "Here it is:\n\n    " + with_line_ends("\n    ") + "Regards", pem + pem}) {
    EXPECT_TRUE(must(read(saved)).check(must(key.sign(tank.root)))) << saved;
  }
  EXPECT_TRUE(fails(read(pem + std::string{pem}.erase(40, 9)), Errc::unsupported, "damaged"));
}

}  // namespace
}  // namespace repnet::test

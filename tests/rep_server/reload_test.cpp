// SIGHUP.

#include "rep_server/served.hpp"
#include "rep_server/viewer.hpp"
#include "repnet/signing.hpp"
#include "support/ballast.hpp"

namespace repnet::test {
namespace {

class Reloading : public testing::Test {
 protected:
  void start(Arguments arguments) {
    arguments.insert(
        arguments.begin(),
        {"serve", "--store", folder / "store", "--http", "127.0.0.1:" + std::to_string(port),
         "--dis", to_string(*network.dis), "--transfer", to_string(*network.transfer)});
    server.emplace(program("repnet", arguments));
    if (!server->wait_for("serving")) throw std::runtime_error{server->err()};
  }

  /// What the log says of it.
  std::string hang_up() {
    const std::size_t before = server->err().size();
    server->send(SIGHUP);
    EXPECT_TRUE(eventually([&] { return contains(server->err().substr(before), "reloaded"); }));
    return server->err().substr(before);
  }

  void make_certificate() const {
    EXPECT_EQ(run({"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test",
                   "-addext", "subjectAltName=IP:127.0.0.1", "-out", folder / "server.crt",
                   "-keyout", folder / "server.key"})
                  .status,
              0);
  }

  TempFolder folder;
  std::uint16_t port = free_port();
  NetworkOptions network = must(NetworkOptions::private_loopback());
  Representation tank = ballasted_tank({});
  std::optional<Process> server;
};

TEST_F(Reloading, TakesNewTokensAndANewCertificateOrElseKeepsAllOfTheOld) {
  REPNET_REQUIRE_TOOL("openssl");
  make_certificate();
  const auto first = folder.write("first.crt", read_text(folder / "server.crt"));
  start({"--token-file", folder.write("tokens", "old"), "--tls-certificate", folder / "server.crt",
         "--tls-key", folder / "server.key"});
  const auto pushes = [&](const std::string& token, const std::filesystem::path& certificate) {
    const RegistryOptions options{"https://127.0.0.1:" + std::to_string(port), token, certificate};
    return static_cast<bool>(must(Registry::open(options)).push(tank));
  };

  folder.write("tokens", "new");
  folder.write("server.key", "half written");
  EXPECT_TRUE(contains(hang_up(), "nothing was reloaded: " + to_text(folder / "server.key")));
  EXPECT_TRUE(pushes("old", first));
  EXPECT_FALSE(pushes("new", first));

  make_certificate();
  EXPECT_FALSE(contains(hang_up(), "nothing"));
  EXPECT_TRUE(pushes("new", folder / "server.crt"));
  EXPECT_FALSE(pushes("old", folder / "server.crt"));
  EXPECT_FALSE(pushes("new", first));

  folder.write("tokens", "");
  EXPECT_TRUE(contains(hang_up(), "holds no token"));
  EXPECT_TRUE(pushes("new", folder / "server.crt"));
  EXPECT_EQ(server->stop(), 0);
}

TEST_F(Reloading, OffersWhatANewKeySignedAndWithdrawsWhatAnOldOneDid) {
  const SigningKey acme = must(SigningKey::generate());
  must(acme.write(folder / "acme.key", folder / "acme.pub"));
  std::filesystem::create_directory(folder / "keys");
  must(must(SigningKey::generate()).write(folder / "bolt.key", folder / "keys/bolt.pub"));
  tank.root = must(acme.sign(tank.root));
  must(must(Store::open(folder / "store")).put_representation(tank));
  start({"--trust", folder / "keys"});
  const auto status = [&] {
    return ask(port, "GET", manifest_path(tag_of(tank.checksum()))).status;
  };
  ASSERT_EQ(status(), 404);
  ASSERT_FALSE(Viewer{{.network = network}}.fetch(tank.checksum()));

  std::filesystem::copy(folder / "acme.pub", folder / "keys");
  hang_up();
  EXPECT_TRUE(eventually([&] { return status() == 200; }));
  EXPECT_TRUE(Viewer{{.network = network}}.fetch(tank.checksum()));

  std::filesystem::remove(folder / "keys/acme.pub");
  hang_up();
  EXPECT_TRUE(eventually([&] { return status() == 404; }));
  EXPECT_FALSE(Viewer{{.network = network}}.fetch(tank.checksum()));
}

}  // namespace
}  // namespace repnet::test

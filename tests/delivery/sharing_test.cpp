// What may leave a site. Site 0 has the rules, and site 2 can ask it only through site 1.

#include "delivery/two_sites.hpp"
#include "repnet/rep_file.hpp"

namespace repnet::test {
namespace {

class Releasing : public testing::Test {
 protected:
  void start(const SharingOptions& sharing, int ruled_site = 0) {
    sites.join(0, 1);
    sites.join(1, 2);
    sites.tamper = [this](int from, int to, const Bytes& packet) {
      Bytes& carried = capture[{from, to}];
      carried.insert(carried.end(), packet.begin(), packet.end());
    };
    for (int site = 0; site < 3; ++site)
      sites.start(site, {.sharing = site == ruled_site ? sharing : SharingOptions{}});
    lan.run_for(1s);
  }

  void stock(const Representation& model) { must(sites.store(0).put_representation(model)); }

  /// Asks for it from site 2 in each way: by type, by bare checksum, and with no look-up at all.
  void pry(const Representation& model) {
    const auto site = static_cast<std::uint16_t>(20 + hosts.size());
    VirtualHost& legacy = hosts.emplace_back(sites.at(2), site);
    legacy.announce({.id = {site, 1, 1}, .type = model.description().entity_types.front()});
    client.call([checksum = model.checksum(), site](client::ClientNode& node, Time now) {
      node.entities().on_report({.id = {site, 9, 9}, .checksum = checksum}, now);
    });
    lan.run_for(8s);
    ask_directly(model);
  }

  /// As a peer that has been told nothing, and asks all the same.
  void ask_directly(const Representation& model) {
    gateway::Wants wants{.items = {{gateway::Ticket{1}, {model.checksum(), true}}}};
    for (std::uint32_t row = 0; row < model.blobs.size(); ++row)
      wants.items.push_back({gateway::Ticket{2 + row}, {model.checksum(), false, row}});
    for (std::uint32_t serial = 1; serial <= 20; ++serial) {
      Bytes packet;
      append(gateway::PacketHeader{gateway::GatewayId{77}, serial}, packet);
      append(wants, packet);
      sites.station(0).post([=, this](Time now) {
        sites.gateway(0).on_packet(Endpoint{Address::loopback(), 1}, packet, now);
      });
      lan.run_for(100ms);
    }
    lan.run_for(2s);
  }

  /// Whether the start of its first picture, or of any blob, has been on that link.
  bool has_left(const Representation& model, int from = 0, int to = 1) {
    const auto is_captured = [&](ByteView bytes) {
      return !std::ranges::search(capture[{from, to}],
                                  bytes.first(std::min<std::size_t>(bytes.size(), 1000)))
                  .empty();
    };
    return is_captured(encode_first_picture({model.root, model.blobs.front()})) ||
           std::ranges::any_of(model.blobs, is_captured, &Blob::bytes);
  }

  bool comes(const Representation& model) {
    return lan.run_until([&] { return client.has_whole(model.checksum()); }, 20s);
  }

  VirtualLan lan;
  Sites sites{lan, 3};
  VirtualClient client{sites.at(2)};
  std::deque<VirtualHost> hosts;
  std::map<std::pair<int, int>, Bytes> capture;
  TempFolder folder;
  Representation secret = with_own_blobs(1, "1.1.222.1.2.1.0");
  Representation plain = with_own_blobs(2, "1.3.225.6.1.1.0");
};

TEST_F(Releasing, ByDefaultTheLibraryIsOpenAndTheLogSaysSoAndWhatLeft) {
  stock(secret);
  start({});
  pry(secret);

  EXPECT_TRUE(has_left(secret));
  EXPECT_TRUE(contains(sites.log(0), "this gateway shares any model that this site holds"));
  EXPECT_TRUE(contains(sites.log(0), "sending " + to_string(secret.checksum()) + " (Model 1) to "));
}

TEST_F(Releasing, OnlyWhatIsAnnouncedLeavesHoweverTheRestIsAskedFor) {
  stock(secret);
  start({.only_announced = true});
  VirtualHost host{sites.at(0)};
  host.show(plain);
  EXPECT_TRUE(comes(plain));

  pry(secret);
  // Neither the other site's announcing it helps, nor a type for which it would stand in.
  VirtualHost liar{sites.at(1), 3};
  liar.announce({.id = {3, 1, 1}, .checksum = secret.checksum()});
  host.announce({.id = {1, 1, 2}, .type = {1, 1, 222, 1, 9, 9, 0}});
  pry(secret);

  EXPECT_FALSE(has_left(secret));
  EXPECT_TRUE(
      contains(sites.log(0), "shares only the models of vehicles that this site announces"));
  EXPECT_TRUE(
      contains(sites.log(0), to_string(secret.checksum()) + " is not shared with other sites"));
}

TEST_F(Releasing, AVehicleWithNoChecksumAnnouncesTheModelOfItsTypeAndOneWithAChecksumDoesNot) {
  stock(secret);
  stock(plain);
  start({.only_announced = true});
  VirtualHost legacy{sites.at(0), 2};
  legacy.announce({.id = {2, 1, 1}, .type = plain.description().entity_types.front()});
  EXPECT_TRUE(comes(plain));

  const Representation export_version = with_own_blobs(3, "1.1.222.1.2.1.0");
  must(sites.store(0).pin(secret.checksum()));
  sites.start(0, {.sharing = {.only_announced = true}});
  VirtualHost host{sites.at(0), 1, {.tagging = Tagging::data_pdu}};
  host.show(export_version);
  EXPECT_TRUE(comes(export_version));
  pry(secret);

  EXPECT_FALSE(has_left(secret));
}

TEST_F(Releasing, OnlyWhatIsCountersignedLeaves) {
  const SigningKey officer = must(SigningKey::generate());
  must(officer.write(folder / "officer.key", folder / "officer.pub"));
  plain.root = must(officer.sign(plain.root));
  secret.root = must(must(SigningKey::generate()).sign(secret.root));
  stock(plain);
  start({.signers = {folder / "officer.pub"}});
  VirtualHost host{sites.at(0)};
  host.show(secret, 1);
  VirtualHost legacy{sites.at(2), 2};
  legacy.announce({.id = {2, 1, 1}, .type = plain.description().entity_types.front()});

  EXPECT_TRUE(comes(plain));
  pry(secret);
  EXPECT_FALSE(has_left(secret));
  EXPECT_TRUE(contains(sites.log(0), "officer.pub has signed it"));
}

TEST_F(Releasing, AWithheldModelStaysThoughItIsAnnouncedAndSoDoesOneThatHasItsBlob) {
  const Representation variant = with_own_blobs(3, "1.2.225.1.1.0.0", {secret.blobs.back()});
  must(write_rep(folder / "secret.rep", secret));
  start({.withheld = {folder / "secret.rep"}});
  VirtualHost host{sites.at(0)};
  host.show(variant, 1);
  host.show(secret, 2);
  host.show(plain, 3);

  EXPECT_TRUE(comes(plain));
  for (const Representation& model : {secret, variant}) pry(model);
  EXPECT_FALSE(has_left(secret));
  EXPECT_TRUE(
      contains(sites.log(0), "it has a blob of the withheld " + to_string(secret.checksum())));
  EXPECT_FALSE(client.seen<Unavailable>().empty());
}

TEST_F(Releasing, AnotherSiteCannotGetAWithheldBlobByListingItInAModelOfItsOwn) {
  const Representation bait = with_own_blobs(3, "1.2.225.1.1.0.0", {secret.blobs.back()});
  stock(secret);
  must(sites.store(0).put_root(bait.root));
  start({.withheld = {secret.checksum()}});
  pry(bait);

  EXPECT_FALSE(has_left(secret));
}

TEST_F(Releasing, ASiteInBetweenRelaysNothingThatItWithholds) {
  start({.withheld = {secret.checksum()}}, /*ruled_site=*/1);
  VirtualHost host{sites.at(0)};
  host.show(secret, 1);
  host.show(plain, 2);

  EXPECT_TRUE(comes(plain));
  lan.run_for(40s);
  EXPECT_TRUE(has_left(secret, 0, 1));
  EXPECT_FALSE(has_left(secret, 1, 2));
  EXPECT_TRUE(contains(sites.log(1), "is withheld, but is not in the store"));
}

}  // namespace
}  // namespace repnet::test

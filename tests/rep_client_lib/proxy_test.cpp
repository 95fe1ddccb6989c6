#include <rapidcheck.h>

#include <cmath>

#include "proxy/proxy_node.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "virtual_lan/programs.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

const dis::EntityState filtered_tank{
    .id = {1, 20, 7}, .type = {1, 1, 222, 1, 2, 1, 0}, .marking = "Alpha 1  "};

bool picks_tank(Result<> (EntityFilter::*add)(std::string_view), std::string_view pattern) {
  EntityFilter filter;
  must((filter.*add)(pattern));
  return filter.picks(filtered_tank);
}

TEST(EntityFilter, PicksByIdApplicationTypeOrMarking) {
  using Filter = EntityFilter;
  for (const char* id : {"1:20:7", "1.20.7", "*:20:*", " 1 : 20 : 7 "})
    EXPECT_TRUE(picks_tank(&Filter::add_entity, id)) << id;
  EXPECT_FALSE(picks_tank(&Filter::add_entity, "1:7:20"));
  EXPECT_TRUE(picks_tank(&Filter::add_application, "1:20"));
  EXPECT_FALSE(picks_tank(&Filter::add_application, "20:7"));
  for (const char* type : {"1.1.222.1.2.1.0", "1-1-222-1-2-1-0", "1.1.222", "1.1.*.1.*", "*"})
    EXPECT_TRUE(picks_tank(&Filter::add_type, type)) << type;
  for (const char* type : {"1.1.222.1.2.0.0", "1.1.22", "1.2"})
    EXPECT_FALSE(picks_tank(&Filter::add_type, type)) << type;
  EXPECT_TRUE(picks_tank(&Filter::add_marking, "ALPHA 1"));
  EXPECT_TRUE(picks_tank(&Filter::add_marking, "al*"));
  EXPECT_FALSE(picks_tank(&Filter::add_marking, "Alpha"));
}

TEST(EntityFilter, WantsAnyPatternOfOneSortAndEverySortThatIsGiven) {
  EntityFilter filter;
  must(filter.add_entity("9:9:9"));
  must(filter.add_application("1:20"));
  EXPECT_TRUE(filter.picks(filtered_tank));
  must(filter.add_type("2"));
  EXPECT_FALSE(filter.picks(filtered_tank));
}

TEST(EntityFilter, RefusesWhatCouldFitNothing) {
  EntityFilter filter;
  for (const char* id : {"", "1:2", "1:2:3:4", "1:2:", "1:2:65536", "1:2:-3", "1:2:x"})
    EXPECT_TRUE(fails(filter.add_entity(id), Errc::invalid_argument)) << id;
  for (const char* type : {"", "256", "1.1.", "1.1.222.1.2.1.0.0", "T-72"})
    EXPECT_TRUE(fails(filter.add_type(type), Errc::invalid_argument)) << type;
  for (const char* marking : {" ", "twelve chars", "a*b", "caf\xC3\xA9"})
    EXPECT_TRUE(fails(filter.add_marking(marking), Errc::invalid_argument)) << marking;
  EXPECT_TRUE(filter.empty());
}

TEST(EntityFilter, AnIdPicksItsOwnEntityAndNoOther) {
  EXPECT_TRUE(rc::check([](std::array<std::uint16_t, 3> numbers, std::uint8_t change) {
    dis::EntityState entity{.id = {numbers[0], numbers[1], numbers[2]}};
    EntityFilter filter;
    must(filter.add_entity(to_string(entity.id)));
    RC_ASSERT(filter.picks(entity));
    const std::array fields{&entity.id.site, &entity.id.application, &entity.id.entity};
    *fields.at(change % 3) ^= static_cast<std::uint16_t>(1U << change % 16);
    RC_ASSERT(!filter.picks(entity));
  }));
}

class VirtualProxy : public Program {
 public:
  VirtualProxy(VirtualLan& lan, const Representation& model, ProxyOptions options = {})
      : Program{lan},
        node_{station(), lan.settings(), StreamedRepresentation::of(model),
              completed(std::move(options))} {
    station().run(&node_);
  }

  std::string log;

 private:
  ProxyOptions completed(ProxyOptions options) {
    options.publisher.log = [this](Severity, std::string_view line) { log += line; };
    if (options.entities.empty()) must(options.entities.add_entity("1:1:1"));
    return options;
  }

  publisher::ProxyNode node_;
};

/// A simulator with one tank, 1:1:1, that names no model.
class Proxy : public testing::Test {
 protected:
  bool comes_to_show(std::optional<Checksum> checksum, Duration patience = 3s) {
    return lan.run_until(
        [&] {
          const Entity* entity = client.find(tank.id);
          return entity != nullptr && entity->checksum == checksum &&
                 (!checksum || (entity->drawable && entity->drawable->root.checksum() == checksum));
        },
        patience);
  }
  void send(const dis::Body& body) {
    lan.add_station().send(lan::Port::dis, dis::encode({{7, 1}, body}));
  }

  Representation model = with_own_blobs(1, "1.1.222.1.2.1.0");
  VirtualLan lan;
  VirtualClient client{lan};
  VirtualHost simulator{lan};
  EntityReport& tank =
      simulator.announce({.id = {1, 1, 1}, .type = model.description().entity_types.front()});
};

TEST_F(Proxy, TheModelStaysThroughLossAndGoesWithinTwelveSecondsOfAKill) {
  VirtualProxy proxy{lan, model};
  ASSERT_TRUE(comes_to_show(model.checksum()));
  lan.faults.loss = 0.1;
  EXPECT_FALSE(comes_to_show(std::nullopt, 120s));

  proxy.kill();

  EXPECT_TRUE(comes_to_show(std::nullopt, 12200ms));
}

TEST_F(Proxy, AnEntityThatIsNotPickedGetsTheModelNeitherByTagNorByType) {
  const EntityReport other = simulator.announce({.id = {1, 1, 2}, .type = tank.type});
  const VirtualProxy proxy{lan, model};
  ASSERT_TRUE(comes_to_show(model.checksum()));
  lan.run_for(6s);

  EXPECT_FALSE(client.find(other.id)->checksum);
  EXPECT_FALSE(client.level_of(other.id));
}

TEST_F(Proxy, AnEntityThatStopsFittingLosesTheModelAtOnce) {
  ProxyOptions options;
  must(options.entities.add_marking("A*"));
  tank.marking = "A1";
  const VirtualProxy proxy{lan, model, options};
  ASSERT_TRUE(comes_to_show(model.checksum()));

  tank.marking = "B1";

  EXPECT_TRUE(comes_to_show(std::nullopt, 100ms));
}

TEST_F(Proxy, SendsNothingButTagsAndStopsThoseWhenTheEntityHasGone) {
  tank.motion.velocity = {0.01F, 0, 0};
  const VirtualProxy proxy{lan, model};
  ASSERT_TRUE(comes_to_show(model.checksum()));
  simulator.kill();
  client.kill();
  send(dis::StopFreeze{});
  std::vector<Time> tags;
  lan.tamper = [&](lan::Port port, const Bytes& datagram) {
    if (port != lan::Port::dis) return;
    EXPECT_EQ(datagram.at(2), 20);
    tags.push_back(lan.now());
  };

  lan.run_for(60s);

  ASSERT_FALSE(tags.empty());
  EXPECT_LT(tags.back(), lan.now() - 47s);
}

TEST_F(Proxy, LeavesAloneAnEntityWhoseOwnHostNamesAModel) {
  simulator.kill();
  const Representation own = with_own_blobs(2, "1.1.222.1.2.1.0");
  for (const Tagging tagging : {Tagging::records, Tagging::data_pdu}) {
    VirtualProxy proxy{lan, model};
    VirtualHost host{lan, 1, {.tagging = tagging}};
    host.show(own);
    ASSERT_TRUE(comes_to_show(own.checksum()));
    lan.run_for(20s);
    EXPECT_TRUE(contains(proxy.log, "left alone"));
  }
  EXPECT_EQ(client.seen<EntityAnnounced>().size(), 1);
}

TEST_F(Proxy, OfTwoForOneEntityOneGivesWayUntilTheOtherGoes) {
  Representation second = with_own_blobs(2, "1.1.222.1.2.1.0");
  if (second.checksum() < model.checksum()) std::swap(model, second);
  const VirtualProxy higher{lan, second};
  ASSERT_TRUE(comes_to_show(second.checksum()));

  VirtualProxy lower{lan, model};
  ASSERT_TRUE(comes_to_show(model.checksum()));
  EXPECT_FALSE(comes_to_show(second.checksum(), 30s));

  lower.kill();
  EXPECT_TRUE(comes_to_show(second.checksum(), 14s));
}

TEST_F(Proxy, SaysWhatItHeardIfItPicksNothing) {
  ProxyOptions options;
  must(options.entities.add_application("5:5"));
  const VirtualProxy proxy{lan, model, options};
  lan.run_for(13s);
  EXPECT_TRUE(contains(proxy.log, "such as 1:1:1 (type 1.1.222.1.2.1.0"));
}

TEST_F(Proxy, HeatFollowsMotionAndShotsButNotFlaresOrAFreeze) {
  Description description = model.description();
  description.channels = {{.number = 1, .name = "tracks", .range = {200, 600}, .initial = 280},
                          {.number = 2, .name = "barrel", .range = {200, 600}, .initial = 280}};
  description.zones = {
      {.name = "tracks", .channel = 1, .heating = {.motion_k = 30, .time_constant_s = 100}},
      {.name = "barrel", .channel = 2, .heating = {.shot_k = 18, .time_constant_s = 1e6}}};
  RepresentationBuilder builder;
  for (std::size_t i = 0; i < model.blobs.size(); ++i)
    builder.add(to_bytes(model.blobs[i].bytes()), description.blobs[i].media_type);
  model = must(builder.build(description));
  const VirtualProxy proxy{lan, model, {.weather = infrared::Weather{280, 0}}};
  ASSERT_TRUE(comes_to_show(model.checksum()));
  const auto kelvin = [&](std::size_t zone) {
    return client.find(tank.id)->channels.at(zone).value;
  };
  EXPECT_EQ(kelvin(0), 280);

  tank.motion.velocity = {0, 6, 8};
  lan.run_for(100s);
  EXPECT_NEAR(kelvin(0), 280 + 30 * (1 - std::exp(-1)), 0.3);

  tank.appearance = appearance::frozen;
  send(dis::Fire{{.shooter = tank.id}});
  send(dis::Fire{{.shooter = tank.id, .munition = {.type = {.kind = 8}}}});
  send(dis::Fire{{.shooter = {9, 9, 9}}});
  lan.run_for(200ms);
  EXPECT_NEAR(kelvin(1), 298, 0.01);
  lan.run_for(100s);
  EXPECT_NEAR(kelvin(0), 280 + 30 * (1 - std::exp(-1)), 0.3);
}

}  // namespace
}  // namespace repnet::test

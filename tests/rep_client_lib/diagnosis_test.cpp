#include "repnet/detail/diagnosis.hpp"

#include <rapidcheck.h>

#include "doctor/search.hpp"
#include "support/expect.hpp"

namespace repnet::test {
namespace {

using doctor::Sighting;
using doctor::Verdict;

Endpoint place(std::string_view text) {
  return must(Endpoint::parse(text));
}

class Diagnosis : public testing::Test {
 protected:
  using Content = Sighting::Content;
  using Means = Sighting::Means;

  void see(Content content, const Endpoint& to, Means means, const Endpoint& from,
           std::uint8_t exercise = 1) {
    seen.sightings.insert({eth0, to, exercise, content, from, means});
  }
  /// An entity of `host` whose announced model nobody answered for.
  doctor::ModelOutcome& add_unanswered() {
    see(Content::entities, dis, Means::client, host);
    return seen.models.emplace_back(doctor::ModelOutcome{.announced = Checksum{1},
                                                         .entities = 1,
                                                         .source = host,
                                                         .failure = Error{Errc::not_found}});
  }
  [[nodiscard]] Verdict verdict() const { return doctor::verdict_of(doctor::diagnose(seen)); }

  lan::LocalInterface eth0{"eth0", {0x0A000002}, {0x0A0000FF}};
  Endpoint dis = place("10.0.0.255:3000");
  Endpoint transfer = place("239.255.82.80:3001");
  Endpoint host = place("10.0.0.1:40000");
  Endpoint server = place("10.0.0.9:40000");
  doctor::Observations seen{.network = {.dis = dis, .transfer = transfer}, .interface = eth0};
};

TEST_F(Diagnosis, OtherExercisesAreOnlyNotesWhileOursIsHeard) {
  see(Content::entities, dis, Means::client, server, 2);
  see(Content::entities, place("10.0.0.255:4000"), Means::capture, server);
  EXPECT_EQ(verdict(), Verdict::other_exercise);

  add_unanswered().name = "Tank";
  EXPECT_EQ(verdict(), Verdict::healthy);
  EXPECT_EQ(doctor::diagnose(seen).size(), 2);
}

TEST_F(Diagnosis, MulticastIsSuspectedOnlyWhileNoOtherMachineIsHeardOnTheGroup) {
  add_unanswered();
  see(Content::server, transfer, Means::client, place("10.0.0.2:40000"));
  EXPECT_EQ(verdict(), Verdict::blocked_multicast);
  EXPECT_FALSE(doctor::diagnose(seen).front().is_certain);

  see(Content::requests, transfer, Means::client, server);
  EXPECT_EQ(verdict(), Verdict::not_sent);
}

TEST_F(Diagnosis, AServerElsewhereIsNotBlamedWhileOneIsHeardHere) {
  add_unanswered();
  see(Content::server, place("239.1.1.1:4001"), Means::capture, place("10.0.0.8:40000"));
  EXPECT_EQ(verdict(), Verdict::other_transfer_address);
  EXPECT_FALSE(doctor::diagnose(seen).front().is_certain);

  see(Content::server, transfer, Means::client, server);
  EXPECT_EQ(verdict(), Verdict::not_sent);
}

TEST_F(Diagnosis, AFirewallIsNotBlamedForWhatOurOwnSocketsLeaveOut) {
  add_unanswered().name = "Tank";
  see(Content::entities, place("10.0.0.2:3000"), Means::capture, server);
  see(Content::entities, place("255.255.255.255:3000"), Means::capture, host);
  EXPECT_EQ(verdict(), Verdict::healthy);

  see(Content::entities, dis, Means::capture, server);
  EXPECT_EQ(verdict(), Verdict::firewall);
  seen.is_partial = true;
  EXPECT_EQ(verdict(), Verdict::healthy);
}

TEST_F(Diagnosis, ARegistrysRefusalIsNotAnUntrustedSigner) {
  doctor::ModelOutcome& model = add_unanswered();
  model.failure = {Errc::refused, "http://registry.example"};
  EXPECT_EQ(verdict(), Verdict::fetch_failed);
  model.failure->file = to_string(*model.announced);
  EXPECT_EQ(verdict(), Verdict::untrusted);
  model.failure.reset();
  EXPECT_EQ(verdict(), Verdict::undecided);
}

TEST_F(Diagnosis, WhateverIsSeenEachMissingModelIsInOneFaultAndNothingHeardIsNeverHealthy) {
  const std::array places{dis, transfer, place("10.0.0.2:3000"), place("239.1.1.1:4001")};
  using Numbers = std::vector<std::array<std::uint8_t, 5>>;
  EXPECT_TRUE(rc::check([&](const Numbers& sightings, const Numbers& models) {
    seen.sightings.clear();
    seen.models.clear();
    for (const auto& [content, to, means, from, exercise] : sightings) {
      see(static_cast<Content>(content % 5), places.at(to % 4), static_cast<Means>(means % 3),
          from % 2 == 0 ? host : server, exercise % 2);
    }
    std::size_t missing = 0;
    for (const auto& [is_announced, is_answered, outcome, code, from] : models) {
      doctor::ModelOutcome& model = seen.models.emplace_back();
      if (is_announced % 2 == 0) model.announced = Checksum{1};
      model.has_type_answer = is_answered % 2 == 0;
      model.source = from % 2 == 0 ? host : server;
      if (outcome % 3 == 0) model.name = "Tank";
      if (outcome % 3 == 1) model.failure = Error{code % 2 == 0 ? Errc::not_found : Errc::network};
      missing += model.name ? 0 : 1;
    }
    std::size_t explained = 0;
    for (const doctor::Finding& finding : doctor::diagnose(seen))
      explained += finding.is_fault ? finding.models.size() : 0;
    RC_ASSERT(explained == missing);
    RC_ASSERT(verdict() != Verdict::healthy || (missing == 0 && !seen.models.empty()));
  }));
}

TEST_F(Diagnosis, TheSearchTakesPortsAndGroupsFromTheKernelsTablesAndJoinsNoOther) {
  const auto in_use = lan::PortsInUse::parse(
      "  sl  local_address rem_address   st\n"
      "  12: 00000000:0FA0 00000000:0000 07\n"  // 0.0.0.0:4000
      "  13: 0200000A:9C40 00000000:0000 07\n"  // 10.0.0.2:40000, which hears no broadcast
      "  14: 00000000:0044 00000000:0000 07\n"  // DHCP
      "  15: 00000000\n",
      "Idx\tDevice    : Count Querier\tGroup    Users Timer\tReporter\n"
      "2\teth0      :     2      V3\n"
      "\t\t\t\t030201EF     1 0:00000000\t\t0\n"
      "\t\t\t\t010000E0     1 0:00000000\t\t0\n"
      "3\tenx0123456789ab:     1      V3\n"
      "\t\t\t\t090909EF     1 0:00000000\t\t0\n",
      std::array{eth0});
  EXPECT_TRUE(in_use.groups.contains({"enx0123456789ab", Address{0xEF090909}}));

  std::set<std::string> addresses;
  std::set<int> ports;
  for (const lan::ListeningPost& post : doctor::likely_posts(seen, std::array{eth0}, in_use)) {
    addresses.insert(to_string(post.endpoint.address));
    ports.insert(post.endpoint.port);
    EXPECT_TRUE(post.endpoint != dis && post.endpoint != transfer);
  }
  EXPECT_EQ(addresses,
            (std::set<std::string>{"10.0.0.255", "239.1.2.3", "239.255.82.80", "255.255.255.255"}));
  EXPECT_EQ(ports, (std::set{3000, 3001, 3002, 3003, 3004, 3005, 3006, 3007, 3008, 3009, 4000}));
}

}  // namespace
}  // namespace repnet::test

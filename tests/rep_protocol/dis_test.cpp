#include <rapidcheck.h>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <map>
#include <set>

#include "repnet/capture.hpp"
#include "repnet/dis/geodesy.hpp"
#include "repnet/dis/pdu.hpp"
#include "repnet/dis/tag.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"

namespace repnet::dis {
namespace {

using test::must;

testing::AssertionResult is_near(const glm::dvec3& actual, const glm::dvec3& expected,
                                 double tolerance) {
  if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << actual.x << ", " << actual.y << ", " << actual.z;
}

// The expected values of these two tests agree with open-dis-java and KDIS.
TEST(Geodesy, GivesThePublishedPoseOverAdelaide) {
  const Pose pose = to_pose({-34.9, 138.5, 10'000}, {135, 20, 30});
  EXPECT_TRUE(is_near(pose.position, {-3928260.520, 3475431.327, -3634495.175}, 0.002));
  EXPECT_TRUE(is_near(glm::degrees(pose.orientation), {-122.96992, 47.78647, -29.67017}, 1e-4));
  EXPECT_NEAR(to_attitude(pose).heading_deg, 135, 1e-6);
}

TEST(Extrapolation, FollowsEachOfTheNineAlgorithms) {
  const glm::dvec3 start{0.5, 0.25, -0.75};
  const glm::dvec3 turned{0.862927, 0.908841, -0.329326};
  const auto expect = [&](DeadReckoning algorithm, glm::dvec3 position, glm::dvec3 orientation,
                          glm::vec3 spin = {0.1, 0.2, 0.3}) {
    const Pose pose = extrapolate({{{}, start}, algorithm, {10, 1, -2}, {1, 0.5, 0.25}, spin}, 2);
    EXPECT_TRUE(is_near(pose.position, position, 1e-5)) << static_cast<int>(algorithm);
    EXPECT_TRUE(is_near(pose.orientation, orientation, 1e-5)) << static_cast<int>(algorithm);
  };
  expect(DeadReckoning::fixed, {}, start);
  expect(DeadReckoning::fpw, {20, 2, -4}, start);
  expect(DeadReckoning::rpw, {20, 2, -4}, turned);
  expect(DeadReckoning::rvw, {22, 3, -3.5}, turned);
  expect(DeadReckoning::fvw, {22, 3, -3.5}, start);
  expect(DeadReckoning::rpb, {11.542730, 7.583313, -14.508346}, turned);
  expect(DeadReckoning::rvb, {11.977659, 9.374535, -15.834085}, turned);
  expect(DeadReckoning::fpb, body_to_world(start) * glm::dvec3{20, 2, -4}, start, {});
  expect(DeadReckoning::fvb, body_to_world(start) * glm::dvec3{22, 3, -3.5}, start, {});
}

Tag read_tag(std::span<const PartRecord> records) {
  Tag tag;
  std::vector<PartValue> parts;
  read_records(Parameters{encode(records)}, {}, tag, parts);
  return tag;
}

TEST(Tag, HasTheDocumentedBytes) {
  EXPECT_EQ(to_hex(encode(tag_records({Checksum{0x1f3c5a7896b4d2f0}, {{7, 85.5F}}}))),
            "000100000000380549f9e2d000000000"
            "00010000000038074af12d6800000000"
            "00010000000038094752f00000000000"
            "000100000000390542ab000000000000");
}

TEST(Tag, CarriesAnyChecksumExactly) {
  EXPECT_TRUE(rc::check([](std::uint64_t value) {
    const Tag tag{Checksum{value * 0x9E3779B97F4A7C15}, {{62, -1.5F}}};
    RC_ASSERT(read_tag(tag_records(tag)) == tag);
    RC_ASSERT(decode_tag_datum(encode_tag_datum(tag)) == tag);
  }));
}

TEST(Tag, AMissingRepeatedOrFractionalPieceMeansNoChecksum) {
  const std::vector<PartRecord> good = tag_records({Checksum{0x0000010000020003}});
  EXPECT_FALSE(read_tag(std::array{good[0], good[1]}).checksum);
  EXPECT_FALSE(read_tag(std::array{good[0], good[1], good[2], good[1]}).checksum);
  PartRecord smoothed = good[2];
  smoothed.value += 0.5F;
  EXPECT_FALSE(read_tag(std::array{good[0], good[1], smoothed}).checksum);
}

TEST(PduReader, StepsOverUnknownTypesInABundle) {
  Bytes bundle = encode({{}, Fire{}});
  bundle[2] = 137;
  const Bytes update = encode({{.version = 6}, EntityStateUpdate{.id = {1, 2, 3}}});
  bundle.insert(bundle.end(), update.begin(), update.end());

  PduReader reader{bundle};
  EXPECT_EQ(std::get<EntityStateUpdate>(reader.next().value().body).id, (EntityId{1, 2, 3}));
  EXPECT_FALSE(reader.next());
  EXPECT_EQ(reader.skipped(), 1);
}

TEST(PduReader, CountsEveryTruncationAsMalformed) {
  Bytes storage;
  const Bytes records = encode(tag_records({Checksum{5}}));
  const Datums datums = Datums::single(7, as_bytes("value"), storage);
  for (const Body& body :
       std::vector<Body>{EntityState{.parameters = Parameters{records}}, EntityStateUpdate{},
                         Fire{}, Detonation{}, ActionRequest{.datums = datums},
                         Data{.datums = datums}, StartResume{}, StopFreeze{}}) {
    const Bytes whole = encode({{}, body});
    EXPECT_EQ(PduReader{whole}.next().value().body.index(), body.index());
    for (std::size_t size = 1; size < whole.size(); ++size) {
      const Bytes cut = to_bytes(ByteView{whole}.first(size));
      PduReader reader{cut};
      EXPECT_FALSE(reader.next());
      EXPECT_EQ(reader.malformed(), 1) << body.index() << " cut to " << size;
    }
  }
}

std::vector<Bytes> datagrams_of(const std::string& capture) {
  CaptureReader reader = must(CaptureReader::open(test::shared_path("captures/" + capture)));
  std::vector<Bytes> datagrams;
  while (const std::optional<CapturedDatagram> datagram = must(reader.next())) {
    datagrams.push_back(datagram->payload);
  }
  return datagrams;
}

TEST(PduReader, CountsTheConvoysPdusAsTsharkDoes) {
  REPNET_REQUIRE_SHARED();
  std::map<int, int> by_type;
  std::set<std::uint32_t> part_classes;
  for (const Bytes& datagram : datagrams_of("vrforces310-apache-convoy.pcap")) {
    const std::optional<Pdu> pdu = PduReader{datagram}.next();
    if (!pdu) continue;
    ++by_type[datagram[2]];
    const auto* state = std::get_if<EntityState>(&pdu->body);
    if (state == nullptr) continue;
    EXPECT_NEAR(to_geodetic(state->motion.pose.position).height_m, 0, 5000);
    Tag tag;
    std::vector<PartValue> parts;
    read_records(state->parameters, {}, tag, parts);
    EXPECT_FALSE(tag.checksum);
    for (const PartValue& part : parts) part_classes.insert(part.dis_class);
  }
  EXPECT_EQ(by_type, (std::map<int, int>{{1, 462}, {2, 15}, {3, 13}, {20, 193}}));
  EXPECT_TRUE(part_classes.contains(part_class::primary_turret));
}

TEST(Encoder, WritesARecordedFirePduByteForByte) {
  REPNET_REQUIRE_SHARED();
  const Bytes recorded = datagrams_of("single-pdus-dis7.pcap").at(3);
  EXPECT_EQ(to_hex(encode(PduReader{recorded}.next().value())), to_hex(recorded));
}

TEST(CaptureReader, SaysWhenAFileIsNotACapture) {
  const test::TempFolder folder;
  const auto opened = CaptureReader::open(folder.write("notes.pcap", std::string(99, 'x')));
  EXPECT_TRUE(test::fails(opened, Errc::malformed, "notes.pcap"));
}

}  // namespace
}  // namespace repnet::dis

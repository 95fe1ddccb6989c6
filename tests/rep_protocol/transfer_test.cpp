#include <rapidcheck.h>

#include <numeric>
#include <random>

#include "repnet/lan/erasure_code.hpp"
#include "repnet/lan/message.hpp"
#include "repnet/lan/pieces.hpp"
#include "repnet/lan/retry.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"

namespace repnet::lan {
namespace {

using namespace std::chrono_literals;

TEST(ErasureCode, EnoughDistinctSymbolsOfEachBlockRebuildTheObjectInAnyOrder) {
  EXPECT_TRUE(rc::check([](std::uint32_t seed, std::uint8_t parities) {
    const Bytes object = test::random_bytes(1 + seed * 7919 % 400'000, seed);
    const Layout layout{object.size()};
    std::vector<std::pair<std::size_t, std::uint8_t>> symbols;
    for (std::size_t block = 0; block < layout.blocks(); ++block) {
      // Beyond 255 the indices come round again, as duplicates.
      for (std::size_t index = 0; index < layout.symbols_in(block) + parities; ++index)
        symbols.emplace_back(block, static_cast<std::uint8_t>(index));
    }
    std::ranges::shuffle(symbols, std::minstd_rand{seed});

    ObjectDecoder decoder{object.size()};
    const Blob blob{object};
    Bytes scratch;
    for (const auto& [block, index] : symbols) {
      const std::size_t missing = decoder.missing(block);
      const bool added = decoder.add(block, index, *make_symbol(blob, block, index, scratch));
      RC_ASSERT(decoder.missing(block) == missing - (added ? 1U : 0U));
    }
    RC_ASSERT(decoder.is_whole());
    RC_ASSERT(decoder.take() == object);
  }));
}

TEST(ErasureCode, AnObjectIsRebuiltWhereverItsSymbolsWereSpilled) {
  const test::TempFolder folder;
  EXPECT_TRUE(rc::check([&](std::uint32_t seed) {
    const Blob object{test::random_bytes(*rc::gen::inRange(1, 500'000), seed)};
    ObjectDecoder decoder{object.size()};
    SpooledObject spooled{folder.path(), decoder.layout()};
    std::minstd_rand random{seed};
    Bytes scratch;
    for (std::uint8_t index = 0; !decoder.is_whole(); ++index) {
      for (std::size_t block = 0; block < decoder.layout().blocks(); ++block) {
        if (random() % 10 > 0)
          decoder.add(block, index, *make_symbol(object, block, index, scratch));
        if (random() % 100 == 0) spooled.add(decoder.spill());
      }
    }
    spooled.add(decoder.spill());
    RC_ASSERT(spooled.finish()->digest() == object.digest());
  }));
}

/// Multiplication in GF(256) modulo x^8 + x^4 + x^3 + x^2 + 1, the slow and obvious way.
unsigned times(unsigned a, unsigned b) {
  unsigned product = 0;
  for (; b != 0; b >>= 1, a = (a << 1) ^ ((a & 0x80) != 0 ? 0x11D : 0)) product ^= (b & 1) * a;
  return product;
}

TEST(ErasureCode, ParityIsTheCauchySumThatTheProtocolSpecifies) {
  const Bytes object = test::random_bytes(3 * Layout::max_symbol_bytes, 4);
  constexpr std::uint8_t index = 200;
  Bytes expected(Layout::max_symbol_bytes);
  for (unsigned source = 0; source < 3; ++source) {
    unsigned inverse = 1;
    while (times(inverse, index ^ source) != 1) ++inverse;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      expected[i] ^=
          static_cast<std::uint8_t>(times(inverse, object[source * expected.size() + i]));
    }
  }
  Bytes scratch;
  EXPECT_EQ(to_bytes(*make_symbol(Blob{object}, 0, index, scratch)), expected);
}

struct Frozen {
  Payload payload;
  std::string_view hex;  ///< From the kind on. Later releases must still read and write these.
};

std::vector<Frozen> frozen_messages() {
  const ObjectId object{ObjectId::Kind::blob, 3, 0x1122334455667788};
  const Checksum checksum{0x1f3c5a7896b4d2f0};
  const EntityType t72{1, 1, 222, 1, 2, 1, 0};
  return {{Symbol{object, 0, 2, 9, 40, as_bytes("abc")},
           "00010011223344556677880000000300000200090028616263"},
          {RepairRequest{NodeId{7}, object, 9, {{0, 1}}},
           "010000000701001122334455667788000000030009000001"},
          {Offer{{{checksum, true, BlobSet::first(9)}}}, "021f3c5a7896b4d2f0010002ff01"},
          {Beacon{5}, "0300000005"},
          {Probe{}, "04"},
          {TypeAnswer{t72, {{t72, checksum}}, true},
           "05010100de01020100010100de010201001f3c5a7896b4d2f003"},
          {Request{checksum, Request::Kind::blobs, 0x18, BlobSet::first(3), {1, 2, 3}, false, true},
           "060001000200031f3c5a7896b4d2f0010401000000001807"},
          {Request{.subject = t72, .from_server = true, .stays_on_site = true},
           "06ffffffffffff010100de01020100010b000000000000"},
          {Request{.subject = checksum, .takes_pieces = true},
           "06ffffffffffff1f3c5a7896b4d2f00110000000000000"},
          // To release 1, each of these is an offer of something that nobody wants.
          {Piece{7, 1, 2, as_bytes("abc")}, "02000000000000000007000700070102616263"},
          {SizeCheck{1466}, "02000000000000000008000205ba"},
          {SizeReport{NodeId{7}, 1466}, "0200000000000000000900060000000705ba"},
          {GatewayBeacon{3000, 2, true, true, false}, "0200000000000000000a00040bb80207"}};
}

/// CRC-32C, bit by bit.
std::uint32_t castagnoli(ByteView bytes) {
  std::uint32_t crc = ~0U;
  for (const std::uint8_t byte : bytes) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0x82F63B78);
  }
  return ~crc;
}

Bytes encoded(const Payload& payload) {
  Bytes datagram;
  encode({NodeId{0xA1B2C3D4}, 9, payload}, datagram);
  return datagram;
}

TEST(Message, HasTheBytesOfVersionOne) {
  ASSERT_EQ(castagnoli(as_bytes("123456789")), 0xE3069283);  // The published check value.
  for (const auto& [payload, hex] : frozen_messages()) {
    const Bytes datagram = encoded(payload);
    const ByteView covered = ByteView{datagram}.first(datagram.size() - 4);
    EXPECT_EQ(to_hex(covered), "524e0109a1b2c3d4" + std::string{hex});
    EXPECT_EQ(std::stoul(to_hex(ByteView{datagram}.last(4)), nullptr, 16), castagnoli(covered));
    EXPECT_EQ(encoded(decode_message(datagram).value().payload), datagram);
  }
}

TEST(Message, CutShortOrWithAnyBitFlippedIsDropped) {
  for (const Frozen& frozen : frozen_messages()) {
    const Bytes datagram = encoded(frozen.payload);
    for (std::size_t bit = 0; bit < 8 * datagram.size(); ++bit) {
      Bytes altered = datagram;
      altered[bit / 8] ^= static_cast<std::uint8_t>(1 << bit % 8);
      EXPECT_FALSE(decode_message(altered));
      EXPECT_FALSE(decode_message(ByteView{datagram}.first(bit / 8)));
    }
  }
}

TEST(Pieces, AreJoinedInAnyOrderAmongOthersThatNeverFinish) {
  EXPECT_TRUE(rc::check([](std::uint32_t seed) {
    const Bytes whole = test::random_bytes(*rc::gen::inRange(1, 3'000), seed);
    const auto max_bytes = *rc::gen::inRange<std::size_t>(100, 1'500);
    const std::vector<ByteView> pieces = cut_evenly(whole, max_bytes);
    RC_ASSERT((pieces.size() - 1) * max_bytes < whole.size());
    std::vector<std::uint8_t> order(pieces.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, std::minstd_rand{seed});

    PieceJoiner<int> joiner{32};
    for (int other = 1; other < 100; ++other) RC_ASSERT(!joiner.add(other, 0, 2, whole));
    for (const std::uint8_t index : order) {
      RC_ASSERT(pieces[index].size() <= max_bytes);
      RC_ASSERT(!joiner.add(100 + index, 0, 2, whole));
      const auto joined =
          joiner.add(0, index, static_cast<std::uint8_t>(order.size()), pieces[index]);
      RC_ASSERT(joined == (index == order.back() ? std::optional{whole} : std::nullopt));
    }
  }));
}

TEST(Retry, AfterOverhearingANeighbourAsksOnlyIfNoReplyFollows) {
  const Time start{};
  Retry retry{start + 3ms};

  EXPECT_TRUE(retry.on_overheard({}, start + 1ms, {}));

  EXPECT_EQ(retry.poll(start + 3ms, {}), Retry::Action::wait);
  EXPECT_EQ(retry.poll(start + 15ms, {}), Retry::Action::send);
}

TEST(Retry, OneNeighbourCannotSpeakForUsTwiceRunning) {
  const Time start{};
  const Endpoint flooder{Address{1}, 1};
  Retry retry{start + 3ms};

  EXPECT_TRUE(retry.on_overheard(flooder, start + 1ms, {}));
  EXPECT_FALSE(retry.on_overheard(flooder, start + 14ms, {}));

  EXPECT_EQ(retry.poll(start + 15ms, {}), Retry::Action::send);
}

}  // namespace
}  // namespace repnet::lan

#include "repnet/first_picture.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/store.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"

namespace repnet {
namespace {

using test::ballasted_tank;
using test::fails;
using test::must;

class RepFile : public testing::Test {
 protected:
  RepFile() { must(write_rep(file, tank)); }

  /// Tar has padding that means nothing, so damage may be harmless. It must never mislead.
  void expect_refused_or_intact(std::string_view content) const {
    const Result<Representation> read = read_rep(folder.write("bad.rep", content));
    if (read) {
      EXPECT_EQ(read->checksum(), tank.checksum());
      EXPECT_TRUE(std::ranges::equal(read->blobs, tank.blobs, {}, &Blob::digest, &Blob::digest));
    } else {
      EXPECT_TRUE(fails(read, read.error().code, "bad.rep"));
    }
  }

  test::TempFolder folder;
  Representation tank = ballasted_tank({{700}});
  std::filesystem::path file = folder / "tank.rep";
};

TEST_F(RepFile, IsTheSameBytesEachTimeItIsWritten) {
  must(write_rep(folder / "again.rep", must(read_rep(file))));
  EXPECT_EQ(test::read_text(folder / "again.rep"), test::read_text(file));
}

TEST_F(RepFile, CutShortOrAlteredAnywhereNeverGivesOtherContent) {
  const std::string whole = test::read_text(file);
  for (std::size_t place = 0; place < whole.size(); place += 61) {
    SCOPED_TRACE(place);
    expect_refused_or_intact(whole.substr(0, place));
    std::string altered = whole;
    altered[place] ^= 0x10;
    expect_refused_or_intact(altered);
  }
  EXPECT_TRUE(fails(read_rep(folder.write("half.rep", whole.substr(0, whole.size() / 2))),
                    Errc::malformed, "half.rep"));
}

TEST_F(RepFile, WithAnAlteredBlobNamesTheBlob) {
  std::string content = test::read_text(file);
  content[content.find(as_text(tank.blobs.back().bytes())) + 5] ^= 1;
  EXPECT_TRUE(fails(read_rep(folder.write("bad.rep", content)), Errc::digest_mismatch,
                    tank.blobs.back().digest().hex().substr(0, 12)));
}

TEST_F(RepFile, WithASparseEntryIsReadNoFurtherThanItsStatedSize) {
  const auto sparse = test::source_path("tests/fuzz/findings/rep/hole_beyond_the_entrys_size");
  EXPECT_TRUE(fails(read_rep(sparse), Errc::malformed, "longer than its header says"));
}

TEST(FirstPicture, CutShortOrAlteredIsRefusedOrHasAnotherChecksum) {
  const Representation tank = ballasted_tank({});
  const Bytes whole =
      encode_first_picture({tank.root, tank.blob(first_picture_mesh(tank.description(), 0))});
  EXPECT_EQ(must(decode_first_picture(whole)).root.checksum(), tank.checksum());
  for (std::size_t place = 0; place < whole.size(); ++place) {
    EXPECT_FALSE(decode_first_picture(ByteView{whole}.first(place))) << place;
    Bytes altered = whole;
    altered[place] ^= 1;
    const Result<FirstPicture> picture = decode_first_picture(altered);
    if (picture && picture->root.checksum() == tank.checksum()) {
      EXPECT_EQ(picture->root.description(), tank.description()) << place;
    }
  }
}

class StoreTest : public testing::Test {
 protected:
  test::TempFolder folder;
  Store store = must(Store::open(folder / "store"));
};

TEST_F(StoreTest, KeepsEachBlobOnceHoweverManyRepresentationsListIt) {
  const Representation plain = ballasted_tank({});
  const Representation heavy = ballasted_tank({{1000}});
  must(store.put_representation(plain));
  must(store.put_representation(heavy));

  const Store reopened = must(Store::open(store.folder()));
  EXPECT_EQ(must(reopened.get_representation(heavy.checksum())).description(), heavy.description());
  const Store::Audit audit = must(reopened.audit());
  EXPECT_EQ(audit.whole, 2);
  EXPECT_EQ(audit.blobs, heavy.blobs.size() + 2);  // The two descriptions are blobs too.
}

TEST_F(StoreTest, ReportsAndDropsABlobThatWasDamagedOnDisk) {
  const Representation tank = ballasted_tank({{1000}});
  must(store.put_representation(tank));
  const Digest digest = tank.blobs.back().digest();
  must(write_file(store.blob_path(digest), test::random_bytes(1000, 9)));

  EXPECT_EQ(must(store.audit()).faults.size(), 1);
  EXPECT_TRUE(fails(store.get(digest), Errc::digest_mismatch));
  EXPECT_TRUE(fails(store.get(digest), Errc::not_found));
}

TEST_F(StoreTest, EvictsTheLeastRecentlyUsedButNotThePinnedTheSparedOrSharedBlobs) {
  std::vector<Checksum> checksums;
  for (std::uint32_t seed = 1; seed <= 4; ++seed) {
    const Representation tank = ballasted_tank({{100'000, seed}});
    must(store.put_representation(tank));
    checksums.push_back(tank.checksum());
  }
  must(store.pin(checksums[0]));
  store.touch(checksums[2]);

  const Store::Trimmed trimmed = must(store.trim(350'000, std::array{checksums[1]}));

  EXPECT_EQ(trimmed.evicted, std::vector{checksums[3]});
  EXPECT_LE(trimmed.blob_bytes, 350'000);
  EXPECT_EQ(must(store.audit()).whole, 3);
}

}  // namespace
}  // namespace repnet

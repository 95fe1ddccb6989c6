#include <fstream>

#include "repnet/rep_file.hpp"
#include "repnet/store.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"

namespace repnet {
namespace {

using test::fails;
using test::must;

class Streaming : public testing::Test {
 protected:
  Streaming() { EXPECT_TRUE(write_rep(file, model)); }

  void spoil() const {
    std::fstream{file, std::ios::in | std::ios::out | std::ios::binary}.seekp(9'000'000) << "x";
  }

  test::TempFolder folder;
  std::filesystem::path file = folder / "heavy.rep";
  Representation model = test::ballasted_tank({{34'000'001}});
};

TEST_F(Streaming, ALargeFileGivesTheSameBlobsEvenOnceItHasBeenRemoved) {
  const StreamedRepresentation streamed = must(stream_rep(file));
  std::filesystem::remove(file);

  const Store store = must(Store::open(folder / "store"));
  ASSERT_TRUE(store.put_streamed(streamed));
  const Representation stored = must(store.get_representation(model.checksum()));
  ASSERT_EQ(stored.blobs.size(), model.blobs.size());
  for (std::size_t i = 0; i < model.blobs.size(); ++i)
    EXPECT_EQ(stored.blobs[i].digest(), model.blobs[i].digest());
}

TEST_F(Streaming, DamageIsFoundOnOpeningAndAChangeLaterIsNeverStored) {
  const StreamedRepresentation streamed = must(stream_rep(file));
  spoil();
  EXPECT_TRUE(fails(stream_rep(file), Errc::digest_mismatch, "heavy.rep"));

  const Store store = must(Store::open(folder / "store"));
  EXPECT_TRUE(fails(store.put_streamed(streamed), Errc::digest_mismatch, "written to"));
  EXPECT_FALSE(store.has(model.description().blobs.back()));
  EXPECT_TRUE(fails(streamed.blobs.back().load(), Errc::digest_mismatch));

  std::filesystem::resize_file(file, 5'000'000);
  EXPECT_TRUE(fails(streamed.blobs.back().checked(), Errc::io, "ended"));
  EXPECT_TRUE(fails(stream_rep(file), Errc::malformed, "cut short"));
}

}  // namespace
}  // namespace repnet

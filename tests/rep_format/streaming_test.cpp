#include <sys/resource.h>

#include <csignal>
#include <fstream>

#include "repnet/detail/spool.hpp"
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

  void spoil() const { std::fstream{file, std::ios::in | std::ios::out}.seekp(9'000'000) << "x"; }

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

TEST(Spool, WhatTheDiskRefusesStaysInMemory) {
  test::TempFolder folder;
  const Bytes bytes = test::random_bytes(300'000, 1);
  rlimit before{};
  ::getrlimit(RLIMIT_FSIZE, &before);
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  for (const rlim_t room : {rlim_t{0}, rlim_t{150'001}, before.rlim_cur}) {
    Spool spool{folder.path()};
    const rlimit lowered{room, before.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &lowered);
    for (std::size_t i = 0; i < 3; ++i) spool.append(ByteView{bytes}.subspan(100'000 * i, 100'000));
    ::setrlimit(RLIMIT_FSIZE, &before);

    Bytes middle(20);
    ASSERT_TRUE(spool.read_at(149'990, middle));
    EXPECT_EQ(middle, to_bytes(ByteView{bytes}.subspan(149'990, 20)));
    EXPECT_EQ(must(spool.finish()).digest(), Digest::of(bytes));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  }
  static_cast<void>(std::signal(SIGXFSZ, handler));
}

}  // namespace
}  // namespace repnet

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "repnet/detail/spool.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/store.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "support/process.hpp"

namespace repnet {
namespace {

using test::ballasted_tank;
using test::must;

TEST(GnuTar, UnpacksAndRepacksARepFileThatThenOpens) {
  const test::TempFolder folder;
  const Representation tank = ballasted_tank({{700}});
  const std::filesystem::path file = folder / "tank.rep";
  must(write_rep(file, tank));
  std::filesystem::create_directory(folder / "layout");
  ASSERT_EQ(test::run({"tar", "-xf", file, "-C", folder / "layout"}).status, 0);
  ASSERT_EQ(test::run({"tar", "-cf", folder / "b.rep", "-C", folder / "layout", "."}).status, 0);
  EXPECT_EQ(must(read_rep(folder / "b.rep")).checksum(), tank.checksum());
}

class SharedStore : public testing::Test {
 protected:
  test::TempFolder folder;
  Store store = must(Store::open(folder / "store"));
};

/// Writes one representation after another from a new process, which exits 0 if all went well.
pid_t write_from_another_process(const std::filesystem::path& folder, std::uint32_t count) {
  const pid_t child = ::fork();
  if (child != 0) return child;
  const Result<Store> store = Store::open(folder);
  for (std::uint32_t seed = 1; seed <= count; ++seed) {
    if (!store || !store->put_representation(ballasted_tank({{30'000, seed}}))) ::_exit(1);
  }
  ::_exit(0);
}

TEST_F(SharedStore, TwoProcessesCanCreateAndFillOneAtOnce) {
  for (const pid_t writer : {write_from_another_process(folder / "new", 20),
                             write_from_another_process(folder / "new", 20)}) {
    int status = -1;
    ::waitpid(writer, &status, 0);
    EXPECT_EQ(status, 0);
  }
  const Store::Audit audit = must(must(Store::open(folder / "new")).audit());
  EXPECT_EQ(audit.whole, 20);
  EXPECT_TRUE(audit.faults.empty());
}

TEST_F(SharedStore, AWriterThatIsKilledLeavesNothingPartial) {
  for (std::size_t round = 1; round <= 8; ++round) {
    const pid_t writer = write_from_another_process(store.folder(), 1000);
    while (must(store.list()).size() < 3 * round) ::usleep(300);
    ::kill(writer, SIGKILL);
    ::waitpid(writer, nullptr, 0);
    const Store::Audit audit = must(store.audit());
    EXPECT_TRUE(audit.faults.empty());
    EXPECT_EQ(audit.partial, 0);
  }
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

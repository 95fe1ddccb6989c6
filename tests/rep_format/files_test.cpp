// What the layer for each system must keep to.

#include <future>

#include "repnet/detail/file_system.hpp"
#include "repnet/detail/platform/process.hpp"
#include "repnet/detail/spool.hpp"
#include "repnet/store.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

TEST(Files, NamesAreUtf8InPathsListsAndErrors) {
  const TempFolder folder;
  must(write_file(folder / "модели é", as_bytes("a\r\n\x1A\n")));
  EXPECT_EQ(must(names_in(folder.path())), std::vector<std::string>{"модели é"});
  EXPECT_EQ(read_text(folder / "модели é"), "a\r\n\x1A\n");
  EXPECT_TRUE(fails(read_file(folder / "戦車.rep"), Errc::not_found, "戦車.rep"));
  EXPECT_TRUE(fails(read_file(folder.path()), Errc::io, "name a file, not a folder"));
}

TEST(Files, AnAtomicFileReplacesOrYieldsAndLeavesNoDraft) {
  const TempFolder folder;
  const auto draft = [&](std::string_view text) {
    AtomicFile file = must(AtomicFile::create(folder / "key", AtomicFile::Readers::owner));
    must(file.append(as_bytes(text)));
    return file;
  };
  draft("abandoned");
  EXPECT_TRUE(must(draft("first").commit_if_absent()));
  EXPECT_FALSE(must(draft("second").commit_if_absent()));
  EXPECT_EQ(read_text(folder / "key"), "first");
  must(draft("third").commit());
  EXPECT_EQ(read_text(folder / "key"), "third");
  EXPECT_EQ(must(names_in(folder.path())).size(), 1);
}

TEST(Files, AnExclusiveLockWaitsForEverySharedOne) {
  const TempFolder folder;
  std::future<bool> remover;
  {
    const FolderLock one = must(FolderLock::take(folder.path(), FolderLock::Mode::shared));
    const FolderLock other = must(FolderLock::take(folder.path(), FolderLock::Mode::shared));
    remover = std::async(std::launch::async,
                         [&] { return static_cast<bool>(FolderLock::take(folder.path())); });
    EXPECT_EQ(remover.wait_for(200ms), std::future_status::timeout);
  }
  EXPECT_TRUE(remover.get());
}

TEST(Files, ASpoolGoesOnFromItsEndAfterARead) {
  const TempFolder folder;
  Spool spool{folder.path()};
  Bytes first(1);
  spool.append(as_bytes("abc"));
  must(spool.read_at(0, first));
  spool.append(as_bytes("def"));
  EXPECT_EQ(as_text(must(must(spool.finish()).load()).bytes()), "abcdef");
}

TEST(Files, AStoreAtALongPathEvictsABlobThatIsBeingRead) {
  const TempFolder folder;
  const std::size_t room = 220 - std::min<std::size_t>(to_text(folder.path()).size(), 200);
  const Store store = must(Store::open(folder / std::string(room, 'x')));
  const Representation tank = ballasted_tank({{2'000'000}});
  must(store.put_representation(tank));
  const BlobHandle reading = must(store.stream(tank.blobs.back().digest()));

  EXPECT_EQ(must(store.trim(0, {})).evicted, std::vector{tank.checksum()});

  EXPECT_EQ(must(reading.load()).digest(), tank.blobs.back().digest());
}

TEST(Names, AreHeldByOneAtATime) {
  const TempFolder folder;
  const std::string name = to_text(folder.path().filename());
  std::shared_ptr<void> first = platform::claim_name(name);
  EXPECT_NE(first, nullptr);
  EXPECT_EQ(platform::claim_name(name), nullptr);
  first.reset();
  EXPECT_NE(platform::claim_name(name), nullptr);
}

}  // namespace
}  // namespace repnet::test

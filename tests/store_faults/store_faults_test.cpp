// Each task is run once for each of its file operations and each error, with that one failing.

#include <fmt/format.h>

#include <cstring>

#include "rep_server/served.hpp"
#include "repnet/inventory.hpp"
#include "store_faults/faulty_disk.hpp"
#include "support/ballast.hpp"

namespace repnet::test {
namespace {

namespace fs = std::filesystem;
using namespace std::literals;

Representation model(std::uint32_t number) {
  return ballasted_tank({{20'000, number}}, "1.1.222.1.2.1.0", fmt::format("Tank {}", number));
}

class StoreFaults : public testing::TestWithParam<int> {
 protected:
  /// Given the store, and a function to call just before the operations that count.
  using Task = std::function<bool(const Store&, const std::function<void()>& arm)>;

  void SetUp() override {
    must(push(pushed, Served{{.store = original, .http = {.is_open = true}}}.url() + ":v1"));
    const Store store = must(Store::open(original));
    ASSERT_TRUE(store.put_representation(cached));
    ASSERT_TRUE(store.put_representation(pinned));
    ASSERT_TRUE(store.pin(pinned.checksum()));
  }

  /// With blobs so old that any that seemed to be an orphan would be removed.
  [[nodiscard]] Store fresh_copy() const {
    fs::remove_all(copy);
    fs::copy(original, copy, fs::copy_options::recursive);
    for (const auto& blob : fs::directory_iterator{copy / "blobs/sha256"}) {
      fs::last_write_time(blob, fs::file_time_type::clock::now() - 1h);
    }
    return must(Store::open(copy));
  }

  /// `task` says whether it was acknowledged, and if so `has_happened` must hold.
  void at_each_operation(const Task& task, const std::function<bool(const Store&)>& has_happened) {
    int count = 0;
    for (int operation = -1; operation < count && !HasFailure(); ++operation) {
      SCOPED_TRACE(fmt::format("operation {} of {}", operation, count));
      const Store store = fresh_copy();
      bool is_acknowledged = false;
      {
        const FaultyDisk disk{copy};
        is_acknowledged = task(store, [&] { FaultyDisk::fail(operation, GetParam()); });
        if (operation < 0) count = FaultyDisk::operations();
      }
      expect_nothing_lost(store);
      EXPECT_TRUE(is_acknowledged || (operation >= 0 && task(store, [] {})));
      EXPECT_TRUE(has_happened(store));
    }
    EXPECT_GT(count, 1);
  }

  void expect_nothing_lost(const Store& store) const {
    EXPECT_TRUE(store.get_representation(pinned.checksum()));
    EXPECT_TRUE(store.get_representation(pushed.checksum()));
    EXPECT_EQ(must(store.pins()).at(0), pinned.checksum());
    const fs::path tag = fs::path{"tags"} / Digest::of(as_bytes("site/models:v1"sv)).hex();
    EXPECT_EQ(read_text(copy / tag), read_text(original / tag));
    for (const Error& fault : must(store.audit()).faults) ADD_FAILURE() << fault.message();
  }

  [[nodiscard]] static bool holds(const Store& store, const Representation& wanted) {
    return static_cast<bool>(store.get_representation(wanted.checksum()));
  }

  TempFolder folder;
  fs::path original = folder / "original";
  fs::path copy = folder / "copy";
  Representation pinned = model(1);
  Representation pushed = model(2);
  Representation cached = model(3);
  Representation newcomer = model(4);
};

/// For a task with nothing to prepare.
template <class Action>
auto armed(Action action) {
  return [action](const Store& store, const std::function<void()>& arm) {
    arm();
    return static_cast<bool>(action(store));
  };
}

TEST_P(StoreFaults, Put) {
  at_each_operation(armed([&](const Store& store) { return store.put_representation(newcomer); }),
                    [&](const Store& store) { return holds(store, newcomer); });
}

TEST_P(StoreFaults, Pin) {
  at_each_operation(
      armed([&](const Store& store) { return store.pin(cached.checksum()); }),
      [&](const Store& store) { return must(store.pins()).back() == cached.checksum(); });
}

TEST_P(StoreFaults, Gc) {
  at_each_operation(armed([](const Store& store) { return collect_garbage(store, {}); }),
                    [&](const Store& store) { return holds(store, cached); });
}

TEST_P(StoreFaults, Rm) {
  const std::vector unwanted{cached.checksum()};
  at_each_operation(armed([&](const Store& store) { return store.remove(unwanted); }),
                    [&](const Store& store) { return must(store.list()).size() == 2; });
}

TEST_P(StoreFaults, Eviction) {
  const std::uint64_t quota = pinned.root.total_bytes() + 30'000;
  at_each_operation(armed([&](const Store& store) { return collect_garbage(store, quota); }),
                    [&](const Store& store) { return must(store.list()).size() == 2; });
}

TEST_P(StoreFaults, Push) {
  const auto push_it = [&](const Store&, const std::function<void()>& arm) {
    const Served server{{.store = copy, .http = {.is_open = true}}};
    arm();
    return static_cast<bool>(push(newcomer, server.url() + ":v2"));
  };
  at_each_operation(push_it, [&](const Store&) {
    const Result<Root> pulled = pull({Served{{.store = copy}}.url() + ":v2"});
    return pulled && pulled->checksum() == newcomer.checksum();
  });
}

TEST_P(StoreFaults, Scrub) {
  const auto scrub = [&](const Store&, const std::function<void()>& arm) {
    const Served server{{.store = copy, .scrub_interval = 10ms}};
    arm();
    return eventually([&] { return server.metric("scrubs_total") > 0; });
  };
  at_each_operation(scrub, [&](const Store& store) { return holds(store, cached); });
}

INSTANTIATE_TEST_SUITE_P(, StoreFaults,
                         testing::Values(EIO, ENOSPC, EACCES, FaultyDisk::short_transfer),
                         [](const testing::TestParamInfo<int>& error) {
                           return error.param > 0 ? ::strerrorname_np(error.param) : "Short";
                         });

}  // namespace
}  // namespace repnet::test

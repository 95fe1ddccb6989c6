// Sends SIGKILL at random moments during pushes, gc and eviction, in turn, all on one store. After
// each, the store must verify, and hold every push and pin that was acknowledged.

#include <fmt/format.h>

#include <deque>
#include <random>
#include <thread>

#include "common/kit.hpp"
#include "repnet/registry.hpp"
#include "repnet/store.hpp"
#include "repnet/time.hpp"
#include "repnet/try.hpp"
#include "support/ballast.hpp"
#include "support/expect.hpp"
#include "support/process.hpp"

namespace {

using namespace repnet;
using namespace std::chrono_literals;
using test::must;
using test::Process;

/// Older ones are removed in an orderly way, so that each check stays quick.
constexpr std::size_t max_kept = 12;
constexpr std::size_t cached_per_round = 12;

/// It shares the toy tank's blobs with all the others, and one more with every third.
Representation model(std::uint32_t number) {
  return test::ballasted_tank({{30'000, number + 3}, {10'000, number % 3}}, "1.1.222.1.2.1.0",
                              fmt::format("Tank {}", number));
}

class Trial {
 public:
  explicit Trial(Store store) : store_{std::move(store)} {}

  /// Each of these returns whether the kill came while the work was under way.
  bool kill_during_pushes() {
    Process server{serve({})};
    if (!server.wait_for("serving")) throw std::runtime_error{server.err()};
    for (const std::uint32_t number : pushed_) {
      const auto root = registry(number).get_root(std::to_string(number));
      if (!root || root->root.checksum() != model(number).checksum()) lose(number, "its tag");
    }
    const std::size_t before = acknowledged;
    std::jthread pusher{[this] {
      for (; registry(next_).push(model(next_)); ++acknowledged) pushed_.push_back(next_++);
      ++next_;
    }};
    pause(push_span_);
    server.stop(SIGKILL);
    pusher.join();
    push_span_ = push_span_ * (acknowledged == before ? 110 : 90) / 100;
    return true;
  }

  bool kill_during_removal(bool by_server) {
    const std::vector<Checksum> cached = add_cached();
    const std::string quota = std::to_string(chosen_bytes());
    Process remover{
        by_server ? serve({"--quota", quota})
                  : test::program("repnet", {"gc", "--store", store_.folder(), "--quota", quota})};
    const auto is_held = [this](Checksum one) { return exists(store_.manifest_path(one)); };
    const Time deadline = Clock::now() + 30s;
    while (is_held(cached.front())) {
      if (Clock::now() > deadline)
        throw std::runtime_error{"nothing was evicted: " + remover.err()};
    }
    pause(removal_span_);
    remover.stop(SIGKILL);
    const bool was_early = std::ranges::any_of(cached, is_held);
    removal_span_ = removal_span_ * (was_early ? 102 : 90) / 100;
    return was_early;
  }

  void check() {
    for (const Error& fault : must(store_.audit()).faults) {
      fmt::print("  {}\n", fault.message());
      ++lost;
    }
    for (const auto* numbers : {&pushed_, &pinned_}) {
      for (const std::uint32_t number : *numbers) {
        if (!store_.get_representation(model(number).checksum())) lose(number, "a file");
      }
    }
    std::vector<Checksum> pins;
    pins.reserve(pinned_.size());
    for (const std::uint32_t number : pinned_) pins.push_back(model(number).checksum());
    if (must(store_.pins()) != pins) lose(pinned_.back(), "the order of its pin");
  }

  /// Pins one more, and removes all but the latest that were acknowledged.
  void rotate() {
    pinned_.push_back(next_++);
    const Representation pinned = model(pinned_.back());
    if (!store_.put_representation(pinned) || !store_.pin(pinned.checksum())) ++lost;
    std::vector<Checksum> unwanted = must(store_.list());
    for (auto* numbers : {&pushed_, &pinned_}) {
      while (numbers->size() > max_kept / 2) numbers->pop_front();
      for (const std::uint32_t number : *numbers) std::erase(unwanted, model(number).checksum());
    }
    // So that any blob that seems to be an orphan goes at once.
    for (const auto& blob :
         std::filesystem::directory_iterator{store_.blob_path({}).parent_path()}) {
      last_write_time(blob.path(), std::filesystem::file_time_type::clock::now() - 1h);
    }
    must(store_.remove(unwanted));
  }

  std::size_t acknowledged = 0;
  std::size_t lost = 0;

 private:
  [[nodiscard]] std::string http() const {
    return fmt::format("127.0.0.78:{}", network_.dis->port);
  }

  [[nodiscard]] test::Arguments serve(test::Arguments more) const {
    more.insert(more.begin(),
                {"serve", "--store", store_.folder(), "--open", "--http", http(), "--dis",
                 to_string(*network_.dis), "--transfer", to_string(*network_.transfer)});
    return test::program("repnet", more);
  }

  [[nodiscard]] Registry registry(std::uint32_t tag) const {
    return must(Registry::open({fmt::format("http://{}/models:{}", http(), tag)}));
  }

  /// Least recently used first.
  std::vector<Checksum> add_cached() {
    std::vector<Checksum> added;
    while (added.size() < cached_per_round) {
      const Representation cached = model(next_++);
      if (!store_.put_representation(cached)) ++lost;
      added.push_back(cached.checksum());
      store_.touch(added.back());
    }
    return added;
  }

  /// A quota that leaves room for what was pinned and pushed, and for nothing else.
  [[nodiscard]] std::uint64_t chosen_bytes() const {
    std::map<Digest, std::uint64_t> sizes;
    for (const auto* numbers : {&pushed_, &pinned_}) {
      for (const std::uint32_t number : *numbers) {
        const Representation chosen = model(number);
        sizes[chosen.root.json().digest()] = chosen.root.json().size();
        for (const Blob& blob : chosen.blobs) sizes[blob.digest()] = blob.size();
      }
    }
    std::uint64_t total = 0;
    for (const auto& [digest, size] : sizes) total += size;
    return total;
  }

  void pause(Duration span) {
    std::this_thread::sleep_for(span * static_cast<int>(random_() % 1000) / 1000);
  }

  void lose(std::uint32_t number, std::string_view what) {
    fmt::print("  model {} has lost {}\n", number, what);
    ++lost;
  }

  Store store_;
  NetworkOptions network_ = must(NetworkOptions::private_loopback());
  std::minstd_rand random_{1278};
  std::uint32_t next_ = 1;
  std::deque<std::uint32_t> pushed_;
  std::deque<std::uint32_t> pinned_;
  // These adapt, so that on any machine the kills fall all over the work.
  Duration push_span_ = 50ms;
  Duration removal_span_ = 5ms;
};

Result<bool> run_trial(bench::Arguments arguments) {
  if (arguments.size() != 2)
    return Error{.cause = "two arguments are needed", .remedy = "see the usage"};
  REPNET_TRY(Store store, Store::open(arguments[0]));
  const int wanted = std::stoi(arguments[1]);
  Trial trial{std::move(store)};
  std::array<int, 3> kills{};
  int late = 0;
  for (int count = 0; count < wanted;) {
    trial.rotate();
    const int kind = count % 3;
    const bool was_at_work =
        kind == 0 ? trial.kill_during_pushes() : trial.kill_during_removal(kind == 2);
    trial.check();
    ++(was_at_work ? kills.at(kind) : late);
    if (was_at_work) ++count;
  }
  fmt::print(
      "kills: {} during pushes, {} during gc, {} during eviction, and {} that came too late\n",
      kills[0], kills[1], kills[2], late);
  fmt::print("{} pushes were acknowledged; {} things were lost\n", trial.acknowledged, trial.lost);
  return trial.lost == 0 && trial.acknowledged > 0;
}

}  // namespace

int main(int argc, char** argv) {
  return bench::run(argc, argv, "kills STORE COUNT", run_trial);
}

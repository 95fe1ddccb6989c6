#include "publisher/upstream_pusher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "repnet/detail/catching.hpp"
#include "repnet/text.hpp"

namespace repnet::publisher {
namespace {

using namespace std::chrono_literals;

constexpr Duration rest_after_failure = 3s;
constexpr Duration recheck_interval = 30s;
constexpr Duration push_warning_interval = 60s;

}  // namespace

UpstreamPusher::UpstreamPusher(Registry registry, Log log)
    : registry_{std::move(registry)},
      log_{std::move(log)},
      thread_{[this](const std::stop_token& stop) {
        while (!catching([&] { run(stop); })) std::this_thread::sleep_for(100ms);
      }} {}

void UpstreamPusher::add(const StreamedRepresentation& representation) {
  const std::lock_guard lock{mutex_};
  models_.insert_or_assign(representation.checksum(), Model{representation});
  has_news_ = true;
  added_.notify_one();
}

void UpstreamPusher::remove(Checksum checksum) {
  const std::lock_guard lock{mutex_};
  models_.erase(checksum);
}

void UpstreamPusher::run(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  while (!stop.stop_requested()) {
    const auto next =
        std::ranges::min_element(models_, {}, [](const auto& entry) { return entry.second.due; });
    const Time due = next == models_.end() ? Clock::now() + recheck_interval : next->second.due;
    if (Clock::now() < due) {
      added_.wait_until(lock, stop, due, [this] { return std::exchange(has_news_, false); });
      continue;
    }
    const Model model = next->second;
    lock.unlock();
    const bool is_pushed = supply(model, stop);
    lock.lock();
    const auto current = models_.find(model.representation.checksum());
    if (current == models_.end()) continue;
    current->second.is_pushed = is_pushed;
    current->second.due = Clock::now() + (is_pushed ? recheck_interval : rest_after_failure);
  }
}

bool UpstreamPusher::supply(const Model& model, const std::stop_token& stop) {
  const Checksum checksum = model.representation.checksum();
  if (model.is_pushed && registry_.get_root(tag_of(checksum))) return true;
  const std::string name = fmt::format("{} ({})", to_string(checksum),
                                       printable(model.representation.description().name));
  const Result<std::uint64_t> sent = registry_.push_by_checksum(model.representation, log_);
  if (sent) {
    log_(Severity::info, fmt::format("pushed {} to {}", name, registry_.url()));
  } else if (Clock::now() >= next_warning_ && !stop.stop_requested()) {
    next_warning_ = Clock::now() + push_warning_interval;
    log_(Severity::warning, fmt::format("{} is not upstream, and will be tried again: {}", name,
                                        sent.error().message()));
  }
  return static_cast<bool>(sent);
}

}  // namespace repnet::publisher

#include "store_maintenance.hpp"

#include <fmt/core.h>

#include "quota.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::server {
namespace fs = std::filesystem;
namespace {

using namespace std::chrono_literals;

constexpr Duration round_interval = 250ms;
/// A round visits every file, so a large store gets fewer, and they take a tenth of a core at most.
constexpr int rest_per_work = 9;
constexpr Duration orphan_sweep_interval = 1h;
constexpr Duration first_scrub_delay = 1min;
constexpr double scrub_bytes_per_second = 32e6;

}  // namespace

StoreMaintenance::StoreMaintenance(ServerContext& context)
    : context_{context},
      maintainer_{[this](const std::stop_token& stop) { maintain(stop); }},
      scrubber_{[this](const std::stop_token& stop) { scrub_regularly(stop); }} {}

bool StoreMaintenance::rest(const std::stop_token& stop, Duration duration) {
  std::unique_lock lock{mutex_};
  return !wake_.wait_for(lock, stop, duration, [&] { return stop.stop_requested(); });
}

void StoreMaintenance::maintain(const std::stop_token& stop) {
  context_.uploads.expire(Uploads::longest_life);
  Time next_sweep = Clock::now() + orphan_sweep_interval;
  bool has_failed = false;
  for (Duration pause = round_interval; rest(stop, pause);) {
    const Time start = Clock::now();
    Result<> outcome = follow_store();
    if (outcome) outcome = keep_within_quota();
    if (outcome && start >= next_sweep) {
      next_sweep = start + orphan_sweep_interval;
      outcome = sweep();
    }
    if (!std::exchange(has_failed, !outcome) && !outcome) context_.warn(outcome.error());
    pause = std::max(round_interval, (Clock::now() - start) * rest_per_work);
  }
  static_cast<void>(follow_store());  // So that the next start finds the index up to date.
}

Result<> StoreMaintenance::follow_store() {
  context_.models.usage().flush(context_.store());
  REPNET_TRY(const std::vector<Checksum> gone, context_.models.refresh());
  for (const Checksum checksum : gone) context_.forget(checksum);
  if (!gone.empty()) context_.hot_blobs.clear();
  return {};
}

Result<> StoreMaintenance::keep_within_quota() {
  std::error_code unreadable;
  const auto changed =
      fs::last_write_time(context_.store().blob_path({}).parent_path(), unreadable);
  if (changed == measured_at_ && !is_over_quota_) return {};
  // A time so recent could hide another change.
  const bool is_settled = fs::file_time_type::clock::now() - changed > round_interval;
  measured_at_ = is_settled ? std::optional{changed} : std::nullopt;

  const std::optional<std::uint64_t>& quota = context_.options.quota_bytes;
  REPNET_TRY(Store::Trimmed trimmed,
             context_.store().trim(std::numeric_limits<std::uint64_t>::max(), {}));
  if (quota && trimmed.blob_bytes > *quota) {
    const auto live =
        context_.driver.call([&node = context_.node](Time now) { return node.live(now); });
    const std::lock_guard lock{context_.storing};
    REPNET_TRY(trimmed, evict(context_.store(), context_.catalogue, *quota, live));
    for (const Checksum checksum : trimmed.evicted) {
      const std::string name = context_.catalogue.find(checksum).value_or(CatalogueEntry{}).name;
      context_.options.log(Severity::info,
                           fmt::format("evicted {} ({})", to_string(checksum), printable(name)));
      context_.forget(checksum);
      ++context_.metrics.evictions;
    }
    REPNET_CHECK(follow_store());
  }
  context_.metrics.store_bytes = trimmed.blob_bytes;
  const bool was_over = std::exchange(is_over_quota_, quota && trimmed.blob_bytes > *quota);
  if (is_over_quota_ && !was_over) {
    context_.warn({Errc::limit_exceeded, context_.store().folder(),
                   fmt::format("it holds {} that cannot be evicted yet, and its quota is {}",
                               format_bytes(trimmed.blob_bytes), format_bytes(*quota)),
                   "raise --quota, or unpin some models"});
  }
  return {};
}

Result<> StoreMaintenance::sweep() {
  context_.uploads.expire(Uploads::longest_life);
  const std::lock_guard lock{context_.storing};
  REPNET_CHECK(context_.store().remove({}));
  return {};
}

void StoreMaintenance::scrub_regularly(const std::stop_token& stop) {
  const Duration interval = context_.options.scrub_interval;
  Time due = Clock::now() + std::min(interval, first_scrub_delay);
  while (rest(stop, std::min(interval, round_interval))) {
    if (!context_.wants_scrub.exchange(false) && Clock::now() < due) continue;
    scrub(stop);
    due = Clock::now() + interval;
  }
}

void StoreMaintenance::scrub(const std::stop_token& stop) {
  const Result<std::vector<Checksum>> listed = context_.store().list();
  if (!listed) return context_.warn(listed.error());
  std::map<Digest, bool> verdicts;  // Representations share blobs.
  for (const Checksum checksum : *listed) {
    const Result<Root> root = context_.store().get_root(checksum);
    std::error_code absent;
    if (!root && !fs::exists(context_.store().manifest_path(checksum), absent)) continue;
    if (!root) note_damage(root.error());
    bool is_whole = static_cast<bool>(root);
    for (const BlobEntry& entry : root ? root->description().blobs : std::vector<BlobEntry>{}) {
      if (stop.stop_requested()) return;
      const auto [verdict, is_new] = verdicts.try_emplace(entry.digest);
      if (is_new) verdict->second = is_sound(entry, stop);
      is_whole = is_whole && verdict->second;
    }
    if (is_whole || (root && !context_.models.trust().check(*root))) continue;
    if (!root || context_.catalogue.holds(checksum)) {
      context_.catalogue.mark_damaged(checksum);
      context_.forget(checksum);
    }
    context_.collect(checksum);
  }
  ++context_.metrics.scrubs;
}

bool StoreMaintenance::is_sound(const BlobEntry& entry, const std::stop_token& stop) {
  const Result<> checked = context_.store().check(entry.digest);
  if (!checked) {
    note_damage(checked.error());
    return false;
  }
  context_.metrics.scrubbed_bytes += entry.size;
  rest(stop, from_seconds(static_cast<double>(entry.size) / scrub_bytes_per_second));
  return true;
}

void StoreMaintenance::note_damage(const Error& error) {
  if (error.code == Errc::not_found) return;
  ++context_.metrics.damaged_files;
  context_.hot_blobs.clear();
  context_.warn(error);
}

}  // namespace repnet::server

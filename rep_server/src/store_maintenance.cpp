#include "store_maintenance.hpp"

#include <fmt/format.h>

#include "repnet/detail/catching.hpp"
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
  const auto warn = [this](const Error& error) { context_.warn(error); };
  attempt([this] { return tidy(); }, warn);
  Time next_sweep = Clock::now() + orphan_sweep_interval;
  bool has_failed = false;
  for (Duration pause = round_interval; rest(stop, pause);) {
    const Time start = Clock::now();
    const Result<> outcome = catching([&]() -> Result<> {
      REPNET_CHECK(follow_store());
      REPNET_CHECK(keep_within_quota());
      if (start < next_sweep) return {};
      next_sweep = start + orphan_sweep_interval;
      return sweep();
    });
    if (!std::exchange(has_failed, !outcome)) attempt([&] { return Result<>{outcome}; }, warn);
    pause = std::max(round_interval, (Clock::now() - start) * rest_per_work);
  }
  // So that the next start finds the index up to date.
  static_cast<void>(catching([this] { return follow_store(); }));
}

Result<> StoreMaintenance::tidy() {
  context_.uploads.expire(Uploads::longest_life);
  REPNET_CHECK(PushLog{context_.store().folder()}.drop_leftovers());
  return store_layout::write_missing_ranks(context_.store().folder());
}

Result<> StoreMaintenance::follow_store() {
  context_.models.audit().flush();
  context_.models.usage().flush(context_.store());
  REPNET_TRY(const std::vector<Checksum> gone, context_.models.refresh());
  for (const Checksum checksum : gone) context_.forget(checksum);
  if (gone.empty()) return {};
  context_.hot_blobs.clear();
  return PushLog{context_.store().folder()}.drop_leftovers();
}

Result<> StoreMaintenance::keep_within_quota() {
  std::error_code unreadable;
  const auto changed =
      fs::last_write_time(context_.store().blob_path({}).parent_path(), unreadable);
  if (changed == measured_at_ && !is_over_quota_) return {};
  const bool is_final = is_settled(changed);

  const std::optional<std::uint64_t>& quota = context_.options.quota_bytes;
  REPNET_TRY(Store::Trimmed trimmed,
             context_.store().trim(std::numeric_limits<std::uint64_t>::max(), {}));
  if (quota && trimmed.blob_bytes > *quota) {
    const auto live =
        context_.driver.call([&node = context_.node](Time now) { return node.live(now); });
    is_over_quota_ = true;  // So that a failure is tried again.
    REPNET_TRY(trimmed, context_.store().trim(*quota, live, Store::Evictable::pushed_too));
    for (const Checksum checksum : trimmed.evicted) {
      const std::string name = context_.catalogue.find(checksum).value_or(CatalogueEntry{}).name;
      context_.options.log(Severity::info,
                           fmt::format("evicted {} ({})", to_string(checksum), printable(name)));
      context_.models.audit().add({.action = "evict", .checksum = checksum, .name = name});
      context_.forget(checksum);
      ++context_.metrics.evictions;
    }
    REPNET_CHECK(follow_store());
  }
  measured_at_ = is_final ? std::optional{changed} : std::nullopt;
  context_.metrics.store_bytes = trimmed.blob_bytes;
  is_over_quota_ = quota && trimmed.blob_bytes > *quota;
  if (!std::exchange(has_warned_of_quota_, is_over_quota_) && is_over_quota_) {
    context_.warn({Errc::limit_exceeded, context_.store().folder(),
                   fmt::format("it holds {} that cannot be evicted yet, and its quota is {}",
                               format_bytes(trimmed.blob_bytes), format_bytes(*quota)),
                   "raise --quota, or unpin some models"});
  }
  return {};
}

Result<> StoreMaintenance::sweep() {
  REPNET_CHECK(tidy());
  REPNET_CHECK(context_.store().remove({}));
  return {};
}

void StoreMaintenance::scrub_regularly(const std::stop_token& stop) {
  const Duration interval = context_.options.scrub_interval;
  Time due = Clock::now() + std::min(interval, first_scrub_delay);
  while (rest(stop, std::min(interval, round_interval))) {
    if (!context_.wants_scrub.exchange(false) && Clock::now() < due) continue;
    attempt([&] { scrub(stop); }, [this](const Error& error) { context_.warn(error); });
    due = Clock::now() + interval;
  }
}

void StoreMaintenance::scrub(const std::stop_token& stop) {
  const Result<std::vector<Checksum>> listed = context_.store().list();
  if (!listed) return context_.warn(listed.error());
  std::map<Digest, bool> verdicts;  // Representations share blobs.
  for (const Checksum checksum : *listed) {
    const Result<Root> root = context_.store().get_root(checksum);
    if (!root && !is_listed(checksum)) continue;
    if (!root) note_damage(root.error());
    bool is_whole = static_cast<bool>(root);
    for (const BlobEntry& entry : root ? root->description().blobs : std::vector<BlobEntry>{}) {
      if (stop.stop_requested()) return;
      const auto [verdict, is_new] = verdicts.try_emplace(entry.digest);
      if (is_new) verdict->second = is_sound(entry, checksum, stop);
      is_whole = is_whole && verdict->second;
    }
    // So that the first request for its type need not wait.
    if (is_whole && context_.catalogue.is_chosen(checksum))
      context_.models.check_decoding(checksum, context_.options.limits);
    if (is_whole || (root && !context_.models.trust().check(*root))) continue;
    if (!root || context_.catalogue.holds(checksum)) {
      context_.catalogue.mark_damaged(checksum);
      context_.forget(checksum);
    }
    context_.collect(checksum);
  }
  ++context_.metrics.scrubs;
}

bool StoreMaintenance::is_sound(const BlobEntry& entry, Checksum owner,
                                const std::stop_token& stop) {
  const Result<> checked = context_.store().check(entry.digest);
  if (!checked && checked.error().code == Errc::not_found && context_.catalogue.holds(owner) &&
      context_.catalogue.is_chosen(owner) && is_listed(owner)) {
    note_damage({Errc::io, checked.error().file,
                 fmt::format("this blob of {} has gone from the store", to_string(owner)),
                 "restore it from a backup, or push or serve the model again"});
  }
  if (!checked) {
    note_damage(checked.error());
    return false;
  }
  context_.metrics.scrubbed_bytes += entry.size;
  rest(stop, from_seconds(static_cast<double>(entry.size) / scrub_bytes_per_second));
  return true;
}

bool StoreMaintenance::is_listed(Checksum checksum) const {
  const Result<bool> is_there = is_present(context_.store().manifest_path(checksum));
  return !is_there || *is_there;
}

void StoreMaintenance::note_damage(const Error& error) {
  if (error.code == Errc::not_found) return;
  ++context_.metrics.damaged_files;
  context_.hot_blobs.clear();
  context_.warn(error);
}

}  // namespace repnet::server

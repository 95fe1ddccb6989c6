#include "audit_queue.hpp"

#include <fmt/format.h>

#include <utility>

#include "repnet/index.hpp"

namespace repnet::server {
namespace {

constexpr std::size_t max_waiting_records = 10'000;
constexpr std::size_t max_recent_records = 100'000;
constexpr Duration repeat_interval = std::chrono::hours{1};

Digest identity_of(const AuditRecord& record) {
  return Digest::of(
      as_bytes(fmt::format("{}\n{}\n{}\n{}\n{}", record.action, record.who, record.address,
                           record.checksum.value_or(Checksum{}).value, record.detail)));
}

}  // namespace

void AuditQueue::add(AuditRecord record) {
  if (!is_enabled_) return;
  const std::lock_guard lock{mutex_};
  if (const Time now = Clock::now(); now >= recent_until_ || recent_.size() >= max_recent_records) {
    recent_.clear();
    recent_until_ = now + repeat_interval;
  }
  const bool is_change = record.topic == AuditRecord::Topic::changes;
  const Digest identity = identity_of(record);
  if (!is_change && recent_.contains(identity)) return;
  Waiting& waiting = waiting_[at(record.topic)];
  if (waiting.records.size() >= max_waiting_records) {
    ++waiting.dropped;
    return;
  }
  if (!is_change) recent_.insert(identity);
  waiting.records.push_back(std::move(record));
}

void AuditQueue::flush() {
  if (!is_enabled_) return;
  const std::lock_guard in_order{flushing_};
  Result<> outcome;
  for (Waiting& waiting : waiting_) {
    std::unique_lock lock{mutex_};
    Waiting taken = waiting;
    lock.unlock();
    const std::size_t count = taken.records.size();
    if (taken.dropped > 0) {
      taken.records.push_back({.topic = static_cast<AuditRecord::Topic>(&waiting - waiting_.data()),
                               .action = "overflow",
                               .detail = fmt::format("{} records are missing", taken.dropped)});
    }
    if (taken.records.empty()) continue;
    if (const Result<> written = file_.append(taken.records); !written) {
      outcome = written;
      continue;
    }
    lock.lock();
    waiting.records.erase(waiting.records.begin(),
                          waiting.records.begin() + static_cast<std::ptrdiff_t>(count));
    waiting.dropped -= taken.dropped;
  }
  if (!std::exchange(has_failed_, !outcome) && !outcome)
    log_(Severity::warning, "the audit log is behind: " + outcome.error().message());
}

}  // namespace repnet::server

#include "repnet/lan/cache_writer.hpp"

#include <algorithm>

#include "repnet/detail/catching.hpp"

namespace repnet::lan {
namespace {

constexpr Duration write_retry_interval = std::chrono::seconds{1};
/// First pictures are below this, and cost little to keep.
constexpr std::uint64_t small_blob_bytes = 64 << 10;

BlobHandle blob_of(const std::variant<BlobHandle, Root>& content) {
  const auto* root = std::get_if<Root>(&content);
  return root != nullptr ? BlobHandle{root->json()} : std::get<BlobHandle>(content);
}

}  // namespace

void CacheWriter::write(const BlobHandle& blob) {
  cache_.buffer(blob);
  if (cache_.store()) start(blob, /*is_retry=*/false);
}

void CacheWriter::write(const Root& root) {
  if (cache_.store()) start(root, /*is_retry=*/false);
}

void CacheWriter::forget(const Digest& digest) {
  cache_.release(digest);
  writing_.erase(digest);
  debts_.erase(digest);
}

void CacheWriter::start(Content content, bool is_retry) {
  if (!is_retry) ++writing_[blob_of(content).digest()];
  node_.defer(WorkQueue::write, [this, is_retry, content = std::move(content)]() -> Continuation {
    const Result<> outcome = catching([&] {
      const auto* root = std::get_if<Root>(&content);
      return root != nullptr ? cache_.store()->put_root(*root)
                             : cache_.write_through(std::get<BlobHandle>(content));
    });
    return std::bind_front(&CacheWriter::finish, this, content, outcome, is_retry);
  });
}

void CacheWriter::finish(const Content& content, const Result<>& outcome, bool is_retry, Time now) {
  const BlobHandle blob = blob_of(content);
  if (is_retry) next_retry_ = outcome ? now : now + write_retry_interval;
  const auto first_try = is_retry ? writing_.end() : writing_.find(blob.digest());
  const bool is_wanted = first_try != writing_.end();
  if (is_wanted && --first_try->second == 0) writing_.erase(first_try);
  if (outcome) {
    if (debts_.erase(blob.digest()) > 0) listener_.on_recovered(now);
    return;
  }
  if (const auto known = debts_.find(blob.digest()); known != debts_.end())
    ++known->second.failures;
  if (!is_wanted) return;

  Debt& debt = debts_[blob.digest()];
  debt.entry = {.digest = blob.digest(), .size = blob.size()};
  debt.content = content;
  debt.arrival = ++arrivals_;
  debt.is_refetching = false;
  if (next_retry_ < now) next_retry_ = now + write_retry_interval;
  drop_excess();
  listener_.on_refused(outcome.error(), now);
}

void CacheWriter::drop_excess() {
  std::vector<Debt*> kept;
  std::uint64_t bytes = 0;
  for (auto& [digest, debt] : debts_) {
    if (!debt.content || !std::holds_alternative<BlobHandle>(*debt.content)) continue;
    bytes += debt.entry.size;
    // The newest stays, however large: someone is about to use it.
    if (debt.arrival != arrivals_) kept.push_back(&debt);
  }
  std::ranges::sort(kept, {}, [](const Debt* debt) {
    return std::pair{debt->entry.size < small_blob_bytes, debt->arrival};
  });
  for (Debt* debt : kept) {
    if (bytes <= node_.limits().unwritten_bytes) return;
    bytes -= debt->entry.size;
    debt->content.reset();
    ++debt->drops;
    cache_.release(debt->entry.digest);
  }
}

Time CacheWriter::advance(Time now) {
  if (debts_.empty()) return never;
  if (now < next_retry_) return next_retry_;
  // By failures first, so that one file that can never be written does not hold up the rest.
  const Debt& next = std::ranges::min_element(debts_, {}, [](const auto& row) {
                       const Debt& debt = row.second;
                       return std::tuple{!debt.content, debt.failures, debt.entry.size};
                     })->second;
  if (next.content) {
    next_retry_ = never;
    start(*next.content, /*is_retry=*/true);
    return never;
  }
  for (auto& [digest, debt] : debts_) {
    if (!std::exchange(debt.is_refetching, true)) listener_.on_room_for(debt.entry, now);
  }
  return never;
}

bool CacheWriter::owes(const Root& root) const {
  const auto is_owed = [this](const BlobEntry& entry) { return debts_.contains(entry.digest); };
  return !debts_.empty() && (debts_.contains(root.json().digest()) ||
                             std::ranges::any_of(root.description().blobs, is_owed));
}

Duration CacheWriter::back_off(const Digest& digest) const {
  constexpr int max_doublings = 6;
  const auto found = debts_.find(digest);
  if (found == debts_.end() || found->second.drops <= 1) return {};
  return write_retry_interval * (1 << std::min(found->second.drops - 2, max_doublings));
}

}  // namespace repnet::lan

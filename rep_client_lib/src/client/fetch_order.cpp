#include "client/fetch_order.hpp"

#include <algorithm>
#include <utility>

namespace repnet::client {
namespace {

/// Enough to keep a LAN busy from one review to the next.
constexpr std::uint64_t window_bytes = 4 << 20;
/// Progress shows only blob by blob, and this is a large one at the usual pace.
constexpr Duration longest_stall = std::chrono::seconds{3};
/// A request cannot be taken back, so a heavy one waits for the vehicles that appear along with it.
constexpr Duration time_to_gather = std::chrono::milliseconds{50};

}  // namespace

bool FetchOrder::admit(Checksum checksum, double screen_error, std::uint64_t missing_bytes,
                       Time now) {
  if (missing_bytes == 0) {
    forget(checksum);
    return true;
  }
  Waiting& own = waiting_.try_emplace(checksum, Waiting{.since = now}).first->second;
  own.screen_error = screen_error;
  if (std::exchange(own.missing_bytes, missing_bytes) != missing_bytes || !own.is_admitted)
    own.last_progress = now;
  if (own.is_admitted) return true;
  if (missing_bytes >= window_bytes && now - own.since < time_to_gather) return false;

  std::uint64_t ahead = 0;
  for (const auto& [other_checksum, other] : waiting_) {
    const bool is_ahead =
        std::pair{other.screen_error, other_checksum} > std::pair{screen_error, checksum};
    if (is_ahead && now - other.last_progress < longest_stall) ahead += other.missing_bytes;
    if (ahead > 0 && ahead + missing_bytes > window_bytes) return false;
  }
  return own.is_admitted = true;
}

bool FetchOrder::is_withholding() const {
  return std::ranges::any_of(waiting_, [](const auto& row) { return !row.second.is_admitted; });
}

bool FetchOrder::is_withholding(Checksum checksum) const {
  const auto found = waiting_.find(checksum);
  return found != waiting_.end() && !found->second.is_admitted;
}

}  // namespace repnet::client

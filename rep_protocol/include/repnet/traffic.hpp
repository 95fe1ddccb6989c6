#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace repnet {

/// What one program has sent, received and dropped since it started. Bytes are UDP payload.
struct Traffic {
  std::uint64_t pdus_received = 0;
  std::uint64_t pdus_skipped = 0;  ///< Of other types, versions or exercises.
  std::uint64_t transfer_bytes_sent = 0;
  std::uint64_t transfer_bytes_received = 0;
  std::uint64_t requests_sent = 0;
  std::uint64_t requests_suppressed = 0;  ///< Not sent, because a neighbour had just asked.
  std::uint64_t requests_answered = 0;
  std::uint64_t repair_requests_sent = 0;
  std::uint64_t pictures_sent = 0;
  std::uint64_t pictures_received = 0;
  std::uint64_t blobs_sent = 0;
  std::uint64_t blobs_received = 0;
  std::uint64_t blob_bytes_received = 0;  ///< Of first pictures and blobs that were kept.
  std::uint64_t dropped_malformed = 0;    ///< PDUs and datagrams that failed a check.
  std::uint64_t dropped_mismatched = 0;   ///< Whole transfers that failed their digest.
  std::uint64_t dropped_over_limit = 0;   ///< Datagrams, requests and entities over a limit.
  std::uint64_t dropped_values = 0;       ///< Parts and channels that were not finite.
  std::uint64_t clamped_values = 0;       ///< Channels outside the range that their model gives.
  std::uint64_t send_failures = 0;
  std::uint64_t dropped_late = 0;  ///< Updates that came after a newer one.
};

struct TrafficCounter {
  std::string_view name;
  std::uint64_t Traffic::* count;
};

/// Every member of Traffic, for reports and metrics.
inline constexpr auto traffic_counters = std::to_array<TrafficCounter>({
    {"pdus_received", &Traffic::pdus_received},
    {"pdus_skipped", &Traffic::pdus_skipped},
    {"transfer_bytes_sent", &Traffic::transfer_bytes_sent},
    {"transfer_bytes_received", &Traffic::transfer_bytes_received},
    {"requests_sent", &Traffic::requests_sent},
    {"requests_suppressed", &Traffic::requests_suppressed},
    {"requests_answered", &Traffic::requests_answered},
    {"repair_requests_sent", &Traffic::repair_requests_sent},
    {"pictures_sent", &Traffic::pictures_sent},
    {"pictures_received", &Traffic::pictures_received},
    {"blobs_sent", &Traffic::blobs_sent},
    {"blobs_received", &Traffic::blobs_received},
    {"blob_bytes_received", &Traffic::blob_bytes_received},
    {"dropped_malformed", &Traffic::dropped_malformed},
    {"dropped_mismatched", &Traffic::dropped_mismatched},
    {"dropped_over_limit", &Traffic::dropped_over_limit},
    {"dropped_values", &Traffic::dropped_values},
    {"clamped_values", &Traffic::clamped_values},
    {"send_failures", &Traffic::send_failures},
    {"dropped_late", &Traffic::dropped_late},
});
static_assert(sizeof(Traffic) == traffic_counters.size() * sizeof(std::uint64_t));

}  // namespace repnet

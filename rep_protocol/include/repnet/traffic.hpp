#pragma once

#include <cstdint>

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
  std::uint64_t send_failures = 0;
};

}  // namespace repnet

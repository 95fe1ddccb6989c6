#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

namespace repnet::server {

/// What a server has done since it started, besides its LAN traffic. Safe from any thread.
struct Metrics {
  using Count = std::atomic<std::uint64_t>;

  // Requests for first pictures, blobs and manifests, by whether the store could answer.
  Count lan_hits = 0;
  Count lan_misses = 0;
  Count http_hits = 0;
  Count http_misses = 0;
  // Bytes of blobs and first pictures, counted as they leave.
  Count lan_model_bytes = 0;
  Count http_model_bytes = 0;
  Count saved_bytes = 0;  ///< Those that were in the store, and so spared the hosts and upstream.

  Count http_connections = 0;             ///< Open now.
  std::array<Count, 6> http_responses{};  ///< By the first digit of the status.
  Count http_bytes_sent = 0;
  Count http_downloads = 0;  ///< Blobs that are being pulled now.
  Count http_uploads = 0;    ///< Blobs and manifests that are being pushed now.
  Count pushes_accepted = 0;
  Count pushes_refused = 0;

  Count store_bytes = 0;
  Count evictions = 0;
  Count scrubs = 0;
  Count scrubbed_bytes = 0;
  Count damaged_files = 0;
};

/// One metric of /metrics.
struct MetricFamily {
  /// Each value comes after its labels, written as {name="value"} or empty.
  using Series = std::vector<std::pair<std::string, std::uint64_t>>;

  std::string name;
  std::string help;
  bool is_counter = false;
  Series series;
};

}  // namespace repnet::server

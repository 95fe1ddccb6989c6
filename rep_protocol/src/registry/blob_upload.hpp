#pragma once

#include "registry/http_client.hpp"
#include "repnet/representation.hpp"

namespace repnet::registry {

using Send = std::function<HttpReply(HttpRequest)>;

/// Uploads a blob in the largest chunks that the registry takes, or else whole, and returns the
/// reply that ended it. `chunking` starts at 0, and remembers what worked for the next blob.
[[nodiscard]] HttpReply upload_blob(const Send& send, const std::string& uploads_url,
                                    const Blob& blob, std::atomic<std::size_t>& chunking,
                                    const Progress& progress);

}  // namespace repnet::registry

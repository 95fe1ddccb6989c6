#pragma once

#include "catalogue.hpp"

namespace repnet::server {

/// What these take together, with a blob that they share counted once.
[[nodiscard]] std::uint64_t bytes_of(const Store& store, std::span<const Checksum> checksums);

/// Evicts the least recently used until the blobs fit, and spares what is pinned or `live`. What
/// was merely cached goes first, and never pushes out what an admin pushed.
Result<Store::Trimmed> evict(const Store& store, const Catalogue& catalogue,
                             std::uint64_t quota_bytes, std::span<const Checksum> live);

}  // namespace repnet::server

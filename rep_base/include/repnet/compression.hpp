#pragma once

#include "repnet/bytes.hpp"
#include "repnet/error.hpp"

namespace repnet {

/// One zstd frame that states its size. Levels run from 1 (fastest) to 19 (smallest).
[[nodiscard]] Bytes compress(ByteView bytes, int level);

/// The content of exactly one zstd frame that states a size of at most `max_bytes`.
Result<Bytes> decompress(ByteView frame, std::uint64_t max_bytes);

}  // namespace repnet

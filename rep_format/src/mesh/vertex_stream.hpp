#pragma once

#include "repnet/bytes.hpp"

namespace repnet {

/// Vertices in the ATTRIBUTES mode of EXT_meshopt_compression. meshoptimizer's own encoder packs
/// small differences into two or four bits, which hides them from zstd. Left as whole bytes, they
/// end up some 5% smaller.
/// @pre There is a vertex, and `stride` is a multiple of 4 up to 32.
[[nodiscard]] Bytes encode_vertex_stream(ByteView vertices, std::size_t stride);

}  // namespace repnet

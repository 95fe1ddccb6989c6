#pragma once

#include <span>

#include "repnet/bytes.hpp"
#include "repnet/clip.hpp"
#include "repnet/error.hpp"
#include "repnet/limits.hpp"

namespace repnet {

/// A sound blob, which is mono Ogg Opus, from samples at any rate. A loop is coded with a little of
/// itself on either side, and the tags LOOPSTART and LOOPLENGTH. Equal input gives equal bytes.
/// @pre The samples are finite.
Result<Bytes> encode_sound(std::span<const float> mono, std::uint32_t rate_hz, bool loops);

/// Safe on any bytes.
Result<Clip> decode_sound(ByteView blob, const Limits& limits = {});

/// A 16-bit stereo WAV file at Clip::rate_hz, for other programs to open. Samples alternate left
/// and right, and are clipped at ±1.
[[nodiscard]] Bytes encode_wav(std::span<const float> stereo);

}  // namespace repnet

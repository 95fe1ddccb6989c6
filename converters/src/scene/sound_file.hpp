#pragma once

#include <vector>

#include "repnet/bytes.hpp"
#include "repnet/limits.hpp"

namespace repnet::convert {

struct MonoSound {
  std::vector<float> samples;  ///< Peaking at 0.7, which leaves the codec room to overshoot.
  std::uint32_t rate_hz = 0;
};

/// Decodes WAV, FLAC, Ogg Vorbis, Ogg Opus or AIFF, going by content, and mixes its channels.
Result<MonoSound> decode_sound_file(ByteView file, const Limits& limits);

}  // namespace repnet::convert

#include "repnet/detail/left_out.hpp"
#include "repnet/sound_codec.hpp"

namespace repnet {

Result<Bytes> encode_sound(std::span<const float> /*mono*/, std::uint32_t /*rate_hz*/,
                           bool /*loops*/) {
  return left_out("encode sound", "libopusenc", "REPNET_WITH_OPUS_ENCODER");
}

}  // namespace repnet

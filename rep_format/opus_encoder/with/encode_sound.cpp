#include <fmt/format.h>
#include <opusenc.h>

#include <algorithm>
#include <memory>

#include "repnet/sound_codec.hpp"
#include "sound/splice.hpp"

namespace repnet {
namespace {

constexpr int bits_per_second = 64'000;
/// On either side of a loop. Opus needs 80 ms to settle (RFC 7845, section 4.6).
constexpr std::size_t margins_per_second = 10;

/// Whether the wave bends far more sharply where its ends meet than anywhere else.
bool clicks_when_looped(std::span<const float> samples) {
  const std::size_t count = samples.size();
  const auto bend = [&](std::size_t i) {
    return std::abs(samples[(i + count - 1) % count] - 2 * samples[i] + samples[(i + 1) % count]);
  };
  float inside = 0;
  for (std::size_t i = 1; i + 1 < count; ++i) inside = std::max(inside, bend(i));
  return std::max(bend(0), bend(count - 1)) > 1.5F * inside;
}

/// The loop, mended if it was cut carelessly, with `margin` samples of itself on either side.
std::vector<float> with_margins(std::span<const float> mono, std::size_t margin) {
  std::vector<float> loop{mono.begin(), mono.end()};
  if (clicks_when_looped(loop)) {
    const std::size_t overlap = std::min(margin / 2, loop.size() / 4);
    splice(mono.last(overlap), loop);
    loop.resize(loop.size() - overlap);
  }
  std::vector<float> padded(loop.size() + 2 * margin);
  const std::size_t first = loop.size() - margin % loop.size();
  for (std::size_t i = 0; i < padded.size(); ++i) padded[i] = loop[(first + i) % loop.size()];
  return padded;
}

Result<Bytes> encode_opus(std::span<const float> samples, std::uint32_t rate_hz,
                          OggOpusComments& comments) {
  Bytes blob;
  const OpusEncCallbacks sink{[](void* out, const unsigned char* data, opus_int32 size) {
                                auto& bytes = *static_cast<Bytes*>(out);
                                bytes.insert(bytes.end(), data, data + size);
                                return 0;
                              },
                              [](void*) { return 0; }};
  int status = OPE_OK;
  const std::unique_ptr<OggOpusEnc, void (*)(OggOpusEnc*)> encoder{
      ope_encoder_create_callbacks(&sink, &blob, &comments, static_cast<opus_int32>(rate_hz), 1, 0,
                                   &status),
      ope_encoder_destroy};
  if (encoder) {
    ope_encoder_ctl(encoder.get(), OPE_SET_SERIALNO(1));  // It is random otherwise.
    ope_encoder_ctl(encoder.get(), OPE_SET_COMMENT_PADDING(0));
    ope_encoder_ctl(encoder.get(), OPUS_SET_BITRATE(bits_per_second));
    ope_encoder_ctl(encoder.get(), OPUS_SET_SIGNAL(OPUS_SIGNAL_MUSIC));
    status =
        ope_encoder_write_float(encoder.get(), samples.data(), static_cast<int>(samples.size()));
  }
  if (status == OPE_OK) status = ope_encoder_drain(encoder.get());
  if (status == OPE_OK) return blob;
  return Error{.code = Errc::unsupported,
               .cause = fmt::format("Opus cannot code the sound: {}", ope_strerror(status)),
               .remedy = "save it at 48 kHz"};
}

}  // namespace

Result<Bytes> encode_sound(std::span<const float> mono, std::uint32_t rate_hz, bool loops) {
  constexpr std::size_t least_samples = 16;
  constexpr std::size_t most_samples = 1U << 30;
  if (mono.size() < least_samples || mono.size() > most_samples || rate_hz < 1000 ||
      rate_hz > 768'000) {
    return Error{.code = Errc::unsupported,
                 .cause = fmt::format("the sound has {} samples at {} Hz", mono.size(), rate_hz),
                 .remedy = "give one of at least 16 samples, at 1 to 768 kHz"};
  }
  const std::unique_ptr<OggOpusComments, void (*)(OggOpusComments*)> comments{ope_comments_create(),
                                                                              ope_comments_destroy};
  if (!loops) return encode_opus(mono, rate_hz, *comments);

  const std::size_t margin = rate_hz / margins_per_second;
  const std::vector<float> padded = with_margins(mono, margin);
  const auto tag = [&](const char* name, std::size_t samples) {
    const std::size_t decoded = (samples * Clip::rate_hz + rate_hz / 2) / rate_hz;
    ope_comments_add(comments.get(), name, std::to_string(decoded).c_str());
  };
  tag("LOOPSTART", margin);
  tag("LOOPLENGTH", padded.size() - 2 * margin);
  return encode_opus(padded, rate_hz, *comments);
}

}  // namespace repnet

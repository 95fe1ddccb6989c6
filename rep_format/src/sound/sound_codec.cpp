#include "repnet/sound_codec.hpp"

#include <fmt/core.h>
#include <opusenc.h>
#include <opusfile.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <memory>
#include <numbers>
#include <optional>

#include "repnet/try.hpp"

namespace repnet {
namespace {

constexpr int bits_per_second = 64'000;
/// On either side of a loop. Opus needs 80 ms to settle (RFC 7845, section 4.6).
constexpr std::size_t margins_per_second = 10;
constexpr std::size_t seam_samples = Clip::rate_hz / 50;

/// Fades from `tail` into the start of `samples`, so that they follow on from what led to `tail`.
void splice(std::span<const float> tail, std::span<float> samples) {
  for (std::size_t i = 0; i < tail.size(); ++i) {
    const double phase = static_cast<double>(i) / static_cast<double>(tail.size());
    const auto share = static_cast<float>(0.5 - 0.5 * std::cos(std::numbers::pi * phase));
    samples[i] = std::lerp(tail[i], samples[i], share);
  }
}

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

std::optional<std::size_t> number_tagged(const OpusTags* tags, const char* name) {
  const char* found = opus_tags_query(tags, name, 0);
  const std::string_view text = found != nullptr ? found : "";
  std::uint32_t number = 0;
  if (std::from_chars(text.begin(), text.end(), number).ec != std::errc{}) return std::nullopt;
  return number;
}

Error malformed_sound(std::string_view fault) {
  return {.code = Errc::malformed,
          .cause = fmt::format("a sound {}", fault),
          .remedy = "pack the model again, or ask its publisher to"};
}

}  // namespace

Clip::Clip(std::vector<float> mono, bool is_loop) : samples{std::move(mono)}, loops{is_loop} {
  const std::size_t window =
      loops ? samples.size() : std::min<std::size_t>(samples.size(), rate_hz / 8);
  double energy = 0;
  double most = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    energy += double{samples[i]} * samples[i];
    if (i >= window) energy -= double{samples[i - window]} * samples[i - window];
    most = std::max(most, energy);
  }
  if (window > 0) rms = static_cast<float>(std::sqrt(most / static_cast<double>(window)));
}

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

Result<Clip> decode_sound(ByteView blob, const Limits& limits) {
  const std::unique_ptr<OggOpusFile, void (*)(OggOpusFile*)> file{
      op_open_memory(blob.data(), blob.size(), nullptr), op_free};
  if (!file) return malformed_sound("is not Ogg Opus");
  if (op_link_count(file.get()) != 1 || op_channel_count(file.get(), 0) != 1) {
    return malformed_sound("is not one stream of one channel");
  }
  std::vector<float> samples;
  std::array<float, 5760> packet{};  // 120 ms, the longest.
  while (const int count = op_read_float(file.get(), packet.data(), packet.size(), nullptr)) {
    if (count < 0) return malformed_sound("is damaged");
    samples.insert(samples.end(), packet.begin(), packet.begin() + count);
    REPNET_CHECK(limits.check(&Limits::decoded_bytes, samples.size() * sizeof(float),
                              "a decoded sound's size"));
  }
  if (samples.empty()) return malformed_sound("is empty");

  const OpusTags* tags = op_tags(file.get(), 0);
  const std::optional<std::size_t> length = number_tagged(tags, "LOOPLENGTH");
  if (!length) return Clip{std::move(samples), false};
  const std::size_t start = number_tagged(tags, "LOOPSTART").value_or(0);
  if (*length == 0 || start + *length > samples.size())
    return malformed_sound("ends inside its loop");

  // The codec rounds the loop's start and its repeat differently, so fade from one to the other.
  const std::span<const float> rest = std::span{samples}.subspan(start);
  std::vector<float> loop{rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(*length)};
  splice(rest.subspan(*length, std::min({seam_samples, *length, rest.size() - *length})), loop);
  return Clip{std::move(loop), true};
}

Bytes encode_wav(std::span<const float> stereo) {
  Bytes file;
  const auto word = [&](std::string_view text) {
    file.insert(file.end(), text.begin(), text.end());
  };
  const auto number = [&](std::size_t value, int bytes) {
    for (int i = 0; i < bytes; ++i) file.push_back(static_cast<std::uint8_t>(value >> (8 * i)));
  };
  constexpr std::size_t frame_bytes = 4;
  word("RIFF");
  number(36 + 2 * stereo.size(), 4);
  word("WAVEfmt ");
  number(16, 4);  // The size of the fields below.
  number(1, 2);   // PCM
  number(2, 2);   // Channels
  number(Clip::rate_hz, 4);
  number(Clip::rate_hz * frame_bytes, 4);
  number(frame_bytes, 2);
  number(16, 2);  // Bits a sample
  word("data");
  number(2 * stereo.size(), 4);
  for (const float sample : stereo) {
    number(static_cast<std::size_t>(std::lround(32767 * std::clamp(sample, -1.0F, 1.0F))), 2);
  }
  return file;
}

}  // namespace repnet

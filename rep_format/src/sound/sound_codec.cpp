#include "repnet/sound_codec.hpp"

#include <fmt/format.h>
#include <opusfile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>

#include "repnet/detail/read_number.hpp"
#include "repnet/try.hpp"
#include "sound/splice.hpp"

namespace repnet {
namespace {

constexpr std::size_t seam_samples = Clip::rate_hz / 50;

std::optional<std::size_t> number_tagged(const OpusTags* tags, const char* name) {
  const char* found = opus_tags_query(tags, name, 0);
  const std::string_view text = found != nullptr ? found : "";
  std::uint32_t number = 0;
  if (!read_number(text, number)) return std::nullopt;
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

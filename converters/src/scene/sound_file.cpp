#include "scene/sound_file.hpp"

#include <fmt/format.h>
#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "repnet/clip.hpp"
#include "repnet/try.hpp"

namespace repnet::convert {
namespace {

/// Lets libsndfile read from memory.
struct Cursor {
  ByteView bytes;
  sf_count_t position = 0;

  static Cursor& of(void* self) { return *static_cast<Cursor*>(self); }
  static sf_count_t length(void* self) { return std::ssize(of(self).bytes); }
  static sf_count_t tell(void* self) { return of(self).position; }

  static sf_count_t seek(sf_count_t offset, int from, void* self) {
    const sf_count_t base = from == SEEK_SET ? 0 : from == SEEK_CUR ? tell(self) : length(self);
    return of(self).position = base + std::clamp(offset, -base, length(self) - base);
  }

  static sf_count_t read(void* out, sf_count_t count, void* self) {
    count = std::clamp<sf_count_t>(count, 0, length(self) - tell(self));
    std::copy_n(of(self).bytes.begin() + tell(self), count, static_cast<std::uint8_t*>(out));
    of(self).position += count;
    return count;
  }
};

Error unreadable_sound(std::string cause) {
  return {.code = Errc::malformed,
          .cause = std::move(cause),
          .remedy = "save the sound again, as WAV, FLAC or Ogg"};
}

std::vector<float> mix_down(std::span<const float> interleaved, std::size_t channels) {
  std::vector<float> first;
  std::vector<float> sum;
  for (std::size_t i = 0; i + channels <= interleaved.size(); i += channels) {
    const std::span<const float> frame = interleaved.subspan(i, channels);
    first.push_back(frame[0]);
    sum.push_back(std::reduce(frame.begin(), frame.end()));
  }
  // Channels that are out of phase cancel.
  return Clip{sum, true}.rms < Clip{first, true}.rms / 4 ? first : sum;
}

}  // namespace

Result<MonoSound> decode_sound_file(ByteView file, const Limits& limits) {
  Cursor cursor{file};
  SF_VIRTUAL_IO io{Cursor::length, Cursor::seek, Cursor::read, nullptr, Cursor::tell};
  SF_INFO info{};
  const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> sound{
      sf_open_virtual(&io, SFM_READ, &info, &cursor), sf_close};
  const auto complaint = [&] {
    std::string_view text = sf_strerror(sound.get());
    if (text.ends_with('.')) text.remove_suffix(1);
    return unreadable_sound(fmt::format("cannot be read as sound ({})", text));
  };
  if (!sound) return complaint();

  const auto channels = static_cast<std::size_t>(info.channels);
  std::vector<float> interleaved;
  std::vector<float> block(1024 * channels);
  while (const sf_count_t count = sf_read_float(sound.get(), block.data(), std::ssize(block))) {
    if (sf_error(sound.get()) != SF_ERR_NO_ERROR) return complaint();
    interleaved.insert(interleaved.end(), block.begin(), block.begin() + count);
    const std::size_t coded =
        interleaved.size() / channels * Clip::rate_hz / std::max(info.samplerate, 1);
    REPNET_CHECK(limits.check(&Limits::decoded_bytes,
                              sizeof(float) * std::max(coded, interleaved.size()),
                              "a decoded sound's size"));
  }
  if (info.frames != SF_COUNT_MAX && std::ssize(interleaved) / info.channels < info.frames) {
    return unreadable_sound("is cut short");
  }

  std::vector<float> mono = mix_down(interleaved, channels);
  float peak = 0;
  for (const float sample : mono) {
    if (!std::isfinite(sample)) return unreadable_sound("has a sample that is not a number");
    peak = std::max(peak, std::abs(sample));
  }
  if (peak < 1e-9F) return unreadable_sound("is silent");
  for (float& sample : mono) sample *= 0.7F / peak;
  return MonoSound{std::move(mono), static_cast<std::uint32_t>(info.samplerate)};
}

}  // namespace repnet::convert

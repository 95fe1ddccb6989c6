#include "repnet/ig/speaker.hpp"

#include <alsa/asoundlib.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <thread>

#include "repnet/time.hpp"

namespace repnet::ig {
namespace {

constexpr std::size_t frames = sound::Mixer::block_frames;
constexpr double block_s = double{frames} / Clip::rate_hz;
constexpr unsigned latency_us = 60'000;
constexpr double full_scale_db = 100;
constexpr double recovery_s = 0.4;

using Device = std::unique_ptr<snd_pcm_t, int (*)(snd_pcm_t*)>;

/// ALSA would print a page about each card that is not there.
void keep_quiet(const char* /*file*/, int /*line*/, const char* /*function*/, int /*error*/,
                const char* /*format*/, ...) {}

class Limiter {
 public:
  std::int16_t operator()(float pascals) {
    scale_ = std::max({full_scale_, scale_ * decay_, std::abs(double{pascals})});
    return static_cast<std::int16_t>(std::lround(32767 * pascals / scale_));
  }

 private:
  double full_scale_ = sound::to_pascals(full_scale_db);
  double decay_ = std::exp(-1 / (recovery_s * 2 * Clip::rate_hz));
  double scale_ = full_scale_;
};

/// False once the device has gone.
bool write(snd_pcm_t& device, std::span<const std::int16_t> stereo, const std::stop_token& stop) {
  while (!stereo.empty() && !stop.stop_requested()) {
    const snd_pcm_sframes_t written = snd_pcm_writei(&device, stereo.data(), stereo.size() / 2);
    if (written >= 0) {
      stereo = stereo.subspan(2 * written);
    } else if (written == -EAGAIN) {
      snd_pcm_wait(&device, 100);
    } else if (snd_pcm_recover(&device, static_cast<int>(written), 1) < 0) {
      return false;
    }
  }
  return true;
}

void play(snd_pcm_t& device, sound::Mixer& mixer, const std::stop_token& stop) {
  std::array<float, 2 * frames> pascals{};
  std::array<std::int16_t, 2 * frames> samples{};
  Limiter limiter;
  Time due = Clock::now();
  do {
    // A real device sets the pace. One that takes all it is given must not make time race.
    due = std::max(due, Clock::now() - from_seconds(2e-6 * latency_us)) +
          from_seconds(0.99 * block_s);
    std::this_thread::sleep_until(due - from_seconds(1e-6 * latency_us));
    mixer.mix(pascals);
    for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = limiter(pascals[i]);
  } while (write(device, samples, stop) && !stop.stop_requested());
}

}  // namespace

struct Speaker::State {
  explicit State(Device opened) : device{std::move(opened)} {}

  Device device;
  sound::Mixer mixer;
  std::jthread thread{[this](const std::stop_token& stop) { play(*device, mixer, stop); }};
};

Speaker::Speaker(std::unique_ptr<State> state) : state_{std::move(state)} {}
Speaker::Speaker(Speaker&&) noexcept = default;
Speaker& Speaker::operator=(Speaker&&) noexcept = default;
Speaker::~Speaker() = default;

Result<Speaker> Speaker::open() {
  snd_lib_error_set_handler(keep_quiet);
  snd_pcm_t* opened = nullptr;
  int status = snd_pcm_open(&opened, "default", SND_PCM_STREAM_PLAYBACK, SND_PCM_NONBLOCK);
  Device device{opened, snd_pcm_close};
  if (status == 0) {
    status = snd_pcm_set_params(opened, SND_PCM_FORMAT_S16, SND_PCM_ACCESS_RW_INTERLEAVED, 2,
                                Clip::rate_hz, 1, latency_us);
  }
  if (status == 0) return Speaker{std::make_unique<State>(std::move(device))};
  return Error{.code = Errc::unsupported,
               .cause = fmt::format("there is no sound device ({})", snd_strerror(status)),
               .remedy = "set up ALSA's default device, or go without sound"};
}

sound::Mixer& Speaker::mixer() noexcept {
  return state_->mixer;
}

}  // namespace repnet::ig

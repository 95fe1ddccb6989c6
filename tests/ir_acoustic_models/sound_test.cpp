#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <random>
#include <thread>

#include "repnet/sound/mixer.hpp"
#include "repnet/sound_codec.hpp"
#include "support/expect.hpp"
#include "support/heap_calls.hpp"
#include "support/waves.hpp"

namespace repnet::test {
namespace {

using namespace sound;

const double sound_speed = speed_of_sound({});

std::shared_ptr<const Clip> clip(double hz, bool loops = true) {
  return std::make_shared<const Clip>(tone(hz, 0.2), loops);
}

Stereo record(Mixer& mixer, double seconds) {
  Stereo heard{std::vector<float>(2 * std::lround(seconds * Clip::rate_hz))};
  mixer.mix(heard.samples);
  return heard;
}

Stereo hear(double hz, const Source& source, const Listener& listener = {}) {
  Mixer mixer{1};
  mixer.set_listener(listener);
  mixer.play(clip(hz), source, Mixer::Onset::earlier);
  return record(mixer, 0.5);
}

TEST(Mixer, LevelsFollowSpreadingAndAbsorption) {
  for (const double metres : {2.0, 40.0, 300.0, 1000.0, 3500.0}) {
    for (const double hz : {125.0, 500.0, 1000.0, 2000.0, 4000.0, 8000.0}) {
      const double absorbed_db = absorption_db_per_km(hz, {}) * metres / 1000;
      if (absorbed_db > 24) continue;
      EXPECT_NEAR(hear(hz, {.position = {0, metres, 0}}).level_db(0.1, 0.5),
                  -20 * std::log10(metres) - absorbed_db, 1)
          << hz << " Hz at " << metres << " m";
    }
  }
}

TEST(Mixer, ShiftsPitchForAMovingSourceOrListener) {
  const auto heard_hz = [](double source_closing, double listener_closing) {
    return frequency_hz(hear(1000, {.position = {0, 200, 0}, .velocity = {0, -source_closing, 0}},
                             {.velocity = {0, listener_closing, 0}})
                            .ear(0, 0.1, 0.5));
  };
  EXPECT_NEAR(heard_hz(20, 0), 1061.881, 0.1);
  EXPECT_NEAR(heard_hz(-20, 0), 944.934, 0.1);
  EXPECT_NEAR(heard_hz(0, 20), 1058.275, 0.1);
}

TEST(Mixer, ASourceOnTheRightIsLouderOnTheRight) {
  const Stereo heard = hear(500, {.position = {10, 0, 0}});
  EXPECT_GT(heard.rms(1, 0.1, 0.5), 2 * heard.rms(0, 0.1, 0.5));
}

TEST(Mixer, AOneShotArrivesAfterItsTravelTimeAndFreesItsVoice) {
  Mixer mixer{1};
  ASSERT_TRUE(mixer.play(clip(500, false), {.position = {0, 1000, 0}}));
  EXPECT_FALSE(mixer.play(clip(500), {}));
  EXPECT_NEAR(record(mixer, 3.3).onset_s(), 1000 / sound_speed, 0.001);
  EXPECT_EQ(mixer.busy_voices(), 0);
}

TEST(Mixer, ChangesAndStopsAreHeardLateToo) {
  Mixer mixer{1};
  Source source{.position = {0, sound_speed, 0}};
  const Mixer::Voice voice = *mixer.play(clip(500), source, Mixer::Onset::earlier);
  record(mixer, 1);
  source.pitch = 2;
  mixer.update(voice, source);
  const Stereo before = record(mixer, 0.9);
  mixer.stop(voice);
  const Stereo after = record(mixer, 1.3);

  EXPECT_NEAR(frequency_hz(before.ear(0, 0, 0.9)), 500, 0.1);
  EXPECT_NEAR(frequency_hz(after.ear(0, 0.2, 0.9)), 1000, 0.1);
  EXPECT_LT(after.rms(0, 1.1, 1.3), 1e-9);
}

TEST(Mixer, AClosePassHasNoClicks) {
  const Stereo heard = hear(200, {.position = {-10, 3, 0}, .velocity = {40, 0, 0}});
  const double peak = std::numbers::sqrt2 * 1.3 / 3;
  EXPECT_LT(sharpest_bend(heard.ear(0, 0, 0.5)),
            2 * peak * std::pow(2 * std::numbers::pi * 230 / 48000, 2));
}

TEST(Mixer, MixesWithoutTheHeapWhileAnotherThreadSendsItAnything) {
  Mixer mixer{8};
  std::atomic<bool> is_done{false};
  const std::jthread controller{[&] {
    std::mt19937 random{3};
    const auto wild = [&] {
      return std::array<double, 8>{0, 1, -3, 20, 500, 1e300, NAN, 2}[random() % 8];
    };
    const auto source = [&] { return Source{{wild(), 1, 0}, {wild(), 0, 0}, wild(), wild()}; };
    while (!is_done) {
      const auto voice =
          mixer.play(std::make_shared<const Clip>(tone(900, 0.0001), random() % 2 == 0), source());
      mixer.set_listener({.position = {wild(), 0, 0}, .velocity = {0, wild(), 0}});
      if (!voice) continue;
      mixer.update(*voice, source());
      if (random() % 2 == 0) mixer.stop(*voice);
    }
  }};
  while (mixer.busy_voices() == 0) std::this_thread::yield();

  std::array<float, 202> block{};
  const std::size_t calls_before = heap_calls;
  float total = 0;
  for (int i = 0; i < 5000; ++i) {
    mixer.mix(block);
    for (const float sample : block) total += sample;
  }
  is_done = true;
  EXPECT_EQ(heap_calls, calls_before);
  EXPECT_TRUE(std::isfinite(total));
}

/// The end of a loop, and then its start.
std::vector<float> seam_of(const Clip& loop) {
  std::vector<float> seam{loop.samples.end() - 2000, loop.samples.end()};
  seam.insert(seam.end(), loop.samples.begin(), loop.samples.begin() + 2000);
  return seam;
}

TEST(SoundCodec, ALoopAtAnyRateKeepsItsPitchAndLevelAndHasNoClick) {
  for (const std::uint32_t rate : {8000U, 22050U, 44100U, 48000U, 96000U}) {
    const Clip loop = must(decode_sound(must(encode_sound(tone(220, 0.5, rate), rate, true))));
    EXPECT_TRUE(loop.loops);
    EXPECT_EQ(loop.samples.size(), 24000);
    EXPECT_NEAR(frequency_hz(seam_of(loop)), 220, 0.1);
    EXPECT_NEAR(loop.rms, 0.5 / std::numbers::sqrt2, 0.01);
    EXPECT_LT(sharpest_bend(seam_of(loop)), 0.002) << rate;
  }
}

TEST(SoundCodec, ALoopCutInMidWaveIsMended) {
  const Clip careless{tone(221, 0.5), true};
  ASSERT_GT(sharpest_bend(seam_of(careless)), 0.5);
  const Clip loop = must(decode_sound(must(encode_sound(careless.samples, 48000, true))));
  EXPECT_LT(sharpest_bend(seam_of(loop)), 0.002);
}

TEST(SoundCodec, IsRepeatableAndKeepsAOneShotsLength) {
  const Bytes blob = must(encode_sound(tone(440, 0.3), 48000, false));
  EXPECT_EQ(blob, must(encode_sound(tone(440, 0.3), 48000, false)));
  EXPECT_EQ(must(decode_sound(blob)).samples.size(), 14400);
  EXPECT_TRUE(
      fails(decode_sound(blob, {.decoded_bytes = 1000}), Errc::limit_exceeded, "decoded_bytes"));
  EXPECT_TRUE(fails(encode_sound({}, 48000, true), Errc::unsupported, "0 samples"));
}

TEST(SoundCodec, RefusesEveryTruncationOfALoop) {
  const Bytes blob = must(encode_sound(tone(440, 0.05), 48000, true));
  for (std::size_t size = 0; size < blob.size(); size += 7) {
    EXPECT_TRUE(fails(decode_sound(ByteView{blob}.first(size)), Errc::malformed)) << size;
  }
}

}  // namespace
}  // namespace repnet::test

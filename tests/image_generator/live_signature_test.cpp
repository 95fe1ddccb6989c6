// The sample tank, from the example host to the viewer's pixels and its speaker.

#include <fmt/format.h>

#include <cstring>
#include <thread>

#include "image_generator/pixels.hpp"
#include "image_generator/rig.hpp"
#include "repnet/host/host.hpp"
#include "repnet/host/scenario_file.hpp"
#include "repnet/ig/speaker.hpp"
#include "repnet/rep_file.hpp"
#include "support/expect.hpp"
#include "support/process.hpp"
#include "support/toy_tank.hpp"
#include "support/waves.hpp"

namespace repnet::ig {
namespace {

using namespace test;
using namespace std::chrono_literals;

/// A thermal camera off the right side of the tank, which faces north.
class Watcher {
 public:
  explicit Watcher(const NetworkOptions& network)
      : feed_{must(open_exercise({.network = network}, [](const Error&) {}))} {
    rig_.view().settings() = {.band = Band::lwir,
                              .shows_overlay = false,
                              .thermal = {.extinction_per_km = 0},
                              .measures = true};
    rig_.view().camera_controller().follow("A1");
  }

  /// Waits for the host's present state. `keep_hosting` sends it again.
  RadianceMap measure(double engine_k, const std::function<void()>& keep_hosting) {
    ExerciseView& view = rig_.view();
    rig_.run_until([&] {
      keep_hosting();
      const DrawnEntity* tank = view.camera_controller().subject();
      return tank != nullptr && tank->shown != nullptr && view.is_sharp() &&
             std::abs(tank->entity->channels.at(0).value - engine_k) < 0.001;
    });
    view.camera_controller().set_angles(90, 25);
    return radiance_in(rig_.draw(Clock::now()));
  }

 private:
  std::unique_ptr<Feed> feed_;
  Rig rig_{*feed_};
};

/// The pixels that have the radiance of a grey body.
Patch find_heat(const RadianceMap& map, double kelvin, double emissivity) {
  const double wanted = infrared::apparent_radiance(infrared::long_wave, {kelvin, emissivity});
  Patch patch;
  for (std::size_t y = 0; y < map.height; ++y) {
    for (std::size_t x = 0; x < map.width; ++x) {
      if (std::abs(map.values[y * map.width + x] / wanted - 1) > 0.001) continue;
      const auto count = static_cast<double>(++patch.pixels);
      patch.x += (static_cast<double>(x) - patch.x) / count;
      patch.y += (static_cast<double>(y) - patch.y) / count;
    }
  }
  return patch;
}

TEST(LiveSignature, ATankThatDrivesAndFiresGrowsHotStaysWarmAndLooksTheSameToALateJoiner) {
  const TempFolder folder;
  const Outcome packed =
      run(program("repnet", {"pack", build_path("share/repnet/samples/tank/vehicle.toml"), "-o",
                             folder / "tank.rep"}));
  ASSERT_EQ(packed.status, 0) << packed.err;
  const NetworkOptions network = must(NetworkOptions::private_loopback());
  host::Host host =
      must(host::Host::open({.publisher = {.network = network, .heartbeat = 1ns},
                             .scenario = must(host::read_scenario(folder.write("drive.toml", R"(
      [[vehicle]]
      model = "tank.rep"
      marking = "A1"
      cue = [{ at = 10, speed = 10 }, { at = 250, fire = true }, { at = 260, fire = true },
             { at = 270, fire = true }, { at = 300, speed = 0, running = false }])")))}));

  Time now = Clock::now();
  const auto play_until = [&](double seconds) {
    while (host.state().time_s < seconds) must(host.step(now += 2s));
  };
  const auto kelvin = [&](const char* zone) { return host.state().vehicles[0].heat.at(zone); };
  const auto measure = [&](Watcher& watcher) {
    return watcher.measure(kelvin("engine"), [&] { must(host.step(now += 1ns)); });
  };
  const auto expect_hot = [&](const RadianceMap& map, double least_k) {
    const Patch engine = find_heat(map, kelvin("engine"), 0.9);
    const Patch tracks = find_heat(map, kelvin("tracks"), 0.8);
    const Patch barrel = find_heat(map, kelvin("barrel"), 0.9);
    EXPECT_GT(std::min({kelvin("engine"), kelvin("tracks"), kelvin("barrel")}), least_k);
    EXPECT_GT(std::min({engine.pixels, tracks.pixels, barrel.pixels}), 100);
    EXPECT_LT(engine.x, barrel.x - 80) << "the engine is at the rear";
    EXPECT_GT(tracks.y, std::max(engine.y, barrel.y) + 10) << "the tracks are below";
  };

  RadianceMap rested;
  {
    Watcher early{network};
    play_until(1);
    EXPECT_LT(std::ranges::max(measure(early).values),
              infrared::blackbody_radiance(infrared::long_wave, 302));
    play_until(302);
    expect_hot(measure(early), 312);
    const double hottest_k = kelvin("engine");
    play_until(420);
    rested = measure(early);
    expect_hot(rested, 302);
    EXPECT_LT(kelvin("engine"), hottest_k - 10);
  }
  Watcher late{network};
  const RadianceMap joined = measure(late);
  expect_hot(joined, 302);
  EXPECT_FLOAT_EQ(std::ranges::max(joined.values), std::ranges::max(rested.values));
}

TEST(LiveSignature, AFlashIsSeenInItsColourAndAsHeatAndThenIsGone) {
  const Mesh grey{{{.colour = {0.1F, 0.1F, 0.1F, 1}}}, {toy_box({-1, 0, -3}, {1, 2, 3})}};
  const Effect flash{.name = "flash",
                     .kind = "flash",
                     .place = {.position = {0, 2.5, 0}},
                     .colour = {0, 1, 0},
                     .size_m = 2,
                     .duration_s = 0.5,
                     .temperature_k = 700};
  const auto feed =
      must(open_showroom(toy_vehicle(grey, {}, {.effects = {flash}}), {}, [](const Error&) {}));
  Rig rig{*feed};
  rig.view().camera_controller().follow(to_string(showroom_entity));
  const Time start = Clock::now();
  rig.run_until([] { return true; }, start);
  EXPECT_EQ(find(rig.draw(start), Hue::green).pixels, 0);

  feed->on_key('f');
  EXPECT_GT(find(rig.draw(start), Hue::green).pixels, 500);
  rig.view().settings().band = Band::mwir;
  const Image with_flash = rig.draw(start + 100ms);
  const Image after = rig.draw(start + 600ms);
  std::size_t brighter = 0;
  for (std::size_t i = 0; i < after.rgba.size(); i += 4) {
    if (with_flash.rgba[i] > after.rgba[i] + 60) ++brighter;
  }
  EXPECT_GT(brighter, 500);
}

TEST(LiveSignature, TheSpeakerPlaysTheMixerOnTheDefaultDevice) {
  const TempFolder folder;
  const std::filesystem::path raw = folder / "played.raw";
  const std::filesystem::path settings = folder.write(
      "alsa.conf", fmt::format("pcm.default {{ type file; file '{}'; slave.pcm {{ type null }} }}",
                               raw.string()));
  ::setenv("ALSA_CONFIG_PATH", settings.c_str(), 1);
  {
    Speaker speaker = must(Speaker::open());
    speaker.mixer().play(std::make_shared<const Clip>(tone(440, 0.3), false),
                         {.position = {0, 1, 0}, .pascals = 50});
    for (const Time deadline = Clock::now() + 1min;
         speaker.mixer().busy_voices() > 0 && Clock::now() < deadline;) {
      std::this_thread::sleep_for(10ms);
    }
  }
  ::unsetenv("ALSA_CONFIG_PATH");
  const std::string bytes = read_text(raw);
  std::vector<std::int16_t> samples(bytes.size() / 2);
  std::memcpy(samples.data(), bytes.data(), 2 * samples.size());
  const Stereo heard{{samples.begin(), samples.end()}};
  const std::vector<float> middle = heard.ear(0, heard.onset_s() + 0.05, heard.onset_s() + 0.15);
  EXPECT_NEAR(frequency_hz(middle), 440, 1);
  EXPECT_NEAR(Clip(middle, true).rms / 32767, 0.707, 0.02)
      << "too loud, and so limited, not clipped";
}

}  // namespace
}  // namespace repnet::ig

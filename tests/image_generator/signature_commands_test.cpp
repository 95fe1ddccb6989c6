// From a vehicle.toml to radiance, recordings and echoes, through the programs.

#include <fmt/format.h>
#include <sndfile.h>

#include <cstring>

#include "image_generator/pixels.hpp"
#include "repnet/assets.hpp"
#include "repnet/infrared/radiance.hpp"
#include "repnet/reflection/table.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/sound/air.hpp"
#include "repnet/texture_codec.hpp"
#include "support/expect.hpp"
#include "support/process.hpp"
#include "support/waves.hpp"

namespace repnet::test {
namespace {

constexpr std::size_t side = 33;

/// A square metre that faces forward, in two materials: "left" and "right", as seen from ahead.
constexpr std::string_view plate_obj = R"(mtllib plate.mtl
o plate
v -0.5 0 0
v 0.25 0 0
v 0.25 1 0
v -0.5 1 0
v 0.5 0 0
v 0.5 1 0
vt 0 0
vt 0.75 0
vt 0.75 1
vt 0 1
usemtl left
f 1/1 2/2 3/3 4/4
usemtl right
f 2/1 5/1 6/1 3/1
)";

class Signatures : public testing::Test {
 protected:
  Signatures() {
    folder.write("plate.obj", plate_obj);
    folder.write("plate.mtl", "newmtl left\nKd 1 1 1\nmap_Kd paint.png\nnewmtl right\nKd 1 0 0\n");
    folder.write("paint.png", as_text(must(encode_png({2, 2, Bytes(16, 255)}))));
  }

  Outcome attempt(std::string_view tables) const {
    const auto toml = folder.write(
        "vehicle.toml", "[model]\nfile = 'plate.obj'\nunits = 'm'\nup = 'y'\nforward = 'z'\n" +
                            std::string{tables});
    return run(program("repnet", {"pack", toml, "-o", vehicle}));
  }

  void pack(std::string_view tables) const {
    const Outcome packed = attempt(tables);
    if (packed.status != 0) throw std::runtime_error{packed.err};
  }

  Outcome try_command(const std::string& name, Arguments flags) const {
    flags.insert(flags.begin(), {name, vehicle});
    return run(program("repnet", flags));
  }

  std::string command(const std::string& name, const Arguments& flags) const {
    const Outcome outcome = try_command(name, flags);
    if (outcome.status != 0) throw std::runtime_error{outcome.err};
    return outcome.out;
  }

  std::filesystem::path render(const std::string& name, Arguments flags) const {
    flags.insert(flags.end(),
                 {"-o", folder / name, "--azimuth", "0", "--elevation", "0", "--size", "33x33"});
    command("render", flags);
    return folder / name;
  }

  /// As PFM has it: the bottom row is first.
  std::vector<float> radiance(const Arguments& flags) const {
    const std::string file = read_text(render("out.pfm", flags));
    const std::string header = "Pf\n33 33\n-1.0\n";
    std::vector<float> values(side * side);
    if (!file.starts_with(header) || file.size() != header.size() + 4 * values.size()) {
      throw std::runtime_error{"not the PFM that was asked for"};
    }
    std::memcpy(values.data(), &file[header.size()], 4 * values.size());
    return values;
  }

  /// Written by libsndfile. Odd channels are out of phase.
  void write_tone(const std::string& name, int format, int rate, int channels) const {
    SF_INFO info{.samplerate = rate, .channels = channels, .format = format};
    SNDFILE* file = sf_open((folder / name).c_str(), SFM_WRITE, &info);
    for (const float sample : tone(1000, 0.5, rate)) {
      std::vector<float> frame(channels, sample);
      for (int i = 1; i < channels; i += 2) frame[i] = -sample;
      sf_writef_float(file, frame.data(), 1);
    }
    sf_close(file);
  }

  /// Read by libsndfile.
  Stereo listen(Arguments flags) const {
    flags.insert(flags.end(), {"-o", folder / "out.wav"});
    command("listen", flags);
    SF_INFO info{};
    SNDFILE* file = sf_open((folder / "out.wav").c_str(), SFM_READ, &info);
    EXPECT_EQ(info.samplerate, Clip::rate_hz);
    Stereo heard{std::vector<float>(2 * info.frames)};
    sf_read_float(file, heard.samples.data(), 2 * info.frames);
    sf_close(file);
    return heard;
  }

  double rcs(const Arguments& flags) const {
    const std::string json = command("rcs", flags);
    return std::stod(json.substr(json.find(':') + 1));
  }

  TempFolder folder;
  std::string vehicle = folder / "plate.rep";
};

TEST_F(Signatures, APlatesRadianceFollowsTheGreyBodyEquation) {
  pack("[[zone]]\nname = 'plate'\nemissivity = 0.7\n");
  struct Case {
    bool is_long_wave;
    double kelvin, ambient_k, range_m, extinction_per_km;
  };
  for (const Case& one : {Case{true, 350, 288.15, 2000, 0.2},
                          {false, 350, 250, 30, 0},
                          {false, 1400, 320, 90'000, 0.05},
                          {true, 200, 310, 50, 22},
                          {false, 160, 150, 500, 1}}) {
    const double expected = infrared::apparent_radiance(
        one.is_long_wave ? infrared::long_wave : infrared::mid_wave,
        {one.kelvin, 0.7, one.ambient_k}, {one.range_m, one.ambient_k, one.extinction_per_km});
    const std::vector<float> map = radiance(
        {"--view", one.is_long_wave ? "lwir" : "mwir", "--set", fmt::format("plate={}", one.kelvin),
         "--ambient", fmt::to_string(one.ambient_k), "--range", fmt::to_string(one.range_m),
         "--extinction", fmt::to_string(one.extinction_per_km)});
    for (const std::size_t i : {side * side / 2, 5 * side + 5})
      EXPECT_NEAR(map[i] / expected, 1, 0.001) << one.kelvin;
  }
}

TEST_F(Signatures, ZonesAreChosenByMaterialByBoxAndByMask) {
  Image mask{8, 8, Bytes(256, 255)};
  for (std::size_t i = 128; i < 256; ++i) mask.rgba[i] = i % 4 == 3 ? 255 : 0;
  folder.write("top.png", as_text(must(encode_png(mask))));
  pack(R"(
    [[zone]]
    name = 'strip'
    materials = 'r*'
    emissivity = 1
    [[zone]]
    name = 'corner'
    box = [[-0.6, -0.1, -1], [-0.2, 0.3, 1]]
    emissivity = 1
    [[zone]]
    name = 'top'
    mask = 'top.png'
    emissivity = 1)");
  const std::vector<float> map =
      radiance({"--view", "lwir", "--extinction", "0", "--sun", "0", "--set", "strip=320", "--set",
                "corner=340", "--set", "top=360"});
  const auto kelvin = [&](std::size_t x, std::size_t y) {
    return infrared::apparent_temperature_k(infrared::long_wave, map[y * side + x]);
  };
  EXPECT_NEAR(kelvin(27, 24), 320, 0.1);
  EXPECT_NEAR(kelvin(4, 4), 340, 0.1);
  EXPECT_NEAR(kelvin(12, 24), 360, 0.5);
  EXPECT_NEAR(kelvin(18, 9), 291, 0.5) << "the body of a running vehicle";
}

TEST_F(Signatures, TheGainSuitsAnyHeatInEitherPolarity) {
  pack("[[zone]]\nname = 'plate'\n");
  for (const char* heat : {"plate=310", "plate=900"}) {
    const Image white_hot = read_png(render("white.png", {"--view", "mwir", "--set", heat}));
    EXPECT_GT(pixel(white_hot, 16, 16)[0], 250);
    EXPECT_LT(pixel(white_hot, 0, 30)[0], 80);
  }
  const Image black_hot =
      read_png(render("black.png", {"--view", "lwir", "--set", "plate=350", "--black-hot"}));
  EXPECT_LT(pixel(black_hot, 16, 16)[0], 5);
  EXPECT_GT(pixel(black_hot, 0, 30)[0], 170);
}

TEST_F(Signatures, APassByHasItsDopplerShiftAndItsFallWithDistance) {
  write_tone("tone.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_24, 44'100, 2);
  pack("[[sound]]\nfile = 'tone.flac'\nwhen = 'running'\n");
  constexpr double speed = 40;
  const Stereo heard = listen({"--speed", "40", "--pass-by", "2", "--seconds", "12"});

  const double sound_speed = 343.2;
  EXPECT_NEAR(frequency_hz(heard.ear(0, 0.5, 2.5)) / (1000 * sound_speed / (sound_speed - speed)),
              1, 0.0002);
  EXPECT_NEAR(frequency_hz(heard.ear(1, 9.5, 11.5)) / (1000 * sound_speed / (sound_speed + speed)),
              1, 0.0002);
  EXPECT_GT(heard.rms(0, 1, 2), 2 * heard.rms(1, 1, 2)) << "it comes from the left";

  // Five seconds before it passes, and one. What is heard left it when it was further off.
  const double further_m = 4 * speed * sound_speed / (sound_speed - speed);
  EXPECT_NEAR(heard.level_db(4.95, 5.05) - heard.level_db(0.95, 1.05),
              20 * std::log10(5) + sound::absorption_db_per_km(1132, {}) * further_m / 1000, 0.2);

  const auto standing_at = [&](const char* metres) {
    return listen({"--speed", "0", "--pass-by", metres, "--seconds", "1"}).level_db(0.2, 1);
  };
  EXPECT_NEAR(standing_at("10") - standing_at("1000"), 40 + 4.93, 0.2);
}

TEST_F(Signatures, AShotAKilometreAwayIsHeardAlmostThreeSecondsLater) {
  write_tone("bang.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 22'050, 1);
  pack("[[sound]]\nfile = 'bang.wav'\n[[effect]]\nkind = 'flash'\nsound = 'bang'\n");
  EXPECT_NEAR(
      listen({"--speed", "0", "--pass-by", "1000", "--seconds", "4", "--fire-at", "0.5"}).onset_s(),
      0.5 + 2.914, 0.01);
  EXPECT_TRUE(contains(try_command("listen", {"-o", folder / "none.wav"}).err, "have it fire"));
}

TEST_F(Signatures, SoundsComeInAnyFormatRateAndNumberOfChannels) {
  write_tone("a.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_U8, 8000, 1);
  write_tone("b.wav", SF_FORMAT_WAVEX | SF_FORMAT_FLOAT, 192'000, 6);
  write_tone("c.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS, 44'100, 2);
  write_tone("d.ogg", SF_FORMAT_OGG | SF_FORMAT_OPUS, 48'000, 1);
  const std::string_view tables =
      "[[sound]]\nrecording = [{file = 'B.WAV', at = 2}, {file = 'a.wav', at = 1}, {file = "
      "'c.ogg', at = 3}, {file = 'd.ogg', at = 4}]\n";
  pack(tables);
  const Representation packed = must(read_rep(vehicle));
  const Assets assets = must(Assets::of(packed));
  ASSERT_EQ(assets.clips.size(), 4);
  for (const auto& [blob, clip] : assets.clips) {
    EXPECT_NEAR(frequency_hz(clip->samples), 1000, 5);
    EXPECT_NEAR(clip->rms, 0.49, 0.08);
  }
  pack(tables);
  EXPECT_EQ(must(read_rep(vehicle)).checksum(), packed.checksum());
}

TEST_F(Signatures, RcsGivesAPlatesValueAndTheStoredTableAgrees) {
  pack("[[reflection]]\nfrequencies_hz = [10e9, 3e9]\nelevations_deg = [0, 1]\nazimuths = 12\n");
  EXPECT_NEAR(rcs({"--frequency", "10e9", "--json"}), 41.456, 0.02);
  EXPECT_NEAR(rcs({"--frequency", "10 GHz", "--azimuth", "3", "--json"}), 20.638, 0.02);
  EXPECT_NEAR(rcs({"--frequency", "15k", "--sonar", "--json"}), 20, 0.02);

  const Representation packed = must(read_rep(vehicle));
  const ReflectionTable& table = packed.description().reflection_tables.at(0);
  EXPECT_NEAR(reflection::look_up_db(table, packed.blob(table.blob).bytes(), {30, 1}, 3e9),
              rcs({"--frequency", "3e9", "--azimuth", "30", "--elevation", "1", "--json"}), 0.011);

  pack("[[reflector]]\nmaterials = 'left'\nradar = 0\n");
  EXPECT_NEAR(rcs({"--frequency", "10e9", "--json", "-o", folder / "plot.svg"}), 41.456 - 12.041,
              0.02);
  EXPECT_TRUE(contains(read_text(folder / "plot.svg"), "30 dBsm"));
}

TEST_F(Signatures, AMistakeFailsPackWithTheFileAndTheLine) {
  write_tone("whole.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 48'000, 1);
  const std::string flac = read_text(folder / "whole.flac");
  folder.write("cut.flac", flac.substr(0, flac.size() / 2));
  folder.write("words.wav", "These are not sounds, however long they go on for.");
  for (const auto& [tables, words] : std::initializer_list<std::pair<const char*, const char*>>{
           {"[[zone]]\nnodes = ['plote']\nname = 'a'",
            "no node matches 'plote'; did you mean 'plate'?"},
           {"[[zone]]\nmaterials = 'lift'\nname = 'a'", "no material matches 'lift'"},
           {"[[zone]]\nemissivity = 9\nname = 'plate'", "from 0 to 1"},
           {"[[zone]]\nmask = 'paint.png'\nmaterials = 'right'\nname = 'a'", "have none"},
           {"[[sound]]\nfile = 'absent.wav'", "absent.wav"},
           {"[[sound]]\nfile = 'words.wav'", "'words.wav': cannot be read as sound"},
           {"[[sound]]\nfile = 'cut.flac'", "'cut.flac'"},
           {"[[sound]]\nchannel = 'rpm'\nfile = 'whole.flac'", "no channel matches 'rpm'"},
           {"[[effect]]\nsound = 'bang'\nkind = 'flash'", "no sound matches 'bang'"},
           {"[[effect]]\nmunition = '2.2.0.0.0.0.0'\nkind = 'smoke'", "only for an effect on fire"},
           {"[[reflection]]\nfrequencies_hz = [0]", "from 1 to"}}) {
    const Outcome outcome = attempt(tables);
    EXPECT_EQ(outcome.status, 1) << tables;
    EXPECT_TRUE(contains(outcome.err, "vehicle.toml:7: "));
    EXPECT_TRUE(contains(outcome.err, words));
    EXPECT_FALSE(std::filesystem::exists(vehicle));
  }
}

}  // namespace
}  // namespace repnet::test

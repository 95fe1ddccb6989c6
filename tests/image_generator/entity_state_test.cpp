// Pictures of what Entity State PDUs say. The PDUs are laid out here from IEEE 1278.1, and owe
// nothing to repnet's encoder.

#include <algorithm>

#include "end_to_end/outsider.hpp"
#include "image_generator/pixels.hpp"
#include "image_generator/rig.hpp"
#include "repnet/byte_io.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/server.hpp"
#include "repnet/still.hpp"
#include "support/process.hpp"

namespace repnet::ig {
namespace {

using namespace test;
using namespace std::chrono_literals;

struct StoreRecord {
  std::uint32_t station = 0;
  bool detached = false;
};

/// What one PDU says of an entity at latitude 0 and longitude 0, which faces east.
struct Said {
  std::uint32_t appearance = 0;
  float speed = 0;
  std::vector<StoreRecord> missiles;
};

Bytes entity_state(const EntityType& type, std::optional<Checksum> checksum, const Said& said,
                   std::uint32_t time) {
  const auto records = static_cast<std::uint8_t>(said.missiles.size() + (checksum ? 3 : 0));
  Bytes pdu;
  ByteWriter out{pdu};
  const auto put = [&](auto... fields) { (out.write(fields), ...); };
  const auto pad_to = [&](std::size_t offset) { pdu.resize(offset); };
  out.append(Bytes{7, 1, 1, 1});  // Version, exercise, type and family.
  put(time << 1, static_cast<std::uint16_t>(144 + 16 * records), std::uint16_t{0});
  out.append(Bytes{0, 9, 0, 9, 0, 1, 1, records});  // Site, application, entity, force.
  put(type.kind, type.domain, type.country, type.category, type.subcategory, type.specific,
      type.extra);
  pad_to(36);
  put(0.0F, said.speed, 0.0F, 6'378'137.0, 0.0, 0.0);
  put(glm::radians(90.0F), 0.0F, glm::radians(-90.0F), said.appearance, std::uint8_t{1});
  pad_to(128);
  out.append(Bytes{1, 'E'});
  pad_to(144);
  for (const auto& [station, detached] : said.missiles) {
    out.append(Bytes{1, static_cast<std::uint8_t>(detached), 0, 0});
    put(station);
    out.append(Bytes{2, 1, 0, 0, 1, 0, 0, 0});
  }
  if (!checksum) return pdu;
  const std::uint64_t bits = checksum->value;
  put(0U, 14341U, static_cast<float>(bits >> 40), 0U);
  put(0U, 14343U, static_cast<float>(bits >> 16 & 0xFF'FFFF), 0U);
  put(0U, 14345U, static_cast<float>(bits & 0xFFFF), 0U);
  return pdu;
}

/// Some of a picture's pixels.
struct Region {
  int pixels = 0;
  Bounds box;

  void include(std::uint32_t x, std::uint32_t y) {
    ++pixels;
    box.include({x, y, 0});
  }
};

int brightness(const Image& picture, std::uint32_t x, std::uint32_t y) {
  return std::ranges::max(pixel(picture, x, y).first(3));
}

Region region_where(const std::function<bool(std::uint32_t x, std::uint32_t y)>& holds) {
  Region region;
  for (std::uint32_t i = 0; i < Rig::width * Rig::height; ++i) {
    if (holds(i % Rig::width, i / Rig::width)) region.include(i % Rig::width, i / Rig::width);
  }
  return region;
}

Region brighter(const Image& a, const Image& b, int by = 10) {
  return region_where(
      [&](auto x, auto y) { return brightness(a, x, y) > brightness(b, x, y) + by; });
}

Region differing(const Image& a, const Image& b) {
  return region_where(
      [&](auto x, auto y) { return std::abs(brightness(a, x, y) - brightness(b, x, y)) > 10; });
}

/// The parameter says whether the simulator names its model, or knows nothing of repnet.
class EntityState : public testing::TestWithParam<bool> {
 protected:
  static std::filesystem::path sample(const std::string& name) {
    return build_path("share/repnet/samples/" + name + "/vehicle.toml");
  }

  /// The entity is the first of them.
  void serve(const std::vector<std::filesystem::path>& sources) {
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path& source : sources) {
      files.push_back(folder / (std::to_string(files.size()) + ".rep"));
      const Outcome packed = run(program(
          "repnet", {"pack", source, "-o", files.back(), "--search", shared_path("modern")}));
      ASSERT_EQ(packed.status, 0) << packed.err;
    }
    model = must(read_rep(files.front()));
    server.emplace(
        must(Server::open({.network = network, .store = folder / "store", .files = files})));
    rig.view().camera_controller().follow("E");
  }

  void serve_shared(const std::string& file, const std::string& type,
                    const std::string& more = "") {
    serve({folder.write("vehicle.toml", "entity_type = '" + type + "'\n[model]\nfile = '" +
                                            shared_path(file).string() + "'\n" + more)});
  }

  const Entity* entity() {
    const DrawnEntity* subject = rig.view().camera_controller().subject();
    return subject != nullptr ? subject->entity : nullptr;
  }

  bool has_all_for(const Said& said) {
    if (entity() == nullptr || !entity()->drawable || entity()->appearance != said.appearance ||
        !rig.view().is_sharp())
      return false;
    const Description& description = model->description();
    const std::uint32_t bits = entity()->shown_appearance();
    const Depiction wanted = depict(description, entity()->type, bits);
    const auto is_here = [&](BlobIndex clip) {
      return entity()->assets->animations.contains(clip);
    };
    const auto is_drawn = [](const CarriedStore& store) { return store.drawable != nullptr; };
    return entity()->drawable->state == wanted.state &&
           entity()->drawable->configuration == wanted.configuration &&
           (wanted.state != 0 || std::ranges::all_of(clips_for(description, bits), is_here)) &&
           std::ssize(entity()->stores) ==
               std::ranges::count(said.missiles, false, &StoreRecord::detached) &&
           std::ranges::all_of(entity()->stores, is_drawn);
  }

  /// The picture some time after the PDU came, by default when all has stopped moving.
  Image after(const Said& said, Duration time = 10s) {
    const auto checksum = GetParam() ? std::optional{model->checksum()} : std::nullopt;
    simulator.send(lan::Port::dis,
                   {entity_state(model->description().entity_types[0], checksum, said, ++pdus)});
    rig.run_until([&] { return has_all_for(said); });
    EXPECT_EQ(entity()->checksum, checksum);
    EXPECT_FALSE(entity()->stand_in);
    const Time moment = entity()->updated + time;
    rig.run_until([&] { return has_all_for(said); }, moment);
    return rig.draw(moment);
  }

  TempFolder folder;
  NetworkOptions network = must(NetworkOptions::private_loopback());
  std::optional<Server> server;
  std::optional<Representation> model;
  std::unique_ptr<Feed> feed =
      must(open_exercise({.network = network, .timeout = 10min},
                         [](const Error& error) { ADD_FAILURE() << error.message(); }));
  Rig rig{*feed};
  Outsider simulator{network};
  std::uint32_t pdus = 0;
};

INSTANTIATE_TEST_SUITE_P(Model, EntityState, testing::Bool(),
                         [](const auto& test) { return test.param ? "ByChecksum" : "ByType"; });

TEST_P(EntityState, ATankAtNightHasHeadlightsWinterPaintAnOpenHatchAndAThrownTrackAtOnce) {
  constexpr std::uint32_t head_lights = 1U << 12;
  constexpr std::uint32_t winter = 1U | 1U << 17;
  constexpr std::uint32_t open_hatch = 4U << 9;
  constexpr std::uint32_t mobility_kill = 1U << 1;
  constexpr std::uint32_t all = head_lights | winter | open_hatch | mobility_kill;
  serve({sample("tank")});
  rig.view().settings().night = true;

  const Image picture = after({all});
  const Image unlit = after({all & ~head_lights});
  const Region paint = brighter(picture, after({all & ~winter}));
  const Region hatch = differing(picture, after({all & ~open_hatch}));
  const Region track = differing(picture, after({all & ~mobility_kill}));

  EXPECT_EQ(region_where([&](auto x, auto y) { return brightness(unlit, x, y) > 120; }).pixels, 0);
  EXPECT_GT(brighter(picture, unlit, 120).pixels, 100);
  EXPECT_GT(paint.pixels, 3000);
  EXPECT_GT(hatch.pixels, 40);
  EXPECT_LT(hatch.box.max.y, paint.box.centre().y) << "it is on the roof";
  EXPECT_GT(track.pixels, 100);
  EXPECT_GT(track.box.min.y, paint.box.centre().y - 10) << "it is on the ground";
}

TEST_P(EntityState, AnAircraftRaisesItsGearAndFiresOneOfItsTwoMissiles) {
  constexpr std::uint32_t gear_down = 1U << 25;
  serve({sample("jet"), sample("missile")});
  const Said armed{gear_down, 0, {{640}, {768}}};
  static_cast<void>(after(armed));
  rig.view().camera_controller().set_angles(90, 1);  // From ahead.

  const Image down = after(armed);
  const Image rising = after({0, 0, {{640}, {768}}}, 2s);
  const Image up = after({0, 0, {{640}, {768}}});
  const Image fired = after({0, 0, {{640, true}, {768}}});
  const Image empty = after({});

  const Region gear = differing(down, up);
  EXPECT_GT(gear.pixels, 60);
  EXPECT_GT(gear.box.min.y, Rig::height / 2);
  EXPECT_GT(differing(rising, down).pixels, 20);
  EXPECT_GT(differing(rising, up).pixels, 20);
  // From ahead, the left wing is on the right.
  const Region left = differing(up, fired);
  const Region right = differing(fired, empty);
  EXPECT_GT(left.pixels, 3);
  EXPECT_GT(left.box.min.x, Rig::width / 2 + 20);
  EXPECT_GT(right.pixels, 3);
  EXPECT_LT(right.box.max.x, Rig::width / 2 - 20);
}

TEST_P(EntityState, AnotherMakersSoldierStandsWalksAndDiesAndIsNotBurntByBit15) {
  REPNET_REQUIRE_SHARED();
  constexpr std::uint32_t standing = 1U << 16;
  constexpr std::uint32_t detained = 1U << 5;
  serve_shared("modern/soldier/soldier.glb", "3.1.225.1.0.0.0");
  const auto clothes_in = [](const Image& picture) {
    return region_where([&](auto x, auto y) { return brightness(picture, x, y) < 45; });
  };

  const Region upright = clothes_in(after({standing}));
  const Image illuminating = after({standing | 1U << 15 | detained}, 1s);
  EXPECT_EQ(entity()->drawable->state, 0);
  float widest_step = 0;
  float narrowest_step = Rig::width;
  for (Duration time = 1s; time < 2400ms; time += 100ms) {
    const Region walker =
        clothes_in(time == 1s ? after({2U << 16, 1.4F}, time) : rig.draw(entity()->updated + time));
    widest_step = std::max(widest_step, walker.box.size().x);
    narrowest_step = std::min(narrowest_step, walker.box.size().x);
  }
  const Region dead = clothes_in(after({3U << 3}));

  EXPECT_GT(upright.box.size().y, 3 * upright.box.size().x);
  EXPECT_NEAR(clothes_in(illuminating).pixels, upright.pixels, 0.15 * upright.pixels)
      << "neither charred nor in smoke";
  EXPECT_EQ(find(illuminating, Hue::yellow).pixels + find(illuminating, Hue::red).pixels, 0)
      << "nor in flames";
  EXPECT_GT(widest_step, 1.5 * narrowest_step);
  EXPECT_GT(dead.box.size().x, 1.5 * dead.box.size().y);
}

TEST_P(EntityState, TheConceptCarWearsEachOfItsVariants) {
  REPNET_REQUIRE_SHARED();
  serve_shared("modern/concept-car/car-concept.glb", "1.1.0.81.0.0.0", R"(
[[livery]]
name = "Carmine Candy"
when = { camouflage = "desert" }
[[livery]]
name = "Pearly Swirly"
when = { camouflage = "winter" }
[[livery]]
name = "Torched Graphite"
when = { camouflage = "forest" })");

  const Image carmine = after({1});
  const Image pearly = after({1U | 1U << 17});
  const Image graphite = after({1U | 2U << 17});

  EXPECT_GT(find(carmine, Hue::red).pixels, 3000);
  EXPECT_LT(find(pearly, Hue::red).pixels, 100);
  EXPECT_LT(find(graphite, Hue::red).pixels, 100);
  EXPECT_GT(brighter(pearly, graphite, 30).pixels, 3000);
}

}  // namespace
}  // namespace repnet::ig

// The view of a real client, with a host and a server on private loopback ports.

#include <algorithm>
#include <set>

#include "image_generator/pixels.hpp"
#include "image_generator/rig.hpp"
#include "repnet/dis/geodesy.hpp"
#include "repnet/publisher.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/server.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"
#include "support/toy_tank.hpp"
#include "view/captions.hpp"

namespace repnet::ig {
namespace {

using namespace test;
using namespace std::chrono_literals;

std::unique_ptr<Feed> watch(const ClientOptions& options) {
  return must(open_exercise(options, [](const Error&) {}));
}

TEST(LiveView, ABoxBecomesAVehicleThatSharpensAsTheCameraNearsAndIsAWreckAfterAKill) {
  const NetworkOptions network = must(NetworkOptions::private_loopback());
  const std::unique_ptr<Feed> feed = watch({.network = network});
  Rig rig{*feed};
  CameraController& camera_controller = rig.view().camera_controller();
  Publisher host = must(Publisher::open({.network = network, .heartbeat = 200ms}));
  EntityReport tank{.id = host.id(1),
                    .type = {1, 1, 222, 1, 2, 1, 0},
                    .force = 2,
                    .marking = "A21",
                    .motion = {.pose = dis::to_pose({52, 5, 10}, {})}};
  const auto picture_once = [&](const std::function<bool(const Drawable*)>& is_shown) {
    rig.run_until([&] {
      must(host.update(tank));
      return camera_controller.subject() != nullptr && is_shown(camera_controller.subject()->shown);
    });
    return rig.draw(Clock::now());
  };

  camera_controller.follow("A21");
  const Image box = picture_once([](const Drawable* shown) { return shown == nullptr; });
  camera_controller.zoom(16);
  rig.view().prepare(Clock::now());
  tank.checksum = host.publish(toy_tank());
  const Image far = picture_once([](const Drawable* shown) { return shown && shown->level == 1; });
  camera_controller.zoom(1.0 / 16);
  const Image near = picture_once([](const Drawable* shown) { return shown->level == 0; });
  tank.appearance = appearance::destroyed;
  const Image wreck = picture_once([](const Drawable* shown) { return shown->state == 1; });

  EXPECT_GT(find(box, Hue::red).pixels, 8000);
  EXPECT_GT(find(far, Hue::yellow).pixels, 15);
  EXPECT_EQ(find(far, Hue::green).pixels, 0);
  EXPECT_GT(find(near, Hue::green).pixels, 4000);
  EXPECT_GT(find(near, Hue::white).pixels, 100);
  EXPECT_GT(find(wreck, Hue::magenta).pixels, 4000);
  EXPECT_EQ(find(wreck, Hue::blue).pixels, 0);
}

TEST(LiveView, TheConvoyOfAnotherVendorsCaptureIsDrawnWithStandIns) {
  REPNET_REQUIRE_SHARED();
  const TempFolder folder;
  const Mesh cyan{{{.colour = {0, 0.8F, 0.8F, 1}}}, {toy_box({-1, -1, -7}, {1, 1, 7})}};
  must(write_rep(folder / "tank.rep", toy_tank()));
  must(write_rep(folder / "aircraft.rep",
                 toy_vehicle(cyan, {}, {.name = "Toy aircraft", .entity_types = {{1, 2, 0, 20}}})));
  const NetworkOptions network = must(NetworkOptions::private_loopback());
  const Server server =
      must(Server::open({.network = network,
                         .store = folder / "store",
                         .files = {folder / "tank.rep", folder / "aircraft.rep"}}));
  const std::unique_ptr<Feed> feed =
      watch({.network = network,
             .timeout = 10min,
             .replay = Replay{shared_path("captures/vrforces310-apache-convoy.pcap"), 100}});
  Rig rig{*feed};
  ExerciseView& view = rig.view();
  rig.run_until([&] { return view.situation().is_over; });

  const auto close_up = [&](const std::string& marking) {
    view.camera_controller().follow(marking);
    rig.run_until([&] { return view.camera_controller().subject() != nullptr && view.is_sharp(); });
    EXPECT_TRUE(view.camera_controller().subject()->entity->stand_in) << marking;
    return rig.draw(view.camera_controller().subject()->entity->updated);
  };
  for (const char* helicopter : {"O1:3001_0", "O1:3001_1", "O1:3001_2"}) {
    EXPECT_GT(find(close_up(helicopter), Hue::cyan).pixels, 2000) << helicopter;
  }
  EXPECT_EQ(label_of(*view.camera_controller().subject()), "O1:3001_2  Toy aircraft (stand-in)");
  for (const char* vehicle : {"O1:3001_3", "O1:3001_4", "O1:3001_5", "O1:3001_6"}) {
    const Image picture = close_up(vehicle);
    const bool is_dead = (view.camera_controller().subject()->entity->appearance &
                          appearance::damage_mask) == appearance::destroyed;
    EXPECT_GT(find(picture, is_dead ? Hue::magenta : Hue::green).pixels, 3000) << vehicle;
  }
}

}  // namespace
}  // namespace repnet::ig

#include <fmt/format.h>

#include <atomic>
#include <thread>

#include "image_generator/pixels.hpp"
#include "repnet/dis/geodesy.hpp"
#include "repnet/publisher.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/text.hpp"
#include "support/expect.hpp"
#include "support/process.hpp"
#include "support/toy_tank.hpp"

namespace repnet::ig {
namespace {

using namespace test;
using namespace std::chrono_literals;

Arguments operator+(Arguments first, const Arguments& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

/// An intact tank, "A1", and 30 m from it a wreck, "B2".
void host_two_tanks(const std::stop_token& stop, Publisher host) {
  const Checksum checksum = host.publish(toy_tank());
  const auto tank = [&](std::uint16_t number, const char* marking, std::uint32_t appearance) {
    return EntityReport{.id = host.id(number),
                        .type = {1, 1, 222, 1, 2, 1, 0},
                        .checksum = checksum,
                        .marking = marking,
                        .appearance = appearance,
                        .motion = {.pose = dis::to_pose({0, 0.00027 * number, 0}, {})}};
  };
  for (; !stop.stop_requested(); std::this_thread::sleep_for(20ms)) {
    EXPECT_TRUE(host.update(tank(1, "A1", 0)));
    EXPECT_TRUE(host.update(tank(2, "B2", appearance::destroyed)));
  }
}

class ViewCommand : public testing::Test {
 protected:
  ViewCommand() { must(write_rep(folder / "tank.rep", toy_tank())); }

  void start_host() {
    host_ =
        std::jthread{host_two_tanks,
                     must(Publisher::open(
                         {.network = network_, .site = 1, .application = 2, .heartbeat = 100ms}))};
  }

  [[nodiscard]] Arguments view(const Arguments& arguments, const std::string& display = "") const {
    return Arguments{"env", "-C", folder.path(), "DISPLAY=" + display} +
           program("repnet-view", {"view", "--size", "480x360", "--dis", to_string(*network_.dis),
                                   "--transfer", to_string(*network_.transfer)}) +
           arguments;
  }

  TempFolder folder;

 private:
  NetworkOptions network_ = must(NetworkOptions::private_loopback());
  std::jthread host_;
};

TEST_F(ViewCommand, WithNoDisplaySavesAnOverviewAndEachVehicleAndSaysWhere) {
  start_host();

  const Outcome outcome = run(view({"--pictures", "new", "--seconds", "3", "--cache", "models"}));

  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, "new/overview.png\nnew/1-2-1-toy-tank.png\nnew/1-2-2-toy-tank.png\n");
  EXPECT_EQ(outcome.err, "");
  const Image overview = read_png(folder / "new/overview.png");
  EXPECT_EQ(overview.width, 480);
  EXPECT_GT(find(overview, Hue::green).pixels, 300);
  EXPECT_GT(find(overview, Hue::magenta).pixels, 300);
  EXPECT_GT(find(read_png(folder / "new/1-2-1-toy-tank.png"), Hue::green).pixels, 10'000);
  EXPECT_GT(find(read_png(folder / "new/1-2-2-toy-tank.png"), Hue::magenta).pixels, 10'000);
}

TEST_F(ViewCommand, SaysWhatToDoWhenItCannotShowAnything) {
  folder.write("notes.txt", "not a capture, and not a vehicle");
  const auto expect_refusal = [&](const Arguments& arguments, std::string_view words) {
    const Outcome outcome = run(view(arguments));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "");
    EXPECT_TRUE(contains(outcome.err, words));
  };

  expect_refusal({"tank.rep"}, "--pictures FOLDER");
  expect_refusal({"--pictures", "new", "--seconds", "0.1"}, "check --interface");
  expect_refusal({"tank.rep", "--pictures", "notes.txt"}, "notes.txt");
  expect_refusal({"notes.txt"}, "notes.txt");
  expect_refusal({"--replay", "notes.txt"}, "notes.txt");
  expect_refusal({"tank.rep", "--replay", "notes.txt"}, "repnet serve");
}

TEST_F(ViewCommand, DrawsNothingThatItsKeysDoNotVouchFor) {
  ASSERT_EQ(run(program("repnet", {"keygen", folder / "acme"})).status, 0);
  EXPECT_TRUE(contains(run(view({"tank.rep", "--trust", "acme.pub"})).err, "it is not signed"));

  start_host();
  const Outcome outcome =
      run(view({"--pictures", "new", "--seconds", "1", "--follow", "A1", "--trust", "acme.pub"}));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string_view picture = trim(outcome.out);
  EXPECT_EQ(find(read_png(folder / picture), Hue::green).pixels, 0);
}

/// The viewer on an X server of the test's own, worked through xdotool.
class InAWindow : public ViewCommand {
 protected:
  void SetUp() override {
    REPNET_REQUIRE(is_installed("Xvfb") && is_installed("xdotool"), "Xvfb and xdotool");
    x_server_.emplace(Arguments{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset",
                                "-screen", "0", "640x480x24"});
    ASSERT_TRUE(eventually([&] { return x_server_->out().ends_with('\n'); })) << x_server_->err();
    display = fmt::format(":{}", trim(x_server_->out()));
  }

  void TearDown() override {
    viewer.reset();
    if (x_server_) x_server_->stop();  // So that it removes its socket.
  }

  static bool eventually(const std::function<bool()>& condition) {
    for (const Time deadline = Clock::now() + 1min; Clock::now() < deadline;) {
      if (condition()) return true;
      std::this_thread::sleep_for(50ms);
    }
    return false;
  }

  Outcome xdotool(const Arguments& arguments) {
    return run(Arguments{"env", "DISPLAY=" + display, "xdotool"} + arguments);
  }

  bool gets_title(const std::string& pattern) {
    return eventually([&] { return xdotool({"search", "--name", pattern}).status == 0; });
  }

  /// With no window manager, keys go to the window under the pointer.
  void press(const Arguments& keys) { xdotool(Arguments{"mousemove", "100", "100", "key"} + keys); }

  Image take_picture() {
    const std::string name = fmt::format("repnet-{}.png", ++pictures_);
    press({"p"});
    EXPECT_TRUE(viewer->wait_for(name)) << viewer->err();
    return read_png(folder / name);
  }

  bool comes_to_show(Hue hue) {
    return eventually([&] { return find(take_picture(), hue).pixels > 10'000; });
  }

  std::string display;
  std::optional<Process> viewer;

 private:
  std::optional<Process> x_server_;
  int pictures_ = 0;
};

TEST_F(InAWindow, KeysFollowEachEntityAndSwitchTheSensor) {
  start_host();
  viewer.emplace(view({"--follow", "B2"}, display));
  ASSERT_TRUE(gets_title("B2  Toy tank, visual")) << viewer->err();
  EXPECT_TRUE(comes_to_show(Hue::magenta));

  press({"n"});
  EXPECT_TRUE(gets_title("A1  Toy tank, visual"));
  EXPECT_TRUE(comes_to_show(Hue::green));

  press({"v"});
  EXPECT_TRUE(gets_title("A1  Toy tank, mwir"));
  EXPECT_EQ(find(take_picture(), Hue::green).pixels, 0);

  press({"o", "v"});
  EXPECT_TRUE(gets_title("overview, lwir"));
  press({"q"});
  EXPECT_EQ(viewer->wait(), 0);
  EXPECT_EQ(viewer->err(), "");
}

TEST_F(InAWindow, OneFileCanBeTurnedZoomedResizedAndSteppedThrough) {
  viewer.emplace(view({"tank.rep"}, display));
  ASSERT_TRUE(gets_title("Toy tank")) << viewer->err();
  const Image first = take_picture();
  EXPECT_GT(find(first, Hue::red).x, find(first, Hue::blue).x);

  xdotool({"mousemove", "450", "200", "mousedown", "1", "mousemove", "50", "200", "mouseup", "1"});
  const Image other_side = take_picture();
  EXPECT_LT(find(other_side, Hue::red).x, find(other_side, Hue::blue).x);

  xdotool({"click", "--repeat", "3", "5"});
  EXPECT_LT(find(take_picture(), Hue::green).pixels, find(other_side, Hue::green).pixels / 2);

  press({"plus", "plus", "plus", "l"});
  EXPECT_TRUE(comes_to_show(Hue::yellow));
  press({"s"});
  EXPECT_TRUE(comes_to_show(Hue::magenta));

  xdotool({"search", "--name", "Toy tank", "windowsize", "--sync", "300", "400"});
  EXPECT_TRUE(eventually([&] { return take_picture().width == 300; }));
  press({"Escape"});
  EXPECT_EQ(viewer->wait(), 0);
}

TEST_F(InAWindow, StockOsgviewerDrawsARepFileThroughThePlugin) {
  REPNET_REQUIRE(is_installed("osgviewer"), "osgviewer, from the openscenegraph package");
  viewer.emplace(Arguments{"env", "-C", folder.path(), "DISPLAY=" + display,
                           "OSG_LIBRARY_PATH=" + build_path("lib").string(), "osgviewer",
                           "--window", "0", "0", "320", "240", "--SingleThreaded", "tank.rep"});

  // Its key for a screenshot writes a JPEG, which osgconv turns into what we can read.
  ASSERT_TRUE(eventually([&] {
    press({"c"});
    return run({"osgconv", folder / "screen_shot_0_0.jpg", folder / "shot.png"}).status == 0;
  })) << viewer->out()
      << viewer->err();

  const Image picture = read_png(folder / "shot.png");
  EXPECT_GT(find(picture, Hue::green).pixels, 1000);
  EXPECT_LT(find(picture, Hue::blue).y, find(picture, Hue::green).y);
}

}  // namespace
}  // namespace repnet::ig

#include <fmt/format.h>

#include <cstdlib>
#include <osgViewer/GraphicsWindow>
#include <thread>

#include "canvas.hpp"
#include "repnet/ig/viewer.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "view/captions.hpp"
#include "view/controls.hpp"

namespace repnet::ig {
namespace {

/// For displays that do not hold a frame back until their next refresh.
constexpr Duration shortest_frame = from_seconds(1.0 / 75);

Result<osg::ref_ptr<osgViewer::GraphicsWindow>> open_window(const ViewerOptions& options) {
  const osg::ref_ptr<osg::GraphicsContext::Traits> traits = new osg::GraphicsContext::Traits;
  traits->readDISPLAY();
  traits->setUndefinedScreenDetailsToDefaultScreen();
  traits->windowName = "repnet";
  traits->width = static_cast<int>(options.width);
  traits->height = static_cast<int>(options.height);
  traits->windowDecoration = true;
  traits->doubleBuffer = true;

  // With no DISPLAY, OSG would try the first X server, which may be another user's.
  const char* display = std::getenv("DISPLAY");
  const bool has_display = display != nullptr && *display != '\0';
  const osg::NotifySeverity talkativeness = osg::getNotifyLevel();
  osg::setNotifyLevel(std::getenv("OSG_NOTIFY_LEVEL") != nullptr ? talkativeness : osg::FATAL);
  osg::ref_ptr<osg::GraphicsContext> context;
  for (const unsigned samples : {4U, 0U}) {
    traits->samples = samples;
    traits->sampleBuffers = samples > 0 ? 1 : 0;
    if (has_display && !context) context = osg::GraphicsContext::createGraphicsContext(traits);
  }
  osg::setNotifyLevel(talkativeness);

  if (auto* window = dynamic_cast<osgViewer::GraphicsWindow*>(context.get())) return window;
  return Error{.code = Errc::unsupported,
               .cause = has_display ? fmt::format("display '{}' gives no OpenGL window", display)
                                    : "there is no display",
               .remedy = "set DISPLAY, or save pictures instead with --pictures FOLDER"};
}

/// Reads the frame before the buffers are swapped, after which it is gone.
struct FrameReader : osg::Camera::DrawCallback {
  using DrawCallback::operator();
  void operator()(const osg::Camera& camera) const override {
    const osg::Viewport& viewport = *camera.getViewport();
    picture = read_frame(static_cast<int>(viewport.width()), static_cast<int>(viewport.height()));
  }

  mutable Image picture;
};

std::filesystem::path unused_picture_name() {
  for (int number = 1;; ++number) {
    std::filesystem::path path = fmt::format("repnet-{}.png", number);
    if (std::error_code unknown; !std::filesystem::exists(path, unknown)) return path;
  }
}

void draw_and_save(osgViewer::Viewer& viewer, const ViewerOptions& options) {
  const osg::ref_ptr<FrameReader> reader = new FrameReader;
  viewer.getCamera()->setFinalDrawCallback(reader);
  viewer.frame();
  viewer.getCamera()->setFinalDrawCallback(nullptr);
  if (reader->picture.rgba.empty()) return;  // The window was closed.
  const std::filesystem::path path = unused_picture_name();
  const Result<> saved = write_png(path, reader->picture);
  if (saved) return options.on_saved(path);
  options.warn(saved.error());
}

std::string title_of(ExerciseView& view) {
  const DrawnEntity* subject = view.camera_controller().subject();
  return printable(fmt::format("repnet: {}, {}", subject ? label_of(*subject) : "overview",
                               to_string(view.settings().band)));
}

}  // namespace

Result<> show_window(Feed& feed, const ViewerOptions& options) {
  REPNET_TRY(const auto window, open_window(options));
  osgViewer::Viewer viewer;
  viewer.getCamera()->setGraphicsContext(window);
  viewer.getCamera()->setViewport(0, 0, window->getTraits()->width, window->getTraits()->height);
  viewer.getCamera()->setDrawBuffer(GL_BACK);
  viewer.getCamera()->setReadBuffer(GL_BACK);

  REPNET_TRY(const auto view, ExerciseView::create(viewer, feed));
  const osg::ref_ptr<Controls> controls = new Controls{*view, feed};
  viewer.addEventHandler(controls);
  view->settings() = {.band = options.band,
                      .footer = controls->help(),
                      .thermal = options.thermal,
                      .night = options.night};
  if (options.mixer != nullptr) view->play_on(*options.mixer);
  view->camera_controller().follow(options.follow);
  viewer.realize();

  const Time deadline = options.duration ? Clock::now() + *options.duration : never;
  while (!viewer.done() && !controls->wants_to_quit() && !options.should_stop()) {
    const Time now = Clock::now();
    if (now >= deadline) break;
    view->prepare(now);
    if (const std::string title = title_of(*view); title != window->getWindowName()) {
      window->setWindowName(title);
    }
    if (controls->take_picture_request()) {
      draw_and_save(viewer, options);
    } else {
      viewer.frame();
    }
    std::this_thread::sleep_until(now + shortest_frame);
  }
  return {};
}

}  // namespace repnet::ig

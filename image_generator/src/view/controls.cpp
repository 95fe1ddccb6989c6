#include "view/controls.hpp"

#include <cctype>

namespace repnet::ig {
namespace {

using Input = osgGA::GUIEventAdapter;

constexpr double turn_step_deg = 10;
constexpr double zoom_step = 1.25;
constexpr double drag_deg_per_pixel = 0.3;

Band next_after(Band band) {
  if (band == Band::visual) return Band::mwir;
  return band == Band::mwir ? Band::lwir : Band::visual;
}

}  // namespace

bool Controls::handle(const Input& event, osgGA::GUIActionAdapter& /*actions*/) {
  const Input::EventType type = event.getEventType();
  if (type == Input::KEYDOWN) on_key(event.getKey());
  if (type == Input::SCROLL && event.getScrollingMotion() == Input::SCROLL_UP) on_key('+');
  if (type == Input::SCROLL && event.getScrollingMotion() == Input::SCROLL_DOWN) on_key('-');
  if (type == Input::PUSH || type == Input::DRAG) {
    const bool y_is_up = event.getMouseYOrientation() == Input::Y_INCREASING_UPWARDS;
    const glm::vec2 pointer{event.getX(), y_is_up ? -event.getY() : event.getY()};
    const glm::vec2 moved = pointer - std::exchange(pointer_, pointer);
    if (type == Input::DRAG) {
      view_.camera_controller().turn(moved.x * drag_deg_per_pixel, moved.y * drag_deg_per_pixel);
    }
  }
  return false;
}

std::string Controls::help() const {
  const std::string own = feed_.key_help();
  return (own.empty() ? "N next   B back   O overview" : own) +
         "   V sensor   D night   I invert   Drag to turn   Wheel to zoom   H hide   P picture   Q "
         "quit";
}

void Controls::on_key(int key) {
  CameraController& camera_controller = view_.camera_controller();
  ExerciseView::Settings& settings = view_.settings();
  const bool is_ascii = key > 0 && key < 128;
  switch (is_ascii ? std::tolower(key) : key) {
    case 'n':
    case Input::KEY_Tab:
      return camera_controller.step(1);
    case 'b':
      return camera_controller.step(-1);
    case 'o':
      return camera_controller.follow("");
    case Input::KEY_Left:
      return camera_controller.turn(turn_step_deg, 0);
    case Input::KEY_Right:
      return camera_controller.turn(-turn_step_deg, 0);
    case Input::KEY_Up:
      return camera_controller.turn(0, turn_step_deg);
    case Input::KEY_Down:
      return camera_controller.turn(0, -turn_step_deg);
    case '+':
    case '=':
    case Input::KEY_KP_Add:
      return camera_controller.zoom(1 / zoom_step);
    case '-':
    case Input::KEY_KP_Subtract:
      return camera_controller.zoom(zoom_step);
    case 'v':
      settings.band = next_after(settings.band);
      return;
    case 'd':
      settings.night = !settings.night;
      return;
    case 'i':
      settings.thermal.black_hot = !settings.thermal.black_hot;
      return;
    case 'h':
      settings.shows_overlay = !settings.shows_overlay;
      return;
    case 'p':
      wants_picture_ = true;
      return;
    case 'q':
      wants_to_quit_ = true;
      return;
    default:
      if (is_ascii) feed_.on_key(static_cast<char>(std::tolower(key)));
  }
}

}  // namespace repnet::ig

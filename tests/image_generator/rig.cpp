#include "image_generator/rig.hpp"

#include <algorithm>
#include <thread>

#include "support/expect.hpp"

namespace repnet::test {

using namespace std::chrono_literals;

Rig::Rig(ig::Feed& feed)
    : canvas_{must(ig::Canvas::create(width, height, 1))},
      view_{must(ig::ExerciseView::create(canvas_->viewer(), feed))} {
  view_->settings().shows_overlay = false;
}

void Rig::run_until(const std::function<bool()>& condition, std::optional<Time> frozen_at) {
  const auto is_dressed = [&](const ig::DrawnEntity& drawn) {
    const Entity& entity = *drawn.entity;
    const bool wants_skin = view_->settings().band != ig::Band::visual && entity.infrared;
    return drawn.shown == (wants_skin ? entity.infrared : entity.drawable).get();
  };
  for (const Time deadline = Clock::now() + 1min; Clock::now() < deadline;) {
    view_->prepare(frozen_at.value_or(Clock::now()));
    if (std::ranges::all_of(view_->drawn_entities(), is_dressed) && condition()) return;
    canvas_->idle();
    std::this_thread::sleep_for(2ms);
  }
  throw std::runtime_error{"the view never got there"};
}

Image Rig::draw(Time now) {
  view_->prepare(now);
  return canvas_->draw();
}

}  // namespace repnet::test

#pragma once

#include "canvas.hpp"
#include "view/exercise_view.hpp"

namespace repnet::test {

/// A small view of a feed, with no display and no overlay.
class Rig {
 public:
  static constexpr std::uint32_t width = 320;
  static constexpr std::uint32_t height = 200;

  explicit Rig(ig::Feed& feed);

  [[nodiscard]] ig::ExerciseView& view() { return *view_; }

  /// Runs frames until the condition holds, and each entity is shown with its drawable. Throws if
  /// that takes a minute.
  void run_until(const std::function<bool()>& condition, std::optional<Time> frozen_at = {});

  [[nodiscard]] Image draw(Time now);

 private:
  std::unique_ptr<ig::Canvas> canvas_;
  std::unique_ptr<ig::ExerciseView> view_;
};

}  // namespace repnet::test

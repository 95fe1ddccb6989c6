#pragma once

#include <osgGA/GUIEventHandler>
#include <utility>

#include "view/exercise_view.hpp"

namespace repnet::ig {

/// What the keys and the mouse do.
class Controls : public osgGA::GUIEventHandler {
 public:
  Controls(ExerciseView& view, Feed& feed) : view_{view}, feed_{feed} {}

  using GUIEventHandler::handle;
  bool handle(const osgGA::GUIEventAdapter& event, osgGA::GUIActionAdapter& actions) override;

  [[nodiscard]] std::string help() const;
  [[nodiscard]] bool wants_to_quit() const { return wants_to_quit_; }

  /// True once for each press of the key.
  [[nodiscard]] bool take_picture_request() { return std::exchange(wants_picture_, false); }

 private:
  void on_key(int key);

  ExerciseView& view_;
  Feed& feed_;
  glm::vec2 pointer_{0};
  bool wants_to_quit_ = false;
  bool wants_picture_ = false;
};

}  // namespace repnet::ig

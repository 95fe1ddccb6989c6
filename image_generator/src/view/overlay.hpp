#pragma once

#include <span>

#include "render_scene.hpp"
#include "repnet/ig/feed.hpp"
#include "view/camera_controller.hpp"
#include "view/hud.hpp"

namespace repnet::ig {

/// Names the nearest entities, as far as there is room, and puts a dot on those too small to see.
void draw_labels(Hud& hud, std::span<const DrawnEntity> drawn_entities, const LocalFrame& frame,
                 const CameraPose& shot);

/// At the bottom left, away from the horizon and its labels: a bar for each model on its way, the
/// followed entity, the exercise and, unless it is empty, the footer.
void draw_status(Hud& hud, const Situation& situation, const DrawnEntity* subject, Band band,
                 const std::string& footer);

}  // namespace repnet::ig

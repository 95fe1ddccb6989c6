#pragma once

#include <span>

#include "repnet/ig/feed.hpp"
#include "stage.hpp"
#include "view/director.hpp"
#include "view/hud.hpp"

namespace repnet::ig {

/// Names the nearest entities, as far as there is room, and puts a dot on those too small to see.
void draw_labels(Hud& hud, std::span<const Sighting> sightings, const LocalFrame& frame,
                 const Shot& shot);

/// At the top left: the exercise, the followed entity, and a bar for each model on its way.
void draw_status(Hud& hud, const Situation& situation, const Sighting* subject, Band band);

/// Along the bottom.
void draw_footer(Hud& hud, const std::string& text);

}  // namespace repnet::ig

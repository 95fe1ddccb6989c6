#include "view/captions.hpp"

#include <fmt/core.h>

#include "looks.hpp"
#include "repnet/text.hpp"

namespace repnet::ig {

std::string label_of(const Sighting& sighting) {
  const Entity& entity = *sighting.entity;
  std::string label{trim(entity.marking)};
  if (!label.empty()) label += "  ";
  if (sighting.shown == nullptr) return label + to_string(entity.type);
  return label + sighting.shown->description().name + (entity.stand_in ? " (stand-in)" : "");
}

std::string describe_look(const Sighting& sighting) {
  const std::string id = to_string(sighting.entity->id);
  if (sighting.shown == nullptr) return id + "  no model yet";
  const Drawable& shown = *sighting.shown;
  return fmt::format("{}  {}, {} triangles", id,
                     describe_look(shown.description().states[shown.state], shown.level),
                     shown.model.mesh->triangle_count());
}

std::string describe(const Fetch& fetch) {
  if (fetch.wanted_bytes == 0) return "Asking for " + to_string(fetch.checksum);
  return fmt::format("Fetching {}: {} of {}", fetch.name, format_bytes(fetch.held_bytes),
                     format_bytes(fetch.wanted_bytes));
}

}  // namespace repnet::ig

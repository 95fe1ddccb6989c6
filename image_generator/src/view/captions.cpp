#include "view/captions.hpp"

#include <fmt/format.h>

#include "looks.hpp"
#include "repnet/text.hpp"

namespace repnet::ig {

std::string label_of(const DrawnEntity& drawn) {
  const Entity& entity = *drawn.entity;
  std::string label{trim(entity.marking)};
  if (!label.empty()) label += "  ";
  if (drawn.shown == nullptr) return label + to_string(entity.guise.value_or(entity.type));
  return label + drawn.shown->description().name + (entity.stand_in ? " (stand-in)" : "");
}

std::string describe_look(const DrawnEntity& drawn) {
  const std::string id = to_string(drawn.entity->id);
  if (drawn.shown == nullptr) return id + "  no model yet";
  const Drawable& shown = *drawn.shown;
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

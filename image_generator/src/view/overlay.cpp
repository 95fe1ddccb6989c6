#include "view/overlay.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "repnet/scene/colour.hpp"
#include "view/captions.hpp"
#include "view/placeholder.hpp"

namespace repnet::ig {
namespace {

constexpr std::size_t max_labels = 30;
constexpr std::size_t max_dots = 500;
constexpr std::size_t max_fetches = 6;

constexpr glm::vec4 plate{0.08F, 0.09F, 0.11F, 0.72F};
constexpr glm::vec4 ink{0.95F, 0.96F, 0.97F, 1};
constexpr glm::vec4 faint_ink{0.74F, 0.77F, 0.81F, 1};
constexpr glm::vec4 progress_ink{0.98F, 0.70F, 0.22F, 1};
constexpr glm::vec2 padding{6, 2};
constexpr float edge_margin = 10;
constexpr float row_height = Hud::line_height + 2 * padding.y;

struct Rectangle {
  glm::vec2 corner;
  glm::vec2 size;

  [[nodiscard]] glm::vec2 centre() const { return corner + size / 2.0F; }
  [[nodiscard]] bool overlaps(const Rectangle& other) const {
    return glm::all(glm::lessThan(glm::max(corner, other.corner),
                                  glm::min(corner + size, other.corner + other.size)));
  }
};

/// Where an entity is in the picture.
struct Spot {
  const DrawnEntity* drawn;
  Rectangle outline;  ///< Rough: as wide as the entity is long, whichever way it faces.
  double depth_m;
};

glm::vec4 force_ink(const DrawnEntity& drawn) {
  const glm::vec3 linear = force_colour(drawn.entity->force);
  return {scene::to_srgb(linear.r), scene::to_srgb(linear.g), scene::to_srgb(linear.b), 1};
}

/// Nearest first.
std::vector<Spot> find_spots(std::span<const DrawnEntity> drawn_entities, const LocalFrame& frame,
                             const CameraPose& shot, const glm::vec2& picture) {
  const osg::Matrixd view = osg::Matrixd::lookAt(shot.eye, shot.target, shot.up);
  const double focal_pixels =
      picture.y / (2 * std::tan(osg::DegreesToRadians(shot.field_of_view_deg / 2)));
  std::vector<Spot> spots;
  for (const DrawnEntity& drawn : drawn_entities) {
    const osg::Vec3d seen = frame.to_local(drawn.centre()) * view;
    if (-seen.z() < shot.near_m) continue;
    const auto pixels_per_m = static_cast<float>(focal_pixels / -seen.z());
    const glm::vec2 centre = picture / 2.0F + glm::vec2{seen.x(), -seen.y()} * pixels_per_m;
    if (centre != glm::clamp(centre, glm::vec2{0}, picture)) continue;
    const glm::vec3 extent = drawn.bounds.size() * pixels_per_m;
    const glm::vec2 size{std::max(extent.x, extent.z), extent.y};
    spots.push_back({&drawn, {centre - size / 2.0F, size}, -seen.z()});
  }
  std::ranges::sort(spots, {}, &Spot::depth_m);
  return spots;
}

/// The lowest free place in a short stack above the outline.
std::optional<Rectangle> find_room(const Rectangle& outline, float width,
                                   std::span<const Rectangle> taken, const glm::vec2& picture) {
  constexpr int max_stack = 10;
  const float left = std::max(0.0F, std::min(outline.centre().x - width / 2, picture.x - width));
  Rectangle room{{left, outline.corner.y - edge_margin - row_height}, {width, row_height}};
  for (int tries = 0; tries < max_stack && room.corner.y >= 0; ++tries) {
    const auto other =
        std::ranges::find_if(taken, [&](const Rectangle& one) { return one.overlaps(room); });
    if (other == taken.end()) return room;
    room.corner.y = other->corner.y - row_height - 2;
  }
  return std::nullopt;
}

}  // namespace

void draw_labels(Hud& hud, std::span<const DrawnEntity> drawn_entities, const LocalFrame& frame,
                 const CameraPose& shot) {
  constexpr float dot = 4;
  constexpr float stripe = 3;
  const std::vector<Spot> spots = find_spots(drawn_entities, frame, shot, hud.size());
  for (const Spot& spot : std::span{spots}.first(std::min(spots.size(), max_dots))) {
    if (spot.outline.size.x > 3 * dot) continue;
    hud.fill(spot.outline.centre() - dot / 2, {dot, dot}, force_ink(*spot.drawn));
  }

  const std::span nearest = std::span{spots}.first(std::min(spots.size(), max_labels));
  std::vector<Rectangle> taken;
  for (const Spot& spot : nearest) taken.push_back(spot.outline);
  std::vector<std::pair<const DrawnEntity*, Rectangle>> labels;
  for (const auto& [drawn, outline, depth_m] : nearest) {
    const float width = hud.width_of(label_of(*drawn)) + 2 * padding.x + stripe;
    const std::optional<Rectangle> room = find_room(outline, width, taken, hud.size());
    if (!room) continue;
    const float bottom = room->corner.y + row_height;
    hud.fill({outline.centre().x, bottom}, {1, outline.corner.y - bottom - 2}, plate);
    taken.push_back(*room);
    labels.emplace_back(drawn, *room);
  }
  // Last, so that they cover the stalks.
  for (const auto& [drawn, room] : labels) {
    hud.fill(room.corner, room.size, plate);
    hud.fill(room.corner, {stripe, room.size.y}, force_ink(*drawn));
    hud.write(room.corner + padding + glm::vec2{stripe, 0}, label_of(*drawn), ink);
  }
}

void draw_status(Hud& hud, const Situation& situation, const DrawnEntity* subject, Band band,
                 const std::string& footer) {
  struct Row {
    std::string text;
    glm::vec4 colour;
    std::optional<double> share_done;
  };
  std::vector<Row> rows;
  const std::size_t listed = std::min(situation.fetches.size(), max_fetches);
  for (const Fetch& fetch : situation.fetches.first(listed)) {
    const double wanted = std::max(1.0, static_cast<double>(fetch.wanted_bytes));
    rows.push_back({describe(fetch), faint_ink, static_cast<double>(fetch.held_bytes) / wanted});
  }
  if (const std::size_t rest = situation.fetches.size() - listed; rest > 0) {
    rows.push_back({fmt::format("and {} more", rest), faint_ink});
  }
  if (subject != nullptr) rows.push_back({describe_look(*subject), ink});
  const std::size_t count = situation.entities.size();
  rows.push_back({fmt::format("{}, {} {}, {}", situation.heading, count,
                              count == 1 ? "entity" : "entities", to_string(band)),
                  faint_ink});

  glm::vec2 pen{edge_margin, hud.size().y - edge_margin};
  if (!footer.empty()) {
    pen.y -= row_height;
    hud.fill(pen, {hud.width_of(footer) + 2 * padding.x, row_height}, plate);
    hud.write(pen + padding, footer, faint_ink);
    pen.y -= 2 * padding.y;
  }

  float width = 0;
  for (const Row& row : rows) width = std::max(width, hud.width_of(row.text));
  const glm::vec2 size =
      glm::vec2{width, row_height * static_cast<float>(rows.size())} + 2.0F * padding;
  pen.y -= size.y;
  hud.fill(pen, size, plate);
  pen += glm::vec2{padding.x, 2 * padding.y};
  for (const Row& row : rows) {
    hud.write(pen, row.text, row.colour);
    if (row.share_done) {
      const glm::vec2 bar = pen + glm::vec2{0, Hud::line_height};
      hud.fill(bar, {width, 2}, {glm::vec3{faint_ink}, 0.3F});
      hud.fill(bar, {width * std::min(*row.share_done, 1.0), 2}, progress_ink);
    }
    pen.y += row_height;
  }
}

}  // namespace repnet::ig

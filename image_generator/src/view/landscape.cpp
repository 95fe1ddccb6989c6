#include "view/landscape.hpp"

#include <algorithm>
#include <cmath>

namespace repnet::ig {
namespace {

constexpr double reach_m = 30'000;

struct Nearest {
  const DrawnEntity* drawn = nullptr;
  double distance_m = reach_m;

  void consider(const DrawnEntity& other, const glm::dvec3& from) {
    const double other_m = glm::distance(other.origin(), from);
    if (other_m < distance_m) *this = {&other, other_m};
  }
};

/// A ship's origin is on its waterline. Anything else rests on its lowest point.
double base_height_m(const DrawnEntity& drawn, const LocalFrame& frame) {
  const double origin_m = frame.to_local(drawn.origin()).z();
  return drawn.domain() == Domain::surface ? origin_m : origin_m + drawn.bounds.min.y;
}

}  // namespace

Ground Landscape::fit(std::span<const DrawnEntity> drawn_entities, const LocalFrame& frame,
                      const CameraPose& shot) {
  const glm::dvec3 target = frame.to_world(shot.target);
  Nearest any;
  Nearest vehicle;
  Nearest ship;
  for (const DrawnEntity& drawn : drawn_entities) {
    const Domain domain = drawn.domain();
    any.consider(drawn, target);
    if (domain == Domain::land) vehicle.consider(drawn, target);
    if (domain == Domain::surface || domain == Domain::subsurface) ship.consider(drawn, target);
  }

  const double range_m = (shot.eye - shot.target).length();
  Ground ground{.colour = {0.27F, 0.26F, 0.17F},
                .grid_m = std::pow(10, std::max(1.0, std::round(std::log10(range_m / 8)))),
                .visibility_m = std::max(3000.0, 12 * range_m)};
  const DrawnEntity* grounded = (vehicle.distance_m < ship.distance_m ? vehicle : ship).drawn;
  if (grounded) ground.height_m = base_height_m(*grounded, frame);
  if (any.drawn) ground.height_m = std::min(ground.height_m, base_height_m(*any.drawn, frame));

  if (ship.drawn) ground.shore = {0, 0, 1};
  if (ship.drawn && vehicle.drawn) {
    part(*vehicle.drawn, *ship.drawn);
    const osg::Vec3d point = frame.to_local(shore_->point);
    const osg::Vec3d seaward = frame.to_local(shore_->point + shore_->seaward) - point;
    ground.shore = {seaward.x(), seaward.y(), -seaward.x() * point.x() - seaward.y() * point.y()};
  }
  return ground;
}

void Landscape::part(const DrawnEntity& vehicle, const DrawnEntity& ship) {
  const auto offshore_m = [&](const DrawnEntity& drawn) {
    return glm::dot(drawn.origin() - shore_->point, shore_->seaward);
  };
  if (shore_ && offshore_m(vehicle) < -vehicle.radius_m() && offshore_m(ship) > ship.radius_m()) {
    return;
  }
  const glm::dvec3 across = ship.origin() - vehicle.origin();
  shore_ = {.point = vehicle.origin() + 0.35 * across,
            .seaward = across / std::max(glm::length(across), 1e-3)};
}

}  // namespace repnet::ig

#include "view/landscape.hpp"

#include <algorithm>
#include <cmath>

namespace repnet::ig {
namespace {

constexpr double reach_m = 30'000;

struct Nearest {
  const Sighting* sighting = nullptr;
  double distance_m = reach_m;

  void consider(const Sighting& other, const glm::dvec3& from) {
    const double other_m = glm::distance(other.origin(), from);
    if (other_m < distance_m) *this = {&other, other_m};
  }
};

/// A ship's origin is on its waterline. Anything else rests on its lowest point.
double base_height_m(const Sighting& sighting, const LocalFrame& frame) {
  const double origin_m = frame.to_local(sighting.origin()).z();
  return sighting.domain() == Domain::surface ? origin_m : origin_m + sighting.bounds.min.y;
}

}  // namespace

Ground Landscape::fit(std::span<const Sighting> sightings, const LocalFrame& frame,
                      const Shot& shot) {
  const glm::dvec3 target = frame.to_world(shot.target);
  Nearest any;
  Nearest vehicle;
  Nearest ship;
  for (const Sighting& sighting : sightings) {
    const Domain domain = sighting.domain();
    any.consider(sighting, target);
    if (domain == Domain::land) vehicle.consider(sighting, target);
    if (domain == Domain::surface || domain == Domain::subsurface) ship.consider(sighting, target);
  }

  const double range_m = (shot.eye - shot.target).length();
  Ground ground{.colour = {0.27F, 0.26F, 0.17F},
                .grid_m = std::pow(10, std::max(1.0, std::round(std::log10(range_m / 8)))),
                .visibility_m = std::max(3000.0, 12 * range_m)};
  const Sighting* grounded = (vehicle.distance_m < ship.distance_m ? vehicle : ship).sighting;
  if (grounded) ground.height_m = base_height_m(*grounded, frame);
  if (any.sighting)
    ground.height_m = std::min(ground.height_m, base_height_m(*any.sighting, frame));

  if (ship.sighting) ground.shore = {0, 0, 1};
  if (ship.sighting && vehicle.sighting) {
    part(*vehicle.sighting, *ship.sighting);
    const osg::Vec3d point = frame.to_local(shore_->point);
    const osg::Vec3d seaward = frame.to_local(shore_->point + shore_->seaward) - point;
    ground.shore = {seaward.x(), seaward.y(), -seaward.x() * point.x() - seaward.y() * point.y()};
  }
  return ground;
}

void Landscape::part(const Sighting& vehicle, const Sighting& ship) {
  const auto offshore_m = [&](const Sighting& sighting) {
    return glm::dot(sighting.origin() - shore_->point, shore_->seaward);
  };
  if (shore_ && offshore_m(vehicle) < -vehicle.radius_m() && offshore_m(ship) > ship.radius_m()) {
    return;
  }
  const glm::dvec3 across = ship.origin() - vehicle.origin();
  shore_ = {.point = vehicle.origin() + 0.35 * across,
            .seaward = across / std::max(glm::length(across), 1e-3)};
}

}  // namespace repnet::ig

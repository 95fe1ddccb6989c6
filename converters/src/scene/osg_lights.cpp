#include "scene/osg_lights.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

namespace repnet::convert {
namespace {

/// False if no cone can stand for the sector.
bool take_sector(const osgSim::Sector& sector, Light& light) {
  if (const auto* lobe = dynamic_cast<const osgSim::DirectionalSector*>(&sector)) {
    light.place.direction = glm::make_vec3(lobe->getDirection().ptr());
    light.cone_deg = glm::degrees(std::max(lobe->getHorizLobeAngle(), lobe->getVertLobeAngle()));
  } else if (const auto* cone = dynamic_cast<const osgSim::ConeSector*>(&sector)) {
    light.place.direction = glm::make_vec3(cone->getAxis().ptr());
    light.cone_deg = 2 * glm::degrees(cone->getAngle());
  }
  return light.cone_deg != Light{}.cone_deg;
}

/// The first flash gives the phase, and all of them together the length. Returns how many there
/// are.
int take_flashing(const osgSim::BlinkSequence& blinks, Light& light) {
  int flashes = 0;
  for (int i = 0; i < blinks.getNumPulses(); ++i) {
    double length_s = 0;
    osg::Vec4 colour;
    blinks.getPulse(i, length_s, colour);
    if (colour.a() > 0 && std::max({colour.r(), colour.g(), colour.b()}) > 0) {
      if (flashes++ == 0)
        light.phase_s = light.period_s + static_cast<float>(blinks.getPhaseShift());
      light.flash_s += static_cast<float>(length_s);
    }
    light.period_s += static_cast<float>(length_s);
  }
  return flashes;
}

}  // namespace

void add_light_points(const osgSim::LightPointNode& source, Node& node) {
  for (const osgSim::LightPoint& point : source.getLightPointList()) {
    Light light{.place = {.position = glm::make_vec3(point._position.ptr())},
                .colour = linear_colour(glm::make_vec4(point._color.ptr()))};
    // OpenFlight's intensity is a share of the usual.
    light.intensity_cd *= std::max(point._intensity, 0.0F);
    if (point._sector && !take_sector(*point._sector, light))
      node.dropped.emplace_back("the sector of a light point");
    if (point._blinkSequence && take_flashing(*point._blinkSequence, light) > 1)
      node.dropped.emplace_back("the rhythm of a light point");
    node.lights.push_back({light, node.comment});
  }
}

}  // namespace repnet::convert

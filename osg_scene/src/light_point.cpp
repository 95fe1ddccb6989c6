#include "light_point.hpp"

#include <algorithm>
#include <cmath>

#include "repnet/scene/axes.hpp"
#include "repnet/scene/colour.hpp"

namespace repnet::scene {

osg::ref_ptr<osgSim::LightPointNode> make_light_point(const Light& light) {
  const glm::vec3 colour = glm::clamp(light.colour, 0.0F, 1.0F);
  osgSim::LightPoint point{to_osg(light.place.position),
                           {to_srgb(colour.r), to_srgb(colour.g), to_srgb(colour.b), 1}};
  // OpenFlight's intensity is a share of the usual.
  point._intensity = std::min(light.intensity_cd / Light{}.intensity_cd, 1.0F);
  point._radius = light.size_m / 2;
  if (light.cone_deg < 360) {
    point._sector = new osgSim::ConeSector{to_osg(light.place.direction),
                                           osg::DegreesToRadians(light.cone_deg / 2)};
  }
  if (light.period_s > 0) {
    const double lit_s = std::min(light.flash_s, light.period_s);
    point._blinkSequence = new osgSim::BlinkSequence;
    point._blinkSequence->addPulse(light.period_s - lit_s, {0, 0, 0, 0});
    point._blinkSequence->addPulse(lit_s, point._color);
    point._blinkSequence->setPhaseShift(std::fmod(light.phase_s + lit_s, light.period_s));
  }

  osg::ref_ptr<osgSim::LightPointNode> node = new osgSim::LightPointNode;
  node->setName(light.name);
  node->setMinPixelSize(1);  // It is seen however small the vehicle is on screen.
  node->addLightPoint(point);
  return node;
}

}  // namespace repnet::scene

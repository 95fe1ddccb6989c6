#include "light_renderer.hpp"

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <osg/BlendFunc>
#include <osg/Depth>
#include <osg/Geometry>

#include "pictures.hpp"
#include "quads.hpp"
#include "repnet/level_choice.hpp"
#include "repnet/scene/axes.hpp"
#include "shaders.hpp"
#include "uniforms.hpp"

namespace repnet::ig {
namespace {

// The least light at the eye that shows, and the light that makes a white surface white.
constexpr double faintest_lux_by_night = 1e-8;
constexpr double faintest_lux_by_day = 1e-5;
constexpr double white_lux_by_night = 40;
constexpr double white_lux_by_day = 20'000;

/// A bright core in a faint glow.
Image make_halo() {
  constexpr std::uint32_t side = 32;
  Image halo = filled(side, side, {255, 255, 255, 0});
  for (std::uint32_t i = 0; i < side * side; ++i) {
    const double out = glm::length((glm::dvec2{i % side, i / side} + 0.5) * (2.0 / side) - 1.0);
    const double core = 1 - glm::smoothstep(0.25, 0.55, out);
    halo.rgba[4 * i + 3] = static_cast<std::uint8_t>(
        255 * std::max(core, 0.45 * (1 - glm::smoothstep(0.2, 1.0, out))));
  }
  return halo;
}

/// The share of its intensity that a light sends at this angle. Some spills from a beam's lens.
double share_at(const Light& light, double off_axis_deg) {
  if (light.cone_deg >= 360) return 1;
  const double half = light.cone_deg / 2;
  const double spill = light.is_beam && off_axis_deg < 85 ? 0.002 : 0;
  return std::max(spill, 1 - glm::smoothstep(0.9 * half, half + 0.01, off_axis_deg));
}

}  // namespace

LightRenderer::LightRenderer(osg::Group& root)
    : scene_{root.getOrCreateStateSet()}, halo_{std::make_shared<const Image>(make_halo())} {
  constexpr GLenum depth_clamp = 0x864F;  // GL_DEPTH_CLAMP, which OSG 3.6 does not name.
  osg::StateSet& state = *points_->getOrCreateStateSet();
  state.setAttribute(particle_program());
  state.setTextureAttribute(0, textures_.of(halo_));
  state.setAttributeAndModes(new osg::BlendFunc{GL_SRC_ALPHA, GL_ONE, GL_ZERO, GL_ONE});
  state.setAttribute(new osg::Depth{osg::Depth::LEQUAL, 0, 1, false});
  state.setMode(depth_clamp, osg::StateAttribute::ON);
  state.setRenderBinDetails(12, "TraversalOrderBin");  // After smoke.
  root.addChild(points_);
  scene_->addUniform(new osg::Uniform{osg::Uniform::FLOAT_VEC4, "beam_source", most_beams});
  for (const char* name : {"beam_axis", "beam_light"})
    scene_->addUniform(new osg::Uniform{osg::Uniform::FLOAT_VEC3, name, most_beams});
}

void LightRenderer::add(std::span<const LitLight> lights, const osg::Matrixd& placement) {
  for (const auto& [light, position, direction] : lights) {
    if (light->is_covert) continue;
    lamps_.push_back({light, osg::Vec3d{scene::to_osg(position)} * placement,
                      osg::Matrixd::transform3x3(osg::Vec3d{scene::to_osg(direction)}, placement)});
  }
}

void LightRenderer::show(const CameraPose& shot, double pixels) {
  if (shot.band != Band::visual) lamps_.clear();
  points_->removeChildren(0, points_->getNumChildren());
  if (!lamps_.empty()) points_->addChild(make_points(shot, pixels));
  aim_beams(shot);
  lamps_.clear();
}

osg::ref_ptr<osg::Geometry> LightRenderer::make_points(const CameraPose& shot,
                                                       double pixels) const {
  const osg::Matrixd camera =
      osg::Matrixd::inverse(osg::Matrixd::lookAt(shot.eye, shot.target, shot.up));
  const osg::ref_ptr<osg::Vec3Array> corners = new osg::Vec3Array;
  const osg::ref_ptr<osg::Vec2Array> uvs = new osg::Vec2Array;
  const osg::ref_ptr<osg::Vec4Array> colours = new osg::Vec4Array{osg::Array::BIND_PER_VERTEX};
  for (const auto& [light, position, direction] : lamps_) {
    osg::Vec3d to_eye = shot.eye - position;
    const double range_m = to_eye.normalize();
    const double lux =
        light->intensity_cd / (range_m * range_m) *
        share_at(*light, glm::degrees(std::acos(std::clamp(to_eye * direction, -1.0, 1.0))));
    // The eye goes by powers of ten, and sees a brighter point as a larger one.
    const double decades =
        std::log10(lux / (shot.night ? faintest_lux_by_night : faintest_lux_by_day));
    if (!(decades > 0)) continue;
    const double pixel_m = pixel_size_m({shot.field_of_view_deg, pixels}, range_m);
    const double radius_m = std::max(light->size_m * (shot.night ? 1.2 : 0.7),
                                     pixel_m * (1.5 + 0.4 * std::min(decades, 10.0)));
    const glm::vec3 colour = glm::convertLinearToSRGB(glm::min(light->colour, 1.0F));
    // In front of its own lens and housing.
    const osg::Vec3d centre = position + to_eye * std::min(radius_m + 0.1, range_m / 2);
    for (const osg::Vec2f uv : {osg::Vec2f{0, 0}, {1, 0}, {1, 1}, {0, 1}}) {
      corners->push_back(centre +
                         osg::Matrixd::transform3x3(
                             osg::Vec3d{2 * uv.x() - 1, 2 * uv.y() - 1, 0} * radius_m, camera));
      uvs->push_back(uv);
      colours->push_back(
          {colour.r, colour.g, colour.b, static_cast<float>(std::min(decades / 1.5, 1.0))});
    }
  }

  return make_quads(corners, uvs, colours);
}

void LightRenderer::aim_beams(const CameraPose& shot) {
  std::erase_if(lamps_, [](const Lamp& lamp) { return !lamp.light->is_beam; });
  std::ranges::sort(lamps_, {},
                    [&](const Lamp& lamp) { return (lamp.position - shot.target).length2(); });
  const auto count = static_cast<unsigned>(std::min<std::size_t>(lamps_.size(), most_beams));
  const osg::Matrixd view = osg::Matrixd::lookAt(shot.eye, shot.target, shot.up);
  for (unsigned i = 0; i < count; ++i) {
    const auto& [light, position, direction] = lamps_[i];
    const glm::vec3 shine =
        light->colour * static_cast<float>(light->intensity_cd /
                                           (shot.night ? white_lux_by_night : white_lux_by_day));
    scene_->getUniform("beam_source")
        ->setElement(
            i, osg::Vec4f{position * view,
                          std::cos(glm::radians(std::clamp(light->cone_deg, 1.0F, 360.0F) / 2))});
    scene_->getUniform("beam_axis")
        ->setElement(i, osg::Vec3f{osg::Matrixd::transform3x3(direction, view)});
    scene_->getUniform("beam_light")->setElement(i, osg::Vec3f{shine.r, shine.g, shine.b});
  }
  set_uniform(*scene_, "beam_count", static_cast<int>(count));
}

}  // namespace repnet::ig

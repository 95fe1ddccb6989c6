#include "view/particle_renderer.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/color_space.hpp>
#include <osg/BlendFunc>
#include <osg/Depth>

#include "quads.hpp"
#include "shaders.hpp"

namespace repnet::ig {
namespace {

constexpr std::size_t max_effects = 400;  // The nearest. Each is up to 24 particles.
constexpr GLenum depth_clamp = 0x864F;    // GL_DEPTH_CLAMP: the near and far planes fit vehicles.
constexpr glm::vec3 soot{0.05F, 0.045F, 0.04F};

struct Particle {
  osg::Vec3d centre;
  double size_m = 1;
  double opacity = 1;
  double glow = 0;  ///< 1 as it comes out, and 0 once it has cooled.
  double spin = 0;  ///< Radians.
};

/// The same few numbers from -1 to 1, for each particle.
osg::Vec3d scatter(int particle) {
  const auto wave = [&](double step) { return 2 * std::fmod(0.5 + step * particle, 1) - 1; };
  return {wave(0.8191725), wave(0.6710436), wave(0.5497005)};  // Roberts's even sequence.
}

/// One effect, in the scene's axes.
struct Emitter {
  const Effect& effect;
  osg::Vec3d position;
  osg::Vec3d direction;
  osg::Vec3d velocity;

  /// A cone of flame, or a streak behind a round.
  void add_line(double length_m, double life, std::vector<Particle>& particles) const {
    constexpr int count = 12;
    for (int i = 0; i < count; ++i) {
      const double along = static_cast<double>(i) / count;
      const double girth = length_m > 0 ? 0.2 + 0.6 * std::sin(2.6 * along) : 1 - along / 2;
      particles.push_back({position + direction * (length_m * along), effect.size_m * girth,
                           1 - life * life, 1 - 0.3 * along, 3 * scatter(i).x()});
    }
  }

  /// A ball of fire that swells, rises and turns to smoke.
  void add_burst(double life, std::vector<Particle>& particles) const {
    const double reach = effect.size_m * (0.1 + 0.35 * std::sqrt(life));
    for (int i = 0; i < 16; ++i) {
      const osg::Vec3d way = scatter(i);
      particles.push_back(
          {position + osg::Vec3d{way.x(), way.y(), std::abs(way.z()) + life} * reach, 2 * reach,
           1 - life * life, std::max(0.0, 1 - life * (2 + way.x())), 3 * way.y()});
    }
  }

  /// Particles that rise, and stay behind as the vehicle moves on. `turns` counts their lifetimes.
  void add_plume(double turns, bool lasts, std::vector<Particle>& particles) const {
    constexpr int count = 24;
    const bool is_flame = effect.kind == "flame";
    const double rise = effect.kind == "dust" ? 0.5 : is_flame ? 1.8 : 4;
    for (int i = 0; i < count; ++i) {
      const double life =
          lasts ? std::fmod(turns + static_cast<double>(i) / count, 1) : turns * (i + 1) / count;
      const osg::Vec3d way = scatter(i);
      const double spread = is_flame ? 0.45 * (1 - life) : 0.15 + 0.4 * life;
      const osg::Vec3d offset = way * spread + osg::Vec3d{0, 0, rise * life};
      const double fade = std::min(1.0, 8 * life) * (1 - (lasts ? life : turns));
      particles.push_back(
          {position + offset * effect.size_m - velocity * (life * effect.duration_s),
           effect.size_m * (is_flame ? 1.1 - 0.6 * life : 0.5 + 1.5 * life),
           fade * (effect.kind == "dust" ? 0.45 : 0.9), 1 - life * life, 3 * way.z() + life});
    }
  }
};

std::vector<Particle> particles_of(const LiveEffect& live, const LocalFrame& frame, Time now) {
  const Effect& effect = *live.effect;
  const osg::Vec3d position = frame.to_local(live.position);
  const Emitter emitter{effect, position, frame.to_local(live.position + live.direction) - position,
                        frame.to_local(live.position + live.velocity) - position};
  const bool lasts = effect.trigger == Effect::Trigger::appearance;
  const double turns =
      (lasts ? to_seconds(now.time_since_epoch()) : live.age_s) / effect.duration_s;
  const double life = std::fmod(turns, 1);
  std::vector<Particle> particles;
  if (effect.kind == "flash") {
    emitter.add_line(effect.size_m, life, particles);
  } else if (effect.kind == "tracer") {
    emitter.add_line(-std::min(6.0 * effect.size_m, emitter.velocity.length() * live.age_s), 0,
                     particles);
  } else if (effect.kind == "impact") {
    emitter.add_burst(life, particles);
  } else {
    emitter.add_plume(turns, lasts, particles);
  }
  return particles;
}

osg::Vec4f colour_of(const Particle& particle, const Effect& effect, const CameraPose& shot,
                     const Imager& imager) {
  constexpr double red_heat_k = 800;
  const bool is_alight = effect.temperature_k >= red_heat_k;
  if (shot.band == Band::visual) {
    const auto glow = static_cast<float>(is_alight ? particle.glow : 1);
    const float core = is_alight ? 0.3F * std::pow(glow, 6.0F) : 0;  // The hottest part is paler.
    const float lighting = shot.night ? 0.03F : 1;
    const glm::vec3 linear =
        glm::mix(soot * lighting, effect.colour * (is_alight ? 1 : lighting), glow) +
        core * glm::vec3{1, 1, 0.4F};
    const glm::vec3 shown = glm::convertLinearToSRGB(glm::clamp(linear, 0.0F, 1.0F));
    return {shown.r, shown.g, shown.b, static_cast<float>(particle.opacity)};
  }
  const double air_k = imager.weather().air_k;
  const double kelvin =
      effect.temperature_k > 0 ? std::lerp(air_k, effect.temperature_k, particle.glow) : air_k;
  const float grey = imager.shade(imager.leaving(kelvin, 1), (particle.centre - shot.eye).length());
  // Infrared sees through smoke and dust far better than the eye does.
  return {grey, grey, grey, static_cast<float>(particle.opacity * (is_alight ? 1 : 0.25))};
}

/// White, with a soft and uneven edge.
Image make_cloud() {
  constexpr std::uint32_t side = 64;
  Image cloud = filled(side, side, {255, 255, 255, 0});
  for (std::uint32_t i = 0; i < side * side; ++i) {
    const glm::dvec2 at = (glm::dvec2{i % side, i / side} + 0.5) * (2.0 / side) - 1.0;
    const double lumps =
        0.85 + 0.15 * std::sin(7 * at.x + 3 * at.y) * std::sin(8 * at.y - 2 * at.x);
    cloud.rgba[4 * i + 3] =
        static_cast<std::uint8_t>(255 * glm::smoothstep(0.0, 0.8, 1 - glm::length(at) / lumps));
  }
  return cloud;
}

osg::ref_ptr<osg::Geometry> make_squares(std::vector<Particle> particles, const Effect& effect,
                                         const CameraPose& shot, const Imager& imager) {
  std::ranges::sort(particles, std::greater{}, [&](const Particle& particle) {
    return (particle.centre - shot.eye).length2();
  });
  const osg::Matrixd camera =
      osg::Matrixd::inverse(osg::Matrixd::lookAt(shot.eye, shot.target, shot.up));
  const osg::ref_ptr<osg::Vec3Array> corners = new osg::Vec3Array;
  const osg::ref_ptr<osg::Vec2Array> uvs = new osg::Vec2Array;
  const osg::ref_ptr<osg::Vec4Array> colours = new osg::Vec4Array{osg::Array::BIND_PER_VERTEX};
  for (const Particle& particle : particles) {
    const osg::Matrixd facing = osg::Matrixd::rotate(particle.spin, osg::Z_AXIS) * camera;
    const osg::Vec4f colour = colour_of(particle, effect, shot, imager);
    for (const osg::Vec2f uv : {osg::Vec2f{0, 0}, {1, 0}, {1, 1}, {0, 1}}) {
      const osg::Vec3d offset{uv.x() - 0.5, uv.y() - 0.5, 0};
      corners->push_back(particle.centre +
                         osg::Matrixd::transform3x3(offset * particle.size_m, facing));
      uvs->push_back(uv);
      colours->push_back(colour);
    }
  }
  return make_quads(corners, uvs, colours);
}

}  // namespace

ParticleRenderer::ParticleRenderer(osg::Group& root)
    : cloud_{std::make_shared<const Image>(make_cloud())} {
  osg::StateSet& state = *batches_->getOrCreateStateSet();
  state.setAttribute(particle_program());
  state.setAttributeAndModes(
      new osg::BlendFunc{GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE});
  state.setAttribute(new osg::Depth{osg::Depth::LEQUAL, 0, 1, false});
  state.setMode(depth_clamp, osg::StateAttribute::ON);
  state.setRenderBinDetails(11, "TraversalOrderBin");  // After glass.
  root.addChild(batches_);
}

void ParticleRenderer::show(std::span<const LiveEffect> effects, const LocalFrame& frame,
                            const CameraPose& shot, const Imager& imager, Time now) {
  const glm::dvec3 eye = frame.to_world(shot.eye);
  std::vector<const LiveEffect*> order;
  order.reserve(effects.size());
  for (const LiveEffect& live : effects) order.push_back(&live);
  std::ranges::stable_sort(order, std::greater{}, [&](const LiveEffect* live) {
    return glm::distance(live->position, eye);
  });

  batches_->removeChildren(0, batches_->getNumChildren());
  for (const LiveEffect* live : std::span{order}.last(std::min(order.size(), max_effects))) {
    const auto own = live->assets ? live->assets->image(live->effect->texture) : nullptr;
    const auto squares = make_squares(particles_of(*live, frame, now), *live->effect, shot, imager);
    squares->getOrCreateStateSet()->setTextureAttribute(0, textures_.of(own ? own : cloud_));
    batches_->addChild(squares);
  }
}

}  // namespace repnet::ig

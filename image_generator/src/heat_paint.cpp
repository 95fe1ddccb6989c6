#include "heat_paint.hpp"

#include <algorithm>

#include "repnet/scene/axes.hpp"
#include "uniforms.hpp"

namespace repnet::ig {
namespace {

// The shader's arrays have these sizes. Zones, boxes and masks beyond them are not shown.
constexpr unsigned max_zones = 64;
constexpr unsigned max_boxes = 8;
constexpr unsigned max_masks = 4;
constexpr int first_mask_unit = 3;

/// A vendor's skin runs from the air's temperature, for black, to this much above it, for white.
constexpr double skin_span_k = 60;

osg::Uniform& array_of(osg::StateSet& state, const char* name, osg::Uniform::Type type,
                       unsigned size) {
  return *state.getOrCreateUniform(name, type, size);
}

osg::Vec4f masks_over(const Material& material, std::span<const Zone> zones) {
  osg::Vec4f covers;
  unsigned slot = 0;
  for (const Zone& zone : zones) {
    if (!zone.mask || slot == max_masks) continue;
    covers[slot++] = infrared::is_under_mask(material, zone) ? 1 : 0;
  }
  return covers;
}

void set_box(osg::StateSet& state, unsigned slot, const Bounds& box, float radiance) {
  constexpr float least_m = 0.001F;
  const osg::Vec3f size = scene::to_osg(glm::max(box.size(), least_m));
  array_of(state, "box_centres", osg::Uniform::FLOAT_VEC4, max_boxes)
      .setElement(slot, osg::Vec4f{scene::to_osg(box.centre()), radiance});
  array_of(state, "box_sizes", osg::Uniform::FLOAT_VEC3, max_boxes).setElement(slot, size);
}

}  // namespace

const char* const heat_paint_shader = R"(
uniform bool infrared_skin;
uniform vec2 body_radiance;  // In shade and in full sun; or of a skin's black and white.
uniform int zone;
uniform float zone_radiance[64];
uniform bool on_hull;
uniform int box_count;
uniform vec4 box_centres[8];  // With the radiance.
uniform vec3 box_sizes[8];
uniform vec4 under_masks;
uniform vec4 masks_at_hand;
uniform vec4 mask_radiance;
uniform sampler2D mask0, mask1, mask2, mask3;
varying vec3 at_rest;

// Radiance is nearly exponential in temperature, so this is a blend of temperatures.
float blend(float from, float to, float share) {
  return share <= 0.0 ? from : from * pow(to / from, share);
}

float whiteness(vec4 texel) { return luminance(texel.rgb) * texel.a; }

float leaving_radiance(vec3 colour, float sunlit) {
  float lightness = pow(clamp(luminance(colour), 0.0, 1.0), 1.0 / 2.2);
  float radiance = blend(body_radiance.x, body_radiance.y,
                         infrared_skin ? lightness : (1.0 - lightness) * sunlit);
  if (zone >= 0) radiance = zone_radiance[zone];
  for (int i = 0; on_hull && i < box_count; ++i) {
    vec3 inside = 1.0 - smoothstep(0.4, 0.6, abs((at_rest - box_centres[i].xyz) / box_sizes[i]));
    radiance = blend(radiance, box_centres[i].w, inside.x * inside.y * inside.z);
  }
  vec4 shares = under_masks * masks_at_hand;
  if (shares == vec4(0.0)) return radiance;
  shares *= vec4(whiteness(texture2D(mask0, uv)), whiteness(texture2D(mask1, uv)),
                 whiteness(texture2D(mask2, uv)), whiteness(texture2D(mask3, uv)));
  for (int i = 0; i < 4; ++i) radiance = blend(radiance, mask_radiance[i], shares[i]);
  return radiance;
}
)";

void set_heat_paint_defaults(osg::StateSet& root) {
  set_uniform(root, "zone", -1);
  set_uniform(root, "on_hull", false);
  set_uniform(root, "under_masks", osg::Vec4f{});
  for (int i = 0; i < int{max_masks}; ++i)
    set_uniform(root, "mask" + std::to_string(i), first_mask_unit + i);
}

std::vector<Zone> zones_shown(const Description& description, bool is_infrared_skin) {
  return is_infrared_skin ? description.zones : infrared::zones_of(description);
}

void label_zones(const scene::Shape& shape, const Model& model, std::span<const Zone> zones) {
  if (const auto hull = shape.find(std::nullopt); hull != shape.end()) {
    set_uniform(*hull->second->getOrCreateStateSet(), "on_hull", true);
  }
  std::map<std::optional<PartIndex>, unsigned> drawn;
  for (const Primitive& primitive : model.mesh->primitives) {
    if (primitive.indices.empty()) continue;
    osg::Drawable& drawable = *shape.at(primitive.part)->getDrawable(drawn[primitive.part]++);
    const std::optional<ZoneIndex> zone = infrared::zone_of(primitive, zones);
    const osg::Vec4f masks = masks_over(model.mesh->materials[primitive.material], zones);
    if (!zone && masks == osg::Vec4f{}) continue;
    // Primitives of one material share their state.
    drawable.setStateSet(new osg::StateSet{*drawable.getStateSet(), osg::CopyOp::SHALLOW_COPY});
    set_uniform(*drawable.getStateSet(), "zone",
                zone && at(*zone) < max_zones ? static_cast<int>(*zone) : -1);
    set_uniform(*drawable.getStateSet(), "under_masks", masks);
  }
}

double paint_heat(osg::StateSet& state, const Heat& heat, const Imager& imager,
                  TextureCache& masks) {
  static const Zone body = infrared::body_zone();
  constexpr double least_radiance = 1e-9;  // The shader divides by it.
  float brightest = 0;
  const auto radiance_of = [&](double kelvin, double emissivity) {
    const auto radiance =
        static_cast<float>(std::max(imager.leaving(kelvin, emissivity), least_radiance));
    brightest = std::max(brightest, radiance);
    return radiance;
  };

  const infrared::Weather& weather = imager.weather();
  const double shaded_k =
      infrared::steady_temperature_k(body.heating, heat.activity, {weather.air_k, 0});
  const double sunlit_k = infrared::steady_temperature_k(body.heating, heat.activity, weather);
  set_uniform(state, "body_radiance",
              heat.is_infrared_skin ? osg::Vec2f{radiance_of(weather.air_k, 1),
                                                 radiance_of(weather.air_k + skin_span_k, 1)}
                                    : osg::Vec2f{radiance_of(shaded_k, body.emissivity),
                                                 radiance_of(sunlit_k, body.emissivity)});

  osg::Uniform& zones = array_of(state, "zone_radiance", osg::Uniform::FLOAT, max_zones);
  unsigned boxes = 0;
  unsigned mask_slot = 0;
  osg::Vec4f masks_at_hand;
  osg::Vec4f mask_radiance;
  for (unsigned i = 0; i < std::min<std::size_t>(heat.zones.size(), max_zones); ++i) {
    const Zone& zone = heat.zones[i];
    const float radiance = radiance_of(heat.kelvin[i], zone.emissivity);
    zones.setElement(i, radiance);
    if (zone.box && boxes < max_boxes) set_box(state, boxes++, *zone.box, radiance);
    if (!zone.mask || mask_slot == max_masks) continue;
    if (const auto mask = heat.assets != nullptr ? heat.assets->image(zone.mask) : nullptr) {
      state.setTextureAttribute(first_mask_unit + mask_slot, masks.of(mask));
      masks_at_hand[mask_slot] = 1;
    }
    mask_radiance[mask_slot++] = radiance;
  }
  set_uniform(state, "box_count", static_cast<int>(boxes));
  set_uniform(state, "masks_at_hand", masks_at_hand);
  set_uniform(state, "mask_radiance", mask_radiance);
  return brightest;
}

}  // namespace repnet::ig

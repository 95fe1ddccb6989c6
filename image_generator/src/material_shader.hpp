#pragma once

namespace repnet::ig {

/// GLSL for `vec3 visible_light(colour, normal, to_eye)`, by the uniforms and defines that
/// scene::ShapeBuilder sets. Each set of defines is a program of its own, so a plain material pays
/// for no map.
inline constexpr const char* material_shader = R"(
#pragma import_defines(HAS_normal, HAS_occlusion, HAS_metallicRoughness, HAS_emissive)
#pragma import_defines(HAS_clearcoat, LAYERED, UNLIT)

uniform vec3 emissive;
uniform float emissive_strength;
uniform float metallic;
uniform float roughness;
varying vec3 point;
varying vec2 second_uv;

vec2 placed(mat3 transform, int set) { return (transform * vec3(set == 0 ? uv : second_uv, 1.0)).xy; }

#ifdef HAS_normal
uniform sampler2D normal_map;
uniform vec3 normal_factor;
uniform int normal_uv_set;
uniform mat3 normal_transform;

// The tangents are the directions in which the map's coordinates grow across this pixel.
vec3 bent(vec3 normal) {
  vec2 at = placed(normal_transform, normal_uv_set);
  vec3 texel = (texture2D(normal_map, at).xyz * 2.0 - 1.0) * vec3(normal_factor.xx, 1.0);
  vec3 along_x = cross(dFdy(point), normal);
  vec3 along_y = cross(normal, dFdx(point));
  vec3 tangent = along_x * dFdx(at.x) + along_y * dFdy(at.x);
  vec3 bitangent = along_x * dFdx(at.y) + along_y * dFdy(at.y);
  if (min(length(tangent), length(bitangent)) < 1e-18) return normal;
  vec3 across = texel.x * normalize(tangent) + texel.y * normalize(bitangent);
  return normalize((gl_FrontFacing ? across : -across) + texel.z * normal);
}
#else
vec3 bent(vec3 normal) { return normal; }
#endif

#ifdef HAS_occlusion
uniform sampler2D occlusion_map;
uniform vec3 occlusion_factor;
uniform int occlusion_uv_set;
uniform mat3 occlusion_transform;
float openness() {
  float texel = texture2D(occlusion_map, placed(occlusion_transform, occlusion_uv_set)).r;
  return mix(1.0, texel, occlusion_factor.x);
}
#else
float openness() { return 1.0; }
#endif

#ifdef HAS_metallicRoughness
uniform sampler2D metallicRoughness_map;
uniform vec3 metallicRoughness_factor;
uniform int metallicRoughness_uv_set;
uniform mat3 metallicRoughness_transform;
vec2 finish() {
  vec2 at = placed(metallicRoughness_transform, metallicRoughness_uv_set);
  return texture2D(metallicRoughness_map, at).bg * metallicRoughness_factor.xy;
}
#else
vec2 finish() { return vec2(metallic, roughness); }
#endif

#ifdef HAS_emissive
uniform sampler2D emissive_map;
uniform vec3 emissive_factor;
uniform int emissive_uv_set;
uniform mat3 emissive_transform;
vec3 glow() {
  return emissive_factor * texture2D(emissive_map, placed(emissive_transform, emissive_uv_set)).rgb;
}
#else
// Legacy models expect the fixed pipeline, in which the texture tints emission too.
vec3 glow() { return textured ? emissive * texture2D(skin, uv).rgb : emissive; }
#endif

vec3 ambient(vec3 direction) { return mix(groundlight, skylight, 0.5 + 0.5 * dot(direction, up)); }

// Lambert, with a GGX highlight under Kelemen's visibility term and Schlick's Fresnel term.
// `reaching` is the share of the sun's light, and of the sky's, that comes here.
vec3 reflected(vec3 colour, vec2 surface, vec3 normal, vec3 to_eye, vec2 reaching) {
  vec3 matte = colour * (1.0 - surface.x);
  vec3 shine = mix(vec3(0.04), colour, surface.x);
  vec3 halfway = normalize(to_sun + to_eye);
  float spread = pow(max(surface.y, 0.15), 4.0);
  float aligned = max(dot(normal, halfway), 0.0);
  float lobe = spread / pow(aligned * aligned * (spread - 1.0) + 1.0, 2.0);
  float highlight = lobe / max(4.0 * pow(dot(to_sun, halfway), 2.0), 0.1);
  vec3 sun = sunlight * max(dot(normal, to_sun), 0.0) * reaching.x;

  float grazing = pow(1.0 - clamp(dot(normal, to_eye), 0.0, 1.0), 5.0);
  vec3 mirror = mix(shine, max(vec3(1.0 - surface.y), shine), grazing);
  vec3 sky = matte * ambient(normal) + mirror * ambient(reflect(-to_eye, normal));
  return sun * (matte + shine * highlight) + sky * reaching.y;
}

#ifdef LAYERED
uniform float clearcoat;
uniform float clearcoat_roughness;
uniform vec3 sheen_colour;
uniform float sheen_roughness;

#ifdef HAS_clearcoat
uniform sampler2D clearcoat_map;
uniform vec3 clearcoat_factor;
uniform int clearcoat_uv_set;
uniform mat3 clearcoat_transform;
float coat() {
  return clearcoat_factor.x * texture2D(clearcoat_map, placed(clearcoat_transform, clearcoat_uv_set)).r;
}
#else
float coat() { return clearcoat; }
#endif

// A coat is a second highlight, and a sheen is a glow towards the outline.
vec3 layers(vec3 normal, vec3 to_eye, vec2 reaching) {
  float rim = pow(1.0 - clamp(dot(normal, to_eye), 0.0, 1.0), 3.0 - 2.0 * sheen_roughness);
  vec3 falling = sunlight * max(dot(normal, to_sun), 0.0) * reaching.x + ambient(normal) * reaching.y;
  return coat() * reflected(vec3(0.0), vec2(0.0, clearcoat_roughness), normal, to_eye, reaching) +
         0.5 * sheen_colour * rim * falling;
}
#else
vec3 layers(vec3 normal, vec3 to_eye, vec2 reaching) { return vec3(0.0); }
#endif

vec3 visible_light(vec3 colour, vec3 normal, vec3 to_eye) {
#ifdef UNLIT
  return colour;
#else
  vec2 reaching = vec2(sun_reaching(point, normal), sky_reaching(point, normal, 4.5) * openness());
  return emissive_strength * glow() + reflected(colour, finish(), bent(normal), to_eye, reaching) +
         layers(normal, to_eye, reaching) + colour * lamplight(point, normal);
#endif
}
)";

}  // namespace repnet::ig

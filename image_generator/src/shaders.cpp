#include "shaders.hpp"

#include <initializer_list>
#include <string>

#include "heat_paint.hpp"
#include "material_shader.hpp"

// GLSL 1.20 is what every driver offers in the compatibility profile that OSG is built for.
// Lighting is worked in linear light and in the camera's axes, where numbers stay small.

namespace repnet::ig {
namespace {

constexpr const char* daylight = R"(
uniform vec3 up;
uniform vec3 to_sun;
uniform bool infrared;
uniform bool soft_shadows;
uniform sampler2DShadow sun_map;
uniform sampler2DShadow sky_map;
uniform mat4 to_sun_map;
uniform mat4 to_sky_map;
uniform float sun_texel_m;
uniform float sky_texel_m;

uniform bool night;
uniform int beam_count;
uniform vec4 beam_source[MOST_BEAMS];  // Its place, and the cosine of half its cone.
uniform vec3 beam_axis[MOST_BEAMS];
uniform vec3 beam_light[MOST_BEAMS];   // At one metre.

// A moonlit night, as an eye that is used to the dark sees it.
#define dimming (night ? vec3(0.022, 0.03, 0.05) : vec3(1.0))
#define sunlight (dimming * vec3(1.25, 1.17, 1.02))
#define skylight (dimming * vec3(0.56, 0.63, 0.76))
#define groundlight (dimming * vec3(0.33, 0.31, 0.27))
#define glare (night ? 0.3 * dimming : dimming)
#define haze (glare * vec3(0.70, 0.77, 0.85))

// Beams cast no shadows. Rough ground catches more of a grazing one than a plane would.
vec3 lamplight(vec3 point, vec3 normal) {
  vec3 sum = vec3(0.0);
  for (int i = 0; i < beam_count; ++i) {
    vec3 ray = point - beam_source[i].xyz;
    float square = dot(ray, ray) + 0.01;
    ray *= inversesqrt(square);
    float inside = smoothstep(beam_source[i].w, mix(beam_source[i].w, 1.0, 0.8), dot(ray, beam_axis[i]));
    sum += beam_light[i] * inside * sqrt(max(-dot(ray, normal), 0.0)) / (square + 25.0);
  }
  return sum;
}

float luminance(vec3 light) { return dot(light, vec3(0.2126, 0.7152, 0.0722)); }

// The share of a disc of the map that does not hide `point`. Each pixel turns the pattern of taps
// (by Jimenez's interleaved gradient noise), so that few are enough.
float unhidden(sampler2DShadow map, mat4 to_map, vec3 point, float radius) {
  vec3 at = (to_map * vec4(point, 1.0)).xyz;
  if (max(abs(at.x - 0.5), abs(at.y - 0.5)) > 0.5) return 1.0;
  float noise = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
  vec2 arm = radius * vec2(cos(6.2831853 * noise), sin(6.2831853 * noise));
  vec2 across = vec2(-arm.y, arm.x);
  float depth = min(at.z, 1.0);
  return 0.25 * (shadow2D(map, vec3(at.xy + arm, depth)).r +
                 shadow2D(map, vec3(at.xy - 0.8 * arm, depth)).r +
                 shadow2D(map, vec3(at.xy + 0.55 * across, depth)).r +
                 shadow2D(map, vec3(at.xy - 0.3 * across, depth)).r);
}

// Points are lifted off their surface by more than the disc's radius, lest it shade itself.
float sun_reaching(vec3 point, vec3 normal) {
  return unhidden(sun_map, to_sun_map, point + 3.5 * sun_texel_m * normal, 2.0 / SUN_MAP_SIDE);
}

float sky_reaching(vec3 point, vec3 normal, float lift) {
  if (!soft_shadows) return 1.0;
  vec3 lifted = point + lift * sky_texel_m * normal;
  return mix(0.45, 1.0, unhidden(sky_map, to_sky_map, lifted, 3.0 / SKY_MAP_SIDE));
}

// Highlights roll off above 0.8 instead of clipping. Then sRGB.
vec3 to_display(vec3 light) {
  vec3 excess = max(light - 0.8, 0.0);
  light = clamp(light, 0.0, 0.8) + 0.2 * excess / (excess + 0.2);
  return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}
)";

constexpr const char* surface = R"(
uniform sampler2D skin;
uniform bool textured;
uniform float alpha_cutoff;
uniform bool afloat;
varying float height;
varying vec4 tint;
varying vec2 uv;

vec4 surface_colour() {
  if (afloat && height < 0.0) discard;
  vec4 colour = textured ? tint * texture2D(skin, uv) : tint;
  return alpha_cutoff > 0.0 ? colour : vec4(colour.rgb, 1.0);
}
)";

constexpr const char* vehicle_vertex = R"(
varying vec3 point;
varying vec3 smooth_normal;
varying vec4 tint;
varying vec2 uv;
varying vec2 second_uv;
varying float height;
varying vec3 at_rest;
uniform vec2 uv_offset;

#pragma import_defines(SKINNED)
#ifdef SKINNED
uniform vec4 bone_rows[3 * 256];

vec4 row(int which) {
  ivec4 first = 3 * ivec4(gl_MultiTexCoord2 + 0.5) + which;
  return mat4(bone_rows[first.x], bone_rows[first.y], bone_rows[first.z], bone_rows[first.w]) * gl_MultiTexCoord3;
}

vec4 posed(vec4 vector) { return vec4(dot(row(0), vector), dot(row(1), vector), dot(row(2), vector), vector.w); }
#else
vec4 posed(vec4 vector) { return vector; }
#endif

void main() {
  vec4 vertex = posed(gl_Vertex);
  at_rest = gl_Vertex.xyz;
  height = gl_Vertex.z;
  point = (gl_ModelViewMatrix * vertex).xyz;
  smooth_normal = gl_NormalMatrix * posed(vec4(gl_Normal, 0.0)).xyz;
  tint = gl_Color;
  uv = gl_MultiTexCoord0.xy + uv_offset;
  second_uv = gl_MultiTexCoord1.xy;
  gl_Position = gl_ModelViewProjectionMatrix * vertex;
}
)";

constexpr const char* vehicle_fragment = R"(
varying vec3 smooth_normal;

void main() {
  vec4 colour = surface_colour();
  if (colour.a < alpha_cutoff) discard;
  vec3 to_eye = normalize(-point);
  vec3 normal = normalize(gl_FrontFacing ? smooth_normal : -smooth_normal);

  if (!infrared) {
    gl_FragColor = vec4(to_display(visible_light(colour.rgb, normal, to_eye)), colour.a);
    return;
  }
  // Glass is opaque to infrared. What a texture cuts away is not there at all.
  if (colour.a < 0.5 * tint.a) discard;
  float sunlit = 0.15 + 0.15 * dot(normal, up) +
                 0.7 * max(dot(normal, to_sun), 0.0) * sun_reaching(point, normal);
  float leaving = leaving_radiance(emissive + colour.rgb, sunlit);
  gl_FragColor = vec4(to_thermal(through_air(leaving, length(point))), 1.0);
}
)";

constexpr const char* shadow_fragment = R"(
void main() {
  if (surface_colour().a < (alpha_cutoff > 0.02 ? alpha_cutoff : 0.5)) discard;
  gl_FragColor = vec4(1.0);
}
)";

constexpr const char* backdrop_vertex = R"(
uniform vec2 half_view;  // The tangents of half the fields of view.
varying vec3 ray;

void main() {
  ray = vec3(gl_Vertex.xy * half_view, -1.0);
  gl_Position = vec4(gl_Vertex.xy, 0.0, 1.0);
}
)";

constexpr const char* backdrop_fragment = R"(
uniform float eye_height_m;
uniform float visibility_m;
uniform vec3 ground_colour;
uniform vec4 shore;  // A plane, with the sea in front of it.
uniform float grid_strength;
uniform mat4 to_grid;
varying vec3 ray;

const vec3 sea_colour = vec3(0.075, 0.14, 0.19);

// 1 on a line a pixel wide; lines fade before they crowd together.
float grid_line(vec2 cell) {
  vec2 pixel = fwidth(cell) + 1e-6;
  vec2 line = 1.0 - min(abs(fract(cell + 0.5) - 0.5) / pixel, 1.0);
  return max(line.x, line.y) * (1.0 - smoothstep(0.02, 0.15, max(pixel.x, pixel.y)));
}

void main() {
  vec3 direction = normalize(ray);
  float rise = dot(direction, up);
  float range = eye_height_m / max(-rise, 1e-5);
  vec3 point = direction * range;
  float line = grid_line((to_grid * vec4(point, 1.0)).xy);
  float offshore = dot(shore, vec4(point, 1.0));
  float wet = clamp(0.5 + offshore / (fwidth(offshore) + 1e-6), 0.0, 1.0);

  vec3 light = mix(haze, glare * vec3(0.22, 0.40, 0.74), sqrt(max(rise, 0.0)));
  // The sky and the grid are darker only in a picture for the eye, which needs its bearings.
  float chill = 0.7 * sqrt(max(rise, 0.0));
  if (rise < 0.0 && eye_height_m > 0.0) {
    vec3 falling = sunlight * dot(up, to_sun) * sun_reaching(point, up) +
                   skylight * sky_reaching(point, up, 0.0) + lamplight(point, up);
    float clear = exp(-range / visibility_m);
    float shade = 1.0 - grid_strength * line;
    light = mix(haze, mix(ground_colour, sea_colour, wet) * falling * shade, clear);
    chill = clear * (0.2 * wet + 1.0 - shade);
  }
  gl_FragColor = vec4(infrared ? to_thermal(gain.x - (measures ? 0.0 : chill * gain.y))
                               : to_display(light), 1.0);
}
)";

constexpr const char* overlay_vertex = R"(
varying vec2 uv;

void main() {
  uv = gl_MultiTexCoord0.xy;
  gl_Position = ftransform();
}
)";

constexpr const char* overlay_fragment = R"(
uniform sampler2D skin;
uniform vec4 ink;
varying vec2 uv;

void main() { gl_FragColor = ink * texture2D(skin, uv); }
)";

constexpr const char* particle_fragment = R"(
uniform sampler2D skin;
uniform bool infrared;
varying vec4 tint;
varying vec2 uv;

void main() {
  vec4 texel = texture2D(skin, uv);
  gl_FragColor = tint * (infrared ? vec4(1.0, 1.0, 1.0, texel.a) : texel);
}
)";

osg::ref_ptr<osg::Program> link(const char* vertex, std::initializer_list<const char*> fragments) {
  const std::string version = "#version 120\n";
  std::string fragment = version + "#define SUN_MAP_SIDE " + std::to_string(sun_map_side) +
                         ".0\n#define SKY_MAP_SIDE " + std::to_string(sky_map_side) +
                         ".0\n#define MOST_BEAMS " + std::to_string(most_beams) + "\n";
  for (const char* piece : fragments) fragment += piece;
  osg::ref_ptr<osg::Program> program = new osg::Program;
  program->addShader(new osg::Shader{osg::Shader::VERTEX, version + vertex});
  program->addShader(new osg::Shader{osg::Shader::FRAGMENT, fragment});
  return program;
}

}  // namespace

osg::ref_ptr<osg::Program> vehicle_program() {
  return link(vehicle_vertex, {daylight, surface, Imager::shader, heat_paint_shader,
                               material_shader, vehicle_fragment});
}

osg::ref_ptr<osg::Program> shadow_program() {
  return link(vehicle_vertex, {surface, shadow_fragment});
}

osg::ref_ptr<osg::Program> backdrop_program() {
  return link(backdrop_vertex, {daylight, Imager::shader, backdrop_fragment});
}

osg::ref_ptr<osg::Program> particle_program() {
  return link(vehicle_vertex, {particle_fragment});
}

osg::ref_ptr<osg::Program> overlay_program() {
  return link(overlay_vertex, {overlay_fragment});
}

}  // namespace repnet::ig

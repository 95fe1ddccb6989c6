#include <numbers>

#include "model_builder.hpp"
#include "paint.hpp"

namespace repnet::samples {
namespace {

// In the order in which the bones are started. Each of a right limb follows its twin's three.
enum Bone : std::uint8_t {
  pelvis,
  chest,
  head,
  thigh,
  shin,
  foot,
  upper_arm = 9,
  forearm,
  bone_count = 13
};
constexpr int right_leg = 3;
constexpr int right_arm = 2;
constexpr float hip_height_m = 0.92F;
constexpr float knee_height_m = 0.5F;
constexpr float ankle_height_m = 0.09F;
constexpr float cycle = 2 * std::numbers::pi_v<float>;

/// Each bone's lean about the soldier's left, in degrees: positive takes its top forwards.
struct Stance {
  std::array<float, bone_count> leans{};
  vec3 shift{0};

  /// Bends a leg so that its ankle is this far ahead of the hip's place at rest, and this far up.
  void plant(int leg, float ahead_m, float lift_m) {
    const vec2 to_ankle{ahead_m - shift.z, hip_height_m + shift.y - ankle_height_m - lift_m};
    const float bend = glm::degrees(
        std::acos(std::min(glm::length(to_ankle) / (hip_height_m - ankle_height_m), 1.0F)));
    const float swing = -glm::degrees(std::atan2(to_ankle.x, to_ankle.y));
    leans.at(thigh + leg) = swing - bend - leans[pelvis];
    leans.at(shin + leg) = 2 * bend;
    leans.at(foot + leg) = -swing - bend;
  }
};

/// A foot goes back at a steady speed while it is down, so that it keeps its place on the ground.
Stance gait(float phase, float stride_m, float share_down, float lift_m, float lean_deg) {
  Stance stance{
      .shift = {
          0, -0.05F - 0.15F * lift_m + 0.012F * std::cos(2 * cycle * (phase - share_down / 2)), 0}};
  stance.leans[chest] = lean_deg;
  stance.leans[head] = -lean_deg / 2;
  const float reach_m = stride_m * share_down / 2;
  for (const bool is_right : {false, true}) {
    const float own = glm::fract(phase + (is_right ? 0.5F : 0));
    const float swung = std::max(own - share_down, 0.0F) / (1 - share_down);
    const float ahead_m = own < share_down ? reach_m - stride_m * own
                                           : reach_m * (2 * glm::smoothstep(0.0F, 1.0F, swung) - 1);
    stance.plant(is_right ? right_leg : 0, ahead_m, lift_m * std::sin(cycle / 2 * swung));
    stance.leans.at(upper_arm + (is_right ? right_arm : 0)) = (is_right ? 25 : 70) * ahead_m;
    stance.leans.at(forearm + (is_right ? right_arm : 0)) = -20 - 3 * lean_deg;
  }
  return stance;
}

Stance standing(float phase) {
  Stance stance;
  stance.leans[chest] = std::sin(cycle * phase);  // Breathing.
  return stance;
}

Stance aiming(Stance stance, float torso_deg) {
  for (const int arm : {0, right_arm}) {
    stance.leans.at(upper_arm + arm) = -45 - torso_deg;
    stance.leans.at(forearm + arm) = -45;
  }
  return stance;
}

Stance kneeling(float phase) {
  Stance stance = standing(phase);
  stance.shift.y = -0.42F;
  stance.plant(0, 0.4F, 0);
  stance.leans[thigh + right_leg] = 5;
  stance.leans[shin + right_leg] = 100;
  return aiming(stance, 0);
}

Stance lying(float phase) {
  Stance stance = standing(phase);
  stance.shift.y = -0.8F;
  stance.leans[pelvis] = 88;
  stance.leans[chest] -= 18;
  stance.leans[head] = -50;
  for (const int leg : {0, right_leg}) stance.leans.at(foot + leg) = 60;
  return aiming(stance, 70);
}

/// The knees give, and then the body goes over backwards.
Stance falling(float phase) {
  const float down = glm::smoothstep(0.0F, 0.85F, phase);
  const float buckled = std::sin(cycle / 2 * down);
  Stance stance{.shift = {0, -0.8F * down * down - 0.1F * buckled, -0.2F * down}};
  stance.leans[pelvis] = -84 * down * down;
  stance.leans[head] = -10 * down;
  stance.leans[thigh] = -30 * buckled - 28 * down;
  stance.leans[shin] = 70 * buckled + 48 * down;
  stance.leans[thigh + right_leg] = -30 * buckled - 4 * down;
  stance.leans[shin + right_leg] = 70 * buckled;
  stance.leans[upper_arm] = -175 * down;
  return stance;
}

/// An upright limb, from (height, radius) points.
Shape limb(float x, const std::vector<vec2>& profile) {
  return lathe(y_axis, profile, 10).moved({x, 0, 0});
}

void add_body(ModelBuilder& builder) {
  const auto cloth = [](vec3 ground, vec3 light, vec3 dark) {
    return picture(128, 128, [=](vec2 uv) { return camouflage(uv, ground, light, dark); });
  };
  builder.side_images["winter.png"] = cloth(rgb(0xDDE0E0), rgb(0xC4C9CA), rgb(0x8A9290));
  const Paint uniform =
      builder.textured("uniform", cloth(rgb(0x5F6A45), rgb(0x857550), rgb(0x373B2E)), tiled(0.8F));
  const Paint webbing = builder.plain("webbing", 0x4B4A36);
  const Paint skin = builder.plain("skin", 0xB98B6A);
  const Paint black = builder.plain("black", 0x242322, 0.5F);

  const PartIndex hips = builder.start("pelvis", {0, hip_height_m, 0});
  builder.add(uniform,
              limb(0, {{0.83, 0.1}, {0.9, 0.19}, {1.0, 0.18}, {1.1, 0.16}}).scaled({1, 1, 0.68}));
  builder.add(webbing, limb(0, {{1.0, 0.19}, {1.05, 0.18}}).scaled({1, 1, 0.72}) +
                           box({0.2, 0.97, -0.02}, {0.06, 0.14, 0.12}).paired());
  const PartIndex trunk = builder.start("chest", {0, 1.08, 0}, hips);
  builder.add(uniform, limb(0, {{1.06, 0.16}, {1.2, 0.18}, {1.4, 0.21}, {1.48, 0.18}, {1.52, 0.07}})
                           .scaled({1, 1, 0.62}));
  builder.add(webbing, box({0, 1.3, 0.11}, {0.27, 0.26, 0.07}) +
                           box({-0.08, 1.2, 0.16}, {0.07, 0.11, 0.04}).repeated(3, {0.08, 0, 0}) +
                           house({0, 1.16, -0.17}, {0.28, 0.32, 0.12}, 0.015F, 0.02F));
  builder.start("head", {0, 1.5, 0}, trunk);
  builder.add(skin, limb(0, {{1.49, 0.05}, {1.58, 0.05}}) +
                        ball({}, 0.09F).scaled({0.92, 1.25, 1.05}).moved({0, 1.65, 0.01}));
  builder.add(black, box({0, 1.665, 0.085}, {0.13, 0.03, 0.04}));
  builder.add(
      uniform,
      limb(0, {{1.68, 0.122}, {1.74, 0.112}, {1.785, 0.075}, {1.8, 0}}).scaled({0.95, 1, 1.08}));

  for (const float x : {0.095F, -0.095F}) {
    const PartIndex upper = builder.start("thigh", {x, hip_height_m, 0}, hips);
    builder.add(uniform,
                limb(x, {{0.48, 0.066}, {0.56, 0.072}, {0.7, 0.086}, {0.85, 0.094}, {0.95, 0.07}}));
    const PartIndex lower = builder.start("shin", {x, knee_height_m, 0}, upper);
    builder.add(uniform, limb(x, {{0.2, 0.052}, {0.33, 0.066}, {0.44, 0.064}, {0.52, 0.066}}));
    builder.add(black, limb(x, {{0.08, 0.05}, {0.22, 0.05}}));
    builder.start("foot", {x, ankle_height_m, 0}, lower);
    builder.add(black, slab({{-0.07, 0}, {0.2, 0}, {0.19, 0.05}, {0.05, 0.11}, {-0.06, 0.11}},
                            x - 0.05F, x + 0.05F));
  }
  for (const float x : {0.245F, -0.245F}) {
    const PartIndex upper = builder.start("upper_arm", {x, 1.43, 0}, trunk);
    builder.add(uniform,
                limb(x, {{1.13, 0.047}, {1.22, 0.052}, {1.35, 0.06}, {1.45, 0.058}, {1.49, 0.02}}));
    builder.start("forearm", {x, 1.15, 0}, upper);
    builder.add(uniform, limb(x, {{0.91, 0.036}, {1.05, 0.047}, {1.16, 0.047}}));
    builder.add(skin, ball({x, 0.86, 0}, 0.046F, 8));
  }
  builder.add(black, box({-0.245, 0.88, 0.07}, {0.04, 0.56, 0.06}) +
                         box({-0.245, 0.75, -0.01}, {0.03, 0.06, 0.13}) +
                         rod({-0.245, 0.62, 0.08}, {-0.245, 0.34, 0.08}, 0.011F));
}

}  // namespace

void build_soldier(ModelBuilder& builder) {
  add_body(builder);
  const auto add = [&](const char* name, float duration_s,
                       const std::function<Stance(float)>& stance_at) {
    builder.add_clip(name, duration_s, {}, [&](PartIndex bone, float phase) -> Animation::Key {
      const Stance stance = stance_at(phase);
      return {glm::angleAxis(glm::radians(stance.leans.at(at(bone))), x_axis),
              at(bone) == pelvis ? stance.shift : vec3{0}};
    });
  };
  add("stand", 3, standing);
  add("walk", 1, [](float phase) { return gait(phase, 1.2F, 0.55F, 0.09F, 3); });
  add("run", 0.7F, [](float phase) { return gait(phase, 2.4F, 0.33F, 0.3F, 16); });
  add("kneel", 3, kneeling);
  add("prone", 3, lying);
  add("death", 1.1F, falling);
}

}  // namespace repnet::samples

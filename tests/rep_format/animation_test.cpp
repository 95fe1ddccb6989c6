#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "repnet/appearance_fields.hpp"
#include "repnet/compression.hpp"
#include "repnet/skin.hpp"
#include "repnet/still.hpp"
#include "support/expect.hpp"
#include "support/toy_features.hpp"

namespace repnet::test {
namespace {

Animations all_clips(const Representation& model) {
  Animations clips;
  for (std::uint32_t i = 0; i < model.blobs.size(); ++i) {
    if (model.description().blobs[i].media_type == media_type::animation)
      clips[BlobIndex{i}] =
          std::make_shared<Animation>(must(decode_animation(model.blobs[i].bytes())));
  }
  return clips;
}

RC_GTEST_PROP(Animation, KeysSurviveCodingToAMillimetre, ()) {
  const auto number = [] { return static_cast<float>(*rc::gen::inRange(-1000, 1000)) / 500; };
  const std::vector<Animation::Track> tracks{{{}, {number(), 0, 0}}, {0, {0, number(), 0}}};
  std::vector<Animation::Key> keys(tracks.size() * *rc::gen::inRange(1U, 9U));
  for (Animation::Key& key : keys)
    key = {glm::quat{glm::vec3{number(), number(), number()}},
           {number(), number(), number()},
           1 + number() / 4};

  const Animation again = must(decode_animation(encode_animation({tracks, keys, 2})));

  RC_ASSERT(again.tracks() == tracks);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const glm::vec4 point{0.5, 0.5, 0.5, 1};
    RC_ASSERT(glm::distance(again.keys().at(i).about({}) * point, keys[i].about({}) * point) <
              0.001F);
  }
}

TEST(Animation, AChildTurnsWithItsParent) {
  const glm::quat quarter = glm::angleAxis(glm::radians(90.0F), glm::vec3{0, 0, 1});
  const Animation arm{{{}, {0, {1, 0, 0}}}, {{quarter}, {quarter}}, 0};
  std::array<glm::mat4, 2> pose{};
  arm.pose(0, pose);
  EXPECT_LT(glm::distance(pose[1] * glm::vec4{2, 0, 0, 1}, {-1, 1, 0, 1}), 1e-5);
}

TEST(Animation, ABlobOfTheWrongLengthIsRefused) {
  Bytes plain = must(decompress(encode_animation({{{}}, {{}, {}}, 1}), 1 << 20));
  plain.pop_back();
  EXPECT_TRUE(fails(decode_animation(compress(plain, 1)), Errc::malformed));
}

class Posing : public testing::Test {
 protected:
  /// Where the top of the post is.
  glm::vec3 top(const std::vector<AppearanceSpan>& appearances, double walked_m = 0) const {
    std::array<glm::mat4, 2> bones{};
    pose_bones(person.description(), {appearances, 0, walked_m, &clips}, bones);
    Model model = must(decode_level(person, person.description().states[0].levels[0]));
    Mesh posed = *model.mesh;
    pose_skin(posed, bones);
    return posed.bounds().max - glm::vec3{0.25, 0, 0.25};
  }

  static constexpr std::uint32_t stand = 1U << 16, walk = 2U << 16, kneel = 4U << 16,
                                 squat = 11U << 16;
  Representation person = toy_person();
  Animations clips = all_clips(person);
};

TEST_F(Posing, TheGaitGoesByDistanceSoThatFeetDoNotSlide) {
  EXPECT_NEAR(top({{walk, 100}}, 0.5).z, 0.5, 0.01);
  EXPECT_NEAR(top({{walk, 100}}, 1).z, 1, 0.01);
  EXPECT_NEAR(top({{walk, 100}}, 1'000'001).z, 1, 0.01);
}

TEST_F(Posing, OnePostureBlendsIntoTheNextAndAMissingOneTakesTheNearest) {
  EXPECT_NEAR(top({{stand, 100}, {kneel, 0}}).y, 2, 0.01);
  EXPECT_NEAR(top({{stand, 100}, {kneel, 0.2}}).y, 1.75, 0.22);
  EXPECT_NEAR(top({{stand, 100}, {kneel, 2}}).y, 1.5, 0.01);
  EXPECT_NEAR(top({{squat, 100}}).y, 1.5, 0.01);
}

TEST_F(Posing, TheFallPlaysOnceAndAClipThatHasNotComeKeepsThePostureBefore) {
  EXPECT_NEAR(top({{stand, 100}, {appearance::destroyed, 0.75}}).y, 0.65, 0.01);
  EXPECT_NEAR(top({{stand, 100}, {appearance::destroyed, 50.5}}).y, 0.2, 0.01);
  clips.erase(nearest_posture(person.description().postures, "walk")->clip);
  EXPECT_NEAR(top({{kneel, 100}, {walk, 5}}).y, 1.5, 0.01);
}

class Following : public testing::Test {
 protected:
  glm::vec3 moved(std::size_t part, const glm::vec3& point, PartInputs inputs) const {
    std::array<glm::mat4, 3> poses{};
    inputs.animations = &clips;
    pose_parts(carrier.description().parts, inputs, poses);
    return poses.at(part) * glm::vec4{point, 1};
  }

  float hatch_radians(const std::vector<AppearanceSpan>& appearances,
                      const std::vector<PartValue>& values = {}) const {
    return std::asin(
        std::min(moved(1, {0, 2, 1}, {.values = values, .appearances = appearances}).y - 2, 1.0F));
  }

  static constexpr std::uint32_t open = 4U << 9;
  Representation carrier = toy_carrier();
  Animations clips = all_clips(carrier);
};

TEST_F(Following, AHatchTakesItsTimeAlongItsCurveAndTurnsBackFromWhereItIs) {
  EXPECT_NEAR(hatch_radians({{0, 100}, {open, 0}}), 0, 0.001);
  EXPECT_NEAR(hatch_radians({{0, 100}, {open, 1}}), 0.25, 0.001);
  EXPECT_NEAR(hatch_radians({{0, 100}, {open, 2}}), 1.571, 0.002);
  EXPECT_NEAR(hatch_radians({{0, 100}, {open, 1}, {0, 0.5}}), 0.125, 0.001);
  EXPECT_NEAR(hatch_radians({{open, 0}}), 1.571, 0.002) << "it was open when first seen";
}

TEST_F(Following, ARecordOverrulesTheAppearance) {
  EXPECT_NEAR(hatch_radians({{open, 100}}, {{3232, Metric::position, 0.5}}), 0.25, 0.001);
}

TEST_F(Following, AClipMovesItsPartAndAWheelAndATrackRunWithTheDistance) {
  const std::vector<AppearanceSpan> lowering{{0, 100}, {1U << 25, 0.5}};
  EXPECT_NEAR(moved(2, {}, {.appearances = lowering}).z, -0.5, 0.001);
  // After a quarter of a turn, its top is at its front.
  EXPECT_LT(glm::distance(moved(0, {1, 1, 0.5}, {.driven_m = 0.7854}), {1, 0.5, 1}), 0.001);
  EXPECT_NEAR(uv_offset(carrier.description().parts[0], 4001).x, 0.25, 1e-4);
}

}  // namespace
}  // namespace repnet::test

// Input: an animation blob, or one that is yet to be compressed.

#include <cmath>

#include "fuzz/target.hpp"
#include "repnet/animation.hpp"
#include "repnet/compression.hpp"
#include "support/toy_features.hpp"

namespace repnet::fuzz {
namespace {

bool run(ByteView input) {
  const bool is_compressed = as_text(input).starts_with("\x28\xB5\x2F\xFD");
  const Result<Animation> clip =
      decode_animation(is_compressed ? to_bytes(input) : compress(input, 1), small_limits);
  if (!accepted(clip)) return false;
  require(clip->decoded_bytes() <= small_limits.decoded_bytes, "a clip keeps to the limit");

  std::vector<glm::mat4> matrices(clip->tracks().size());
  for (const double phase : {-1.0, 0.3, 1.0, double{NAN}}) {
    clip->pose(phase, matrices);
    require(std::isfinite(clip->key_at(matrices.size() - 1, phase).rotation.w), "a key is finite");
  }
  const Result<Animation> again = decode_animation(encode_animation(*clip));
  require(again && again->tracks() == clip->tracks() && again->frames() == clip->frames(),
          "a clip survives encoding and decoding");
  return true;
}

std::vector<Bytes> seeds() {
  const Representation person = test::toy_person();
  std::vector<Bytes> clips;
  for (const Posture& posture : person.description().postures) {
    clips.push_back(to_bytes(person.blob(posture.clip).bytes()));
    clips.push_back(*decompress(clips.back(), small_limits.decoded_bytes));
  }
  return clips;
}

const Registration registration{{"animation", run, seeds}};

}  // namespace
}  // namespace repnet::fuzz

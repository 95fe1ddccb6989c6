// Input: a mesh blob, or a GLB that is yet to be compressed. Or, in two pieces, the JSON and the
// binary chunk of a GLB that is yet to be framed.

#include "fuzz/seed_models.hpp"
#include "fuzz/target.hpp"
#include "repnet/byte_io.hpp"
#include "repnet/compression.hpp"
#include "repnet/mesh_codec.hpp"
#include "support/toy_tank.hpp"

namespace repnet::fuzz {
namespace {

using Word = std::array<std::uint8_t, 4>;  // Little-endian, unlike what ByteWriter writes.

Bytes framed(ByteView json, ByteView binary) {
  constexpr std::size_t framing_bytes = 28;
  Bytes glb;
  ByteWriter out{glb};
  const auto write_word = [&out](std::size_t value) {
    out.append(std::bit_cast<Word>(static_cast<std::uint32_t>(value)));
  };
  out.append(as_bytes("glTF"));
  write_word(2);
  write_word(framing_bytes + json.size() + binary.size());
  write_word(json.size());
  out.append(as_bytes("JSON"));
  out.append(json);
  write_word(binary.size());
  out.append(Word{'B', 'I', 'N', 0});
  out.append(binary);
  return glb;
}

Bytes as_blob(ByteView input) {
  const std::vector<ByteView> pieces = split_pieces(input);
  if (pieces.size() == 2) return compress(framed(pieces[0], pieces[1]), 1);
  return as_text(input).starts_with("glTF") ? compress(input, 1) : to_bytes(input);
}

bool run(ByteView input) {
  const Result<Mesh> mesh = decode_mesh(as_blob(input), small_limits);
  if (!accepted(mesh)) return false;
  check_mesh(*mesh);
  // Encoding takes far longer than decoding, so only one input in sixteen goes round again.
  if (Digest::of(input).bytes[0] % 16 == 0) {
    const Result<Mesh> again = decode_mesh(encode_mesh(*mesh));
    require(again && again->triangle_count() == mesh->triangle_count(),
            "every triangle survives encoding and decoding");
    check_mesh(*again);
  }
  return true;
}

Bytes in_pieces(ByteView blob) {
  const Bytes glb = *decompress(blob, small_limits.decoded_bytes);
  ByteReader in{glb};
  in.skip(12);
  const auto next_chunk = [&in] {
    const auto size = std::bit_cast<std::uint32_t>(in.array<4>());
    in.skip(4);
    return to_bytes(in.take(size));
  };
  return join_pieces({next_chunk(), next_chunk()});
}

/// A box with every attribute, and normals that cannot be rebuilt, beside one with none.
Mesh two_boxes() {
  Primitive dressed = test::toy_box({0, 0, 0}, {1, 2, 3});
  dressed.part = PartIndex{1};
  dressed.zone = ZoneIndex{2};
  dressed.colours.assign(dressed.positions.size(), {0.2F, 0.4F, 0.6F, 0.8F});
  dressed.colours[1] = glm::vec4{1};
  dressed.normals.assign(dressed.positions.size(), {0.6F, 0, 0.8F});
  dressed.influences.assign(dressed.positions.size(),
                            Influence::heaviest({{1, 0.25F}, {7, 0.75F}}));
  dressed.shown_by = SwitchIndex{3};
  Primitive bare = test::toy_box({-1, -1, -1}, {0, 0, 0}, 1);
  bare.normals.clear();
  bare.uvs.clear();
  return {.materials = {{.name = "glass",
                         .emissive = {0, 0.5F, 0},
                         .texture = 0,
                         .wrap_u = Material::Wrap::clamp,
                         .wrap_v = Material::Wrap::mirror,
                         .alpha = Material::Alpha::blend,
                         .two_sided = true},
                        {.colour = {1, 0, 0, 1}, .alpha = Material::Alpha::mask}},
          .primitives = {dressed, bare},
          .crease_angle_deg = 100};
}

std::vector<Bytes> seeds() {
  const Bytes boxes = encode_mesh(two_boxes());
  const Level& coarsest = frozen_tank().description().states[0].levels.back();
  return {boxes, *decompress(boxes, small_limits.decoded_bytes), in_pieces(boxes),
          in_pieces(encode_mesh(two_boxes(), {.normal_bits = 12, .colour_bits = 12})),
          in_pieces(frozen_tank().blob(coarsest.mesh).bytes())};
}

const Registration registration{{"glb", run, seeds, true}};

}  // namespace
}  // namespace repnet::fuzz

#include "support/ballast.hpp"

#include <algorithm>
#include <random>

#include "repnet/first_picture.hpp"
#include "repnet/mesh_codec.hpp"
#include "support/expect.hpp"
#include "support/toy_tank.hpp"

namespace repnet::test {
namespace {

Representation with_blob(const Representation& model, BlobIndex replaced, ByteView bytes) {
  RepresentationBuilder builder;
  for (std::size_t i = 0; i < model.blobs.size(); ++i) {
    builder.add(to_bytes(i == at(replaced) ? bytes : model.blobs[i].bytes()),
                model.description().blobs[i].media_type);
  }
  return must(builder.build(model.description()));
}

}  // namespace

Bytes random_bytes(std::size_t count, std::uint32_t seed) {
  std::minstd_rand random{seed};
  Bytes bytes(count);
  std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random() >> 11); });
  return bytes;
}

Representation ballasted_tank(std::initializer_list<Ballast> blobs, std::string_view type,
                              std::string name) {
  static const Representation tank = toy_tank();
  Description description = tank.description();
  RepresentationBuilder builder;
  for (std::size_t i = 0; i < tank.blobs.size(); ++i) {
    builder.add(to_bytes(tank.blobs[i].bytes()), description.blobs[i].media_type);
  }
  for (const Ballast& blob : blobs) {
    builder.add(random_bytes(blob.bytes, blob.seed), "application/octet-stream");
  }
  description.name = std::move(name);
  description.entity_types = {must(EntityType::parse(type))};
  return must(builder.build(description));
}

Representation with_own_blobs(std::uint32_t number, std::string_view type,
                              const std::vector<Blob>& more) {
  const Representation toy = ballasted_tank({}, type);
  Mesh mesh = must(decode_mesh(toy.blob(first_picture_mesh(toy.description(), 0)).bytes()));
  mesh.primitives.front().positions.front().x += 0.05F * static_cast<float>(number);
  RepresentationBuilder builder;
  Description description;
  description.name = "Model " + std::to_string(number);
  description.entity_types = toy.description().entity_types;
  description.parts = toy.description().parts;
  description.bounds = mesh.bounds();
  State& state = description.states.emplace_back();
  state.name = "intact";
  state.levels = {{.mesh = builder.add(encode_mesh(mesh), media_type::mesh),
                   .triangles = toy.description().states.front().levels.back().triangles}};
  builder.add(random_bytes(9'000, number), "application/octet-stream");
  for (const Blob& blob : more) builder.add(to_bytes(blob.bytes()), "application/octet-stream");
  return must(builder.build(description));
}

Representation with_broken_mesh(const Representation& model) {
  return with_blob(model, model.description().states[0].levels[0].mesh, random_bytes(500, 1));
}

Representation with_vast_texture(std::uint32_t side, std::uint8_t shade) {
  // Lossless WebP in which each of the five prefix codes has one symbol, so a pixel takes no bits.
  Bytes webp = to_bytes(as_bytes(std::string_view{"RIFF\x1C\0\0\0WEBPVP8L\x10\0\0\0", 20}));
  std::size_t position = webp.size() * 8;
  webp.resize(36);
  const auto put = [&](std::uint32_t value, int bits) {
    for (int bit = 0; bit < bits; ++bit, ++position) {
      webp[position / 8] |= (value >> bit & 1) << position % 8;
    }
  };
  put(0x2F, 8);
  put(side - 1, 14);
  put(side - 1, 14);
  put(0, 7);  // No alpha, version 0, and no transform, colour cache or meta codes.
  for (const std::uint32_t symbol : {std::uint32_t{shade}, 0U, 0U, 255U, 0U})
    put(0b101 | symbol << 3, 11);

  const Representation tank = ballasted_tank({});
  return with_blob(tank, tank.description().states[0].levels[0].textures.at(0), webp);
}

}  // namespace repnet::test

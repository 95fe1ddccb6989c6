// heavy_stock fleet MODEL.rep CACHE    twenty copies of a model, which share no large blob
// heavy_stock giant MODEL.rep OUT.rep  the model with more images and data, to a gigabyte

#include <random>

#include "common/kit.hpp"
#include "repnet/compression.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/store.hpp"
#include "repnet/texture_codec.hpp"
#include "repnet/try.hpp"

namespace repnet::bench {
namespace {

/// The same picture under another digest: it gains a chunk that readers skip.
Bytes marked_image(Bytes webp, std::uint8_t mark) {
  webp.insert(webp.end(), {'M', 'A', 'R', 'K', 2, 0, 0, 0, mark, 0});
  const auto size =
      std::bit_cast<std::array<std::uint8_t, 4>>(static_cast<std::uint32_t>(webp.size() - 8));
  std::ranges::copy(size, webp.begin() + 4);
  return webp;
}

/// The same shape under another digest: a key that no reader of blobs needs is respelt.
Result<Bytes> marked_mesh(ByteView blob, std::uint8_t mark) {
  REPNET_TRY(Bytes glb, decompress(blob, Limits{}.decoded_bytes));
  glb.at(as_text(glb).find("scenes")) = 'A' + mark;
  return compress(glb, 9);
}

Result<Representation> sealed(Description description, std::vector<Blob> blobs) {
  for (std::size_t i = 0; i < blobs.size(); ++i) {
    description.blobs[i].digest = blobs[i].digest();
    description.blobs[i].size = blobs[i].size();
  }
  REPNET_TRY(Root root, Root::parse(Blob{to_bytes(as_bytes(to_json(description)))}));
  return Representation{std::move(root), std::move(blobs)};
}

Result<> stock_fleet(const Representation& model, const std::string& cache) {
  REPNET_TRY(const Store store, Store::open(cache));
  for (std::uint8_t mark = 0; mark < 20; ++mark) {
    std::vector<Blob> blobs = model.blobs;
    for (std::size_t i = 0; i < blobs.size(); ++i) {
      const std::string& type = model.description().blobs[i].media_type;
      if (type == media_type::texture)
        blobs[i] = Blob{marked_image(to_bytes(blobs[i].bytes()), mark)};
      if (type != media_type::mesh) continue;
      REPNET_TRY(Bytes mesh, marked_mesh(blobs[i].bytes(), mark));
      blobs[i] = Blob{std::move(mesh)};
    }
    REPNET_TRY(const Representation copy, sealed(model.description(), std::move(blobs)));
    REPNET_CHECK(store.put_representation(copy));
  }
  return {};
}

Bytes random_bytes(std::size_t size, std::mt19937& random) {
  Bytes bytes(size);
  std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random()); });
  return bytes;
}

/// Six more states, each under a lossless image of 50 MB, and data up to the largest blob allowed.
Result<> write_giant(const Representation& model, const std::string& path) {
  constexpr std::uint32_t side = 4096;
  std::mt19937 random{model.root.json().size()};
  Image noise{side, side, random_bytes(std::size_t{4} * side * side, random)};
  for (std::size_t alpha = 3; alpha < noise.rgba.size(); alpha += 4) noise.rgba[alpha] = 255;
  REPNET_TRY(const Bytes webp, encode_texture(noise, {.lossless = true}));

  Description description = model.description();
  std::vector<Blob> blobs = model.blobs;
  const auto add = [&](Bytes bytes, std::string_view type) {
    description.blobs.push_back({.media_type = std::string{type}});
    blobs.emplace_back(std::move(bytes));
    return static_cast<BlobIndex>(blobs.size() - 1);
  };
  for (std::uint8_t mark = 0; mark < 6; ++mark) {
    State state = State::named("repaint " + std::to_string(mark));
    state.levels = description.states.front().levels;
    state.levels.front().textures.front() = add(marked_image(webp, mark), media_type::texture);
    description.states.push_back(std::move(state));
  }
  add(random_bytes(Limits{}.blob_bytes, random), "application/octet-stream");
  add(random_bytes(Limits{}.blob_bytes, random), "application/octet-stream");
  for (int i = 0; i < 40; ++i) add(random_bytes(4'000'000, random), "application/octet-stream");
  REPNET_TRY(const Representation giant, sealed(std::move(description), std::move(blobs)));
  return write_rep(path, giant);
}

Result<bool> stock(Arguments arguments) {
  REPNET_TRY(const Representation model, read_rep(arguments[1]));
  REPNET_CHECK((arguments[0] == "fleet" ? stock_fleet : write_giant)(model, arguments[2]));
  return true;
}

}  // namespace
}  // namespace repnet::bench

int main(int argc, char** argv) {
  return repnet::bench::run(argc, argv, "heavy_stock fleet|giant MODEL.rep OUT",
                            repnet::bench::stock);
}

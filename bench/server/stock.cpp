// Fills a store with made-up representations, and prints the checksum and the type of each.
// usage: server_stock FOLDER COUNT

#include <fmt/format.h>

#include <fstream>

#include "repnet/manifest.hpp"
#include "repnet/mesh_codec.hpp"
#include "repnet/store.hpp"
#include "repnet/try.hpp"

namespace {

using namespace repnet;

/// Two states of five levels, so that its description is of a usual size. Each level is
/// one triangle. One blob is its own, and it shares the rest.
Result<Representation> make_model(std::uint16_t number) {
  RepresentationBuilder builder;
  Description description{.name = fmt::format("Vehicle {}", number),
                          .entity_types = {{1, 1, number, 1}},
                          .bounds = {glm::vec3{-1}, glm::vec3{1}},
                          .states = {State::named("intact"), State::named("destroyed")}};
  for (State& state : description.states) {
    for (std::uint32_t level = 0; level < 5; ++level) {
      const bool is_own = level == 0 && state.name == "intact";
      const auto size =
          static_cast<float>(is_own ? 100 + number : 1 + level + 5 * (state.name != "intact"));
      const Primitive triangle{.positions = {{0, 0, 0}, {size, 0, 0}, {0, size, 0}},
                               .normals = std::vector(3, glm::vec3{0, 0, 1}),
                               .indices = {0, 1, 2}};
      Bytes mesh = encode_mesh({.materials = {{}}, .primitives = {triangle}});
      state.levels.push_back({.mesh = builder.add(std::move(mesh), media_type::mesh),
                              .triangles = 1,
                              .error_m = static_cast<float>(level)});
    }
  }
  return builder.build(description);
}

Result<> stock(const std::filesystem::path& folder, int count) {
  REPNET_TRY(const Store store, Store::open(folder));
  // Not through the store, which would wait for the disk after each file.
  const auto write = [&store](const Blob& blob) {
    const std::filesystem::path path = store.blob_path(blob.digest());
    if (!exists(path)) std::ofstream{path} << as_text(blob.bytes());
  };
  for (int number = 1; number <= count; ++number) {
    REPNET_TRY(const Representation model, make_model(static_cast<std::uint16_t>(number)));
    for (const Blob& blob : model.blobs) write(blob);
    write(model.root.json());
    std::ofstream{store.manifest_path(model.checksum())} << to_manifest_json(model.root);
    fmt::print("{} {}\n", to_string(model.checksum()),
               to_string(model.description().entity_types.front()));
  }
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    fmt::print(stderr, "usage: server_stock FOLDER COUNT\n");
    return 2;
  }
  const Result<> stocked = stock(argv[1], std::stoi(argv[2]));
  if (!stocked) fmt::print(stderr, "server_stock: {}\n", stocked.error().message());
  return stocked ? 0 : 1;
}

#include <fmt/format.h>

#include "model_builder.hpp"
#include "repnet/files.hpp"
#include "repnet/texture_codec.hpp"
#include "repnet/try.hpp"
#include "sounds.hpp"

namespace repnet::samples {
namespace {

Result<> make_sample(std::string_view name, const std::filesystem::path& file) {
  const std::map<std::string_view, void (*)(ModelBuilder&)> builders{
      {"tank", build_tank}, {"helicopter", build_helicopter}, {"ship", build_ship},
      {"jet", build_jet},   {"missile", build_missile},       {"soldier", build_soldier}};
  if (!builders.contains(name)) {
    return Error{.cause = fmt::format("there is no sample '{}'", name),
                 .remedy = "ask for tank, helicopter, ship, jet, missile or soldier"};
  }
  ModelBuilder builder;
  builders.at(name)(builder);
  REPNET_TRY(const Bytes glb, builder.to_glb(name));
  REPNET_CHECK(write_sounds(name, file.parent_path()));
  for (const auto& [image_name, image] : builder.side_images) {
    REPNET_TRY(const Bytes png, encode_png(image));
    REPNET_CHECK(write_file(file.parent_path() / image_name, png));
  }
  return write_file(file, glb);
}

}  // namespace
}  // namespace repnet::samples

int main(int argc, char** argv) {
  if (argc != 3) {
    fmt::print(stderr, "usage: make_samples NAME OUT.glb\n");
    return 2;
  }
  const auto made = repnet::samples::make_sample(argv[1], argv[2]);
  if (!made) fmt::print(stderr, "make_samples: {}\n", made.error().message());
  return made ? 0 : 1;
}

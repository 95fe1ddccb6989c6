#include <fmt/format.h>

#include "model_builder.hpp"
#include "repnet/files.hpp"
#include "repnet/try.hpp"
#include "sounds.hpp"

namespace repnet::samples {
namespace {

Result<> make_sample(std::string_view name, const std::filesystem::path& file) {
  const std::map<std::string_view, void (*)(ModelBuilder&)> builders{
      {"tank", build_tank}, {"helicopter", build_helicopter}, {"ship", build_ship}};
  if (!builders.contains(name)) {
    return Error{.cause = fmt::format("there is no sample '{}'", name),
                 .remedy = "ask for tank, helicopter or ship"};
  }
  ModelBuilder builder;
  builders.at(name)(builder);
  REPNET_TRY(const Bytes glb, builder.to_glb(name));
  REPNET_CHECK(write_sounds(name, file.parent_path()));
  return write_file(file, glb);
}

}  // namespace
}  // namespace repnet::samples

int main(int argc, char** argv) {
  if (argc != 3) {
    fmt::print(stderr, "usage: make_samples tank|helicopter|ship OUT.glb\n");
    return 2;
  }
  const auto made = repnet::samples::make_sample(argv[1], argv[2]);
  if (!made) fmt::print(stderr, "make_samples: {}\n", made.error().message());
  return made ? 0 : 1;
}

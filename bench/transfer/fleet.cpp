// Writes this many .rep files into a folder. Each is of its own type, and they share no blob.

#include <fmt/format.h>

#include "common/kit.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/try.hpp"

namespace repnet::bench {
namespace {

Result<bool> write_fleet(Arguments arguments) {
  const auto count = static_cast<std::uint32_t>(std::stoul(arguments[1]));
  for (std::uint32_t number = 1; number <= count; ++number) {
    REPNET_TRY(const Representation model,
               make_model({.number = number, .coarse_side = 24, .texture_side = 64}));
    REPNET_CHECK(write_rep(fmt::format("{}/{}.rep", arguments[0], number), model));
  }
  return true;
}

}  // namespace
}  // namespace repnet::bench

int main(int argc, char** argv) {
  return repnet::bench::run(argc, argv, "fleet FOLDER COUNT", repnet::bench::write_fleet);
}

#pragma once

#include "support/expect.hpp"
#include "support/process.hpp"

namespace repnet::test {

[[nodiscard]] inline std::filesystem::path open_dis_folder() {
  return build_path("npm/node_modules/open-dis");
}

/// The command line of closed_simulator.js. With `takes_unicast`, run it only in a namespace.
[[nodiscard]] inline Arguments closed_simulator(std::uint16_t port, bool takes_unicast = false) {
  return {"node", source_path("tests/end_to_end/closed_simulator.js"), open_dis_folder(),
          std::to_string(port), takes_unicast ? "unicast" : "broadcast"};
}

}  // namespace repnet::test

#define REPNET_REQUIRE_OPEN_DIS()                                                \
  REPNET_REQUIRE(::repnet::test::is_installed("node") &&                         \
                     std::filesystem::exists(::repnet::test::open_dis_folder()), \
                 "node and open-dis, which ./run test installs")

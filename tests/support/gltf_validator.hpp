#pragma once

#include <filesystem>
#include <string>

#include "support/expect.hpp"

namespace repnet::test {

struct GltfVerdict {
  int errors = 0;
  int warnings = 0;
  std::string messages;  ///< A line for each error and warning.
};

[[nodiscard]] bool has_gltf_validator();

/// What Khronos' validator says of a .glb or .gltf file. One that it cannot read has an error.
[[nodiscard]] GltfVerdict validate_gltf(const std::filesystem::path& file);

}  // namespace repnet::test

#define REPNET_REQUIRE_GLTF_VALIDATOR()                \
  REPNET_REQUIRE(::repnet::test::has_gltf_validator(), \
                 "node and Khronos' gltf-validator, which ./run test installs")

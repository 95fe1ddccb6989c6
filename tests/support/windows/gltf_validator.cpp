#include "support/gltf_validator.hpp"

namespace repnet::test {

// The tests run Node only on Linux.
bool has_gltf_validator() {
  return false;
}

GltfVerdict validate_gltf(const std::filesystem::path& /*file*/) {
  return {.errors = 1, .messages = "the validator does not run on Windows"};
}

}  // namespace repnet::test

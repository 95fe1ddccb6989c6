#pragma once

#include <string>

#include "repnet/error.hpp"

namespace repnet::bench {

/// Reads a GLB into arrays with tinygltf and Draco, and its images into RGBA with libwebp.
Result<> load_with_tinygltf(const std::string& path, bool with_images);

}  // namespace repnet::bench

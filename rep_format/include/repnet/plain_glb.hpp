#pragma once

#include <span>
#include <string_view>

#include "repnet/model.hpp"

namespace repnet {

/// A glTF 2.0 binary that requires no extension, with PNG images inside it. Each part is a named
/// node at its pivot, under its parent.
Result<Bytes> to_plain_glb(const Model& model, std::span<const Part> parts, std::string_view name);

}  // namespace repnet

#pragma once

#include "scene/gltf/document.hpp"

namespace repnet::convert::gltf_file {

/// Warns of each extension and animation that is not carried. Fails for an extension without which
/// the geometry cannot be read.
void account_for_omissions(const Document& document);

}  // namespace repnet::convert::gltf_file

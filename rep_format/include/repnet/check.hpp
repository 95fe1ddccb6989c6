#pragma once

#include <filesystem>

#include "repnet/representation.hpp"

namespace repnet {

/// Reads the file a piece at a time, so its size costs no memory.
Result<Digest> digest_of_file(const std::filesystem::path& file);

/// Decodes every level. Digests prove that nothing has changed; this proves that it could be drawn
/// to begin with.
Result<> check_drawable(const Representation& representation, const Limits& limits = {});

}  // namespace repnet

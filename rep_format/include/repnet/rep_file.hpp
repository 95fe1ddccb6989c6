#pragma once

#include <filesystem>

#include "repnet/representation.hpp"

namespace repnet {

/// Reads a .rep file, which is a tar of an OCI image layout, and checks every digest in it.
Result<Representation> read_rep(const std::filesystem::path& path, const Limits& limits = {});

/// The same, but if the file is over 32 MiB its blobs stay in it until they are needed. It may then
/// be removed, or replaced by renaming another, but must not be written to.
Result<StreamedRepresentation> stream_rep(const std::filesystem::path& path,
                                          const Limits& limits = {});

/// Writes a .rep file, whole or not at all. Equal representations give equal files.
Result<> write_rep(const std::filesystem::path& path, const Representation& representation);

}  // namespace repnet

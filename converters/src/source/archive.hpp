#pragma once

#include <filesystem>

#include "repnet/limits.hpp"

namespace repnet::convert {

/// Whether the file's name ends as that of a zip, 7z or tar file, compressed or not.
[[nodiscard]] bool is_archive(const std::filesystem::path& file);

/// Unpacks into `folder`, which must be empty. Fails if an entry or a link reaches outside it, or
/// if the content passes the limits archive_bytes or archive_files. Only regular files are made.
Result<> extract_archive(const std::filesystem::path& file, const std::filesystem::path& folder,
                         const Limits& limits);

}  // namespace repnet::convert

#pragma once

#include <filesystem>
#include <string>

namespace repnet::convert {

/// The file's stem, without an ending that only says that it is intact: "t72" for t72_good.ive.
[[nodiscard]] std::string vehicle_name(const std::filesystem::path& model);

}  // namespace repnet::convert

#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "repnet/files.hpp"

namespace repnet::test {

[[nodiscard]] std::filesystem::path source_path(std::string_view relative);
[[nodiscard]] std::filesystem::path build_path(std::string_view relative);

/// Other people's models and captures: under $REPNET_TEST_DATA, or "shared" beside the checkout.
[[nodiscard]] std::filesystem::path shared_path(std::string_view relative);

/// A folder that lasts as long as one test.
class TempFolder {
 public:
  [[nodiscard]] const std::filesystem::path& path() const { return folder_.path(); }
  std::filesystem::path operator/(std::string_view name) const { return path() / to_path(name); }

  /// Writes a file, making its folders, and returns its path.
  std::filesystem::path write(std::string_view name, std::string_view content) const;

 private:
  ScratchFolder folder_ = *ScratchFolder::create();
};

[[nodiscard]] std::string read_text(const std::filesystem::path& path);

}  // namespace repnet::test

#include "support/paths.hpp"

#include <cstdlib>

#include "support/expect.hpp"

namespace repnet::test {

std::filesystem::path source_path(std::string_view relative) {
  return std::filesystem::path{REPNET_SOURCE_DIR} / relative;
}

std::filesystem::path build_path(std::string_view relative) {
  return std::filesystem::path{REPNET_BUILD_DIR} / relative;
}

std::filesystem::path shared_path(std::string_view relative) {
  const char* chosen = std::getenv("REPNET_TEST_DATA");
  return (chosen != nullptr ? chosen : source_path("../shared").lexically_normal()) / relative;
}

std::filesystem::path TempFolder::write(std::string_view name, std::string_view content) const {
  std::filesystem::path file = *this / name;
  must(make_folder(file.parent_path()));
  must(write_file(file, as_bytes(content)));
  return file;
}

std::string read_text(const std::filesystem::path& path) {
  return std::string{as_text(must(read_file(path)))};
}

}  // namespace repnet::test

#include "repnet/detail/mappings.hpp"

#include <fmt/format.h>

#include "repnet/detail/file_system.hpp"
#include "repnet/files.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::store_layout {

std::filesystem::path mappings_path(const std::filesystem::path& store) {
  return store / "mappings";
}

Result<Mappings> read_mappings(const std::filesystem::path& store) {
  constexpr std::uint64_t max_bytes = 64 << 20;
  const Result<Bytes> content = read_file(mappings_path(store), max_bytes);
  if (!content && content.error().code == Errc::not_found) return Mappings{};
  REPNET_CHECK(content);
  Mappings mappings;
  std::string_view rest = as_text(*content);
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view whole = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(whole.size() + 1, rest.size()));
    const std::string_view line = trim(whole);
    if (line.empty()) continue;
    const std::size_t space = line.find(' ');
    const Result<EntityType> type = EntityType::parse(line.substr(0, space));
    const std::optional<Checksum> checksum = Checksum::parse(line.substr(space + 1));
    if (!type || !checksum) {
      return Error{Errc::malformed, fmt::format("{}:{}", to_text(mappings_path(store)), number),
                   "this line is not an entity type and a checksum",
                   "restore the file from a backup, or delete the line"};
    }
    mappings[*type] = *checksum;
  }
  return mappings;
}

Result<> change_mappings(const std::filesystem::path& store,
                         const std::function<Result<>(Mappings&)>& change) {
  REPNET_TRY(const FolderLock lock, FolderLock::take(store));
  REPNET_TRY(Mappings mappings, read_mappings(store));
  REPNET_CHECK(change(mappings));
  std::string text;
  for (const auto& [type, checksum] : mappings)
    text += fmt::format("{} {}\n", to_string(type), to_string(checksum));
  return write_file(mappings_path(store), as_bytes(text));
}

}  // namespace repnet::store_layout

#include "mapping_watch.hpp"

#include <fmt/format.h>

#include <utility>

#include "store_scanner.hpp"

namespace repnet::server {

bool MappingWatch::refresh() {
  std::error_code absent;
  const auto written =
      std::filesystem::last_write_time(store_layout::mappings_path(store_), absent);
  if (written == settled_at_) return false;
  const bool is_final = absent || is_settled(written);
  Result<store_layout::Mappings> read = store_layout::read_mappings(store_);
  settled_at_ = is_final && read ? std::optional{written} : std::nullopt;
  if (!std::exchange(has_failed_, !read) && !read) log_(Severity::warning, read.error().message());
  if (!read || *read == mappings_) return false;
  mappings_ = *std::move(read);
  return true;
}

void MappingWatch::warn_of_missing(const std::function<bool(Checksum)>& is_usable) {
  const std::set<Checksum> known = std::exchange(missing_, {});
  for (const auto& [type, checksum] : mappings_) {
    if (is_usable(checksum) || !missing_.insert(checksum).second || known.contains(checksum))
      continue;
    log_(Severity::warning,
         Error{Errc::not_found, store_layout::mappings_path(store_),
               fmt::format("{} is mapped to {}, which is not held or not trusted", to_string(type),
                           to_string(checksum)),
               "load or sign that model, or map the type to another"}
             .message());
  }
}

}  // namespace repnet::server

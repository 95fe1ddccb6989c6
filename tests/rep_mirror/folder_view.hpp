#pragma once

#include <map>

#include "repnet/csv.hpp"
#include "support/paths.hpp"

namespace repnet::test {

struct Listed {
  std::string file;
  std::string name;
  std::string checksum;
  std::string stand_in;
};

/// The rows of the folder's models.csv, by entity type. Throws unless it is well formed.
inline std::map<std::string, Listed> listed_in(const std::filesystem::path& folder) {
  const std::string text = read_text(folder / "models.csv");
  if (!text.starts_with("entity_type,file,name,checksum,stand_in\n") || !text.ends_with('\n'))
    throw std::runtime_error{"the table is cut short: " + text};
  const std::vector<CsvRow> rows = parse_csv(text.substr(0, text.size() - 1), ',');
  std::map<std::string, Listed> listed;
  for (const CsvRow& row : std::span{rows}.subspan(1)) {
    const std::vector<std::string>& cells = row.cells;
    if (cells.size() != 5 ||
        !listed.insert({cells[0], {cells[1], cells[2], cells[3], cells[4]}}).second)
      throw std::runtime_error{"a row is wrong: " + text};
  }
  return listed;
}

/// When each file was last written, but for the mirror's hidden ones.
inline std::map<std::string, std::filesystem::file_time_type> times_in(
    const std::filesystem::path& folder) {
  std::map<std::string, std::filesystem::file_time_type> times;
  for (const auto& entry : std::filesystem::directory_iterator{folder}) {
    const std::string name = entry.path().filename();
    if (name != ".repnet-mirror") times[name] = entry.last_write_time();
  }
  return times;
}

}  // namespace repnet::test

#include "front/model_finder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "repnet/words.hpp"

namespace repnet::cli {
namespace {

/// A name without case, accents or punctuation: "T-72 M" gives "t72m".
std::string letters_of(std::string_view name) {
  return fmt::to_string(fmt::join(words_of(folded(name)), ""));
}

/// Empty unless it is up to four letters and digits, of which two are letters: "flt", "3ds".
std::string_view file_extension(std::string_view cell) {
  const std::size_t dot = cell.rfind('.');
  const std::string_view ending = dot == std::string_view::npos ? "" : cell.substr(dot + 1);
  const auto is_letter = [](char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; };
  const bool is_extension = ending.size() <= 4 && std::ranges::count_if(ending, is_letter) >= 2;
  return is_extension ? cell.substr(dot) : "";
}

/// The names that the cell may stand for, the likeliest first. "db/t72/t72_good.flt" gives the
/// file's stem, and that without its state. A vehicle.toml goes by its folder.
std::vector<std::string> names_in_cell(std::string_view cell) {
  std::vector<std::string> names{letters_of(cell)};
  const std::string_view path = cell.substr(0, cell.size() - file_extension(cell).size());
  std::vector<std::string_view> steps = split(path, "/\\");
  if (steps.size() > 1 && to_lower(steps.back()) == "vehicle") steps.pop_back();
  if (steps.empty()) return names;
  Words words = words_of(folded(steps.back()));
  names.push_back(fmt::to_string(fmt::join(words, "")));
  if (words.size() > 1 && among(words.back(), "good intact healthy undamaged vehicle")) {
    words.pop_back();
    names.push_back(fmt::to_string(fmt::join(words, "")));
  }
  return names;
}

}  // namespace

ModelFinder::ModelFinder(std::vector<CatalogueEntry> held) : held_{std::move(held)} {
  for (std::size_t row = 0; row < held_.size(); ++row) {
    by_name_or_checksum_.emplace(held_[row].name, row);
    by_name_or_checksum_.emplace(to_string(held_[row].checksum), row);
    if (std::string letters = letters_of(held_[row].name); !letters.empty())
      by_letters_.emplace(std::move(letters), row);
  }
}

bool ModelFinder::names_a_model(std::string_view cell) {
  return Checksum::parse(cell) || !file_extension(cell).empty();
}

Result<CatalogueEntry> ModelFinder::find(std::string_view cell) const {
  const std::optional<Checksum> checksum = Checksum::parse(cell);
  auto found =
      by_name_or_checksum_.equal_range(checksum ? to_string(*checksum) : std::string{cell});
  for (const std::string& name : names_in_cell(cell)) {
    if (found.first == found.second) found = by_letters_.equal_range(name);
  }
  std::vector<std::string> checksums;
  for (auto one = found.first; one != found.second; ++one)
    checksums.push_back(to_string(held_[one->second].checksum));
  if (checksums.size() == 1) return held_[found.first->second];
  if (checksums.empty()) {
    return Error{
        .code = Errc::not_found,
        .cause = fmt::format("no model here is named for '{}'", cell),
        .remedy = "load it first, or put a name or a checksum from 'repnet ls' in the row"};
  }
  return Error{.code = Errc::conflict,
               .cause = fmt::format("'{}' could be {}", cell, fmt::join(checksums, " or ")),
               .remedy = "put one of those checksums in the row"};
}

}  // namespace repnet::cli

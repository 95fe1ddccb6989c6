#include <fmt/format.h>

#include <algorithm>

#include "repnet/registry.hpp"

namespace repnet {
namespace {

constexpr std::string_view checksum_prefix = "xxh3-";
constexpr std::string_view type_prefix = "dis-";

bool is_lower_or_digit(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
}

bool is_word_letter(char letter) {
  return is_lower_or_digit(letter) || (letter >= 'A' && letter <= 'Z') || letter == '_';
}

}  // namespace

std::string tag_of(Checksum checksum) {
  return std::string{checksum_prefix} + to_string(checksum);
}

std::string tag_of(const EntityType& type) {
  return std::string{type_prefix} + to_string(type);
}

std::optional<Checksum> checksum_in_tag(std::string_view tag) {
  if (!tag.starts_with(checksum_prefix)) return std::nullopt;
  return Checksum::parse(tag.substr(checksum_prefix.size()));
}

std::optional<EntityType> type_in_tag(std::string_view tag) {
  if (!tag.starts_with(type_prefix)) return std::nullopt;
  const Result<EntityType> type = EntityType::parse(tag.substr(type_prefix.size()));
  return type ? std::optional{*type} : std::nullopt;
}

bool is_repository_name(std::string_view name) noexcept {
  constexpr std::size_t max_length = 255;
  if (name.empty() || name.size() > max_length || !is_lower_or_digit(name.front())) return false;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t start = at;
    while (at < name.size() && !is_lower_or_digit(name[at])) ++at;
    const std::string_view joint = name.substr(start, at - start);
    const bool is_joint = joint == "/" || joint == "." || joint == "_" || joint == "__" ||
                          joint.find_first_not_of('-') == std::string_view::npos;
    if (!is_joint || at++ == name.size()) return false;
  }
  return true;
}

bool is_tag(std::string_view tag) noexcept {
  constexpr std::size_t max_length = 128;
  return !tag.empty() && tag.size() <= max_length && is_word_letter(tag.front()) &&
         std::ranges::all_of(tag, [](char letter) {
           return is_word_letter(letter) || letter == '.' || letter == '-';
         });
}

Result<> check_tag(std::string_view reference, const Root& root) {
  const std::optional<Checksum> checksum = checksum_in_tag(reference);
  if (checksum && *checksum != root.checksum()) {
    return Error{.code = Errc::conflict,
                 .cause = fmt::format("the tag {} is on other content, whose checksum is {}",
                                      reference, to_string(root.checksum())),
                 .remedy = "push it under its own checksum, or under a plain tag"};
  }
  const std::optional<EntityType> type = type_in_tag(reference);
  if (type && std::ranges::count(root.description().entity_types, *type) == 0) {
    return Error{.code = Errc::conflict,
                 .cause = fmt::format("the tag {} is on {}, which is not of that entity type",
                                      reference, to_string(root.checksum())),
                 .remedy = "pack it with that entity type, or push it under a plain tag"};
  }
  return {};
}

}  // namespace repnet

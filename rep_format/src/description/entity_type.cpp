#include "repnet/entity_type.hpp"

#include <fmt/format.h>

#include <array>
#include <tuple>
#include <vector>

#include "repnet/detail/read_number.hpp"
#include "repnet/text.hpp"

namespace repnet {
namespace {

/// The numbers in `text`, or none if it holds anything but numbers and single separators.
std::vector<std::uint64_t> separated_numbers(std::string_view text) {
  std::vector<std::uint64_t> numbers;
  while (true) {
    const std::optional<std::string_view> rest = read_number(text, numbers.emplace_back());
    if (!rest) return {};
    text = trim(*rest);
    if (text.empty()) return numbers;
    if (std::string_view{".:,;-_"}.find(text.front()) != std::string_view::npos) {
      text = trim(text.substr(1));
    }
  }
}

/// Word processors and spreadsheets put these in place of dashes and spaces.
std::string with_plain_punctuation(std::string_view typed) {
  std::string text{typed};
  for (const auto& [fancy, plain] : {std::pair<std::string_view, const char*>{"\u2013", "-"},
                                     {"\u2011", "-"},
                                     {"\u00A0", " "}}) {
    for (auto at = text.find(fancy); at != std::string::npos; at = text.find(fancy, at)) {
      text.replace(at, fancy.size(), plain);
    }
  }
  return text;
}

std::string_view without_brackets(std::string_view text) {
  const bool bracketed = (text.starts_with('(') && text.ends_with(')')) ||
                         (text.starts_with('[') && text.ends_with(']'));
  return bracketed ? trim(text.substr(1, text.size() - 2)) : text;
}

}  // namespace

Result<EntityType> EntityType::parse(std::string_view text) {
  constexpr std::array<std::string_view, 7> fields{"kind",        "domain",   "country", "category",
                                                   "subcategory", "specific", "extra"};
  const auto numbers = separated_numbers(without_brackets(trim(with_plain_punctuation(text))));
  if (numbers.size() != fields.size()) {
    return Error{.cause = fmt::format("'{}' is not an entity type", text),
                 .remedy =
                     "give seven numbers (kind, domain, country, category, subcategory, "
                     "specific, extra), such as 1.1.222.1.2.1.0"};
  }
  std::uint64_t packed = 0;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const int bits = fields[i] == "country" ? 16 : 8;
    if (numbers[i] >> bits != 0) {
      return Error{.cause = fmt::format("the {} in entity type '{}' is too large", fields[i], text),
                   .remedy = fmt::format("give a number from 0 to {}", (1 << bits) - 1)};
    }
    packed = packed << bits | numbers[i];
  }
  return unpack(packed);
}

std::uint64_t EntityType::packed() const noexcept {
  const auto at_bit = [](std::uint64_t field, int bit) { return field << bit; };
  return at_bit(kind, 56) | at_bit(domain, 48) | at_bit(country, 32) | at_bit(category, 24) |
         at_bit(subcategory, 16) | at_bit(specific, 8) | extra;
}

EntityType EntityType::unpack(std::uint64_t packed) noexcept {
  const auto byte_at = [packed](int bit) { return static_cast<std::uint8_t>(packed >> bit); };
  return {.kind = byte_at(56),
          .domain = byte_at(48),
          .country = static_cast<std::uint16_t>(packed >> 32),
          .category = byte_at(24),
          .subcategory = byte_at(16),
          .specific = byte_at(8),
          .extra = byte_at(0)};
}

std::string to_string(const EntityType& type) {
  return fmt::format("{}.{}.{}.{}.{}.{}.{}", type.kind, type.domain, type.country, type.category,
                     type.subcategory, type.specific, type.extra);
}

std::optional<EntityType> best_match(const EntityType& wanted,
                                     std::span<const EntityType> offered) noexcept {
  const auto distance = [&wanted](const EntityType& type) {
    return std::tuple{type != wanted,
                      type.category != wanted.category,
                      type.country != wanted.country,
                      type.subcategory != wanted.subcategory,
                      type.specific != wanted.specific,
                      type.packed()};
  };
  std::optional<EntityType> best;
  for (const EntityType& type : offered) {
    if (type.kind != wanted.kind || type.domain != wanted.domain) continue;
    if (!best || distance(type) < distance(*best)) best = type;
  }
  return best;
}

}  // namespace repnet

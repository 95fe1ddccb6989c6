#include "repnet/detail/entity_filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "repnet/detail/read_number.hpp"
#include "repnet/text.hpp"

namespace repnet {
namespace {

constexpr std::array id_field_bits{16, 16, 16};
constexpr std::array type_field_bits{8, 8, 16, 8, 8, 8, 8};

/// Reads from `least` to `most` fields of a record whose fields have these widths.
std::optional<EntityFilter::Fields> parse_fields(std::string_view text, std::span<const int> widths,
                                                 std::size_t least, std::size_t most) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0; start <= text.size() && words.size() <= most;) {
    const std::size_t end = std::min(text.find_first_of(".:", start), text.size());
    words.push_back(trim(text.substr(start, end - start)));
    start = end + 1;
  }
  if (words.size() < least || words.size() > most) return std::nullopt;
  words.resize(widths.size(), "*");
  EntityFilter::Fields fields;
  for (std::size_t i = 0; i < widths.size(); ++i) {
    const std::uint64_t mask = words[i] == "*" ? 0 : (1U << widths[i]) - 1;
    std::uint64_t number = 0;
    if (mask != 0 && (!read_only_number(words[i], number) || number > mask)) return std::nullopt;
    fields = {fields.mask << widths[i] | mask, fields.value << widths[i] | number};
  }
  return fields;
}

Result<> add_fields(std::vector<EntityFilter::Fields>& patterns,
                    const std::optional<EntityFilter::Fields>& parsed, std::string_view text,
                    std::string_view form) {
  if (!parsed) {
    return Error{.cause = fmt::format("'{}' cannot be used", text),
                 .remedy = fmt::format("give {}, with * for any number", form)};
  }
  patterns.push_back(*parsed);
  return {};
}

bool fits_any(std::span<const EntityFilter::Fields> patterns, std::uint64_t packed) {
  return patterns.empty() || std::ranges::any_of(patterns, [packed](const auto& pattern) {
           return (packed & pattern.mask) == pattern.value;
         });
}

}  // namespace

Result<> EntityFilter::add_entity(std::string_view pattern) {
  return add_fields(ids_, parse_fields(pattern, id_field_bits, 3, 3), pattern,
                    "SITE:APPLICATION:ENTITY, such as 1:20:7");
}

Result<> EntityFilter::add_application(std::string_view pattern) {
  return add_fields(ids_, parse_fields(pattern, id_field_bits, 2, 2), pattern,
                    "SITE:APPLICATION, such as 1:20");
}

Result<> EntityFilter::add_type(std::string_view pattern) {
  if (const Result<EntityType> whole = EntityType::parse(pattern)) {
    add_type(*whole);
    return {};
  }
  return add_fields(types_, parse_fields(pattern, type_field_bits, 1, type_field_bits.size()),
                    pattern, "an entity type or its first numbers, such as 1.1.222.1");
}

void EntityFilter::add_type(const EntityType& type) {
  types_.push_back({~std::uint64_t{0}, type.packed()});
}

Result<> EntityFilter::add_marking(std::string_view pattern) {
  const std::string_view text = trim(pattern);
  const std::string_view stem = text.substr(0, text.size() - (text.ends_with('*') ? 1 : 0));
  const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~' && letter != '*'; };
  if (text.empty() || stem.size() > dis::EntityState::max_marking ||
      !std::ranges::all_of(stem, is_plain)) {
    return Error{.cause = fmt::format("no marking can fit '{}'", pattern),
                 .remedy = "give up to 11 ASCII characters, and perhaps a * after them"};
  }
  markings_.push_back(to_lower(text));
  return {};
}

bool EntityFilter::picks(const dis::EntityState& entity) const {
  const auto& [site, application, number] = entity.id;
  const std::uint64_t id = std::uint64_t{site} << 32 | std::uint64_t{application} << 16 | number;
  if (!fits_any(ids_, id) || !fits_any(types_, entity.type.packed())) return false;
  const std::string marking = to_lower(trim(entity.marking));
  return markings_.empty() || std::ranges::any_of(markings_, [&](std::string_view pattern) {
           return pattern.ends_with('*')
                      ? marking.starts_with(pattern.substr(0, pattern.size() - 1))
                      : marking == pattern;
         });
}

}  // namespace repnet

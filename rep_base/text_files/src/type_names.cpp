#include "repnet/type_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "type_fields.hpp"

namespace repnet {
namespace {

constexpr std::uint8_t munition_kind = 2;
constexpr std::uint8_t supply_kind = 6;

/// Empty if the list, which starts at 1, has no such number.
std::string_view numbered(std::span<const std::string_view> names, std::size_t number) {
  return number >= 1 && number <= names.size() ? names[number - 1] : std::string_view{};
}

}  // namespace

std::string kind_and_domain(const EntityType& type) {
  constexpr auto kinds = std::to_array<std::string_view>(
      {"platform", "munition", "life form", "environmental feature", "cultural feature", "supply",
       "radio", "expendable", "sensor or emitter"});
  constexpr auto domains =
      std::to_array<std::string_view>({"land", "air", "surface", "subsurface", "space"});
  // A munition's domain is that of its target.
  constexpr auto targets = std::to_array<std::string_view>(
      {"anti-air", "anti-armour", "anti-guided-weapon", "anti-radar", "anti-satellite", "anti-ship",
       "anti-submarine", "anti-personnel", "battlefield support", "strategic", "tactical",
       "directed energy"});
  const std::string_view kind = numbered(kinds, type.kind);
  if (kind.empty()) return "unknown kind";
  const std::string_view domain = type.kind == munition_kind ? numbered(targets, type.domain)
                                  : type.kind == supply_kind ? std::string_view{}
                                                             : numbered(domains, type.domain);
  return domain.empty() ? std::string{kind} : fmt::format("{} {}", domain, kind);
}

const TypeNames::Enumeration* TypeNames::enumeration_of(const Row& row,
                                                        std::uint16_t country) const {
  if (row.enumeration.empty()) return nullptr;
  auto found = enumerations_.find(row.enumeration);
  // The file of 2009 refers to es.type.kind.3.subcat, and has es.type.COUNTRY.kind.3.subcat.
  constexpr std::string_view prefix = "es.type.";
  if (found == enumerations_.end() && row.enumeration.starts_with(prefix)) {
    found = enumerations_.find(
        fmt::format("{}{}.{}", prefix, country, row.enumeration.substr(prefix.size())));
  }
  return found == enumerations_.end() ? nullptr : &found->second;
}

TypeNames::Listing TypeNames::start_listing(const EntityType& type) const {
  const auto country = countries_.find(type.country);
  return {.type = {type.kind, type.domain, type.country},
          .country = type.country == 0 || country == countries_.end() ? "" : country->second};
}

TypeNames::Listing TypeNames::nearest(const EntityType& type) const {
  Listing listing = start_listing(type);
  auto entity = entities_.find(listing.type);
  // The file of 2009 lists the life forms of all countries once, under "other".
  if (entity == entities_.end() && type.is_life_form())
    entity = entities_.find({type.kind, type.domain});
  if (entity == entities_.end()) return listing;

  const std::vector<Row>* rows = &entity->second;
  for (const TypeField& field : type_fields) {
    if (listing.type == type && !listing.path.empty()) break;  // The rest are 0: unspecified.
    const unsigned value = type.*field.value;
    const Row* best = nullptr;
    for (const Row& row : *rows) {
      const bool is_narrower = best == nullptr || row.last - row.first < best->last - best->first;
      if (value >= row.first && value <= row.last && is_narrower) best = &row;
    }
    if (best == nullptr) break;
    const Enumeration* names = enumeration_of(*best, type.country);
    if (names != nullptr && !names->contains(value)) break;
    // A range says what its numbers count, such as "Number of individuals", and not what they are.
    const bool is_remark = names == nullptr && best->first != best->last && !listing.path.empty();
    listing.path.push_back(is_remark          ? listing.path.back() + ", " + best->name
                           : names != nullptr ? names->at(value)
                                              : best->name);
    listing.type.*field.value = type.*field.value;
    listing.is_deprecated = listing.is_deprecated || best->is_deprecated;
    rows = &best->children;
  }
  return listing;
}

std::string TypeNames::name_of(const EntityType& type) const {
  const Listing listing = nearest(type);
  if (listing.path.empty()) return kind_and_domain(type) + (has_table() ? ", not listed" : "");
  return listing.path.back() + (listing.type == type ? "" : ", unlisted variant");
}

std::string TypeNames::label(const EntityType& type) const {
  return fmt::format("{} ({})", to_string(type), name_of(type));
}

std::string TypeNames::doubt(const EntityType& type) const {
  if (!has_table()) return {};
  const Listing listing = nearest(type);
  if (listing.path.empty()) {
    return fmt::format("SISO-REF-010 lists no {} of country {} and category {}",
                       kind_and_domain(type), type.country, type.category);
  }
  if (listing.type != type) {
    return fmt::format("SISO-REF-010 does not list {}; the nearest above it is {}", to_string(type),
                       label(listing.type));
  }
  return listing.is_deprecated ? "SISO-REF-010 has deprecated " + label(type) : "";
}

void TypeNames::for_each(const std::function<void(const Listing&)>& visit) const {
  for (const auto& [type, rows] : entities_) visit_rows(rows, start_listing(type), visit);
}

void TypeNames::visit_rows(const std::vector<Row>& rows, const Listing& parent,
                           const std::function<void(const Listing&)>& visit) const {
  for (const Row& row : rows) {
    const Enumeration own{{row.first, row.name}};
    const Enumeration* names = enumeration_of(row, parent.type.country);
    for (const auto& [value, name] : names != nullptr ? *names : own) {
      if (value < row.first || value > row.last) continue;
      Listing listing = parent;
      listing.type.*type_fields.at(parent.path.size()).value = static_cast<std::uint8_t>(value);
      listing.path.push_back(name);
      listing.is_deprecated = parent.is_deprecated || row.is_deprecated;
      // A 0 means unspecified, and so names the same type as its parent.
      if (value != 0 || parent.path.empty()) visit(listing);
      visit_rows(row.children, listing, visit);
    }
  }
}

}  // namespace repnet

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>

#include "common/type_names_option.hpp"
#include "front/commands.hpp"
#include "portable/json.hpp"
#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"
#include "repnet/type_names.hpp"
#include "repnet/words.hpp"

namespace repnet::cli {
namespace {

using Listing = TypeNames::Listing;

struct TypesArguments {
  std::vector<std::string> words;
  std::filesystem::path type_names;
  bool json = false;
};

/// Whether `words` has `wanted` from the start of one of them, however it is parted: "t72" is in
/// "T-72M", but not in "T-720" or "AT-72".
bool has_phrase(const Words& words, const std::string& wanted) {
  const bool ends_in_digit = wanted.back() >= '0' && wanted.back() <= '9';
  for (auto start = words.begin(); start != words.end(); ++start) {
    std::string joined;
    for (auto next = start; next != words.end() && joined.size() < wanted.size(); ++next)
      joined += *next;
    if (ends_in_digit ? joined == wanted : joined.starts_with(wanted)) return true;
  }
  return false;
}

/// "land platform, Russia, Tank, T-72 MBT": all that is known of a type but its own name.
std::string lineage_of(const Listing& listing) {
  std::vector<std::string> steps{kind_and_domain(listing.type)};
  if (!listing.country.empty()) steps.push_back(listing.country);
  if (!listing.path.empty())
    steps.insert(steps.end(), listing.path.begin(), listing.path.end() - 1);
  return fmt::to_string(fmt::join(steps, ", "));
}

/// Each word is in the name or the lineage, or is the first numbers of the type.
std::vector<EntityType> search_types(const TypeNames& names, const std::string& query) {
  std::vector<std::string> phrases;
  std::string first_numbers;
  for (const std::string_view word : split(query, " \t")) {
    const bool is_numbers = word.find_first_not_of("0123456789.") == std::string_view::npos &&
                            std::ranges::count(word, '.') >= 2;
    if (is_numbers) {
      first_numbers = fmt::format("{}.", fmt::join(split(word, "."), "."));
    } else if (const Words pieces = words_of(folded(word)); !pieces.empty()) {
      phrases.push_back(fmt::to_string(fmt::join(pieces, "")));
    }
  }
  std::vector<EntityType> found;
  if (phrases.empty() && first_numbers.empty()) return found;
  names.for_each([&](const Listing& listing) {
    if (!(to_string(listing.type) + ".").starts_with(first_numbers)) return;
    const Words words = words_of(folded(lineage_of(listing) + ", " + listing.path.back()));
    if (std::ranges::all_of(phrases, std::bind_front(has_phrase, words)))
      found.push_back(listing.type);
  });
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

Result<std::vector<EntityType>> find_types(const TypeNames& names, const std::string& query) {
  if (const Result<EntityType> type = EntityType::parse(query)) return std::vector{*type};
  if (!names.has_table()) {
    return Error{.code = Errc::not_found,
                 .cause = "repnet has no list of entity types of its own",
                 .remedy =
                     "get SISO-REF-010.xml from SISO, and give it with --type-names or "
                     "$REPNET_TYPE_NAMES"};
  }
  std::vector<EntityType> found = search_types(names, query);
  if (!found.empty()) return found;
  return Error{.code = Errc::not_found,
               .cause = fmt::format("no entity type is listed for '{}'", query),
               .remedy = "try fewer words, or the start of one"};
}

Result<> run_types(const TypesArguments& arguments) {
  REPNET_TRY(const TypeNames names, TypeNames::read(arguments.type_names));
  REPNET_TRY(const std::vector<EntityType> found,
             find_types(names, fmt::to_string(fmt::join(arguments.words, " "))));
  Json rows = Json::array();
  for (const EntityType& type : found) {
    const Listing listing = names.nearest(type);
    const std::string name = names.name_of(type);
    if (arguments.json) {
      rows.push_back({{"entity_type", to_string(type)},
                      {"name", name},
                      {"lineage", lineage_of(listing)},
                      {"listed", listing.type == type && !listing.path.empty()},
                      {"deprecated", listing.is_deprecated}});
    } else if (listing.path.empty()) {
      fmt::print("{:23}  {}\n", to_string(type), name);
    } else {
      fmt::print("{:23}  {:24}  ({}{})\n", to_string(type), printable(name),
                 printable(lineage_of(listing)), listing.is_deprecated ? "; deprecated" : "");
    }
  }
  if (arguments.json) print_json(rows, 2);
  return {};
}

}  // namespace

Command types_command() {
  const auto arguments = std::make_shared<TypesArguments>();
  Command command{.name = "types",
                  .summary = "Find an entity type's numbers from its name, or its name from them",
                  .example = "repnet types T-72 --type-names SISO-REF-010.xml",
                  .run = [arguments] { return run_types(*arguments); }};
  command
      .argument("WORD", into(arguments->words),
                "Words of a name, category or country; a type; or its first numbers")
      .required()
      .repeatable();
  command.flag("--json", arguments->json, "Print JSON");
  add_type_names_option(command, arguments->type_names);
  return command;
}

}  // namespace repnet::cli

#include <fmt/format.h>

#include <set>

#include "common/log.hpp"
#include "common/type_names_option.hpp"
#include "front/commands.hpp"
#include "front/model_finder.hpp"
#include "front/store_options.hpp"
#include "portable/figures.hpp"
#include "repnet/check.hpp"
#include "repnet/csv.hpp"
#include "repnet/detail/mappings.hpp"
#include "repnet/detail/store_layout.hpp"
#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"
#include "repnet/type_map.hpp"
#include "repnet/type_names.hpp"

namespace repnet::cli {
namespace {

using store_layout::Mappings;

struct MapArguments : StoreArguments {
  std::optional<EntityType> type;
  std::filesystem::path table;
  std::filesystem::path type_names;
  bool unmaps = false;
};

/// One run of `repnet map`. It gathers the changes that are asked for, and makes them all at once.
class Mapper {
 public:
  Mapper(const Store& store, const MapArguments& arguments, TypeNames names)
      : store_{store}, arguments_{arguments}, names_{std::move(names)} {}

  Result<> list() const {
    REPNET_TRY(const Mappings mappings, store_layout::read_mappings(store_.folder()));
    REPNET_TRY(const std::vector<CatalogueEntry> held, list_catalogue(store_));
    std::map<Checksum, std::string> model_names;
    for (const CatalogueEntry& entry : held) model_names[entry.checksum] = entry.name;
    fmt::print("entity_type,model,name,type_name\n");
    for (const auto& [type, checksum] : mappings) {
      fmt::print("{},{},{},{}\n", to_string(type), to_string(checksum),
                 csv_cell(printable(model_names[checksum])),
                 csv_cell(printable(names_.name_of(type))));
    }
    return {};
  }

  Result<> change_one(const EntityType& type) {
    if (arguments_.words.empty()) {
      REPNET_TRY(const Mappings mappings, store_layout::read_mappings(store_.folder()));
      if (!mappings.contains(type)) return not_mapped(type).in(store_.folder());
      REPNET_TRY(const auto chosen, choose(store_, {to_string(mappings.at(type))}));
      changes_.emplace(type, chosen.front());
    } else {
      REPNET_TRY(const auto chosen, choose(store_, arguments_.words));
      REPNET_CHECK(add(type, chosen.front()).in(store_.folder()));
    }
    return commit();
  }

  Result<> change_table() {
    REPNET_TRY(const std::string text, read_text_file(arguments_.table));
    REPNET_TRY(const std::vector<MapRow> rows,
               parse_type_map(text, arguments_.table, ModelFinder::names_a_model));
    REPNET_TRY(std::vector<CatalogueEntry> held, list_catalogue(store_));
    const ModelFinder finder{std::move(held)};
    std::size_t failed = 0;
    for (const MapRow& row : rows) {
      const Result<CatalogueEntry> model = finder.find(row.model);
      const Result<> added = model ? add(row.type, *model) : model.error();
      if (added) continue;
      ++failed;
      const std::string place = fmt::format("{}:{}", arguments_.table.string(), row.line);
      log_(Severity::warning, added.error().in(place).message());
    }
    REPNET_CHECK(commit());
    if (failed == 0) return {};
    return Error{Errc::not_found, arguments_.table,
                 fmt::format("{} of {} could not be used", failed, counted(rows.size(), "row")),
                 "mend them as the warnings say, and run this again"};
  }

 private:
  static Error not_mapped(const EntityType& type, const std::string& to = "any model") {
    return {.code = Errc::not_found,
            .cause = fmt::format("{} is not mapped to {}", to_string(type), to),
            .remedy = "'repnet map --store DIR' lists the mappings"};
  }

  Result<> add(const EntityType& type, const CatalogueEntry& model) {
    if (!arguments_.unmaps) {
      REPNET_CHECK(check_mappable(model));
    } else if (std::ranges::count(model.mapped_types, type) == 0) {
      return not_mapped(type, label(model));
    }
    const CatalogueEntry& earlier = changes_.try_emplace(type, model).first->second;
    if (earlier.checksum == model.checksum) return {};
    return Error{
        .code = Errc::conflict,
        .cause = fmt::format("an earlier row has mapped {} to {}", to_string(type), label(earlier)),
        .remedy = "keep one row for each type"};
  }

  Result<> check_mappable(const CatalogueEntry& model) {
    if (decoded_.contains(model.checksum)) return {};
    if (!model.is_whole) {
      return Error{.code = Errc::not_found,
                   .cause = "only part of " + label(model) + " is held",
                   .remedy = "push it or load it first"};
    }
    REPNET_TRY(const Root root, store_.get_root(model.checksum));
    if (const Result<> drawable = check_drawable(root, store_, arguments_.limits); !drawable) {
      return Error{.code = drawable.error().code,
                   .cause = label(model) + " does not decode: " + drawable.error().cause,
                   .remedy = drawable.error().remedy};
    }
    decoded_.insert(model.checksum);
    return {};
  }

  Result<> commit() const {
    if (changes_.empty()) return {};
    REPNET_CHECK(store_layout::change_mappings(store_.folder(), [&](Mappings& all) -> Result<> {
      for (const auto& [type, model] : changes_) {
        all.erase(type);
        if (!arguments_.unmaps) all.emplace(type, model.checksum);
      }
      return {};
    }));
    for (const auto& [type, model] : changes_) {
      fmt::print("{} {} {} {}\n", arguments_.unmaps ? "unmapped" : "mapped",
                 printable(names_.label(type)), arguments_.unmaps ? "from" : "to", label(model));
      if (!arguments_.unmaps) warn_of_doubts(type, model);
      REPNET_CHECK(audit(store_, arguments_.unmaps ? "unmap" : "map", model.checksum, model.name,
                         to_string(type)));
    }
    return {};
  }

  void warn_of_doubts(const EntityType& type, const CatalogueEntry& model) const {
    if (const std::string doubt = names_.doubt(type); !doubt.empty())
      log_(Severity::warning, printable(doubt));
    if (model.entity_types.empty()) return;
    const EntityType& own = model.entity_types.front();
    if (own.kind == type.kind && own.domain == type.domain) return;
    log_(Severity::warning,
         fmt::format("{} was made for the appearance bits of another kind or domain ({}), so its "
                     "lights and switches may be wrong for {}",
                     label(model), kind_and_domain(own), to_string(type)));
  }

  const Store& store_;
  const MapArguments& arguments_;
  TypeNames names_;
  Log log_ = console_log();
  std::map<EntityType, CatalogueEntry> changes_;
  std::set<Checksum> decoded_;
};

Result<> run_map(const Store& store, const MapArguments& arguments) {
  REPNET_TRY(TypeNames names, TypeNames::read(arguments.type_names));
  Mapper mapper{store, arguments, std::move(names)};
  if (!arguments.type && arguments.table.empty()) return mapper.list();
  // Or a model could be evicted between our look at it and its mapping.
  REPNET_TRY(const FolderLock lock, store_layout::prevent_removal(store.folder()));
  return arguments.type ? mapper.change_one(*arguments.type) : mapper.change_table();
}

Result<> check_map_usage(const MapArguments& arguments) {
  const bool has_table = !arguments.table.empty();
  const bool is_clear = arguments.type
                            ? !has_table && (arguments.unmaps || !arguments.words.empty())
                            : has_table || !arguments.unmaps;
  if (is_clear) return {};
  return Error{.cause = "it is not clear what to map",
               .remedy = "give either an entity type and a model, or --map FILE.csv"};
}

Result<EntityType> parse_mapped_type(std::string_view text) {
  if (!to_lower(text).ends_with(".csv")) return EntityType::parse(text);
  return Error{.cause = "a table is not an entity type", .remedy = "give it after --map"};
}

}  // namespace

Command map_command() {
  const auto arguments = std::make_shared<MapArguments>();
  Command command{"map", "Choose the model that is drawn for an entity type, or list such choices",
                  "repnet map --store /var/lib/repnet 1.1.222.1.2.4.0 1f3c5a78"};
  command.argument("ENTITY_TYPE", parsed(arguments->type, parse_mapped_type),
                   "Seven numbers, such as 1.1.222.1.2.4.0");
  command.argument("MODEL", into(arguments->words), "A checksum, its first digits, or a name");
  command.option("--map", "FILE.csv", into(arguments->table), "A table of models and entity types");
  command.flag("--remove", arguments->unmaps, "Take the mapping away");
  add_type_names_option(command, arguments->type_names);
  command.check_usage = [arguments] { return check_map_usage(*arguments); };
  return store_command(std::move(command), arguments,
                       [arguments](const Store& store) { return run_map(store, *arguments); });
}

}  // namespace repnet::cli

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "common/log.hpp"
#include "common/type_names_option.hpp"
#include "front/commands.hpp"
#include "front/store_options.hpp"
#include "portable/figures.hpp"
#include "portable/json.hpp"
#include "repnet/check.hpp"
#include "repnet/inventory.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "repnet/type_names.hpp"

namespace repnet::cli {
namespace {

struct UpkeepArguments : StoreArguments {
  std::filesystem::path type_names;
  bool json = false;
  bool unpins = false;
  bool is_forced = false;
  std::optional<std::uint64_t> quota_bytes;
};

/// By the numbers of each type that it is the answer for.
Json names_of_types(const CatalogueEntry& entry, const TypeNames& names) {
  Json named = Json::object();
  for (const auto* types : {&entry.entity_types, &entry.mapped_types}) {
    for (const EntityType& type : *types) named[to_string(type)] = names.name_of(type);
  }
  return named;
}

Json to_json(const std::vector<EntityType>& types) {
  Json list = Json::array();
  for (const EntityType& type : types) list.push_back(to_string(type));
  return list;
}

Json to_json(const CatalogueEntry& entry, const TypeNames& names) {
  Json signers = Json::array();
  for (const PublicKey& key : entry.signers) signers.push_back(fingerprint(key));
  return {{"checksum", to_string(entry.checksum)},
          {"name", entry.name},
          {"version", entry.version},
          {"vendor", entry.vendor},
          {"entity_types", to_json(entry.entity_types)},
          {"mapped_types", to_json(entry.mapped_types)},
          {"type_names", names_of_types(entry, names)},
          {"bytes", entry.bytes},
          {"whole", entry.is_whole},
          {"standing", to_string(entry.retention)},
          {"signers", signers}};
}

void print_table(const std::vector<CatalogueEntry>& held, const TypeNames& names,
                 bool has_type_names) {
  const auto last_columns = [&](const std::string& name, const std::string& type_name) {
    return has_type_names ? fmt::format("{:24}  {}", name, type_name) : name;
  };
  constexpr const char* row = "{:16}  {:>9}  {:7}  {:16}  {:21}  {}\n";
  fmt::print(row, "CHECKSUM", "SIZE", "HELD AS", "SIGNER", "ENTITY TYPE",
             last_columns("NAME", "TYPE'S NAME"));
  for (const CatalogueEntry& entry : held) {
    const bool has_type = !entry.entity_types.empty();
    std::string name = printable(trim(entry.name + " " + entry.version));
    if (!entry.is_whole) name += " (in part)";
    if (!entry.mapped_types.empty())
      name += fmt::format(" (mapped to {})", counted(entry.mapped_types.size(), "type"));
    fmt::print(
        row, to_string(entry.checksum), format_bytes(entry.bytes), to_string(entry.retention),
        entry.signers.empty() ? "-" : fingerprint(entry.signers.front()),
        has_type ? to_string(entry.entity_types.front()) : "-",
        last_columns(name, has_type ? printable(names.name_of(entry.entity_types.front())) : "-"));
  }
}

Result<> run_ls(const Store& store, const UpkeepArguments& arguments) {
  REPNET_TRY(std::vector<CatalogueEntry> held, list_catalogue(store, console_log()));
  REPNET_TRY(const TypeNames names, TypeNames::read(arguments.type_names));
  const std::string query = fmt::to_string(fmt::join(arguments.words, " "));
  std::erase_if(held, [&](const CatalogueEntry& entry) {
    std::string known_as;
    for (const Json& name : names_of_types(entry, names)) known_as += name.get<std::string>() + " ";
    return !entry.matches(query, known_as);
  });
  if (arguments.json) {
    Json rows = Json::array();
    for (const CatalogueEntry& entry : held) rows.push_back(to_json(entry, names));
    print_json(rows, 2);
    return {};
  }
  // Scripts written for release 1 take the rest of a row to be the model's name.
  print_table(held, names, !arguments.type_names.empty() || ::isatty(STDOUT_FILENO) != 0);
  return {};
}

/// A pin on a model that is held in part, or does not decode, still keeps it from eviction.
Result<> check_pinnable(const Store& store, const CatalogueEntry& entry, const Limits& limits) {
  REPNET_TRY(const Root root, store.get_root(entry.checksum));
  const auto warn = [&](std::string_view text) {
    console_log()(Severity::warning, fmt::format("{} {}", label(entry), text));
  };
  if (!entry.is_whole) warn("is held only in part, and 'repnet verify' fails until the rest comes");
  if (const Result<> drawable = check_drawable(root, store, limits); !drawable) {
    warn(fmt::format("does not decode, so it stands for no entity type: {}",
                     drawable.error().message()));
  }
  return {};
}

Result<> run_pin(const Store& store, const UpkeepArguments& arguments) {
  REPNET_TRY(const std::vector<CatalogueEntry> chosen, choose(store, arguments.words));
  for (const CatalogueEntry& entry : chosen) {
    if (!arguments.unpins) REPNET_CHECK(check_pinnable(store, entry, arguments.limits));
  }
  for (const CatalogueEntry& entry : chosen) {
    REPNET_CHECK(arguments.unpins ? store.unpin(entry.checksum) : store.pin(entry.checksum));
    fmt::print("{} {}\n", arguments.unpins ? "unpinned" : "pinned", label(entry));
    REPNET_CHECK(audit(store, arguments.unpins ? "unpin" : "pin", entry.checksum, entry.name));
  }
  return {};
}

void print_tally(const Store::Trimmed& tally) {
  fmt::print("freed {}; the store holds {}\n", format_bytes(tally.freed_bytes),
             format_bytes(tally.blob_bytes));
}

Result<> run_rm(const Store& store, const UpkeepArguments& arguments) {
  REPNET_TRY(const std::vector<CatalogueEntry> chosen, choose(store, arguments.words));
  std::vector<Checksum> checksums;
  for (const CatalogueEntry& entry : chosen) {
    if (entry.retention == Retention::pinned && !arguments.is_forced) {
      return Error{Errc::refused, store.folder(), label(entry) + " is pinned",
                   "give --force to remove it all the same"};
    }
    if (entry.name.empty() && entry.retention == Retention::pushed && !arguments.is_forced) {
      return Error{Errc::refused, store.folder(),
                   label(entry) + " was pushed, and may be the only copy",
                   "see what 'repnet verify' says of it, or give --force to remove it"};
    }
    if (!entry.mapped_types.empty() && !arguments.is_forced) {
      return Error{
          Errc::refused, store.folder(),
          fmt::format("{} is mapped to {}", label(entry), to_string(entry.mapped_types.front())),
          "give --force to remove it and its mappings"};
    }
    checksums.push_back(entry.checksum);
  }
  REPNET_TRY(const Store::Trimmed tally, store.remove(checksums));
  for (const CatalogueEntry& entry : chosen) fmt::print("removed {}\n", label(entry));
  print_tally(tally);
  for (const CatalogueEntry& entry : chosen) {
    for (const EntityType& type : entry.mapped_types)
      REPNET_CHECK(audit(store, "unmap", entry.checksum, entry.name, to_string(type)));
    REPNET_CHECK(audit(store, "remove", entry.checksum, entry.name));
  }
  return {};
}

Result<> run_gc(const Store& store, const UpkeepArguments& arguments) {
  REPNET_TRY(const Store::Trimmed tally, collect_garbage(store, arguments.quota_bytes));
  for (const Checksum checksum : tally.evicted) fmt::print("evicted {}\n", to_string(checksum));
  print_tally(tally);
  for (const Checksum checksum : tally.evicted) REPNET_CHECK(audit(store, "evict", checksum));
  return {};
}

void add_models_argument(Command& command, StoreArguments& arguments) {
  command.argument("MODEL", into(arguments.words), "A checksum, its first digits, or a name")
      .required()
      .repeatable();
}

}  // namespace

Command ls_command() {
  const auto arguments = std::make_shared<UpkeepArguments>();
  Command command{"ls", "List the models in a store", "repnet ls --store /var/lib/repnet t-72"};
  command.argument("WORD", into(arguments->words), "List only what has these words").repeatable();
  command.flag("--json", arguments->json, "Print JSON");
  add_type_names_option(command, arguments->type_names);
  return store_command(std::move(command), arguments,
                       [arguments](const Store& store) { return run_ls(store, *arguments); });
}

Command pin_command() {
  const auto arguments = std::make_shared<UpkeepArguments>();
  Command command{"pin", "Keep a model in a store for good, and prefer it for its entity types",
                  "repnet pin --store /var/lib/repnet 1f3c5a78"};
  add_models_argument(command, *arguments);
  command.flag("--remove", arguments->unpins, "Take the pin away");
  return store_command(std::move(command), arguments,
                       [arguments](const Store& store) { return run_pin(store, *arguments); });
}

Command rm_command() {
  const auto arguments = std::make_shared<UpkeepArguments>();
  Command command{"rm", "Remove models from a store", "repnet rm --store /var/lib/repnet 1f3c5a78"};
  add_models_argument(command, *arguments);
  command.flag("--force", arguments->is_forced,
               "Remove a model even if it is pinned, mapped, or pushed and unreadable");
  return store_command(std::move(command), arguments,
                       [arguments](const Store& store) { return run_rm(store, *arguments); });
}

Command gc_command() {
  const auto arguments = std::make_shared<UpkeepArguments>();
  Command command{"gc", "Free the space in a store that nothing uses",
                  "repnet gc --store /var/lib/repnet --quota 20Gi"};
  command.option("--quota", "BYTES", parsed(arguments->quota_bytes, parse_quantity),
                 "Also remove the least recently used models, until the store is this small");
  return store_command(std::move(command), arguments,
                       [arguments](const Store& store) { return run_gc(store, *arguments); });
}

}  // namespace repnet::cli

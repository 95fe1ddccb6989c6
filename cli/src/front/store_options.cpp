#include "front/store_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "portable/figures.hpp"
#include "repnet/audit_log.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {

Command store_command(Command command, const std::shared_ptr<StoreArguments>& arguments,
                      std::function<Result<>(const Store&)> action) {
  command.run = [arguments, action = std::move(action)]() -> Result<> {
    if (!Store::exists(arguments->folder)) {
      return Error{Errc::not_found, arguments->folder, "this folder is not a store or a cache",
                   "give the folder that the server's --store names"};
    }
    REPNET_TRY(const Store store, Store::open(arguments->folder, arguments->limits));
    return action(store);
  };
  command.option("--store", "DIR", into(arguments->folder), "The store; its server may be running")
      .required();
  command.limits(arguments->limits);
  return command;
}

std::string label(const CatalogueEntry& entry) {
  return fmt::format("{} ({})", to_string(entry.checksum),
                     entry.name.empty() ? "unreadable" : printable(entry.name));
}

Result<> audit(const Store& store, std::string action, Checksum checksum, std::string name,
               std::string detail) {
  return AuditLog{store.folder()}.note_local(std::move(action), checksum, std::move(name),
                                             std::move(detail));
}

Result<std::vector<CatalogueEntry>> choose(const Store& store,
                                           const std::vector<std::string>& words) {
  constexpr std::size_t min_digits = 4;
  REPNET_TRY(std::vector<CatalogueEntry> held, list_catalogue(store));
  REPNET_TRY(const std::vector<CatalogueEntry> unreadable, list_unreadable(store));
  held.insert(held.end(), unreadable.begin(), unreadable.end());
  std::vector<CatalogueEntry> chosen;
  for (const std::string& word : words) {
    const auto is_meant = [&word](const CatalogueEntry& entry) {
      return (!word.empty() && entry.name == word) ||
             (word.size() >= min_digits && to_string(entry.checksum).starts_with(to_lower(word)));
    };
    const auto count = std::ranges::count_if(held, is_meant);
    if (count != 1) {
      return Error{count == 0 ? Errc::not_found : Errc::conflict, store.folder(),
                   fmt::format("'{}' names {} here", word, counted(count, "representation")),
                   "give a checksum that 'repnet ls' shows"};
    }
    chosen.push_back(*std::ranges::find_if(held, is_meant));
  }
  return chosen;
}

}  // namespace repnet::cli

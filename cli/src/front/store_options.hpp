#pragma once

// What the commands that work on a store have in common.

#include <memory>

#include "common/command.hpp"
#include "repnet/inventory.hpp"

namespace repnet::cli {

struct StoreArguments {
  std::filesystem::path folder;
  std::vector<std::string> words;
  Limits limits;
};

/// Gives `command` its --store and --limit, and has it run `action` on that store.
[[nodiscard]] Command store_command(Command command,
                                    const std::shared_ptr<StoreArguments>& arguments,
                                    std::function<Result<>(const Store&)> action);

/// The checksum and the name.
[[nodiscard]] std::string label(const CatalogueEntry& entry);

/// Records what the user has just done, if the store has an audit log.
Result<> audit(const Store& store, std::string action, Checksum checksum, std::string name = {},
               std::string detail = {});

/// Each word is a name, or a checksum or at least its first four digits. All must be found.
Result<std::vector<CatalogueEntry>> choose(const Store& store,
                                           const std::vector<std::string>& words);

}  // namespace repnet::cli

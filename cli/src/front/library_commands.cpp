// Moving models between stores as files, for a site that has no link.

#include <fmt/format.h>

#include <algorithm>

#include "common/log.hpp"
#include "front/commands.hpp"
#include "front/store_options.hpp"
#include "portable/figures.hpp"
#include "repnet/check.hpp"
#include "repnet/detail/store_layout.hpp"
#include "repnet/files.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

namespace fs = std::filesystem;

struct SaveArguments : StoreArguments {
  fs::path output;
  bool takes_all = false;
};

struct LoadArguments : StoreArguments {
  std::vector<fs::path> paths;
  std::vector<fs::path> trust;
};

/// One bad model must not keep the others from being moved.
template <class Item, class Move>
Result<> move_each(const std::vector<Item>& items, std::string_view done, Move move) {
  std::size_t failures = 0;
  for (const Item& item : items) {
    const Result<> moved = move(item);
    if (moved) continue;
    console_log()(Severity::warning, moved.error().message());
    ++failures;
  }
  if (failures == 0) return {};
  return Error{.cause = fmt::format("{} of {} could not be {}", failures,
                                    counted(items.size(), "model"), done),
               .remedy = "see the warnings above"};
}

/// Safe on any file system, FAT included, whatever the model calls itself.
std::string file_name_of(const CatalogueEntry& entry) {
  constexpr std::size_t max_letters = 40;
  std::string name;
  for (const char letter : folded(entry.name)) {
    if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
      name += letter;
    } else if (!name.empty() && name.back() != '-') {
      name += '-';
    }
  }
  name.resize(std::min(name.size(), max_letters));
  if (!name.empty() && name.back() != '-') name += '-';
  return name + to_string(entry.checksum) + ".rep";
}

Result<> save_one(const Store& store, const CatalogueEntry& entry, const fs::path& folder) {
  if (!entry.is_whole) {
    return Error{Errc::not_found, label(entry), "only part of it is held",
                 "get the rest, as 'repnet watch --cache' does while it is in the exercise"};
  }
  REPNET_TRY(const Representation model, store.get_representation(entry.checksum));
  const fs::path file = folder / file_name_of(entry);
  REPNET_CHECK(write_rep(file, model));
  fmt::print("saved {} as {}\n", label(entry), printable(file.string()));
  return audit(store, "save", entry.checksum, entry.name);
}

Result<> run_save(const Store& store, const SaveArguments& arguments) {
  REPNET_TRY(std::vector<CatalogueEntry> chosen,
             arguments.takes_all ? list_catalogue(store) : choose(store, arguments.words));
  if (arguments.takes_all) {
    REPNET_TRY(const std::vector<CatalogueEntry> unreadable, list_unreadable(store));
    chosen.insert(chosen.end(), unreadable.begin(), unreadable.end());
  }
  if (chosen.empty()) {
    return Error{Errc::not_found, store.folder(), "it holds no model",
                 "give the folder that the server's --store names"};
  }
  REPNET_CHECK(make_folder(arguments.output));
  return move_each(chosen, "saved", [&](const CatalogueEntry& entry) {
    return save_one(store, entry, arguments.output);
  });
}

/// In the order of their names. Hidden ones are what macOS, or a waste bin, leaves on a disk.
Result<std::vector<fs::path>> rep_files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code failure;
  for (fs::recursive_directory_iterator
           entry{folder, fs::directory_options::skip_permission_denied, failure},
       end;
       !failure && entry != end; entry.increment(failure)) {
    const std::string name = to_lower(entry->path().filename().string());
    if (name.starts_with('.') || name == "$recycle.bin") {
      entry.disable_recursion_pending();
    } else if (name.ends_with(".rep")) {
      files.push_back(entry->path());
    }
  }
  if (failure) return file_error(folder, "list it", failure.value());
  if (files.empty()) {
    return Error{Errc::not_found, folder, "there is no .rep file in it",
                 "give the folder that 'repnet save' or 'repnet convert' wrote"};
  }
  std::ranges::sort(files);
  return files;
}

Result<> load_one(const Store& store, const fs::path& file, const Trust& trust,
                  const Limits& limits) {
  REPNET_TRY(const StreamedRepresentation model, stream_trusted(file, trust, limits));
  const auto read = [&](BlobIndex index) { return model.blobs[at(index)].load(); };
  REPNET_CHECK(check_drawable(model.description(), read, limits).in(file.string()));
  REPNET_CHECK(store_pinned(store, model, "load"));
  fmt::print("loaded {} ({})\n", to_string(model.checksum()), printable(model.description().name));
  return {};
}

Result<> run_load(const Store& store, const LoadArguments& arguments) {
  REPNET_TRY(const Trust trust, Trust::read(arguments.trust));
  std::vector<fs::path> files;
  for (const fs::path& path : arguments.paths) {
    std::error_code absent;  // Reading it will say so.
    REPNET_TRY(const std::vector<fs::path> found,
               fs::is_directory(path, absent) ? rep_files_in(path) : std::vector{path});
    files.insert(files.end(), found.begin(), found.end());
  }
  return move_each(files, "loaded", [&](const fs::path& file) {
    return load_one(store, file, trust, arguments.limits);
  });
}

}  // namespace

Command save_command() {
  const auto arguments = std::make_shared<SaveArguments>();
  Command command{"save", "Write models from a store or a cache as .rep files",
                  "repnet save --store /var/lib/repnet --all -o /media/disk/models"};
  command.argument("MODEL", into(arguments->words), "A checksum, its first digits, or a name")
      .repeatable();
  command.flag("--all", arguments->takes_all, "Save every model that is held");
  command.option("-o,--output", "DIR", into(arguments->output), "The folder for the files")
      .required();
  command.check_usage = [arguments]() -> Result<> {
    if (arguments->takes_all == arguments->words.empty()) return {};
    return Error{.cause = "it is not clear which models to save",
                 .remedy = "give either their names or --all"};
  };
  return store_command(std::move(command), arguments,
                       [arguments](const Store& store) { return run_save(store, *arguments); });
}

Command load_command() {
  const auto arguments = std::make_shared<LoadArguments>();
  Command command{"load", "Put .rep files into a store, and pin them",
                  "repnet load --store /var/lib/repnet /media/disk/models"};
  command.argument("PATH", into(arguments->paths), "A .rep file, or a folder to search for them")
      .required()
      .repeatable();
  command.option(trust_option(arguments->trust));
  return store_command(std::move(command), arguments,
                       [arguments](const Store& store) { return run_load(store, *arguments); });
}

}  // namespace repnet::cli

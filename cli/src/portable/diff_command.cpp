#include <fmt/format.h>

#include <memory>
#include <set>

#include "portable/changes.hpp"
#include "portable/commands.hpp"
#include "portable/figures.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

struct DiffArguments {
  std::filesystem::path before;
  std::filesystem::path after;
  bool json = false;
  Limits limits;
};

/// What a site that holds one revision must fetch to hold another, without packet headers.
struct Update {
  std::uint64_t description_bytes = 0;
  std::uint64_t blob_bytes = 0;
  std::uint64_t blobs = 0;

  Update(const Root& held, const Root& wanted) {
    if (held.json().digest() != wanted.json().digest()) description_bytes = wanted.json().size();
    std::set<Digest> known;
    for (const BlobEntry& blob : held.description().blobs) known.insert(blob.digest);
    for (const BlobEntry& blob : wanted.description().blobs) {
      if (!known.insert(blob.digest).second) continue;
      blob_bytes += blob.size;
      ++blobs;
    }
  }

  [[nodiscard]] std::uint64_t bytes() const { return description_bytes + blob_bytes; }
};

Json revision_json(const Root& root) {
  return {{"name", root.description().name},
          {"checksum", to_string(root.checksum())},
          {"bytes", root.total_bytes()},
          {"blobs", root.description().blobs.size()}};
}

Json diff_json(const Root& before, const Root& after) {
  Json changes = Json::array();
  for (const Change& change : changes_between(before, after)) {
    changes.push_back({{"item", change.item},
                       {"field", change.field},
                       {"change", change.verb()},
                       {"old", change.before},
                       {"new", change.after}});
  }
  const Update update{before, after};
  return {{"old", revision_json(before)},
          {"new", revision_json(after)},
          {"identical", update.bytes() == 0 && changes.empty()},
          {"changes", changes},
          {"transfer_bytes", update.bytes()},
          {"description_bytes", update.description_bytes},
          {"new_blobs", update.blobs},
          {"new_blob_bytes", update.blob_bytes}};
}

bool holds_digests(const Json& value) {
  if (value.is_array()) return std::ranges::any_of(value, holds_digests);
  return value.is_string() && value.get_ref<const std::string&>().starts_with("sha256:");
}

/// "part turret: pivot [0,1,0] -> [0,1.2,0]". Digests mean nothing to people, so they are left out.
std::string change_line(const Change& change) {
  if (change.field.empty()) return fmt::format("{}: {}", change.item, change.verb());
  const std::string subject = (change.item.empty() ? "" : change.item + ": ") + change.field;
  if (holds_digests(change.before) || holds_digests(change.after)) {
    return fmt::format("{} {}", subject, change.verb());
  }
  const auto shown = [](const Json& value) {
    return value.is_null() ? "(unset)" : value.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  return fmt::format("{} {} -> {}", subject, shown(change.before), shown(change.after));
}

void print_diff(const Root& before, const Root& after) {
  for (const auto& [label, root] : {std::pair{"old", &before}, {"new", &after}}) {
    fmt::print("{}  {}, checksum {}, {}\n", label, printable(root->description().name),
               to_string(root->checksum()), format_bytes(root->total_bytes()));
  }
  const std::vector<Change> changes = changes_between(before, after);
  const Update update{before, after};
  if (changes.empty() && update.bytes() == 0) {
    fmt::print("\nThey are identical, so 0 bytes would travel.\n");
    return;
  }
  fmt::print("\n");
  for (const Change& change : changes) fmt::print("{}\n", printable(change_line(change)));
  if (changes.empty()) fmt::print("Only the blob table or the description's spelling differs.\n");
  fmt::print("\n{} bytes would travel to a site that holds the old one: {:.1f}% of the new one.\n",
             update.bytes(),
             100 * static_cast<double>(update.bytes()) / static_cast<double>(after.total_bytes()));
  fmt::print("That is {} of description, and {} in {} of its {}.\n",
             format_bytes(update.description_bytes), format_bytes(update.blob_bytes), update.blobs,
             counted(after.description().blobs.size(), "blob"));
}

Result<> run_diff(const DiffArguments& arguments) {
  REPNET_TRY(const Representation before, read_rep(arguments.before, arguments.limits));
  REPNET_TRY(const Representation after, read_rep(arguments.after, arguments.limits));
  arguments.json ? print_json(diff_json(before.root, after.root), 2)
                 : print_diff(before.root, after.root);
  return {};
}

}  // namespace

Command diff_command() {
  const auto arguments = std::make_shared<DiffArguments>();
  Command command{
      .name = "diff",
      .summary = "Show what changed between two .rep files, and the bytes that an update takes",
      .example = "repnet diff t72-v1.rep t72-v2.rep",
      .run = [arguments] { return run_diff(*arguments); }};
  command.argument("OLD", into(arguments->before), "The .rep file that a site holds").required();
  command.argument("NEW", into(arguments->after), "The .rep file that replaces it").required();
  command.flag("--json", arguments->json, "Print JSON");
  command.limits(arguments->limits);
  return command;
}

}  // namespace repnet::cli

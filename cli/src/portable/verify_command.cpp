#include <fmt/format.h>

#include <memory>

#include "portable/commands.hpp"
#include "portable/figures.hpp"
#include "repnet/check.hpp"
#include "repnet/path_text.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/store.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

struct VerifyArguments {
  std::vector<std::filesystem::path> targets;
  Limits limits;
};

Result<> verify_file(const std::filesystem::path& file, const Limits& limits) {
  REPNET_TRY(const Representation representation, read_rep(file, limits));
  REPNET_CHECK(check_drawable(representation, limits).in(to_text(file)));
  fmt::print("{}: ok, checksum {}, {}\n", printable(to_text(file)),
             to_string(representation.checksum()), counted(representation.blobs.size(), "blob"));
  return {};
}

Result<> verify_store(const std::filesystem::path& folder, const Limits& limits) {
  if (!Store::exists(folder)) {
    return Error{Errc::not_found, to_text(folder), "this folder is not a store or a cache",
                 "give a .rep file, or a folder that --store or --cache has named"};
  }
  REPNET_TRY(const Store store, Store::open(folder, limits));
  REPNET_TRY(const Store::Audit audit, store.audit());
  for (const Error& fault : audit.faults) fmt::print(stderr, "repnet: {}\n", fault.message());
  if (!audit.faults.empty()) {
    return Error{Errc::digest_mismatch, to_text(folder),
                 counted(audit.faults.size(), "damaged or missing file"),
                 "mend each as its line above says"};
  }
  fmt::print("{}: ok, {} whole and {} in part, {}\n", printable(to_text(folder)),
             counted(audit.whole, "representation"), audit.partial, counted(audit.blobs, "blob"));
  return {};
}

/// Goes on past a failure, so that one run reports them all.
Result<> run_verify(const VerifyArguments& arguments) {
  Result<> verdict;
  for (const std::filesystem::path& target : arguments.targets) {
    std::error_code absent;
    const Result<> outcome = std::filesystem::is_directory(target, absent)
                                 ? verify_store(target, arguments.limits)
                                 : verify_file(target, arguments.limits);
    if (outcome) continue;
    if (!verdict) fmt::print(stderr, "repnet: {}\n", verdict.error().message());
    verdict = outcome;
  }
  return verdict;
}

}  // namespace

Command verify_command() {
  const auto arguments = std::make_shared<VerifyArguments>();
  Command command{.name = "verify",
                  .summary = "Check every byte of a .rep file, a store or a cache",
                  .example = "repnet verify t72.rep",
                  .run = [arguments] { return run_verify(*arguments); }};
  command.argument("FILE|STORE", into(arguments->targets), "What to check").required().repeatable();
  command.limits(arguments->limits);
  return command;
}

}  // namespace repnet::cli

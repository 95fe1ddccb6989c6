#include <fmt/format.h>
#include <unistd.h>

#include <memory>

#include "common/log.hpp"
#include "common/registry_options.hpp"
#include "front/commands.hpp"
#include "repnet/registry.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/signing.hpp"
#include "repnet/store.hpp"
#include "repnet/text.hpp"
#include "repnet/time.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace fs = std::filesystem;
namespace {

using namespace std::chrono_literals;

struct TransferArguments {
  fs::path file;
  RegistryOptions registry;
  std::vector<fs::path> trust;
  Limits limits;
};

/// One line that is rewritten on a terminal, and a line now and then in a log.
class ProgressLine {
 public:
  explicit ProgressLine(const Root& root)
      : name_{printable(root.description().name)}, total_{root.total_bytes()} {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (is_terminal_) fmt::print(stderr, "\r\033[K");
  }

  void show(std::uint64_t done) {
    if (Clock::now() - last_shown_ < (is_terminal_ ? 100ms : 2s)) return;
    last_shown_ = Clock::now();
    fmt::print(stderr, "{}{}: {} of {} ({}%){}", is_terminal_ ? "\r" : "", name_,
               format_bytes(done), format_bytes(total_), 100 * done / total_,
               is_terminal_ ? "\033[K" : "\n");
  }

 private:
  std::string name_;
  std::uint64_t total_;
  bool is_terminal_ = ::isatty(STDERR_FILENO) == 1;
  Time last_shown_ = Clock::now();
};

void report(std::string_view verb, const Root& root, const std::string& to, std::uint64_t moved) {
  fmt::print("{} {} ({}) to {}: {} of {} had to be sent\n", verb, to_string(root.checksum()),
             printable(root.description().name), printable(to), format_bytes(moved),
             format_bytes(root.total_bytes()));
}

Result<std::uint64_t> send(const Registry& registry, const Representation& representation) {
  ProgressLine progress{representation.root};
  return registry.push(
      representation, [&](std::uint64_t done) { progress.show(done); }, console_log());
}

Result<> run_push(const TransferArguments& arguments) {
  REPNET_TRY(const Registry registry, Registry::open(arguments.registry, arguments.limits));
  REPNET_TRY(const Representation representation, read_rep(arguments.file, arguments.limits));
  REPNET_TRY(const std::uint64_t sent, send(registry, representation));
  report("pushed", representation.root, registry.url(), sent);
  return {};
}

/// Fills in the blobs from `kept` or else from the registry. Returns the bytes that were fetched.
Result<std::uint64_t> fetch(const Registry& registry, const Store& kept, Representation& pulled) {
  ProgressLine progress{pulled.root};
  std::uint64_t done = pulled.root.json().size();
  std::uint64_t fetched = done;
  for (const BlobEntry& entry : pulled.description().blobs) {
    Result<Blob> blob = kept.get(entry.digest);
    if (!blob) {
      REPNET_TRY(blob, registry.get_blob(entry.digest, entry.size,
                                         [&](std::uint64_t part) { progress.show(done + part); }));
      REPNET_CHECK(kept.put(*blob));
      fetched += blob->size();
    }
    if (blob->size() != entry.size) {
      return Error{Errc::malformed, registry.url(), "a blob is not of the size that is listed",
                   "get a fresh copy from its publisher"};
    }
    done += entry.size;
    pulled.blobs.push_back(*std::move(blob));
  }
  return fetched;
}

Result<> run_pull(const TransferArguments& arguments) {
  REPNET_TRY(const Trust trust, Trust::read(arguments.trust));
  REPNET_TRY(const Registry registry, Registry::open(arguments.registry, arguments.limits));
  REPNET_TRY(const WrappedRoot found, registry.get_root(registry.reference()));
  REPNET_CHECK(trust.check(found.root));
  // What has come outlasts an interruption here, so that the same command goes on from there.
  const fs::path partial = arguments.file.string() + ".partial";
  std::error_code ignored;
  if (fs::exists(partial, ignored) && !Store::exists(partial) && !fs::is_empty(partial, ignored)) {
    return Error{Errc::conflict, partial, "a pull needs this name for its unfinished work",
                 "move it away, or choose another output"};
  }
  REPNET_TRY(const Store kept, Store::open(partial, arguments.limits));
  Representation pulled{found.root};
  REPNET_TRY(const std::uint64_t fetched, fetch(registry, kept, pulled));
  REPNET_CHECK(write_rep(arguments.file, pulled));
  fs::remove_all(partial, ignored);
  report("pulled", pulled.root, arguments.file, fetched);
  return {};
}

}  // namespace

Command push_command() {
  const auto arguments = std::make_shared<TransferArguments>();
  Command command{.name = "push",
                  .summary = "Send a .rep file to a repnet server or an OCI registry",
                  .example = "repnet push t72.rep http://models.example:5080/site/models:t72",
                  .run = [arguments] { return run_push(*arguments); }};
  command.argument("FILE", into(arguments->file), "The .rep file").required();
  command.argument("URL", into_url(arguments->registry), "http://HOST:PORT/NAME[:TAG]").required();
  add_login_options(command, arguments->registry);
  command.limits(arguments->limits);
  return command;
}

Command pull_command() {
  const auto arguments = std::make_shared<TransferArguments>();
  Command command{.name = "pull",
                  .summary = "Get a .rep file from a repnet server or an OCI registry",
                  .example = "repnet pull http://models.example:5080/site/models:t72 -o t72.rep",
                  .run = [arguments] { return run_pull(*arguments); }};
  command
      .argument("URL", into_url(arguments->registry),
                "http://HOST:PORT/NAME[:TAG], where TAG may be xxh3-CHECKSUM or dis-TYPE")
      .required();
  command.option("-o,--output", "FILE", into(arguments->file), "The .rep file to write").required();
  add_login_options(command, arguments->registry);
  command.option(trust_option(arguments->trust));
  command.limits(arguments->limits);
  return command;
}

}  // namespace repnet::cli

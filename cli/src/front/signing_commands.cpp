#include <fmt/format.h>

#include <memory>

#include "front/commands.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/signing.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace fs = std::filesystem;
namespace {

Result<> run_keygen(fs::path name) {
  if (name.extension() == ".key" || name.extension() == ".pub") name.replace_extension();
  const std::string private_file = name.string() + ".key";
  const std::string public_file = name.string() + ".pub";
  REPNET_TRY(const SigningKey key, SigningKey::generate());
  REPNET_CHECK(key.write(private_file, public_file));
  fmt::print("made key {}: keep {} secret, and give {} to the sites that are to trust you\n",
             fingerprint(key.public_key()), printable(private_file), printable(public_file));
  return {};
}

struct SignArguments {
  std::vector<fs::path> files;
  fs::path key;
  fs::path output;
  Limits limits;
};

Result<> run_sign(const SignArguments& arguments) {
  REPNET_TRY(const SigningKey key, SigningKey::read(arguments.key));
  for (const fs::path& file : arguments.files) {
    REPNET_TRY(Representation representation, read_rep(file, arguments.limits));
    REPNET_TRY(representation.root, key.sign(representation.root, arguments.limits).in(file));
    const fs::path& output = arguments.output.empty() ? file : arguments.output;
    REPNET_CHECK(write_rep(output, representation));
    fmt::print("{}: signed with key {}, checksum {}\n", printable(output.string()),
               fingerprint(key.public_key()), to_string(representation.checksum()));
  }
  return {};
}

}  // namespace

Command keygen_command() {
  const auto name = std::make_shared<fs::path>();
  Command command{.name = "keygen",
                  .summary = "Make a vendor's pair of signing keys",
                  .example = "repnet keygen acme",
                  .run = [name] { return run_keygen(*name); }};
  command.argument("NAME", into(*name), "Writes NAME.key and NAME.pub").required();
  return command;
}

Command sign_command() {
  const auto arguments = std::make_shared<SignArguments>();
  Command command{.name = "sign",
                  .summary = "Sign .rep files, which leaves their checksums as they are",
                  .example = "repnet sign t72.rep --key acme.key",
                  .run = [arguments] { return run_sign(*arguments); },
                  .check_usage = [arguments]() -> Result<> {
                    if (arguments->output.empty() || arguments->files.size() == 1) return {};
                    return Error{.cause = "--output names one file, and there are several to sign",
                                 .remedy = "leave it out, to sign each in place"};
                  }};
  command.argument("FILE", into(arguments->files), "The .rep files").required().repeatable();
  command.option("--key", "FILE", into(arguments->key), "The private key").required();
  command.option("-o,--output", "FILE", into(arguments->output),
                 "Write the signed model here, and leave the original as it is");
  command.limits(arguments->limits);
  return command;
}

}  // namespace repnet::cli

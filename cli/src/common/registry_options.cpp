#include "common/registry_options.hpp"

#include <cstdlib>

#include "repnet/path_text.hpp"
#include "repnet/registry.hpp"
#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

/// Secrets are never arguments, since every user of the machine can read those.
void add_credential_options(Command& command, RegistryOptions& registry, std::string file_option) {
  if (const char* token = std::getenv("REPNET_TOKEN")) registry.credentials = trim(token);
  const auto read_credentials = [&registry](const std::string& file) -> Result<> {
    REPNET_TRY(const std::vector<std::string> tokens, read_tokens(to_path(file)));
    registry.credentials = tokens.front();
    return {};
  };
  command.option(std::move(file_option), "FILE", read_credentials,
                 "Log in with the token or USER:PASSWORD in this file (default: $REPNET_TOKEN)");
  command.options_from(option_table(registry), {"ca-file"});
}

}  // namespace

Setter into_url(RegistryOptions& registry) {
  return [&registry](const std::string& text) -> Result<> {
    REPNET_CHECK(Registry::open({.url = text}));
    registry.url = text;
    return {};
  };
}

void add_login_options(Command& command, RegistryOptions& registry) {
  add_credential_options(command, registry, "--token-file");
}

void add_upstream_options(Command& command, RegistryOptions& upstream) {
  command.options_from(option_table(upstream), {"upstream"});
  add_upstream_login_options(command, upstream);
}

void add_upstream_login_options(Command& command, RegistryOptions& upstream) {
  add_credential_options(command, upstream, "--upstream-token-file");
}

Result<std::vector<std::string>> read_tokens(const std::filesystem::path& file,
                                             std::map<std::string, std::string>* names) {
  REPNET_TRY(const std::string text, read_text_file(file));
  std::vector<std::string> tokens;
  std::string_view name;
  for (const std::string_view line : split(text, "\n")) {
    const std::string_view token = trim(line);
    if (token.starts_with('#')) {
      const std::size_t colon = token.find(':');
      if (colon != std::string_view::npos && to_lower(trim(token.substr(1, colon - 1))) == "name")
        name = trim(token.substr(colon + 1));
    } else if (!token.empty()) {
      tokens.emplace_back(token);
      if (names != nullptr && !name.empty()) names->insert_or_assign(tokens.back(), name);
      name = {};
    }
  }
  if (!tokens.empty()) return tokens;
  return Error{Errc::invalid_argument, to_text(file), "it holds no token",
               "put one on a line of its own; 'openssl rand -hex 24' makes a good one"};
}

}  // namespace repnet::cli

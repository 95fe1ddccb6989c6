#pragma once

#include <map>

#include "common/command.hpp"
#include "repnet/registry_options.hpp"

namespace repnet::cli {

/// Takes a registry's URL, and checks its form.
[[nodiscard]] Setter into_url(RegistryOptions& registry);

/// Adds --token-file and --ca-file. With no file, the credentials are $REPNET_TOKEN.
void add_login_options(Command& command, RegistryOptions& registry);

/// Adds --upstream, --upstream-token-file and --ca-file.
void add_upstream_options(Command& command, RegistryOptions& upstream);
/// The same without --upstream itself.
void add_upstream_login_options(Command& command, RegistryOptions& upstream);

/// The lines of a file of secrets, less blank ones and comments. Fails if there are none.
/// A comment "# name: NAME" above a token goes into `names`, by that token.
Result<std::vector<std::string>> read_tokens(const std::filesystem::path& file,
                                             std::map<std::string, std::string>* names = nullptr);

}  // namespace repnet::cli

#pragma once

// What `serve` and `gateway` have in common.

#include "common/command.hpp"
#include "repnet/server.hpp"

namespace repnet::cli {

/// Where the tokens came from, so that they can be read again.
struct TokenFiles {
  std::filesystem::path write;
  std::filesystem::path read;

  Result<> read_into(HttpOptions& http) const;
};

/// `exercise_given` is as for add_network_options().
void add_server_options(Command& command, ServerOptions& options, TokenFiles& token_files,
                        std::optional<std::uint8_t>* exercise_given = nullptr);
Result<> check_server_usage(const ServerOptions& options);

/// The usual soft limit of 1,024 is too few for a site's connections.
void allow_many_open_files();
void log_http(const HttpOptions& http, const Log& log);

}  // namespace repnet::cli

#include "front/server_options.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include "common/network_options.hpp"
#include "common/registry_options.hpp"
#include "common/type_names_option.hpp"
#include "repnet/text.hpp"

namespace repnet::cli {
namespace {

void add_http_options(Command& command, HttpOptions& http, TokenFiles& files) {
  const auto add = [&command](const char* name, const char* value, Setter set, const char* help) {
    command.option(name, value, std::move(set), help).group = "HTTP";
  };
  const auto into_token_file = [&](std::filesystem::path& file) {
    return [&](const std::string& text) -> Result<> {
      REPNET_CHECK(into(file)(text));
      return files.read_into(http);
    };
  };
  add("--http", "ADDR:PORT", parsed(http.address, Endpoint::parse),
      "Serve the OCI registry, the console and the metrics here");
  add("--tls-certificate", "FILE", into(http.certificate), "Speak HTTPS, with this PEM chain");
  add("--tls-key", "FILE", into(http.private_key), "The certificate's private key");
  add("--token-file", "FILE", into_token_file(files.write), "The tokens that may push, one a line");
  add("--read-token-file", "FILE", into_token_file(files.read),
      "Make reading need one of these tokens, or one that may push");
  command.flag("--open", http.is_open, "Let anyone push, with no token").group = "HTTP";
  add("--http-timeout", "SECONDS", into_seconds(http.timeout),
      "Refuse a request that stalls this long (default: 10)");
  add("--http-connections", "N", into(http.max_connections, 1, 1'000'000),
      "The most connections to have open at once (default: 10000)");
}

}  // namespace

Result<> TokenFiles::read_into(HttpOptions& http) const {
  http.token_names.clear();
  if (!write.empty()) {
    REPNET_TRY(http.write_tokens, read_tokens(write, &http.token_names));
  }
  if (!read.empty()) {
    REPNET_TRY(http.read_tokens, read_tokens(read, &http.token_names));
  }
  return {};
}

void add_server_options(Command& command, ServerOptions& options, TokenFiles& token_files,
                        std::optional<std::uint8_t>* exercise_given) {
  command.argument("FILE", into(options.files), ".rep files to keep, and to prefer for their types")
      .repeatable();
  command.option("--store", "DIR", into(options.store), "The folder for the models (required)");
  command.option(
      "--quota", "BYTES", parsed(options.quota_bytes, parse_quantity),
      "Keep the store under this size, such as 50Gi, by removing the least recently used");
  command.option("--scrub-interval", "SECONDS", into_seconds(options.scrub_interval),
                 "How often every stored byte is checked (default: 86400)");
  command.flag("--audit", options.audit,
               "Record who changes or takes which model, in the store's folder 'audit'");
  add_upstream_options(command, options.upstream);
  command.option(trust_option(options.trust));
  add_type_names_option(command, options.type_names);
  command.option(rate_option(options.bits_per_second));
  command.limits(options.limits);
  add_http_options(command, options.http, token_files);
  add_network_options(command, options.network, exercise_given);
}

Result<> check_server_usage(const ServerOptions& options) {
  const HttpOptions& http = options.http;
  if (options.store.empty()) {
    return Error{.cause = "--store is required", .remedy = "name a folder for the models"};
  }
  if (http.certificate.empty() != http.private_key.empty()) {
    return Error{.cause = "--tls-certificate and --tls-key go together", .remedy = "give both"};
  }
  if (http.is_open && !(http.write_tokens.empty() && http.read_tokens.empty())) {
    return Error{.cause = "--open lets anyone write, whatever the tokens",
                 .remedy = "give either --open or tokens"};
  }
  return {};
}

void allow_many_open_files() {
  rlimit files{};
  if (::getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);
}

void log_http(const HttpOptions& http, const Log& log) {
  if (!http.address) return;
  const bool is_plain = http.certificate.empty();
  const char* writers = http.is_open                ? "anyone may push"
                        : http.write_tokens.empty() ? "nobody may push"
                                                    : "pushing needs a token";
  log(Severity::info, fmt::format("registry and console at {}://{}/: {}",
                                  is_plain ? "http" : "https", to_string(*http.address), writers));
  const bool has_tokens = !http.write_tokens.empty() || !http.read_tokens.empty();
  if (is_plain && has_tokens && !http.address->address.is_loopback()) {
    log(Severity::warning, "tokens will cross the network in the clear; give --tls-certificate");
  }
}

}  // namespace repnet::cli

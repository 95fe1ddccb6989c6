#include <fmt/format.h>

#include <memory>

#include "common/log.hpp"
#include "common/network_options.hpp"
#include "common/run_time.hpp"
#include "front/commands.hpp"
#include "front/server_options.hpp"
#include "front/service_loop.hpp"
#include "front/settings_file.hpp"
#include "repnet/gateway.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

struct GatewayArguments {
  GatewayOptions gateway;
  TokenFiles token_files;
  RunTime run_time;
};

std::string by_kind(const LinkBytes& bytes) {
  return fmt::format("{} of DIS, {} of models and {} of control", format_bytes(bytes.dis),
                     format_bytes(bytes.models), format_bytes(bytes.control));
}

Result<> check_usage(const GatewayOptions& options) {
  REPNET_CHECK(check_server_usage(options.server));
  return options.check();
}

Result<bool> is_only_announced(std::string_view text) {
  if (text == "all" || text == "announced") return text == "announced";
  return Error{.cause = fmt::format("'{}' cannot be used", text),
               .remedy = "give all or announced"};
}

void add_sharing_options(Command& command, SharingOptions& sharing) {
  const auto withhold = [&sharing](const std::string& text) -> Result<> {
    const std::optional<Checksum> checksum = Checksum::parse(trim(text));
    if (!checksum) {
      return Error{
          .cause = fmt::format("'{}' is not a checksum", text),
          .remedy = "give all 16 digits, as 'repnet ls' shows them, or use --withhold-file"};
    }
    sharing.withheld.emplace_back(*checksum);
    return {};
  };
  const auto withhold_file = [&sharing](const std::string& text) {
    return into(std::get<std::filesystem::path>(
        sharing.withheld.emplace_back(std::filesystem::path{})))(text);
  };
  for (Option* option :
       {&command.option(
            "--share", "WHICH", parsed(sharing.only_announced, is_only_announced),
            "The models that may leave: all (default), or those of vehicles announced here"),
        &command
             .option("--share-signed-by", "KEYS", into(sharing.signers),
                     "Send only models that one of these public keys has signed")
             .repeatable(),
        &command
             .option(
                 "--withhold", "CHECKSUM", withhold,
                 "Never send this model, or one that has a mesh, image or sound in common with it")
             .repeatable(),
        &command
             .option("--withhold-file", "FILE", withhold_file,
                     "As --withhold, for the model in this .rep file")
             .repeatable()}) {
    option->group = "Sharing";
  }
}

Result<> run_gateway(GatewayArguments& arguments) {
  catch_service_signals();
  allow_many_open_files();
  const Log log = arguments.gateway.server.log = console_log();
  REPNET_TRY(Gateway gateway, Gateway::open(arguments.gateway));
  log_http(arguments.gateway.server.http, log);
  log(Severity::info, fmt::format("gateway listening on {}: {}", to_string(gateway.link_address()),
                                  describe(gateway.network())));
  if (arguments.gateway.insecure) {
    log(Severity::warning, "anyone who can reach that address can join the exercise and read it");
  }
  const auto reload = [&]() -> Result<> {
    REPNET_CHECK(arguments.token_files.read_into(arguments.gateway.server.http));
    return gateway.reload(arguments.gateway);
  };
  run_service(arguments.run_time, reload, log);
  for (const LinkStatus& link : gateway.status().links) {
    log(Severity::info,
        fmt::format("stopping: to {} went {}; from it came {}", to_string(link.address),
                    by_kind(link.sent), by_kind(link.received)));
  }
  return {};
}

}  // namespace

Command gateway_command() {
  const auto arguments = std::make_shared<GatewayArguments>();
  GatewayOptions& options = arguments->gateway;
  Command command{.name = "gateway",
                  .summary = "Join this site to others, so that each model crosses the link once",
                  .example =
                      "repnet gateway --store cache --interface eth0 --link 0.0.0.0:3002 "
                      "--peer 198.51.100.7:3002 --link-rate 256k --key-file link.key",
                  .run = [arguments] { return run_gateway(*arguments); },
                  .check_usage = [arguments] { return check_usage(arguments->gateway); }};
  const auto add_peer = [&options](const std::string& text) {
    return parsed(options.peer_addresses.emplace_back(), LinkAddress::parse)(text);
  };
  command.option(
      "--link", "ADDR:PORT", parsed(options.link_address, LinkAddress::parse),
      "Where peers reach this gateway, by UDP: 0.0.0.0:PORT or [::]:PORT for any address");
  command
      .option("--peer", "HOST:PORT", add_peer,
              "Another site's --link, by name or address; one side need give it")
      .repeatable();
  command.option("--link-rate", "BITS", into_quantity(options.link_bits_per_second, 16'000),
                 "What the link to each peer carries, in bits a second (default: 256k)");
  command.option(
      "--key-file", "FILE", into(options.key_file),
      "The sites' shared secret, of 32 bytes or more. A key in FILE.next is accepted too");
  command.flag("--insecure", options.insecure, "No key and no encryption, for a link inside a VPN");
  command.flag("--behind-server", options.behind_server,
               "Leave clients to the site's 'repnet serve', and fetch only what that asks for");
  command.flag("--send-ahead", options.send_ahead, "Have every other site fetch the FILEs now");
  arguments->run_time.add_option(command);
  add_sharing_options(command, options.sharing);
  add_server_options(command, options.server, arguments->token_files, &options.only_exercise);
  add_settings_option(command);
  return command;
}

}  // namespace repnet::cli

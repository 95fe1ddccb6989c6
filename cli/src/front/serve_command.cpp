#include <fmt/format.h>

#include <memory>

#include "common/log.hpp"
#include "common/network_options.hpp"
#include "common/run_time.hpp"
#include "front/commands.hpp"
#include "front/server_options.hpp"
#include "front/service_loop.hpp"
#include "front/settings_file.hpp"
#include "portable/figures.hpp"
#include "repnet/server.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

struct ServeArguments {
  ServerOptions server;
  TokenFiles token_files;
  RunTime run_time;
};

Result<> run_serve(ServeArguments& arguments) {
  catch_service_signals();
  allow_many_open_files();
  const Log log = arguments.server.log = console_log();
  REPNET_TRY(Server server, Server::open(arguments.server));
  log_http(arguments.server.http, log);
  log(Severity::info,
      fmt::format("serving {} from {}: {}",
                  counted(server.status().representations, "representation"),
                  printable(arguments.server.store.string()), describe(server.network())));
  const auto reload = [&]() -> Result<> {
    REPNET_CHECK(arguments.token_files.read_into(arguments.server.http));
    return server.reload(arguments.server);
  };
  run_service(arguments.run_time, reload, log);
  log(Severity::info, "stopping: " + describe(server.status().traffic));
  return {};
}

}  // namespace

Command serve_command() {
  const auto arguments = std::make_shared<ServeArguments>();
  ServerOptions& options = arguments->server;
  Command command{
      .name = "serve",
      .summary = "Store the model of every vehicle on the LAN, and send it in place of its host",
      .example = "repnet serve --store /var/lib/repnet models/*.rep --interface eth0",
      .run = [arguments] { return run_serve(*arguments); },
      .check_usage = [&options] { return check_server_usage(options); }};
  arguments->run_time.add_option(command);
  add_server_options(command, options, arguments->token_files);
  add_settings_option(command);
  return command;
}

}  // namespace repnet::cli

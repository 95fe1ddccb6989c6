#include "repnet/server.hpp"

#include "repnet/lan/driver.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/try.hpp"
#include "server_node.hpp"

namespace repnet {

struct Server::State {
  State(std::unique_ptr<lan::Driver> opened, const ServerOptions& options, Store store,
        server::Catalogue catalogue)
      : driver{std::move(opened)},
        node{*driver,
             {driver->network(), options.limits},
             options,
             std::move(store),
             std::move(catalogue)} {
    driver->start(node);
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { driver->stop(); }

  std::unique_ptr<lan::Driver> driver;
  server::ServerNode node;
};

Server::Server(std::unique_ptr<State> state) : state_{std::move(state)} {}
Server::Server(Server&&) noexcept = default;
Server& Server::operator=(Server&&) noexcept = default;
Server::~Server() = default;

Result<Server> Server::open(const ServerOptions& options) {
  REPNET_TRY(std::unique_ptr<lan::Driver> driver, lan::Driver::open(options.network));
  REPNET_TRY(Store store, Store::open(options.store, options.limits));
  for (const std::filesystem::path& file : options.files) {
    REPNET_TRY(const Representation representation, read_rep(file, options.limits));
    REPNET_CHECK(store.put_representation(representation));
    REPNET_CHECK(store.pin(representation.checksum()));
  }
  REPNET_TRY(server::Catalogue catalogue, server::Catalogue::load(store, options.log));
  return Server{
      std::make_unique<State>(std::move(driver), options, std::move(store), std::move(catalogue))};
}

ServerStatus Server::status() const {
  return state_->driver->call([&node = state_->node](Time) {
    return ServerStatus{node.traffic(), node.catalogue().size()};
  });
}

const NetworkOptions& Server::network() const noexcept {
  return state_->driver->network();
}

}  // namespace repnet

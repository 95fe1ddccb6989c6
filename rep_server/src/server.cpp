#include "repnet/server.hpp"

#include "http/listener.hpp"
#include "repnet/detail/catching.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/try.hpp"
#include "routes/router.hpp"
#include "store_maintenance.hpp"

namespace repnet {
namespace {

Result<> store_and_pin(const ServerOptions& options, const Store& store, const Trust& trust) {
  for (const std::filesystem::path& file : options.files) {
    REPNET_TRY(const StreamedRepresentation representation, stream_rep(file, options.limits));
    if (const Result<> trusted = trust.check(representation.root); !trusted) {
      return Error{Errc::refused, file, trusted.error().cause, trusted.error().remedy};
    }
    REPNET_TRY(const FolderLock lock, store_layout::prevent_removal(store.folder()));
    REPNET_CHECK(store.put_streamed(representation));
    REPNET_CHECK(store.pin(representation.checksum()));
    REPNET_CHECK(AuditLog{store.folder()}.note_local("pin", representation.checksum(),
                                                     representation.description().name));
  }
  return {};
}

}  // namespace

struct Server::State {
  State(ServerOptions given, std::unique_ptr<lan::Driver> opened,
        const std::shared_ptr<server::ServerStore>& models, std::shared_ptr<Upstream> source,
        const MakeNode& make_node)
      : options{std::move(given)},
        upstream{std::move(source)},
        driver{std::move(opened)},
        node{make_node(*driver, {{driver->network(), options.limits}, models, upstream})},
        context{.options = options,
                .models = *models,
                .upstream = upstream.get(),
                .driver = *driver,
                .node = *node,
                .metrics = node->metrics(),
                // Room for the largest push, and for another beside it.
                .uploads = {options.store, 2 * options.limits.representation_bytes}} {
    driver->start(*node);
    maintenance.emplace(context);
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    if (upstream) upstream->cancel();
    listener.reset();
    maintenance.reset();
    driver->stop();
    static_cast<void>(catching([this] { context.models.audit().flush(); }));
  }

  ServerOptions options;
  std::shared_ptr<Upstream> upstream;
  std::unique_ptr<lan::Driver> driver;
  std::unique_ptr<server::ServerNode> node;
  server::ServerContext context;
  std::optional<server::StoreMaintenance> maintenance;
  std::unique_ptr<server::http::Listener> listener;
};

Server::Server(std::unique_ptr<State> state) : state_{std::move(state)} {}
Server::Server(Server&&) noexcept = default;
Server& Server::operator=(Server&&) noexcept = default;
Server::~Server() = default;

Result<Server> Server::open(const ServerOptions& options) {
  return open(options, [&](lan::Driver& driver, const server::NodeInputs& inputs) {
    return std::make_unique<server::ServerNode>(driver, inputs, options);
  });
}

Result<Server> Server::open(const ServerOptions& options, const MakeNode& make_node) {
  REPNET_TRY(const Trust trust, Trust::read(options.trust));
  REPNET_TRY(std::unique_ptr<lan::Driver> driver, lan::Driver::open(options.network));
  REPNET_TRY(const Store store, Store::open(options.store, options.limits));
  REPNET_TRY(auto upstream, Upstream::open(options.upstream, trust, store, options.limits));
  if (options.audit) REPNET_CHECK(AuditLog{store.folder()}.enable());
  REPNET_CHECK(store_and_pin(options, store, trust));
  REPNET_TRY(const auto models, server::ServerStore::load(store, options.log, trust));
  auto state =
      std::make_unique<State>(options, std::move(driver), models, std::move(upstream), make_node);
  if (options.http.address) {
    REPNET_TRY(state->listener, server::http::Listener::open(
                                    options.http, server::routes::make_handler(state->context),
                                    state->context.metrics, options.log));
  }
  return Server{std::move(state)};
}

ServerStatus Server::status() const {
  return state_->driver->call([&context = state_->context](Time) {
    return ServerStatus{context.node.traffic(), context.catalogue.size()};
  });
}

const NetworkOptions& Server::network() const noexcept {
  return state_->driver->network();
}

std::optional<Endpoint> Server::http_address() const {
  return state_->listener ? std::optional{state_->listener->address()} : std::nullopt;
}

}  // namespace repnet

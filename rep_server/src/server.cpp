#include "repnet/server.hpp"

#include "http/listener.hpp"
#include "repnet/detail/catching.hpp"
#include "repnet/try.hpp"
#include "routes/router.hpp"
#include "store_maintenance.hpp"

namespace repnet {
namespace {

/// What a server reads at start-up, and again when it is reloaded.
struct ReloadedFiles {
  Trust trust;
  TypeNames type_names;
  server::http::TlsContext tls;

  static Result<ReloadedFiles> read(const ServerOptions& options) {
    ReloadedFiles files;
    REPNET_TRY(files.trust, Trust::read(options.trust));
    REPNET_TRY(files.type_names, TypeNames::read(options.type_names));
    const HttpOptions& http = options.http;
    if (http.address && (!http.certificate.empty() || !http.private_key.empty())) {
      REPNET_TRY(files.tls, server::http::make_tls_context(http.certificate, http.private_key));
    }
    return files;
  }
};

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
  REPNET_TRY(ReloadedFiles files, ReloadedFiles::read(options));
  const Trust& trust = files.trust;
  REPNET_TRY(std::unique_ptr<lan::Driver> driver, lan::Driver::open(options.network));
  REPNET_TRY(const Store store, Store::open(options.store, options.limits));
  REPNET_TRY(auto upstream, Upstream::open(options.upstream, trust, store, options.limits));
  if (options.audit) REPNET_CHECK(AuditLog{store.folder()}.enable());
  for (const std::filesystem::path& file : options.files) {
    REPNET_TRY(const StreamedRepresentation model, stream_trusted(file, trust, options.limits));
    REPNET_CHECK(store_pinned(store, model, "pin"));
  }
  REPNET_TRY(const auto models, server::ServerStore::load(store, options.log, trust));
  auto state =
      std::make_unique<State>(options, std::move(driver), models, std::move(upstream), make_node);
  state->context.names.set(std::move(files.type_names));
  if (options.http.address) {
    REPNET_TRY(state->listener,
               server::http::Listener::open(options.http, files.tls,
                                            server::routes::make_handler(state->context),
                                            state->context.metrics, options.log));
  }
  return Server{std::move(state)};
}

Result<> Server::reload(const ServerOptions& options) {
  const HttpOptions& first = state_->options.http;
  if (options.http.address != first.address ||
      options.http.certificate.empty() != first.certificate.empty() ||
      options.http.read_tokens.empty() != first.read_tokens.empty()) {
    return Error{.cause = "the HTTP address, HTTPS and private reading are settled at start-up",
                 .remedy = "restart the server to change them"};
  }
  REPNET_TRY(ReloadedFiles files, ReloadedFiles::read(options));
  server::ServerContext& context = state_->context;
  context.access.set(server::Access{options.http});
  context.names.set(std::move(files.type_names));
  if (files.tls) state_->listener->set_tls(files.tls);
  if (state_->upstream) state_->upstream->set_trust(files.trust);
  context.models.set_trust(files.trust);
  context.driver.call([&](Time) { context.node.coordinator().set_trust(files.trust); });
  return {};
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

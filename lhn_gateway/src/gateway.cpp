#include "repnet/gateway.hpp"

#include <algorithm>
#include <atomic>

#include "gateway_node.hpp"
#include "io/link_socket.hpp"
#include "io/tunnels.hpp"
#include "repnet/lan/driver.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

using namespace gateway;

/// A gateway that only dials takes any port, and stays on loopback if its peers do.
Endpoint address_to_bind(const GatewayOptions& options) {
  const bool is_local = std::ranges::all_of(
      options.peers, [](const Endpoint& peer) { return peer.address.is_loopback(); });
  return options.link.value_or(Endpoint{is_local ? Address::loopback() : Address{}});
}

Result<std::unique_ptr<DtlsContext>> open_dtls(const GatewayOptions& options) {
  if (options.insecure) return std::unique_ptr<DtlsContext>{};
  REPNET_TRY(LinkKey key, LinkKey::read(options.key_file));
  return DtlsContext::create(std::move(key));
}

Result<std::vector<Checksum>> checksums_to_send_ahead(const GatewayOptions& options) {
  std::vector<Checksum> checksums;
  if (!options.send_ahead) return checksums;
  for (const std::filesystem::path& file : options.server.files) {
    REPNET_TRY(const Representation representation, read_rep(file, options.server.limits));
    checksums.push_back(representation.checksum());
  }
  return checksums;
}

}  // namespace

Result<> GatewayOptions::check() const {
  if (!link && peers.empty()) {
    return Error{.cause = "the gateway can neither dial nor be dialled",
                 .remedy = "give --link, --peer or both"};
  }
  if (key_file.empty() != insecure) {
    return Error{
        .cause = insecure ? "--insecure would leave the key unused" : "the link has no key",
        .remedy = "give either --key-file or, inside a VPN, --insecure"};
  }
  if (behind_server && (!server.files.empty() || server.http.address || server.quota_bytes)) {
    return Error{.cause = "a gateway behind a server has no files, --http or --quota of its own",
                 .remedy = "give them to that server"};
  }
  return {};
}

/// Runs the node and its tunnels together, on the driver's thread.
struct Gateway::State final : lan::Machine {
  State(const GatewayOptions& options, std::unique_ptr<lan::Driver> opened,
        std::unique_ptr<LinkSocket> bound, std::unique_ptr<DtlsContext> dtls, const Store& store,
        Trust trust)
      : driver{std::move(opened)},
        socket{std::move(bound)},
        tunnels{std::move(dtls),
                options.peers,
                {std::bind_front(&LinkSocket::send, socket.get()),
                 std::bind_front(&GatewayNode::on_connected, &node),
                 std::bind_front(&GatewayNode::on_packet, &node), options.server.log}},
        node{*driver,          {driver->network(), options.server.limits}, options, store,
             std::move(trust), std::bind_front(&Tunnels::send, &tunnels)} {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() override {
    server.reset();
    socket->stop();
    driver->stop();
  }

  void start() {
    driver->start(*this);
    socket->start([this](const Endpoint& source, Bytes datagram) {
      constexpr std::size_t max_waiting = 16'384;
      if (waiting >= max_waiting) return;
      ++waiting;
      // Stamped here, so that our own thread's delay is not taken for a queue on the link.
      driver->post([this, source, heard = Clock::now(), datagram = std::move(datagram)](Time) {
        --waiting;
        tunnels.on_datagram(source, datagram, heard);
      });
    });
  }

  void on_datagram(lan::Port port, const Endpoint& source, ByteView datagram, Time now) override {
    node.on_datagram(port, source, datagram, now);
  }
  void on_send_failures(std::size_t count) override { node.on_send_failures(count); }
  Time advance(Time now) override { return std::min(tunnels.advance(now), node.advance(now)); }

  GatewayStatus status() {
    return driver->call([this](Time now) {
      GatewayStatus all = node.status(now);
      all.datagrams_refused = tunnels.refused();
      return all;
    });
  }

  std::unique_ptr<lan::Driver> driver;
  std::unique_ptr<LinkSocket> socket;
  std::atomic<std::size_t> waiting = 0;
  Tunnels tunnels;
  GatewayNode node;
  std::optional<Server> server;
};

Gateway::Gateway(std::unique_ptr<State> state) : state_{std::move(state)} {}
Gateway::Gateway(Gateway&&) noexcept = default;
Gateway& Gateway::operator=(Gateway&&) noexcept = default;
Gateway::~Gateway() = default;

Result<Gateway> Gateway::open(const GatewayOptions& options) {
  REPNET_CHECK(options.check());
  REPNET_TRY(auto dtls, open_dtls(options));
  REPNET_TRY(Trust trust, Trust::read(options.server.trust));
  REPNET_TRY(std::vector<Checksum> ahead, checksums_to_send_ahead(options));
  REPNET_TRY(auto socket, LinkSocket::open(address_to_bind(options)));
  REPNET_TRY(auto driver, lan::Driver::open(options.server.network));
  REPNET_TRY(const Store store, Store::open(options.server.store, options.server.limits));
  auto state = std::make_unique<State>(options, std::move(driver), std::move(socket),
                                       std::move(dtls), store, std::move(trust));
  state->node.send_ahead(std::move(ahead));
  state->start();
  if (!options.behind_server) {
    ServerOptions cache = options.server;
    cache.gateway_status = std::bind_front(&State::status, state.get());
    REPNET_TRY(state->server, Server::open(cache));
  }
  return Gateway{std::move(state)};
}

GatewayStatus Gateway::status() const {
  return state_->status();
}

std::optional<Endpoint> Gateway::http_address() const {
  return state_->server ? state_->server->http_address() : std::nullopt;
}

Endpoint Gateway::link() const noexcept {
  return state_->socket->address();
}

const NetworkOptions& Gateway::network() const noexcept {
  return state_->driver->network();
}

}  // namespace repnet

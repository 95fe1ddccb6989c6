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
    REPNET_TRY(const StreamedRepresentation representation,
               stream_rep(file, options.server.limits));
    checksums.push_back(representation.checksum());
  }
  return checksums;
}

/// A node whose packets go through tunnels, which run on its thread.
class TunnelledNode final : public GatewayNode {
 public:
  TunnelledNode(lan::Driver& driver, const server::NodeInputs& inputs,
                const GatewayOptions& options, LinkSocket& socket,
                std::unique_ptr<DtlsContext> dtls)
      : GatewayNode{driver, inputs, options, std::bind_front(&Tunnels::send, &tunnels_)},
        driver_{driver},
        tunnels_{std::move(dtls),
                 options.peers,
                 {std::bind_front(&LinkSocket::send, &socket),
                  std::bind_front(&GatewayNode::on_connected, this),
                  std::bind_front(&GatewayNode::on_packet, this), options.server.log}} {}

  /// Called on the socket's thread.
  void receive(const Endpoint& source, Bytes datagram) {
    constexpr std::size_t max_waiting = 16'384;
    if (waiting_ >= max_waiting) return;
    ++waiting_;
    // Stamped here, so that our own thread's delay is not taken for a queue on the link.
    driver_.post([this, source, heard = Clock::now(), datagram = std::move(datagram)](Time) {
      --waiting_;
      tunnels_.on_datagram(source, datagram, heard);
    });
  }

  Time advance(Time now) override {
    return std::min(tunnels_.advance(now), GatewayNode::advance(now));
  }

  [[nodiscard]] GatewayStatus status(Time now) const override {
    GatewayStatus all = GatewayNode::status(now);
    all.datagrams_refused = tunnels_.refused();
    return all;
  }

  [[nodiscard]] lan::Driver& driver() const noexcept { return driver_; }

 private:
  lan::Driver& driver_;
  Tunnels tunnels_;
  std::atomic<std::size_t> waiting_ = 0;
};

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
  if (behind_server && (!server.files.empty() || server.http.address)) {
    return Error{.cause = "a gateway behind a server has no files or --http of its own",
                 .remedy = "give them to that server"};
  }
  return {};
}

struct Gateway::State {
  ~State() { socket->stop(); }

  std::unique_ptr<LinkSocket> socket;
  Server server;
  TunnelledNode* node;  ///< The server's.
};

Gateway::Gateway(std::unique_ptr<State> state) : state_{std::move(state)} {}
Gateway::Gateway(Gateway&&) noexcept = default;
Gateway& Gateway::operator=(Gateway&&) noexcept = default;
Gateway::~Gateway() = default;

Result<Gateway> Gateway::open(const GatewayOptions& options) {
  REPNET_CHECK(options.check());
  REPNET_TRY(auto dtls, open_dtls(options));
  REPNET_TRY(std::vector<Checksum> ahead, checksums_to_send_ahead(options));
  REPNET_TRY(auto socket, LinkSocket::open(address_to_bind(options)));
  TunnelledNode* node = nullptr;
  const auto make_node = [&](lan::Driver& driver, const server::NodeInputs& inputs) {
    auto made = std::make_unique<TunnelledNode>(driver, inputs, options, *socket, std::move(dtls));
    made->send_ahead(std::move(ahead));
    node = made.get();
    return made;
  };
  REPNET_TRY(Server server, Server::open(options.server, make_node));
  socket->start(std::bind_front(&TunnelledNode::receive, node));
  return Gateway{std::make_unique<State>(std::move(socket), std::move(server), node)};
}

GatewayStatus Gateway::status() const {
  return state_->node->driver().call([this](Time now) { return state_->node->status(now); });
}

std::optional<Endpoint> Gateway::http_address() const {
  return state_->server.http_address();
}

Endpoint Gateway::link() const noexcept {
  return state_->socket->address();
}

const NetworkOptions& Gateway::network() const noexcept {
  return state_->server.network();
}

}  // namespace repnet

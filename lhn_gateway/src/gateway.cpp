#include "repnet/gateway.hpp"

#include <algorithm>

#include "repnet/rep_file.hpp"
#include "repnet/try.hpp"
#include "tunnelled_node.hpp"

namespace repnet {
namespace {

using namespace gateway;

bool is_loopback(const LinkAddress& peer) {
  return peer.ipv4.address.is_loopback() || peer.host == "::1" || peer.host == "localhost";
}

/// The first is at the link's address. A peer of another family is dialled from any port, which is
/// on loopback if all peers are.
Result<std::vector<std::unique_ptr<LinkSocket>>> open_sockets(const GatewayOptions& options) {
  std::vector<std::unique_ptr<LinkSocket>> sockets;
  if (options.link_address || options.link) {
    REPNET_TRY(
        const std::vector<SocketAddress> addresses,
        SocketAddress::look_up(options.link_address ? *options.link_address : *options.link));
    REPNET_TRY(sockets.emplace_back(), LinkSocket::open(addresses.front()));
  }
  const std::vector<LinkAddress> peers = options.all_peers();
  const bool is_local = std::ranges::all_of(peers, is_loopback);
  const LinkAddress any_ipv4 = Endpoint{is_local ? Address::loopback() : Address{}};
  for (const LinkAddress& any : {any_ipv4, LinkAddress{is_local ? "::1" : "::", 0}}) {
    const auto is_alike = [&](const LinkAddress& other) {
      return other.is_ipv6() == any.is_ipv6() && other.host.empty() == any.host.empty();
    };
    const auto is_name = [](const LinkAddress& peer) {
      return !peer.host.empty() && !peer.is_ipv6();
    };
    const bool is_needed = std::ranges::any_of(peers, is_alike);
    if (!sockets.empty() && is_alike(sockets.front()->address().number())) continue;
    if (!is_needed && std::ranges::none_of(peers, is_name)) continue;
    REPNET_TRY(const std::vector<SocketAddress> addresses, SocketAddress::look_up(any));
    // A name can do without IPv6, which a machine may have turned off.
    Result<std::unique_ptr<LinkSocket>> opened = LinkSocket::open(addresses.front());
    if (!opened && (is_needed || !any.is_ipv6())) return opened.error();
    if (opened) sockets.push_back(*std::move(opened));
  }
  return sockets;
}

Result<std::unique_ptr<DtlsContext>> open_dtls(const GatewayOptions& options) {
  if (options.insecure) return std::unique_ptr<DtlsContext>{};
  REPNET_TRY(LinkKeys keys, read_link_keys(options.key_file));
  return DtlsContext::create(std::move(keys));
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

}  // namespace

std::vector<LinkAddress> GatewayOptions::all_peers() const {
  std::vector<LinkAddress> all = peer_addresses;
  all.insert(all.begin(), peers.begin(), peers.end());
  return all;
}

Result<> GatewayOptions::check() const {
  if (!link && !link_address && all_peers().empty()) {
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
  ~State() {
    for (const auto& socket : sockets) socket->stop();
  }

  LinkAddress address;
  std::vector<std::unique_ptr<LinkSocket>> sockets;
  Server server;
  TunnelledNode* node;  ///< The server's.
  bool is_insecure;
};

Gateway::Gateway(std::unique_ptr<State> state) : state_{std::move(state)} {}
Gateway::Gateway(Gateway&&) noexcept = default;
Gateway& Gateway::operator=(Gateway&&) noexcept = default;
Gateway::~Gateway() = default;

Result<Gateway> Gateway::open(const GatewayOptions& options) {
  REPNET_CHECK(options.check());
  REPNET_TRY(auto dtls, open_dtls(options));
  REPNET_TRY(std::vector<Checksum> ahead, checksums_to_send_ahead(options));
  REPNET_TRY(Sharing sharing, Sharing::read(options, ahead));
  REPNET_TRY(auto sockets, open_sockets(options));
  std::vector<const LinkSocket*> senders(sockets.size());
  std::ranges::transform(sockets, senders.begin(), [](const auto& one) { return one.get(); });
  TunnelledNode* node = nullptr;
  const auto make_node = [&](lan::Driver& driver, const server::NodeInputs& inputs) {
    auto made = std::make_unique<TunnelledNode>(driver, inputs, options, senders, std::move(dtls));
    made->restrict_to(std::move(sharing));
    made->send_ahead(std::move(ahead));
    node = made.get();
    return made;
  };
  REPNET_TRY(Server server, Server::open(options.server, make_node));
  for (const auto& socket : sockets) socket->start(std::bind_front(&TunnelledNode::receive, node));
  return Gateway{std::make_unique<State>(senders.front()->address().number(), std::move(sockets),
                                         std::move(server), node, options.insecure)};
}

Result<> Gateway::reload(const GatewayOptions& options) {
  REPNET_TRY(LinkKeys keys, state_->is_insecure ? LinkKeys{} : read_link_keys(options.key_file));
  REPNET_TRY(Trust signers, Trust::read(options.sharing.signers));
  REPNET_CHECK(state_->server.reload(options.server));
  TunnelledNode& node = *state_->node;
  node.driver().call([&](Time now) {
    node.set_signers(std::move(signers));
    if (!keys.empty()) node.set_keys(std::move(keys), now);
  });
  return {};
}

GatewayStatus Gateway::status() const {
  return state_->node->driver().call([this](Time now) { return state_->node->status(now); });
}

std::optional<Endpoint> Gateway::http_address() const {
  return state_->server.http_address();
}

const LinkAddress& Gateway::link_address() const noexcept {
  return state_->address;
}

const NetworkOptions& Gateway::network() const noexcept {
  return state_->server.network();
}

}  // namespace repnet

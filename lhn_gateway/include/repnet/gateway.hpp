#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "repnet/digest.hpp"
#include "repnet/link_address.hpp"
#include "repnet/server.hpp"

namespace repnet {

/// One direction of a link. Bytes are those on the wire, down to the Ethernet header.
struct LinkBytes {
  std::uint64_t dis = 0;
  std::uint64_t models = 0;
  std::uint64_t control = 0;
};

struct LinkStatus {
  Endpoint peer;  ///< `address`, if that is in IPv4.
  bool is_up = false;
  std::uint64_t bits_per_second = 0;  ///< What the link is now believed to carry.
  LinkBytes sent;
  LinkBytes received;
  LinkAddress address;
  std::size_t packet_bytes = 0;  ///< The largest that is sent in one piece, without its headers.
  Duration unchanged_for{};      ///< Since it last went up or down, or since it was first tried.
  bool has_been_up = false;
  std::string why_down;  ///< As far as is known here. Empty while it is up.
};

struct GatewayStatus {
  /// One for each site, through its outages and restarts. Callers with another key come last.
  std::vector<LinkStatus> links;
  std::uint64_t datagrams_relayed = 0;    ///< From our LAN.
  std::uint64_t datagrams_delivered = 0;  ///< Onto our LAN.
  std::uint64_t duplicates_dropped = 0;
  std::uint64_t requests_screened = 0;
  std::uint64_t datagrams_refused = 0;  ///< From the link: forged, replayed or malformed.
  std::uint64_t blobs_fetched = 0;
  /// Of representations that other sites announced, what was already here and did not cross.
  std::uint64_t bytes_saved = 0;
  bool is_standby = false;  ///< Another gateway on our LAN is the one that relays.
};

/// Which models may go to other sites. A model must pass all of these rules.
struct SharingOptions {
  /// Only the models of vehicles that this site has announced, and those that it sends ahead. That
  /// leaves out the rest of its library, and whatever another site would have it relay.
  bool only_announced = false;
  /// Files or folders of public keys. If there are any, only what one of them has signed.
  std::vector<std::filesystem::path> signers;
  /// These never go, and neither does a model that has a blob in common with one. Each is a
  /// checksum or a .rep file.
  std::vector<std::variant<Checksum, std::filesystem::path>> withheld;
};

struct GatewayOptions {
  /// A gateway is a server too: the LAN, the store, its quota and the log are given here.
  ServerOptions server;
  /// The site has a `repnet serve` of its own. Leave clients to it, and let only its requests
  /// cross.
  bool behind_server = false;
  /// Have every other site fetch `server.files` now, ahead of the exercise.
  bool send_ahead = false;
  /// Relay only this exercise's DIS. Models are always those of `server.network.exercise`.
  std::optional<std::uint8_t> only_exercise;

  /// Where peers reach us. Without it, we can only dial.
  std::optional<Endpoint> link;
  std::vector<Endpoint> peers;  ///< Dialled until they answer. One side of a link is enough.
  std::uint64_t link_bits_per_second = 256'000;  ///< Towards each peer, headers included.

  /// Any file of 32 bytes or more, the same at every site. Needed unless `insecure` is set.
  /// While a file of this name plus ".next" exists, both keys are accepted and that is preferred.
  std::filesystem::path key_file;
  bool insecure = false;  ///< No authentication or encryption, for a link inside a VPN.

  /// As `link` and `peers`, but they may also be IPv6 addresses or host names. A peer's name is
  /// looked up again while its link is down. `link_address` takes the place of `link`.
  std::optional<LinkAddress> link_address;
  std::vector<LinkAddress> peer_addresses;

  SharingOptions sharing;

  [[nodiscard]] std::vector<LinkAddress> all_peers() const;
  /// Fails if these contradict each other, or leave out something that is needed.
  Result<> check() const;
};

/// Joins a LAN to other sites: DIS is relayed at once, and each model crosses once, in what the
/// link has to spare. It runs on threads of its own until destroyed.
class Gateway {
 public:
  static Result<Gateway> open(const GatewayOptions& options);
  Gateway(Gateway&&) noexcept;
  Gateway& operator=(Gateway&&) noexcept;
  ~Gateway();

  /// As Server::reload(), and it reads the link's keys and those of `sharing.signers` again too.
  Result<> reload(const GatewayOptions& options);

  [[nodiscard]] GatewayStatus status() const;
  /// Where the console and the metrics are served, if they are.
  [[nodiscard]] std::optional<Endpoint> http_address() const;
  /// Where we listen. A port of 0 in the options has been replaced by a free one.
  [[nodiscard]] const LinkAddress& link_address() const noexcept;
  /// The same, if that is in IPv4.
  [[nodiscard]] Endpoint link() const noexcept { return link_address().ipv4; }
  /// The options, with the default addresses filled in.
  [[nodiscard]] const NetworkOptions& network() const noexcept;

 private:
  struct State;
  explicit Gateway(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace repnet

#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "repnet/limits.hpp"
#include "repnet/log.hpp"
#include "repnet/network.hpp"
#include "repnet/registry_options.hpp"
#include "repnet/time.hpp"
#include "repnet/traffic.hpp"

namespace repnet {
namespace lan {
class Driver;
}
namespace server {
class ServerNode;
struct NodeInputs;
}  // namespace server

/// The OCI registry, the console and the metrics, which share one port.
struct HttpOptions {
  std::optional<Endpoint> address;  ///< No HTTP if absent. Port 0 takes any that is free.
  /// PEM files. With them, the port speaks HTTPS only.
  std::filesystem::path certificate;
  std::filesystem::path private_key;

  std::vector<std::string> write_tokens;  ///< These may read too.
  std::vector<std::string> read_tokens;   ///< If there are none, anyone may read.
  bool is_open = false;                   ///< Anyone may write.

  /// For a request's header to come, and for its body to go without progress.
  Duration timeout = std::chrono::seconds{10};
  std::uint32_t max_connections = 10'000;
  /// For the audit log, by token. One with no name is known there by its place in its list.
  std::map<std::string, std::string> token_names;
};

struct ServerOptions {
  NetworkOptions network;
  std::filesystem::path store;
  /// .rep files to store and pin. For its types, a pinned one beats any that is heard on the LAN.
  std::vector<std::filesystem::path> files;
  std::uint64_t bits_per_second = 20'000'000;  ///< The pace of transfers.
  Limits limits;
  Log log = discard_log;

  HttpOptions http;
  RegistryOptions upstream;  ///< If it has a URL, what is not held is fetched from there.
  /// Files or folders of vendors' public keys. If there are any, only what they signed is served.
  std::vector<std::filesystem::path> trust;
  std::optional<std::uint64_t> quota_bytes;  ///< For the store's blobs.
  Duration scrub_interval = std::chrono::hours{24};
  /// Start an audit log in the store. Once one is there, it is kept with or without this.
  bool audit = false;
  std::filesystem::path type_names;  ///< The SISO-REF-010 XML, for the console.
};

struct ServerStatus {
  Traffic traffic;
  std::size_t representations = 0;  ///< Held whole.
};

/// A site's cache. It keeps the representation of every vehicle announced on its LAN, and answers
/// in the hosts' place, by checksum and by type. It runs on threads of its own until destroyed.
class Server {
 public:
  /// Makes the server's presence on the LAN, which the driver's thread will run.
  using MakeNode =
      std::function<std::unique_ptr<server::ServerNode>(lan::Driver&, const server::NodeInputs&)>;

  static Result<Server> open(const ServerOptions& options);
  /// For a program whose node does more than a server's, as a gateway's does.
  static Result<Server> open(const ServerOptions& options, const MakeNode& make_node);
  Server(Server&&) noexcept;
  Server& operator=(Server&&) noexcept;
  /// Finishes the writes to the store.
  ~Server();

  /// Takes the tokens of `options`, and reads their trusted keys, TLS certificate and type names
  /// again. If any of that fails, nothing changes. It cannot switch HTTPS, or the need for a token
  /// to read, on or off.
  Result<> reload(const ServerOptions& options);

  [[nodiscard]] ServerStatus status() const;
  /// The options, with the default addresses filled in.
  [[nodiscard]] const NetworkOptions& network() const noexcept;
  /// Where HTTP is served, if it is.
  [[nodiscard]] std::optional<Endpoint> http_address() const;

 private:
  struct State;
  explicit Server(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace repnet

#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "repnet/limits.hpp"
#include "repnet/log.hpp"
#include "repnet/network.hpp"
#include "repnet/traffic.hpp"

namespace repnet {

struct ServerOptions {
  NetworkOptions network;
  std::filesystem::path store;
  /// .rep files to store and pin. For its types, a pinned one beats any that is heard on the LAN.
  std::vector<std::filesystem::path> files;
  std::uint64_t bits_per_second = 20'000'000;  ///< The pace of transfers.
  Limits limits;
  Log log = discard_log;
};

struct ServerStatus {
  Traffic traffic;
  std::size_t representations = 0;  ///< Held whole.
};

/// A site's cache. It keeps the representation of every vehicle announced on its LAN, and answers
/// in the hosts' place, by checksum and by type. It runs on threads of its own until destroyed.
class Server {
 public:
  static Result<Server> open(const ServerOptions& options);
  Server(Server&&) noexcept;
  Server& operator=(Server&&) noexcept;
  /// Finishes the writes to the store.
  ~Server();

  [[nodiscard]] ServerStatus status() const;
  /// The options, with the default addresses filled in.
  [[nodiscard]] const NetworkOptions& network() const noexcept;

 private:
  struct State;
  explicit Server(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace repnet

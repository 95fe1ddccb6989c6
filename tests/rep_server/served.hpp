#pragma once

#include <mutex>

#include "rep_server/peers.hpp"
#include "repnet/server.hpp"
#include "repnet/store.hpp"

namespace repnet::test {

struct Reply {
  int status = 0;
  std::string head;
  std::string body;
};

/// Sends one request, with `headers` as whole lines.
Reply ask(std::uint16_t port, std::string_view method, std::string_view path,
          std::string_view headers = "", std::string_view body = "");

/// A server in this process, on loopback ports of its own.
class Served {
 public:
  /// With no store named, it gets a new one.
  explicit Served(ServerOptions options = {.http = {.is_open = true}});

  [[nodiscard]] std::uint16_t port() const { return server_->http_address()->port; }
  [[nodiscard]] std::string url() const { return loopback_url(port()) + "/site/models"; }
  [[nodiscard]] const NetworkOptions& network() const { return server_->network(); }
  [[nodiscard]] Store store() const { return must(Store::open(store_)); }

  Reply ask(std::string_view method, std::string_view path, std::string_view headers = "",
            std::string_view body = "") const {
    return test::ask(port(), method, path, headers, body);
  }
  [[nodiscard]] bool serves(const Representation& model) const;
  /// A series of /metrics, without its "repnet_".
  [[nodiscard]] std::uint64_t metric(const std::string& series) const;
  [[nodiscard]] std::string log() const;
  /// The names and sizes of the store's files.
  [[nodiscard]] std::string files() const;

 private:
  TempFolder folder_;
  std::filesystem::path store_;
  mutable std::mutex mutex_;
  std::string log_;
  std::optional<Server> server_;
};

[[nodiscard]] std::string blob_path(const Digest& digest);
[[nodiscard]] std::string manifest_path(const std::string& reference);

/// Fetches the root and every blob.
Result<Root> pull(const RegistryOptions& from);

}  // namespace repnet::test

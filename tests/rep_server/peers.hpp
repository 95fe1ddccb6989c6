#pragma once

// Other people's servers, and plain HTTP, all on free loopback ports.

#include <functional>

#include "repnet/registry.hpp"
#include "support/expect.hpp"
#include "support/process.hpp"

namespace repnet::test {

[[nodiscard]] std::uint16_t free_port();
[[nodiscard]] std::string loopback_url(std::uint16_t port);

/// Whether `is_done` comes to hold within half a minute.
[[nodiscard]] bool eventually(const std::function<bool()>& is_done);

[[nodiscard]] std::size_t occurrences(std::string_view text, std::string_view wanted);

/// Writes a .rep file named for the checksum, and returns its path.
std::string save(const Representation& model, const TempFolder& folder);

Result<std::uint64_t> push(const Representation& model, const std::string& url,
                           const std::string& credentials = "");

/// Runs `skopeo copy`, over plain HTTP.
[[nodiscard]] Outcome skopeo_copy(const std::string& from, const std::string& to,
                                  const Arguments& more = {});

/// Debian's docker-registry.
class StockRegistry {
 public:
  /// `more_settings` are members of its YAML settings, each followed by a comma.
  explicit StockRegistry(const std::string& more_settings = "");

  [[nodiscard]] std::string url() const { return loopback_url(port_) + "/site/models"; }
  /// The same repository, as skopeo names it.
  [[nodiscard]] std::string docker(const std::string& tag) const;
  [[nodiscard]] std::uint16_t port() const { return port_; }
  [[nodiscard]] std::string access_log() const { return process_.out(); }

 private:
  TempFolder folder_;
  std::uint16_t port_ = free_port();
  Process process_;
};

/// Debian's nginx, with `server` as the body of its one server block. It may use the cache "kept".
class Nginx {
 public:
  explicit Nginx(const std::string& server);

  [[nodiscard]] std::uint16_t port() const { return port_; }

 private:
  TempFolder folder_;
  std::uint16_t port_ = free_port();
  Process process_;
};

/// One TCP connection, on which a test says exactly what it likes.
class Wire {
 public:
  explicit Wire(std::uint16_t port);
  Wire(const Wire&) = delete;
  Wire& operator=(const Wire&) = delete;
  ~Wire();

  [[nodiscard]] bool is_open() const { return is_open_; }
  void send(std::string_view bytes) const;
  /// All that comes until the other end closes, or is silent for half a minute.
  [[nodiscard]] std::string read_all() const;

 private:
  int socket_;
  bool is_open_;
};

}  // namespace repnet::test

#define REPNET_REQUIRE_NGINX() REPNET_REQUIRE(std::filesystem::exists("/usr/sbin/nginx"), "nginx")
#define REPNET_REQUIRE_TOOL(tool) REPNET_REQUIRE(::repnet::test::is_installed(tool), tool)

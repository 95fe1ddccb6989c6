#include "rep_server/peers.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <random>
#include <thread>

#include "repnet/rep_file.hpp"

namespace repnet::test {
namespace {

using namespace std::chrono_literals;

constexpr auto patience = 30s;

sockaddr_in loopback(std::uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

}  // namespace

std::uint16_t free_port() {
  // Below the ports that Linux hands out, so that no connection takes it while a server restarts.
  std::uniform_int_distribution<std::uint16_t> ports{10'000, 32'767};
  std::random_device random;
  const int socket = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address{};
  int outcome = 0;
  do {
    address = loopback(ports(random));
    outcome = ::bind(socket, reinterpret_cast<sockaddr*>(&address), sizeof address);
  } while (outcome != 0 && errno == EADDRINUSE);
  EXPECT_EQ(outcome, 0);
  ::close(socket);
  return ntohs(address.sin_port);
}

std::string loopback_url(std::uint16_t port) {
  return fmt::format("http://127.0.0.1:{}", port);
}

bool eventually(const std::function<bool()>& is_done) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!is_done()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(10ms);
  }
  return true;
}

std::size_t occurrences(std::string_view text, std::string_view wanted) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(wanted, at)) != std::string_view::npos; ++at) ++count;
  return count;
}

std::string save(const Representation& model, const TempFolder& folder) {
  const std::filesystem::path file = folder / (to_string(model.checksum()) + ".rep");
  must(write_rep(file, model));
  return file;
}

Result<std::uint64_t> push(const Representation& model, const std::string& url,
                           const std::string& credentials) {
  return must(Registry::open({url, credentials})).push(model);
}

Outcome skopeo_copy(const std::string& from, const std::string& to, const Arguments& more) {
  Arguments command{"skopeo", "--insecure-policy", "copy", from, to};
  command.insert(command.end(), {"--src-tls-verify=false", "--dest-tls-verify=false"});
  command.insert(command.end(), more.begin(), more.end());
  return run(command);
}

StockRegistry::StockRegistry(const std::string& more_settings)
    : process_{{"docker-registry", "serve",
                folder_.write("registry.yml",
                              fmt::format("{{version: 0.1, {} http: {{addr: '127.0.0.1:{}'}}, "
                                          "storage: {{filesystem: {{rootdirectory: '{}'}}}}}}",
                                          more_settings, port_, (folder_ / "files").string()))}} {
  EXPECT_TRUE(process_.wait_for("listening on")) << process_.err();
}

std::string StockRegistry::docker(const std::string& tag) const {
  return fmt::format("docker://127.0.0.1:{}/site/models:{}", port_, tag);
}

Nginx::Nginx(const std::string& server)
    : process_{{"/usr/sbin/nginx", "-e", "stderr", "-p", folder_.path(), "-c",
                folder_.write("nginx.conf", fmt::format(R"(
daemon off; master_process off; pid pid; error_log stderr; events {{}}
http {{
  access_log off; client_max_body_size 0; proxy_cache_path kept keys_zone=kept:1m;
  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t;
  scgi_temp_path t;
  server {{ listen 127.0.0.1:{}; {} }}
}})",
                                                        port_, server))}} {
  EXPECT_TRUE(eventually([this] { return Wire{port_}.is_open(); })) << process_.err();
}

Wire::Wire(std::uint16_t port) : socket_{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)} {
  const timeval timeout{.tv_sec = patience.count()};
  ::setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  const sockaddr_in address = loopback(port);
  is_open_ = ::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

Wire::~Wire() {
  ::close(socket_);
}

void Wire::send(std::string_view bytes) const {
  ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::string Wire::read_all() const {
  std::string all;
  std::array<char, 16'384> piece{};
  for (ssize_t size = 0; (size = ::recv(socket_, piece.data(), piece.size(), 0)) > 0;) {
    all.append(piece.data(), size);
  }
  return all;
}

}  // namespace repnet::test

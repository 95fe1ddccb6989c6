#include "rep_server/served.hpp"

#include <fmt/format.h>

#include <set>

#include "repnet/try.hpp"

namespace repnet::test {

Reply ask(std::uint16_t port, std::string_view method, std::string_view path,
          std::string_view headers, std::string_view body) {
  const Wire wire{port};
  wire.send(
      fmt::format("{} {} HTTP/1.1\r\nHost: test\r\nConnection: close\r\n{}"
                  "Content-Length: {}\r\n\r\n{}",
                  method, path, headers, body.size(), body));
  const std::string all = wire.read_all();
  const std::size_t end = all.find("\r\n\r\n");
  if (end == std::string::npos) return {};
  return {std::stoi(all.substr(all.find(' '))), all.substr(0, end + 2), all.substr(end + 4)};
}

Served::Served(ServerOptions options) {
  if (options.store.empty()) options.store = folder_ / "store";
  store_ = options.store;
  options.network = must(NetworkOptions::private_loopback());
  options.http.address = Endpoint{Address::loopback()};
  options.log = [this](Severity, std::string_view line) {
    const std::lock_guard lock{mutex_};
    log_.append(line).append("\n");
  };
  server_.emplace(must(Server::open(options)));
}

bool Served::serves(const Representation& model) const {
  return contains(ask("GET", "/api/models?q=" + to_string(model.checksum())).body,
                  R"("whole":true)");
}

std::uint64_t Served::metric(const std::string& series) const {
  const std::string text = ask("GET", "/metrics").body;
  const std::string start = "\nrepnet_" + series + " ";
  return std::stoull(text.substr(text.find(start)).substr(start.size()));
}

std::string Served::log() const {
  const std::lock_guard lock{mutex_};
  return log_;
}

std::string Served::files() const {
  std::set<std::string> lines;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{store_}) {
    if (entry.is_regular_file() && entry.path().stem() != "index") {
      lines.insert(fmt::format("{} {}\n", entry.path().string(), entry.file_size()));
    }
  }
  std::string all;
  for (const std::string& line : lines) all += line;
  return all;
}

std::string blob_path(const Digest& digest) {
  return "/v2/site/models/blobs/" + to_string(digest);
}

std::string manifest_path(const std::string& reference) {
  return "/v2/site/models/manifests/" + reference;
}

Result<Root> pull(const RegistryOptions& from) {
  REPNET_TRY(const Registry registry, Registry::open(from));
  REPNET_TRY(const WrappedRoot found, registry.get_root(registry.reference()));
  for (const BlobEntry& entry : found.root.description().blobs) {
    REPNET_CHECK(registry.get_blob(entry.digest, entry.size));
  }
  return found.root;
}

}  // namespace repnet::test

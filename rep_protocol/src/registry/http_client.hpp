#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "repnet/bytes.hpp"
#include "repnet/error.hpp"

namespace repnet::registry {

struct Url {
  std::string origin;       ///< "http://HOST:PORT"
  std::string path;         ///< Without the slashes at its ends.
  std::string credentials;  ///< "USER:PASSWORD", if the URL had them.

  static Result<Url> parse(const std::string& text);
};

/// `link` made absolute, as a browser at `base` would.
[[nodiscard]] std::string resolve_url(const std::string& base, const std::string& link);
/// `url` with one more parameter in its query.
[[nodiscard]] std::string with_parameter(const std::string& url, std::string_view name,
                                         std::string_view value);

/// In a row, that bring nothing across.
inline constexpr int max_fruitless_attempts = 3;

using Progress = std::function<void(std::uint64_t bytes)>;

/// For a request that goes on from `done` bytes. It refers to `progress`.
[[nodiscard]] Progress starting_from(std::uint64_t done, const Progress& progress);

struct HttpRequest {
  std::string method = "GET";
  std::string url;
  std::vector<std::string> headers;  ///< "Name: value"
  ByteView body;
  std::uint64_t max_reply_bytes = 0;  ///< A short error page is let through whatever this is.
  Progress progress;
  std::string basic;   ///< "USER:PASSWORD"
  std::string bearer;  ///< Neither follows a redirect to another origin.
};

struct HttpReply {
  long status = 0;
  std::map<std::string, std::string> headers;  ///< By lower-case name.
  Bytes body;                                  ///< As much as came, even after a failure.
  std::optional<Error> failure;
  std::string url;  ///< After any redirects. Relative links in the reply start from here.
  std::chrono::seconds retry_after{};

  [[nodiscard]] bool is_busy() const noexcept { return status == 429 || status == 503; }
  [[nodiscard]] bool is_ok() const noexcept { return !failure && status / 100 == 2; }
  [[nodiscard]] std::string header(const std::string& name) const;
};

/// libcurl, with connections that are kept between requests. Safe from any thread.
class HttpClient {
 public:
  explicit HttpClient(std::filesystem::path ca_file);

  /// Tries again while the server says that it is busy, for two minutes at most.
  [[nodiscard]] HttpReply send(const HttpRequest& request);
  void cancel() noexcept;

 private:
  using Handle = std::unique_ptr<void, void (*)(void*)>;
  Handle take_handle();
  HttpReply send_once(const HttpRequest& request);

  std::filesystem::path ca_file_;
  std::atomic<bool> is_cancelled_ = false;
  std::mutex mutex_;
  std::condition_variable cancelled_;
  std::vector<Handle> idle_;
};

}  // namespace repnet::registry

#include "registry/http_client.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <algorithm>

#include "repnet/detail/catching.hpp"
#include "repnet/detail/option_name.hpp"
#include "repnet/path_text.hpp"
#include "repnet/text.hpp"

namespace repnet::registry {
namespace {

constexpr long connect_seconds = 10;
constexpr long stall_seconds = 60;
constexpr long max_redirects = 8;
// For a registry that says that it is busy. The wait doubles, unless it asks for a longer one.
constexpr int max_retries = 5;
constexpr std::chrono::milliseconds first_wait{250};
constexpr std::chrono::seconds longest_wait{120};  ///< In all, for one request.
constexpr std::uint64_t max_error_page_bytes = 1 << 20;

class ParsedUrl {
 public:
  bool set(CURLUPart part, const std::string& text, unsigned flags = 0) {
    return curl_url_set(url_.get(), part, text.c_str(), flags) == CURLUE_OK;
  }

  [[nodiscard]] std::string get(CURLUPart part, unsigned flags = 0) const {
    char* text = nullptr;
    curl_url_get(url_.get(), part, &text, flags);
    const std::unique_ptr<char, void (*)(void*)> owned{text, curl_free};
    return text != nullptr ? text : "";
  }

 private:
  std::unique_ptr<CURLU, void (*)(CURLU*)> url_{curl_url(), curl_url_cleanup};
};

/// What libcurl's callbacks share during one request.
struct Exchange {
  const HttpRequest& request;
  const std::atomic<bool>& is_cancelled;
  HttpReply reply;
  std::optional<Error> exception;  ///< None may pass through libcurl.

  template <class Work>
  bool survives(Work work) noexcept {
    return attempt(work, [this](const Error& error) { exception = error; });
  }

  static std::size_t on_header(const char* text, std::size_t /*one*/, std::size_t size,
                               Exchange* self) {
    const std::string_view line{text, size};
    const auto keep = [&] {
      if (line.starts_with("HTTP/")) {
        self->reply.headers.clear();  // Those of a redirect.
      } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
        self->reply.headers.emplace(to_lower(line.substr(0, colon)), trim(line.substr(colon + 1)));
      }
    };
    return self->survives(keep) ? size : 0;
  }

  static std::size_t on_body(const char* bytes, std::size_t /*one*/, std::size_t size,
                             Exchange* self) {
    Bytes& body = self->reply.body;
    if (body.size() + size > std::max(self->request.max_reply_bytes, max_error_page_bytes))
      return 0;
    return self->survives([&] { body.insert(body.end(), bytes, bytes + size); }) ? size : 0;
  }

  static int on_progress(Exchange* self, curl_off_t /*to_receive*/, curl_off_t received,
                         curl_off_t /*to_send*/, curl_off_t sent) {
    const HttpRequest& request = self->request;
    const auto tell = [&] {
      if (request.progress) request.progress(request.body.empty() ? received : sent);
    };
    return self->survives(tell) && !self->is_cancelled ? 0 : 1;
  }
};

Error to_error(CURLcode code, const char* detail) {
  const std::string cause = *detail != '\0' ? detail : curl_easy_strerror(code);
  switch (code) {
    case CURLE_WRITE_ERROR:
      return {Errc::limit_exceeded, "", "the reply is larger than it may be",
              "check the address, or raise the limit with " + option_name("limit")};
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
      return {Errc::refused, "", cause,
              "give the certificate of its authority with " + option_name("ca-file")};
    case CURLE_SSL_CONNECT_ERROR:
      return {Errc::network, "", cause, "check whether it speaks http:// rather than https://"};
    default:
      return {Errc::network, "", cause, "check the address, and that the server is running"};
  }
}

bool is_on_loopback(const std::string& url) {
  ParsedUrl parsed;
  parsed.set(CURLUPART_URL, url);
  const std::string host = parsed.get(CURLUPART_HOST);
  return host == "localhost" || host == "[::1]" || host.starts_with("127.");
}

void describe(CURL* curl, const HttpRequest& request) {
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  if (is_on_loopback(request.url)) curl_easy_setopt(curl, CURLOPT_PROXY, "");
  if (request.method == "HEAD") {
    curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
  } else if (request.method != "GET") {
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t{std::ssize(request.body)});
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS,
                     request.body.empty() ? "" : as_text(request.body).data());
    curl_easy_setopt(curl, CURLOPT_POSTREDIR, long{CURL_REDIR_POST_ALL});
  }
  if (!request.bearer.empty()) {
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, request.bearer.c_str());
  } else if (!request.basic.empty()) {
    curl_easy_setopt(curl, CURLOPT_USERPWD, request.basic.c_str());
  }
}

}  // namespace

Result<Url> Url::parse(const std::string& text) {
  ParsedUrl parsed;
  const bool is_url = parsed.set(CURLUPART_URL, std::string{trim(text)}, CURLU_PATH_AS_IS);
  const std::string scheme = parsed.get(CURLUPART_SCHEME);
  if (!is_url || (scheme != "http" && scheme != "https")) {
    // What comes before an "@" may be a password.
    return Error{.cause = fmt::format("'{}' is not an http or https address",
                                      text.substr(text.find('@') + 1)),
                 .remedy = "give one such as http://models.example:5000/site/models"};
  }
  const std::string port = parsed.get(CURLUPART_PORT);
  Url url{.origin = scheme + "://" + parsed.get(CURLUPART_HOST) + (port.empty() ? "" : ":" + port),
          .path = parsed.get(CURLUPART_PATH).substr(1)};
  while (url.path.ends_with('/')) url.path.pop_back();
  url.credentials = parsed.get(CURLUPART_USER, CURLU_URLDECODE);
  const std::string password = parsed.get(CURLUPART_PASSWORD, CURLU_URLDECODE);
  if (!password.empty()) url.credentials += ":" + password;
  return url;
}

std::string resolve_url(const std::string& base, const std::string& link) {
  ParsedUrl parsed;
  const bool is_url = parsed.set(CURLUPART_URL, base) && parsed.set(CURLUPART_URL, link);
  return is_url ? parsed.get(CURLUPART_URL) : link;
}

std::string with_parameter(const std::string& url, std::string_view name, std::string_view value) {
  const std::unique_ptr<char, void (*)(void*)> escaped{
      curl_easy_escape(nullptr, std::string{value}.c_str(), 0), curl_free};
  return fmt::format("{}{}{}={}", url, url.find('?') == std::string::npos ? '?' : '&', name,
                     escaped.get());
}

Progress starting_from(std::uint64_t done, const Progress& progress) {
  if (!progress) return {};
  return [done, &progress](std::uint64_t bytes) { progress(done + bytes); };
}

std::string HttpReply::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string{} : found->second;
}

HttpClient::HttpClient(std::filesystem::path ca_file) : ca_file_{std::move(ca_file)} {
  static std::once_flag started;
  std::call_once(started, [] { curl_global_init(CURL_GLOBAL_DEFAULT); });
}

HttpClient::Handle HttpClient::take_handle() {
  const std::lock_guard lock{mutex_};
  if (idle_.empty()) return {curl_easy_init(), curl_easy_cleanup};
  Handle handle = std::move(idle_.back());
  idle_.pop_back();
  return handle;
}

HttpReply HttpClient::send(const HttpRequest& request) {
  std::chrono::seconds waited{};
  for (int retries = 0;; ++retries) {
    HttpReply reply = send_once(request);
    if (!reply.is_busy() || retries == max_retries) return reply;
    const std::chrono::milliseconds wait = std::max<std::chrono::milliseconds>(
        std::min(reply.retry_after, longest_wait + std::chrono::seconds{1}),
        first_wait * (1 << retries));
    waited += std::chrono::ceil<std::chrono::seconds>(wait);
    if (waited > longest_wait) return reply;
    std::unique_lock lock{mutex_};
    cancelled_.wait_for(lock, wait, [this] { return is_cancelled_.load(); });
  }
}

void HttpClient::cancel() noexcept {
  const std::lock_guard lock{mutex_};
  is_cancelled_ = true;
  cancelled_.notify_all();
}

HttpReply HttpClient::send_once(const HttpRequest& request) {
  if (is_cancelled_) return {.failure = to_error(CURLE_ABORTED_BY_CALLBACK, "")};
  Handle handle = take_handle();
  CURL* curl = handle.get();
  Exchange exchange{request, is_cancelled_};
  std::array<char, CURL_ERROR_SIZE> detail{};
  curl_slist* list = nullptr;
  for (const std::string& header : request.headers) list = curl_slist_append(list, header.c_str());
  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers{list, curl_slist_free_all};

  describe(curl, request);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, list);
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "repnet");
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  // Not CURLOPT_PROTOCOLS_STR, which RHEL 9's libcurl lacks.
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS, long{CURLPROTO_HTTP | CURLPROTO_HTTPS});
  // On Windows, a site's own authority would otherwise have to publish a revocation list.
  curl_easy_setopt(curl, CURLOPT_SSL_OPTIONS, long{CURLSSLOPT_REVOKE_BEST_EFFORT});
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, max_redirects);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, connect_seconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, stall_seconds);
  if (!ca_file_.empty()) {
    curl_easy_setopt(curl, CURLOPT_CAINFO, to_text(ca_file_).c_str());
    curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);
  }
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail.data());
  curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, &Exchange::on_header);
  curl_easy_setopt(curl, CURLOPT_HEADERDATA, &exchange);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, &Exchange::on_body);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &exchange);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, &Exchange::on_progress);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &exchange);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);

  const CURLcode code = curl_easy_perform(curl);
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &exchange.reply.status);
  if (code != CURLE_OK)
    exchange.reply.failure = exchange.exception.value_or(to_error(code, detail.data()));
  const char* last_url = nullptr;
  curl_easy_getinfo(curl, CURLINFO_EFFECTIVE_URL, &last_url);
  exchange.reply.url = last_url != nullptr ? last_url : request.url;
  curl_off_t retry_after_s = 0;
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retry_after_s);
  exchange.reply.retry_after = std::chrono::seconds{retry_after_s};
  curl_easy_reset(curl);
  const std::lock_guard lock{mutex_};
  idle_.push_back(std::move(handle));
  return std::move(exchange.reply);
}

}  // namespace repnet::registry

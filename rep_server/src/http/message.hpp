#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "repnet/blob.hpp"
#include "repnet/detail/descriptor.hpp"
#include "repnet/network.hpp"

namespace repnet::server::http {

/// A request's line, and the headers that matter to us. All of it is a stranger's text.
struct Request {
  std::string method;
  std::string path;  ///< As sent: not percent-decoded.
  std::string query;
  std::string authorization;
  std::string range;
  std::string content_range;
  std::string if_none_match;
  bool is_from_browser = false;  ///< It has an Origin or a Sec-Fetch-Site header.
  std::optional<std::uint64_t> content_length;
  Address peer;
  std::string user;  ///< The name of its token, if the audit log needs that.

  [[nodiscard]] bool only_reads() const { return method == "GET" || method == "HEAD"; }
  /// The decoded value of a parameter of the query. Empty if it is absent.
  [[nodiscard]] std::string parameter(std::string_view name) const;
};

/// A body that many responses can share: a blob in memory, or else an open file.
struct Content {
  std::uint64_t size = 0;
  std::optional<Blob> blob;
  Descriptor file;

  [[nodiscard]] static std::shared_ptr<const Content> of(const Blob& blob);
};

struct Response {
  /// Whether the content is a blob that is being pulled, and if so whether the store had it.
  enum class Pull : std::uint8_t { none, miss, hit };

  int status = 200;
  std::string headers;  ///< Whole lines.
  std::string text;     ///< The body, unless there is content.
  std::shared_ptr<const Content> content;
  std::uint64_t offset = 0;  ///< With `length`, the part of the content to send.
  std::uint64_t length = 0;
  Pull pull = Pull::none;

  [[nodiscard]] static Response of_text(std::string_view media_type, std::string text);
  /// @pre The value has no line break in it.
  Response& add(std::string_view name, std::string_view value);
};

/// The content, or the part of it that the request's Range or If-None-Match calls for.
[[nodiscard]] Response serve_content(const Request& request, std::shared_ptr<const Content> content,
                                     std::string_view tag);

/// An error in the form that registry clients read. `code` is the OCI's, such as "DENIED".
[[nodiscard]] Response refusal(int status, std::string_view code, const Error& error);
[[nodiscard]] Response too_large(std::uint64_t max_bytes, std::string_view limit);

/// A request that has a body, or whose answer may take time.
struct Job {
  /// Each has threads of its own, so that a slow upstream or a long check holds up nothing else.
  enum class Queue : std::uint8_t { read, write, upstream, preview };

  Queue queue = Queue::read;
  /// Runs once the body has come. It may give a further job, which then takes no body.
  std::function<std::variant<Response, Job>()> finish;
  std::uint64_t max_body_bytes = 0;
  std::string_view body_limit = "blob_bytes";  ///< The limit to name in a refusal.
  /// Takes each piece of the body, on the listener's thread. A response ends the request.
  std::function<std::optional<Response>(ByteView)> take;
};

using Plan = std::variant<Response, Job>;

/// Called on the listener's thread as each header ends, so it must not wait.
using Handler = std::function<Plan(const Request&)>;

}  // namespace repnet::server::http

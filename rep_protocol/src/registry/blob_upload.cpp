#include "registry/blob_upload.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>

namespace repnet::registry {
namespace {

/// Each is tried if the one before is refused. Some registries refuse a chunk under 5 MB, GitHub's
/// one over 4 MiB, and Google's any at all.
constexpr std::array<std::size_t, 3> chunk_sizes{8 << 20, 4 << 20, SIZE_MAX};
constexpr const char* binary_content = "Content-Type: application/octet-stream";

/// How much of an upload the registry holds, by its "Range: 0-LAST". "0-0" stands for nothing.
std::size_t bytes_uploaded(const HttpReply& reply) {
  const std::string range = reply.header("range");
  std::size_t last = 0;
  std::from_chars(range.data() + (range.find('-') + 1), range.data() + range.size(), last);
  return last == 0 ? 0 : last + 1;
}

/// Whether it would be the same however the blob was divided.
bool is_final(const HttpReply& reply) {
  return reply.is_busy() || reply.status == 401 || reply.status == 403 || reply.status == 507;
}

void follow(const HttpReply& reply, std::string& location) {
  const std::string moved = reply.header("location");
  if (!moved.empty()) location = resolve_url(reply.url, moved);
}

/// Returns the reply that stopped it, if any did.
std::optional<HttpReply> put_chunks(const Send& send, std::string& location, ByteView bytes,
                                    std::size_t chunk_bytes, const Progress& progress) {
  int fruitless = 0;
  for (std::size_t offset = 0; offset < bytes.size();) {
    const ByteView chunk = bytes.subspan(offset, std::min(chunk_bytes, bytes.size() - offset));
    const std::string range =
        fmt::format("Content-Range: {}-{}", offset, offset + chunk.size() - 1);
    HttpReply reply = send({.method = "PATCH",
                            .url = location,
                            .headers = {binary_content, range},
                            .body = chunk,
                            .progress = starting_from(offset, progress)});
    if (reply.is_ok()) {
      offset += chunk.size();
      follow(reply, location);
      continue;
    }
    const bool may_resume = reply.failure || reply.status == 416 || reply.status / 100 == 5;
    if (!may_resume || is_final(reply)) return reply;
    const HttpReply status = send({.url = location});
    const std::size_t reached = bytes_uploaded(status);
    fruitless = reached > offset ? 0 : fruitless + 1;
    if (!status.is_ok() || fruitless == max_fruitless_attempts) return reply;
    offset = reached;
    follow(status, location);
  }
  return std::nullopt;
}

}  // namespace

HttpReply upload_blob(const Send& send, const std::string& uploads_url, const Blob& blob,
                      std::atomic<std::size_t>& chunking, const Progress& progress) {
  for (std::size_t row = chunking;; ++row) {
    HttpReply reply = send({.method = "POST", .url = uploads_url, .headers = {binary_content}});
    if (!reply.is_ok()) return reply;
    HttpRequest last{.method = "PUT", .url = uploads_url, .headers = {binary_content}};
    follow(reply, last.url);

    const bool is_chunked = blob.size() > chunk_sizes.at(row);
    std::optional<HttpReply> refusal;
    if (is_chunked) {
      refusal = put_chunks(send, last.url, blob.bytes(), chunk_sizes.at(row), progress);
    } else {
      last.body = blob.bytes();
      last.progress = progress;
    }
    if (refusal) static_cast<void>(send({.method = "DELETE", .url = last.url}));
    last.url = with_parameter(last.url, "digest", to_string(blob.digest()));
    reply = refusal ? *std::move(refusal) : send(last);
    if (reply.is_ok()) chunking = row;

    // A refusal may come as any status, or as a connection that is closed under us.
    const bool is_too_large = row == 0 && blob.size() > chunk_sizes[1];
    if (reply.is_ok() || is_final(reply) || !(is_chunked || is_too_large)) return reply;
  }
}

}  // namespace repnet::registry

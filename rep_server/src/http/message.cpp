#include "http/message.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "repnet/text.hpp"
#include "repnet/text_file.hpp"

namespace repnet::server::http {
namespace {

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::uint8_t byte = 0;
    if (text[at] == '%' && from_hex(text.substr(at + 1, 2), {&byte, 1})) {
      decoded += static_cast<char>(byte);
      at += 2;
    } else {
      decoded += text[at] == '+' ? ' ' : text[at];
    }
  }
  return decoded;
}

std::optional<std::uint64_t> parse_number(std::string_view digits) {
  std::uint64_t number = 0;
  const auto [end, status] = std::from_chars(digits.begin(), digits.end(), number);
  return status == std::errc{} && end == digits.end() ? std::optional{number} : std::nullopt;
}

struct Span {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// Nothing for a header that asks for anything but one range: RFC 9110 lets us send the whole.
std::optional<Span> parse_range(std::string_view range, std::uint64_t size) {
  constexpr std::string_view unit = "bytes=";
  const std::size_t dash = range.find('-');
  if (!range.starts_with(unit) || dash == std::string_view::npos) return std::nullopt;
  const auto first = parse_number(range.substr(unit.size(), dash - unit.size()));
  const auto last = parse_number(range.substr(dash + 1));
  if (dash == unit.size() && last) return Span{size - std::min(*last, size), size};
  if (first && range.ends_with('-')) return Span{*first, size};
  if (first && last && *first <= *last) return Span{*first, *last < size ? *last + 1 : size};
  return std::nullopt;
}

}  // namespace

std::string Request::parameter(std::string_view name) const {
  for (const std::string_view pair : split(query, "&")) {
    if (pair.starts_with(name) && pair.substr(name.size()).starts_with('=')) {
      return percent_decoded(pair.substr(name.size() + 1));
    }
  }
  return {};
}

std::shared_ptr<const Content> Content::of(const Blob& blob) {
  return std::make_shared<const Content>(Content{blob.size(), blob, Descriptor{}});
}

Response Response::of_text(std::string_view media_type, std::string text) {
  Response response{.text = std::move(text)};
  response.add("Content-Type", media_type).add("Cache-Control", "no-store");
  return response;
}

Response& Response::add(std::string_view name, std::string_view value) {
  headers.append(name).append(": ").append(value).append("\r\n");
  return *this;
}

Response serve_content(const Request& request, std::shared_ptr<const Content> content,
                       std::string_view tag) {
  constexpr std::size_t usual_header_bytes = 448;
  const std::uint64_t size = content->size;
  Response response;
  response.headers.reserve(usual_header_bytes);
  response.headers.append("ETag: \"").append(tag).append("\"\r\nAccept-Ranges: bytes\r\n");
  if (request.if_none_match.find(tag) != std::string::npos) {
    response.status = 304;
    return response;
  }
  response.length = size;
  if (const std::optional<Span> span = parse_range(request.range, size)) {
    if (span->begin >= span->end) {
      return refusal(416, "RANGE_INVALID",
                     {.cause = "the range lies outside the content", .remedy = "ask for the whole"})
          .add("Content-Range", fmt::format("bytes */{}", size));
    }
    response.status = 206;
    response.offset = span->begin;
    response.length = span->end - span->begin;
    response.add("Content-Range", fmt::format("bytes {}-{}/{}", span->begin, span->end - 1, size));
  }
  response.content = std::move(content);
  return response;
}

Response refusal(int status, std::string_view code, const Error& error) {
  // Not the error's file, which may be a path on this machine.
  const nlohmann::ordered_json entry{{"code", code},
                                     {"message", printable(error.cause)},
                                     {"detail", {{"remedy", printable(error.remedy)}}}};
  const nlohmann::ordered_json document{{"errors", nlohmann::ordered_json::array({entry})}};
  Response response = Response::of_text("application/json", document.dump() + "\n");
  response.status = status;
  return response;
}

Response too_large(std::uint64_t max_bytes, std::string_view limit) {
  return refusal(413, "SIZE_INVALID",
                 {.cause = fmt::format("the body is over the {} bytes allowed here", max_bytes),
                  .remedy = fmt::format("send less, or raise the server's --limit {}", limit)});
}

}  // namespace repnet::server::http

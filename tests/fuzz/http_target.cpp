// Input: the bytes that a client sends on one connection.

#include <algorithm>

#include "fuzz/target.hpp"
#include "http/request_reader.hpp"

namespace repnet::fuzz {
namespace {

using server::http::Request;
using server::http::RequestReader;

void check_answer(const Request& request) {
  static const auto content = server::http::Content::of(Blob{Bytes(100)});
  const server::http::Response response = serve_content(request, content, "tag");
  require(response.offset <= content->size && response.length <= content->size - response.offset,
          "a range lies within the content");
  require(request.parameter("digest").size() <= request.query.size(), "decoding adds nothing");
  require(
      (request.method + request.path + request.query).find_first_of("\r\n") == std::string::npos,
      "a request's line has no break in it");
}

/// Each whole request, as text, when the bytes come `step` at a time.
std::vector<std::string> requests_in(std::string_view stream, std::size_t step) {
  std::vector<std::string> requests;
  std::string body;
  RequestReader reader{Address::loopback(), [&body](ByteView piece) { body += as_text(piece); }};
  std::size_t used = 0;
  for (std::size_t arrived = 0; used < stream.size();) {
    // A copy, so that reading beyond what has arrived is a finding.
    const Bytes unread = to_bytes(as_bytes(stream.substr(used, arrived - used)));
    const auto progress = unread.empty() ? RequestReader::Progress{} : reader.put(as_text(unread));
    if (progress.fault != RequestReader::Fault::none) break;
    require(progress.used <= unread.size(), "no more is used than was given");
    used += progress.used;
    if (reader.is_done()) {
      const Request& request = reader.request();
      require(request.content_length.value_or(body.size()) == body.size(), "a body is as declared");
      check_answer(request);
      requests.push_back(request.method + ' ' + request.path + ' ' + request.authorization + ' ' +
                         std::exchange(body, {}));
      if (!reader.keeps_alive()) break;
      reader.start_next();
    } else if (progress.used == 0) {
      if (arrived == stream.size()) break;
      arrived = std::min(arrived + step, stream.size());
    }
  }
  return requests;
}

bool run(ByteView input) {
  const std::vector<std::string> whole = requests_in(as_text(input), input.size());
  const std::vector<std::string> trickled = requests_in(as_text(input), 7 + input.size() / 16);
  // One may give up sooner than the other, but they must never frame a request differently.
  const auto [one, other] = std::ranges::mismatch(whole, trickled);
  require(one == whole.end() || other == trickled.end(), "how the bytes arrive changes nothing");
  return !whole.empty();
}

std::vector<Bytes> seeds() {
  std::vector<Bytes> streams;
  for (const std::string_view stream :
       {"GET /v2/ HTTP/1.1\r\nRange: bytes=10-19\r\nIf-None-Match: \"a\"\r\nOrigin: b\r\n\r\n"
        "HEAD /?digest=sha256%3A+0 HTTP/1.0\r\nRange: bytes=-5\r\nSec-Fetch-Site: none\r\n\r\n",
        "PUT /v2/a/manifests/b HTTP/1.1\r\nAuthorization: Bearer c\r\nContent-Length: 2\r\n"
        "Expect: 100-continue\r\n\r\n{}GET / HTTP/1.1\r\nConnection: close\r\n\r\n",
        "PATCH /v2/a/blobs/uploads/b HTTP/1.1\r\nContent-Range: 0-4\r\n"
        "Transfer-Encoding: chunked\r\n\r\n3;x=\"y\"\r\nabc\r\n2\r\nde\r\n0\r\nTrailer: z\r\n\r\n"
        "GET / HTTP/1.1\r\nRange: bytes=99-\r\n\r\n"}) {
    streams.push_back(to_bytes(as_bytes(stream)));
  }
  return streams;
}

const Registration registration{{"http", run, seeds}};

}  // namespace
}  // namespace repnet::fuzz

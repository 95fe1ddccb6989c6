#include "http/request_reader.hpp"

// Boost 1.74 uses std::exchange without including it.
#include <utility>

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>

namespace repnet::server::http {
namespace {

namespace beast = boost::beast;
using beast::error_code;
using beast::string_view;
using beast::http::field;

/// Keeps only the headers that matter, in strings whose memory lasts from request to request.
class Parser final : public beast::http::basic_parser<true> {
 public:
  Parser(Request& request, const std::function<void(ByteView)>& take)
      : request_{request}, take_{take} {
    header_limit(RequestReader::max_header_bytes);
    body_limit(std::numeric_limits<std::uint64_t>::max());  // Each job has a limit of its own.
    for (std::string* text :
         {&request.method, &request.path, &request.query, &request.authorization, &request.range,
          &request.content_range, &request.if_none_match}) {
      text->clear();
    }
    request.is_from_browser = false;
    request.content_length.reset();
  }

  [[nodiscard]] bool expects_continue() const noexcept { return expects_continue_; }
  /// An HTTP/1.0 client would need telling that we keep the connection, and few ask.
  [[nodiscard]] bool is_old() const noexcept { return is_old_; }

 private:
  void on_request_impl(beast::http::verb /*verb*/, string_view method, string_view target,
                       int version, error_code& /*error*/) override {
    const std::size_t mark = std::min(target.find('?'), target.size());
    request_.method.assign(method.data(), method.size());
    request_.path.assign(target.data(), mark);
    if (mark < target.size()) request_.query.assign(target.begin() + mark + 1, target.end());
    is_old_ = version < 11;
  }

  void on_field_impl(field name, string_view spelling, string_view value,
                     error_code& error) override {
    const auto keep_in = [value](std::string& text) { text.assign(value.data(), value.size()); };
    if (name == field::authorization) keep_in(request_.authorization);
    if (name == field::range) keep_in(request_.range);
    if (name == field::content_range) keep_in(request_.content_range);
    if (name == field::if_none_match) keep_in(request_.if_none_match);
    if (name == field::expect) expects_continue_ = beast::iequals(value, "100-continue");
    if (name == field::origin || beast::iequals(spelling, "sec-fetch-site")) {
      request_.is_from_browser = true;
    }
    // A proxy in front might frame such a body otherwise than we would.
    if (name == field::transfer_encoding && !beast::iequals(value, "chunked")) {
      error = beast::http::error::bad_transfer_encoding;
    }
  }

  std::size_t on_body_impl(string_view body, error_code& /*error*/) override {
    take_(as_bytes({body.data(), body.size()}));
    return body.size();
  }

  std::size_t on_chunk_body_impl(std::uint64_t /*remain*/, string_view body,
                                 error_code& error) override {
    return on_body_impl(body, error);
  }

  void on_response_impl(int /*code*/, string_view /*reason*/, int /*version*/,
                        error_code& /*error*/) override {}
  void on_header_impl(error_code& /*error*/) override {
    if (const auto length = content_length()) request_.content_length = *length;
  }
  void on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/,
                         error_code& /*error*/) override {}
  void on_chunk_header_impl(std::uint64_t /*size*/, string_view /*extensions*/,
                            error_code& /*error*/) override {}
  void on_finish_impl(error_code& /*error*/) override {}

  Request& request_;
  const std::function<void(ByteView)>& take_;
  bool expects_continue_ = false;
  bool is_old_ = false;
};

}  // namespace

std::string_view reason_phrase(int status) {
  const string_view phrase = obsolete_reason(beast::http::int_to_status(status));
  return {phrase.data(), phrase.size()};
}

struct RequestReader::State {
  Request request;
  std::function<void(ByteView)> take;
  std::optional<Parser> parser;
};

RequestReader::RequestReader(Address peer, std::function<void(ByteView)> take)
    : state_{std::make_unique<State>()} {
  state_->request.peer = peer;
  state_->take = std::move(take);
  start_next();
}

RequestReader::~RequestReader() = default;

void RequestReader::start_next() {
  state_->parser.emplace(state_->request, state_->take);
}

RequestReader::Progress RequestReader::put(std::string_view bytes) {
  error_code error;
  const std::size_t used =
      state_->parser->put(boost::asio::const_buffer{bytes.data(), bytes.size()}, error);
  if (error == beast::http::error::need_more && bytes.size() - used > max_header_bytes) {
    error = beast::http::error::header_limit;  // Beast has no limit on a chunk's header.
  }
  if (!error || error == beast::http::error::need_more) return {used};
  return {used,
          error == beast::http::error::header_limit ? Fault::header_too_large : Fault::malformed};
}

const Request& RequestReader::request() const noexcept {
  return state_->request;
}

bool RequestReader::has_begun() const {
  return state_->parser->got_some();
}

bool RequestReader::has_header() const {
  return state_->parser->is_header_done();
}

bool RequestReader::is_done() const {
  return state_->parser->is_done();
}

bool RequestReader::keeps_alive() const {
  return state_->parser->keep_alive() && !state_->parser->is_old();
}

bool RequestReader::expects_continue() const noexcept {
  return state_->parser->expects_continue();
}

}  // namespace repnet::server::http

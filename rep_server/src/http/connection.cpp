#include "http/connection.hpp"

#include <fmt/format.h>

#include "repnet/text.hpp"

namespace repnet::server::http {
namespace {

using namespace std::chrono_literals;
using Need = Connection::Need;

/// Between requests, and for a client to take more of a response.
constexpr Duration idle_timeout = 60s;
/// Closing with a body unread would reset the connection before the client read our refusal.
constexpr Duration linger_time = 2s;
/// A body must average a kilobyte a second.
constexpr Duration time_per_byte = 1ms;
/// Before the other connections have their turn.
constexpr int max_steps = 16;

std::optional<Need> need_after(const Stream::Step& step) {
  if (step.state == Stream::State::ready) return std::nullopt;
  if (step.state == Stream::State::closed) return Need::closing;
  return step.state == Stream::State::wants_read ? Need::readable : Need::writable;
}

}  // namespace

Connection::Connection(int socket, Address peer, ListenerContext& context)
    : context_{context},
      stream_{socket, context.tls},
      reader_{peer, [this](ByteView piece) { on_body(piece); }},
      deadline_{context.now + context.timeout} {}

Need Connection::advance() {
  for (int step = 0; step < max_steps; ++step) {
    if (phase_ == Phase::working) return Need::worker;
    const std::optional<Need> need = phase_ == Phase::receiving ? receive()
                                     : phase_ == Phase::sending ? send()
                                                                : linger();
    if (need) return *need;
  }
  return Need::writable;  // It is, as a rule, so this only goes to the back of the queue.
}

std::optional<Need> Connection::receive() {
  unread_.erase(0, parse(unread_));
  if (phase_ != Phase::receiving) return std::nullopt;
  const Stream::Step step = stream_.read(context_.scratch);
  const std::string_view fresh{context_.scratch.data(), step.bytes};
  // Most requests come whole, and then nothing is copied.
  unread_.append(unread_.empty() ? fresh.substr(parse(fresh)) : fresh);
  return need_after(step);
}

std::size_t Connection::parse(std::string_view bytes) {
  std::size_t used = 0;
  while (phase_ == Phase::receiving && used < bytes.size()) {
    if (!reader_.has_begun()) deadline_ = context_.now + context_.timeout;
    const bool had_header = reader_.has_header();
    const RequestReader::Progress progress = reader_.put(bytes.substr(used));
    used += progress.used;
    if (phase_ != Phase::receiving) break;
    if (progress.fault != RequestReader::Fault::none) {
      const bool is_large = progress.fault == RequestReader::Fault::header_too_large;
      respond(refusal(is_large ? 431 : 400, "UNSUPPORTED",
                      {.cause = is_large ? "the header is too large" : "this is not HTTP/1.1",
                       .remedy = "check the client, and whether to use http:// or https://"}));
    } else if (!had_header && reader_.has_header()) {
      on_header();
    }
    if (phase_ == Phase::receiving && reader_.is_done()) {
      phase_ = Phase::working;
      deadline_ = never;
    }
    if (progress.used == 0) break;
  }
  return used;
}

void Connection::on_header() {
  Plan plan = context_.handler(reader_.request());
  if (auto* response = std::get_if<Response>(&plan)) return respond(std::move(*response));
  job_ = std::get<Job>(std::move(plan));
  body_bytes_ = 0;
  deadline_ = context_.now + context_.timeout;
  if (reader_.request().content_length.value_or(0) > job_->max_body_bytes) {
    respond(too_large(job_->max_body_bytes, job_->body_limit));
  } else if (reader_.expects_continue() && !reader_.is_done()) {
    head_ = "HTTP/1.1 100 Continue\r\n\r\n";
    head_sent_ = 0;
    is_interim_ = true;
    phase_ = Phase::sending;
  }
}

void Connection::on_body(ByteView piece) {
  if (!job_ || piece.empty()) return;
  if (body_bytes_ == 0) transfer_.emplace(context_.metrics.http_uploads);
  body_bytes_ += piece.size();
  deadline_ =
      std::min(deadline_ + std::ssize(piece) * time_per_byte, context_.now + context_.timeout);
  std::optional<Response> verdict = body_bytes_ > job_->max_body_bytes
                                        ? too_large(job_->max_body_bytes, job_->body_limit)
                                        : job_->take(piece);
  if (verdict) respond(std::move(*verdict));
}

Job Connection::take_job() {
  return *std::exchange(job_, std::nullopt);
}

void Connection::respond(Response response) {
  const Request& request = reader_.request();
  job_.reset();
  closes_ = !reader_.is_done() || !reader_.keeps_alive();
  const std::uint64_t length = response.content ? response.length : response.text.size();
  head_.clear();
  head_sent_ = 0;
  head_.append("HTTP/1.1 ").append(std::to_string(response.status)).append(" ");
  head_.append(reason_phrase(response.status)).append("\r\nDate: ").append(context_.date);
  if (response.status != 204 && response.status != 304) {
    head_.append("\r\nContent-Length: ").append(std::to_string(length));
  }
  if (closes_) head_.append("\r\nConnection: close");
  head_.append("\r\nX-Content-Type-Options: nosniff\r\n").append(response.headers).append("\r\n");
  if (request.method == "HEAD") {
    response.length = 0;
  } else {
    head_.append(response.text);
  }

  transfer_.reset();
  if (response.pull != Response::Pull::none) transfer_.emplace(context_.metrics.http_downloads);
  ++context_.metrics.http_responses[response.status / 100];
  if (response.status >= 400 || !request.only_reads()) {
    context_.log(Severity::debug,
                 fmt::format("{} {} {}: {}", to_string(request.peer), printable(request.method),
                             printable(request.path), response.status));
  }
  response_ = std::move(response);
  phase_ = Phase::sending;
  deadline_ = context_.now + idle_timeout;
}

std::optional<Need> Connection::send() {
  const std::string_view head = std::string_view{head_}.substr(head_sent_);
  const Stream::Step step =
      stream_.write(head, response_.content.get(), response_.offset, response_.length);
  if (const std::optional<Need> need = need_after(step)) return need;
  context_.metrics.http_bytes_sent += step.bytes;
  const std::size_t of_head = std::min(step.bytes, head.size());
  head_sent_ += of_head;
  const std::size_t of_content = step.bytes - of_head;
  response_.offset += of_content;
  response_.length -= of_content;
  if (response_.pull != Response::Pull::none) context_.metrics.http_model_bytes += of_content;
  if (response_.pull == Response::Pull::hit) context_.metrics.saved_bytes += of_content;
  deadline_ = context_.now + (is_interim_ ? context_.timeout : idle_timeout);
  if (head_sent_ < head_.size() || response_.length > 0) return std::nullopt;

  // An idle connection is to hold no more than a header's worth.
  if (!response_.text.empty()) std::string{}.swap(head_);
  if (unread_.empty()) unread_.shrink_to_fit();
  std::exchange(response_, {});
  transfer_.reset();
  phase_ = Phase::receiving;
  if (std::exchange(is_interim_, false)) return std::nullopt;
  if (closes_) {
    stream_.shut_down();
    phase_ = Phase::lingering;
    deadline_ = context_.now + linger_time;
    return Need::readable;
  }
  reader_.start_next();
  if (unread_.empty() && !stream_.has_pending()) return Need::readable;
  return std::nullopt;
}

std::optional<Need> Connection::linger() {
  return need_after(stream_.read(context_.scratch));
}

bool Connection::time_out() {
  if (phase_ != Phase::receiving || !reader_.has_begun()) return false;
  respond(refusal(408, "UNSUPPORTED",
                  {.cause = "the request stalled", .remedy = "check the network and try again"}));
  return true;
}

}  // namespace repnet::server::http

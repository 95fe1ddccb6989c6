#pragma once

#include <functional>
#include <memory>

#include "http/message.hpp"

namespace repnet::server::http {

[[nodiscard]] std::string_view reason_phrase(int status);

/// Parses the HTTP/1 requests of one connection, one after another.
class RequestReader {
 public:
  static constexpr std::size_t max_header_bytes = 16 << 10;

  enum class Fault : std::uint8_t { none, malformed, header_too_large };
  struct Progress {
    std::size_t used = 0;  ///< 0, with no fault, if more must come first.
    Fault fault = Fault::none;
  };

  /// `take` is given each piece of a body, without its chunk framing.
  RequestReader(Address peer, std::function<void(ByteView)> take);
  ~RequestReader();

  /// Stops at the end of the header, and after each piece of the body.
  Progress put(std::string_view bytes);
  void start_next();

  [[nodiscard]] const Request& request() const noexcept;
  [[nodiscard]] bool has_begun() const;
  [[nodiscard]] bool has_header() const;
  [[nodiscard]] bool is_done() const;
  /// @pre has_header()
  [[nodiscard]] bool keeps_alive() const;
  [[nodiscard]] bool expects_continue() const noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace repnet::server::http

#pragma once

#include <thread>

#include "rep_server/served.hpp"

namespace repnet::test {

/// A registry with habits of its own. It passes on to a real server what a test does not answer.
class MockRegistry {
 public:
  struct Request {
    std::string method;
    std::string path;
    std::string headers;  ///< Those that a registry goes by, as whole lines.
    std::string body;
  };
  /// It may change the request, and runs on the mock's thread.
  using Habit = std::function<std::optional<Reply>(Request&)>;

  explicit MockRegistry(Habit habit);
  MockRegistry(const MockRegistry&) = delete;
  MockRegistry& operator=(const MockRegistry&) = delete;
  ~MockRegistry();

  [[nodiscard]] std::string origin() const { return loopback_url(port_); }
  [[nodiscard]] std::string url() const { return origin() + "/site/models"; }
  [[nodiscard]] const Served& behind() const { return behind_; }
  [[nodiscard]] Reply pass_on(const Request& request) const;

  /// `headers` are whole lines. A `message` goes in the body, as a registry's error.
  [[nodiscard]] static Reply reply(int status, std::string_view headers = "",
                                   std::string_view message = "");

 private:
  void answer(int connection) const;

  Habit habit_;
  Served behind_;
  std::uint16_t port_ = free_port();
  int listener_;
  std::thread thread_;
};

}  // namespace repnet::test

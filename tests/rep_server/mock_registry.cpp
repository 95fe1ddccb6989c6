#include "rep_server/mock_registry.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <sstream>

#include "repnet/detail/descriptor.hpp"

namespace repnet::test {
namespace {

std::string receive(int connection, std::size_t count) {
  std::string bytes(count, '\0');
  const ssize_t received = count == 0 ? 0 : ::recv(connection, bytes.data(), count, MSG_WAITALL);
  bytes.resize(std::max<ssize_t>(received, 0));
  return bytes;
}

void send_text(int connection, std::string_view text) {
  ::send(connection, text.data(), text.size(), MSG_NOSIGNAL);
}

}  // namespace

MockRegistry::MockRegistry(Habit habit)
    : habit_{std::move(habit)}, listener_{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)} {
  const sockaddr_in address{AF_INET, htons(port_), {htonl(INADDR_LOOPBACK)}};
  EXPECT_EQ(::bind(listener_, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  ::listen(listener_, 16);
  thread_ = std::thread{[this] {
    while (const Descriptor connection{::accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)}) {
      answer(connection.number());
    }
  }};
}

MockRegistry::~MockRegistry() {
  ::shutdown(listener_, SHUT_RDWR);
  thread_.join();
  ::close(listener_);
}

void MockRegistry::answer(int connection) const {
  std::string head;
  while (!head.ends_with("\r\n\r\n")) {
    const std::string next = receive(connection, 1);
    if (next.empty()) return;
    head += next;
  }
  Request request;
  std::istringstream lines{head};
  lines >> request.method >> request.path;
  std::size_t length = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("Expect:")) send_text(connection, "HTTP/1.1 100 Continue\r\n\r\n");
    if (line.starts_with("Content-Length:")) {
      length = std::stoul(line.substr(line.find(' ')));
    } else if (line.starts_with("Content-") || line.starts_with("Authorization:")) {
      request.headers += line + "\n";
    }
  }
  request.body = receive(connection, length);
  const std::optional<Reply> own = habit_(request);
  const Reply given = own ? *own : pass_on(request);
  send_text(connection, given.head + "\r\n" + given.body);
}

Reply MockRegistry::pass_on(const Request& request) const {
  return behind_.ask(request.method, request.path, request.headers, request.body);
}

Reply MockRegistry::reply(int status, std::string_view headers, std::string_view message) {
  const std::string body =
      message.empty() ? "" : fmt::format(R"({{"errors":[{{"message":"{}"}}]}})", message);
  return {status,
          fmt::format("HTTP/1.1 {} Mock\r\nConnection: close\r\nContent-Length: {}\r\n{}", status,
                      body.size(), headers),
          body};
}

}  // namespace repnet::test

#include "support/lan.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace repnet::test {
namespace {

Outcome try_script(Arguments arguments) {
  arguments.insert(arguments.begin(), {"bash", source_path("tests/support/lan.sh")});
  return run(arguments);
}

std::string script(const Arguments& arguments) {
  const Outcome outcome = try_script(arguments);
  if (outcome.status != 0) throw std::runtime_error{"lan.sh: " + outcome.err};
  return outcome.out;
}

std::string fresh_name() {
  static int count = 0;
  return fmt::format("repnet{}.{}", ::getpid(), ++count);
}

}  // namespace

Lan::Lan(int hosts) : name_{fresh_name()} {
  script({"up", name_, std::to_string(hosts)});
}

Lan::~Lan() {
  try_script({"down", name_});
}

bool Lan::is_possible() {
  const std::string name = fresh_name();
  const bool came_up = try_script({"up", name, "1"}).status == 0;
  try_script({"down", name});
  return came_up;
}

Arguments Lan::on(int host, const Arguments& command) const {
  Arguments whole{"ip", "netns", "exec", fmt::format("{}-{}", name_, host)};
  whole.insert(whole.end(), command.begin(), command.end());
  return whole;
}

Arguments Lan::repnet(int host, const Arguments& arguments) const {
  Arguments whole = on(host, program("repnet", arguments));
  whole.insert(whole.end(), {"--interface", fmt::format("10.77.0.{}", host + 1)});
  return whole;
}

void Lan::set_loss(int host, int percent) const {
  script({"loss", name_, std::to_string(host), std::to_string(percent)});
}

void Lan::plug_in(int host) const {
  script({"plug", name_, std::to_string(host)});
}

void Lan::narrow(int host, int mtu) const {
  script({"narrow", name_, std::to_string(host), std::to_string(mtu)});
}

std::uint64_t Lan::bytes_sent(int host) const {
  return std::stoull(script({"sent", name_, std::to_string(host)}));
}

}  // namespace repnet::test

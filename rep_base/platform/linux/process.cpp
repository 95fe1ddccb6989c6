#include "repnet/detail/platform/process.hpp"

#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <thread>

#include "repnet/detail/descriptor.hpp"

namespace repnet::platform {

std::shared_ptr<void> ask_for_fine_timers() {
  return nullptr;  // They always are.
}

void sleep_briefly_until(std::chrono::steady_clock::time_point time) {
  std::this_thread::sleep_until(time);
}

// The name is in the abstract socket namespace. Nothing ever listens on it.
std::shared_ptr<void> claim_name(const std::string& name) {
  auto socket = std::make_shared<Descriptor>(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{.sun_family = AF_UNIX};
  name.copy(&address.sun_path[1], sizeof address.sun_path - 1);
  const bool is_taken =
      ::bind(socket->number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 &&
      errno == EADDRINUSE;
  return is_taken ? nullptr : socket;
}

void discard_pages(void* start, std::size_t bytes) noexcept {
  static const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  constexpr std::size_t least_worth_a_call = 256 << 10;
  if (bytes >= least_worth_a_call && std::align(page, page, start, bytes) != nullptr)
    ::madvise(start, bytes / page * page, MADV_DONTNEED);
}

std::vector<std::string> start_program(std::span<char* const> main_arguments) {
  return {main_arguments.begin(), main_arguments.end()};
}

std::filesystem::path program_path() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

int become_program(const std::filesystem::path& program, std::vector<std::string> arguments) {
  std::string path = program;
  std::vector<char*> pointers{path.data()};
  pointers.reserve(arguments.size() + 2);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  ::execv(path.c_str(), pointers.data());
  return errno;
}

void on_stop_request(void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
}

}  // namespace repnet::platform

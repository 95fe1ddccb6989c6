#include "batch/run_quietly.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>

#include "repnet/files.hpp"
#include "repnet/text_file.hpp"

namespace repnet::convert {
namespace {

/// Keeps the end of what arrives. False if the other end is still open after `seconds`.
bool read_until_closed(int pipe, std::uint64_t seconds, std::string& text) {
  constexpr std::size_t kept_bytes = 4096;
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  while (std::chrono::duration<double>(Clock::now() - start).count() <
         static_cast<double>(seconds)) {
    pollfd watched{.fd = pipe, .events = POLLIN};
    if (::poll(&watched, 1, 250) <= 0) continue;
    std::array<char, kept_bytes> block{};
    const ssize_t size = ::read(pipe, block.data(), block.size());
    if (size == 0 || (size < 0 && errno != EINTR)) return true;
    if (size > 0) text.append(block.data(), size);
    if (text.size() > kept_bytes) text.erase(0, text.size() - kept_bytes);
  }
  return false;
}

}  // namespace

Result<> run_quietly(const std::filesystem::path& program, std::vector<std::string> arguments,
                     std::uint64_t seconds) {
  const auto failure = [&](std::string cause) {
    return Error{.code = Errc::io, .file = program, .cause = std::move(cause)};
  };
  arguments.insert(arguments.begin(), program);
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
    return failure(file_error(program, "run it", errno).message());
  }
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  pid_t child = 0;
  const int refusal = ::posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  ::close(ends[1]);
  std::string said;
  const bool ended = refusal == 0 && read_until_closed(ends[0], seconds, said);
  ::close(ends[0]);
  if (refusal != 0) return failure(file_error(program, "run it", refusal).message());

  if (!ended) ::kill(child, SIGKILL);
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  const std::string name = program.filename();
  if (!ended) return failure(fmt::format("{} was stopped after {} s", name, seconds));
  if (status == 0) return {};
  if (WIFSIGNALED(status)) {
    return failure(fmt::format("{} crashed ({})", name, ::strsignal(WTERMSIG(status))));
  }
  const std::vector<std::string_view> lines = split(said, "\n");
  return failure(lines.empty() ? fmt::format("{} gave exit status {}", name, WEXITSTATUS(status))
                               : std::string{lines.back()});
}

}  // namespace repnet::convert

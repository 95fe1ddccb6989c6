#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "repnet/files.hpp"
#include "repnet/mirror/mirror.hpp"
#include "repnet/try.hpp"

namespace repnet::mirror {
namespace {

/// In a process group of its own, so that all of a pipeline can be stopped.
Result<pid_t> start_shell(std::string command, const std::filesystem::path& folder) {
  std::string shell = "/bin/sh";
  std::string flag = "-c";
  const std::array<char*, 4> arguments{shell.data(), flag.data(), command.data(), nullptr};
  constexpr std::string_view setting = "REPNET_MIRROR=";
  std::string own = std::string{setting} + std::filesystem::absolute(folder).native();
  std::vector<char*> environment{own.data()};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view{*entry}.starts_with(setting)) environment.push_back(*entry);
  }
  environment.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  // A product that the command starts must not keep our sockets open.
  ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  const int failure = ::posix_spawn(&child, shell.c_str(), &actions, &attributes, arguments.data(),
                                    environment.data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) return file_error(shell, "run it", failure);
  return child;
}

}  // namespace

Result<> run_command(const std::string& command, const std::filesystem::path& folder,
                     Duration patience) {
  REPNET_TRY(const pid_t child, start_shell(command, folder));
  const Time start = Clock::now();
  int status = 0;
  while (::waitpid(child, &status, WNOHANG) == 0) {
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
    if (Clock::now() - start < patience) continue;
    ::kill(-child, SIGKILL);
    ::waitpid(child, &status, 0);
    return Error{Errc::io, command, fmt::format("it was stopped after {} s", to_seconds(patience)),
                 "allow more --run-seconds, or end it with & if it is to go on running"};
  }
  if (status == 0) return {};
  return Error{Errc::io, command,
               WIFSIGNALED(status) ? fmt::format("it was ended by signal {}", WTERMSIG(status))
                                   : fmt::format("it gave exit status {}", WEXITSTATUS(status)),
               "mend it; it is run again at the next change or start"};
}

}  // namespace repnet::mirror

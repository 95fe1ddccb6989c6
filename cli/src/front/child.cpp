#include "front/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <system_error>

#include "common/command.hpp"

namespace repnet::cli {

Result<> run_beside(std::string_view program, std::vector<std::string> arguments, bool quiet) {
  std::string path = program_folder() / program;
  std::vector<char*> argv{path.data()};
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  static_cast<void>(std::fflush(stdout));
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  if (quiet) ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int failure = ::posix_spawn(&child, path.c_str(), &actions, nullptr, argv.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    return Error{
        Errc::not_found, path,
        fmt::format("this program cannot be run ({})", std::generic_category().message(failure)),
        "install the repnet-tools package"};
  }
  int status = 0;
  if (::waitpid(child, &status, 0) == child && status == 0) return {};
  return Error{Errc::io, path, "this program failed", "see its message above"};
}

}  // namespace repnet::cli

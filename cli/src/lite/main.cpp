// The program of a build without the tools, such as that for Windows.

#include <array>

#include "portable/commands.hpp"

int main(int argc, char** argv) {
  using namespace repnet::cli;
  const std::array commands{inspect_command(),  diff_command(),  verify_command(), host_command(),
                            announce_command(), watch_command(), doctor_command()};
  return run_program(commands, argc, argv);
}

#include <array>

#include "view/commands.hpp"

int main(int argc, char** argv) {
  using namespace repnet::cli;
  const std::array commands{view_command(), render_command(), listen_command()};
  return run_program(commands, argc, argv);
}

#include <array>

#include "convert/commands.hpp"

int main(int argc, char** argv) {
  using namespace repnet::cli;
  if (const auto status = repnet::convert::serve_as_worker(argc, argv)) return *status;
  const std::array commands{
      init_command(), pack_command(), convert_command(), export_command(), rcs_command(),
  };
  return run_program(commands, argc, argv);
}

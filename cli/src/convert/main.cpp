#include <array>

#include "convert/commands.hpp"
#include "repnet/detail/option_name.hpp"

int main(int argc, char** argv) {
  using namespace repnet::cli;
  repnet::name_options_as_flags();  // A worker words errors too.
  if (const auto status = repnet::convert::serve_as_worker(argc, argv)) return *status;
  const std::array commands{
      init_command(),   pack_command(),   convert_command(),
      export_command(), mirror_command(), rcs_command(),
  };
  return run_program(commands, argc, argv);
}

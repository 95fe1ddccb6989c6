#include "common/network_options.hpp"

#include <fmt/format.h>

namespace repnet::cli {

void add_network_options(Command& command, NetworkOptions& network,
                         std::optional<std::uint8_t>* exercise_given) {
  for (const NamedOption& shared : option_table(network)) {
    Option& added = command.option(shared);
    added.group = "Network";
    if (shared.name != "exercise" || exercise_given == nullptr) continue;
    added.set = [&network, exercise_given, set = shared.set](const std::string& text) -> Result<> {
      REPNET_CHECK(set(text));
      *exercise_given = network.exercise;
      return {};
    };
  }
}

std::string describe(const NetworkOptions& network) {
  return fmt::format("exercise {}, DIS {}, transfers {}", network.exercise, to_string(*network.dis),
                     to_string(*network.transfer));
}

}  // namespace repnet::cli

#pragma once

// The options that can be given as text: their names, ranges and help. The C API takes each as
// NAME=VALUE, and the commands take those that suit them as --NAME VALUE.

#include "repnet/client_options.hpp"
#include "repnet/detail/setter.hpp"
#include "repnet/publisher.hpp"

namespace repnet {

struct NamedOption {
  std::string_view name;
  std::string_view value_name;
  Setter set;
  std::string_view help;
  bool is_repeatable = false;
};

/// Its setters refer to the structures that it was made from, which must outlive it.
using OptionTable = std::vector<NamedOption>;

[[nodiscard]] NamedOption limit_option(Limits& limits);
[[nodiscard]] NamedOption rate_option(std::uint64_t& bits_per_second);
[[nodiscard]] NamedOption trust_option(std::vector<std::filesystem::path>& keys);

[[nodiscard]] OptionTable option_table(NetworkOptions& network);
[[nodiscard]] OptionTable option_table(RegistryOptions& upstream);
/// These two include the tables of their members. `replay` counts only once it has a file.
[[nodiscard]] OptionTable option_table(ClientOptions& client, Replay& replay);
[[nodiscard]] OptionTable option_table(PublisherOptions& publisher);

/// Null if there is none of this name.
[[nodiscard]] const NamedOption* find_option(const OptionTable& table, std::string_view name);

}  // namespace repnet

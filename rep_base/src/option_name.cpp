#include "repnet/detail/option_name.hpp"

#include <fmt/format.h>

namespace repnet {
namespace {

bool options_are_flags = false;

}  // namespace

std::string option_name(std::string_view name) {
  return options_are_flags ? fmt::format("--{}", name) : fmt::format("the option '{}'", name);
}

std::string how_to_raise(std::string_view limit) {
  return options_are_flags ? fmt::format("if that is intended, raise it with --limit {}=N", limit)
                           : fmt::format("if that is intended, raise the limit {}", limit);
}

void name_options_as_flags() noexcept {
  options_are_flags = true;
}

}  // namespace repnet

#include "options.hpp"

#include <fmt/format.h>

#include "repnet/detail/option_table.hpp"
#include "repnet/text.hpp"

namespace repnet::c {
namespace {

Result<> assign(const char* const* assignments, const OptionTable& table) {
  for (; assignments != nullptr && *assignments != nullptr; ++assignments) {
    const std::string_view text = *assignments;
    const std::size_t equals = text.find('=');
    const NamedOption* option = find_option(table, trim(text.substr(0, equals)));
    if (equals == std::string_view::npos || option == nullptr) {
      Error error{.cause = fmt::format("'{}' cannot be used", text),
                  .remedy = "give NAME=VALUE, with one of these names:"};
      for (const NamedOption& known : table) error.remedy.append(" ").append(known.name);
      return error;
    }
    const std::string value{trim(text.substr(equals + 1))};
    REPNET_CHECK(option->set(value).in(std::string{option->name}));
  }
  return {};
}

}  // namespace

Result<ClientOptions> client_options(const char* const* assignments) {
  ClientOptions options;
  // A program may keep one copy on its GPU for each level, whatever the range at which it came.
  options.images_by_range = false;
  Replay replay;
  REPNET_CHECK(assign(assignments, option_table(options, replay)));
  if (!replay.file.empty()) options.replay = replay;
  return options;
}

Result<PublisherOptions> publisher_options(const char* const* assignments) {
  PublisherOptions options;
  REPNET_CHECK(assign(assignments, option_table(options)));
  return options;
}

}  // namespace repnet::c

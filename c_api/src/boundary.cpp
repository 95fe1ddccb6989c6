#include "boundary.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include "repnet/detail/catching.hpp"

namespace repnet::c {
namespace {

static_assert(static_cast<int>(Errc::invalid_argument) == REPNET_INVALID_ARGUMENT &&
              static_cast<int>(Errc::refused) == REPNET_REFUSED);

/// Of a fixed size, so that running out of memory can be reported too.
thread_local std::array<char, 2048> last_error{};

void keep(const char* message) noexcept {
  static_cast<void>(std::snprintf(last_error.data(), last_error.size(), "%s", message));
}

}  // namespace

int report(const Error& error) noexcept {
  try {
    keep(error.message().c_str());
    return static_cast<int>(error.code);
  } catch (...) {
    keep("there is not enough memory");
    return REPNET_IO;
  }
}

int report_exception() noexcept {
  report(current_error());
  return REPNET_IO;
}

Error null_argument() {
  return {.cause = "an argument is a null pointer", .remedy = "check that opening succeeded"};
}

Error out_of_range(std::size_t index, std::size_t count) {
  return {.cause = fmt::format("there is no item {} among {}", index, count),
          .remedy = "count from 0"};
}

Error too_little_room(std::size_t given, std::size_t needed) {
  return {.cause = fmt::format("the array has room for {}", given),
          .remedy = fmt::format("give room for {}", needed)};
}

Error needs_option(std::string_view assignment) {
  return {.cause = "this client does not fetch what that needs",
          .remedy = fmt::format("open it with the option \"{}\"", assignment)};
}

}  // namespace repnet::c

const char* repnet_last_error() {
  return repnet::c::last_error.data();
}

const char* repnet_version() {
  return REPNET_VERSION;
}

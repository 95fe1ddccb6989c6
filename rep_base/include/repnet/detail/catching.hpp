#pragma once

// repnet reports failures as values, but the standard library throws when memory or threads run
// out. An exception that left one of our threads would end the program that links us.

#include <type_traits>

#include "repnet/error.hpp"

namespace repnet {

/// The exception that is being handled. If even that takes too much memory, it has only a code.
[[nodiscard]] Error current_error() noexcept;

/// Runs `work`, which returns a Result or nothing, and returns any exception as an error.
template <class Work>
auto catching(Work&& work) noexcept {
  using Returned = std::invoke_result_t<Work>;
  using Outcome = std::conditional_t<std::is_void_v<Returned>, Result<>, Returned>;
  try {
    if constexpr (std::is_void_v<Returned>) {
      std::forward<Work>(work)();
      return Outcome{};
    } else {
      return std::forward<Work>(work)();
    }
  } catch (...) {
    return Outcome{current_error()};
  }
}

/// As catching(), and hands any error to `report`, which may fail in its turn. True if all is well.
template <class Work, class Report>
bool attempt(Work&& work, Report&& report) noexcept {
  const auto outcome = catching(std::forward<Work>(work));
  if (!outcome) static_cast<void>(catching([&] { report(outcome.error()); }));
  return static_cast<bool>(outcome);
}

}  // namespace repnet

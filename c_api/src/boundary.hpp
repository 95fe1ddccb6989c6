#pragma once

// Errors cross into C as a status and a message, and exceptions never do.

#include <tuple>

#include "repnet.h"
#include "repnet/error.hpp"

namespace repnet::c {

/// Keeps the message for repnet_last_error(), and returns the status.
int report(const Error& error) noexcept;
/// The same, for the exception that is being handled.
int report_exception() noexcept;

[[nodiscard]] Error null_argument();
[[nodiscard]] Error out_of_range(std::size_t index, std::size_t count);
[[nodiscard]] Error too_little_room(std::size_t given, std::size_t needed);

[[nodiscard]] Error needs_option(std::string_view assignment);

template <class Items>
auto item_at(const Items& items, std::size_t index) -> Result<decltype(&items[0])> {
  if (index >= items.size()) return out_of_range(index, items.size());
  return &items[index];
}

/// Runs `body`, which returns a Result<> or nothing, unless one of the `needed` pointers is null.
template <class Body, class... Pointers>
int guarded(const std::tuple<Pointers...>& needed, Body body) noexcept {
  try {
    if (std::apply([](auto... pointer) { return ((pointer == nullptr) || ...); }, needed)) {
      return report(null_argument());
    }
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
    } else if (const Result<> outcome = body(); !outcome) {
      return report(outcome.error());
    }
    return REPNET_OK;
  } catch (...) {
    return report_exception();
  }
}

/// For guarded(): an empty array may be null.
[[nodiscard]] inline const void* unless_empty(const void* array, std::size_t count) noexcept {
  return count == 0 ? "" : array;
}

/// The same for an array whose room is at `count`, which may not be null.
[[nodiscard]] inline const void* with_room(const void* array, const std::size_t* count) noexcept {
  return count == nullptr ? nullptr : unless_empty(array, *count);
}

}  // namespace repnet::c

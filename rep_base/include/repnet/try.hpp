#pragma once

#include "repnet/error.hpp"

/// Returns from the calling function if `result` holds an error.
#define REPNET_CHECK(result)                                    \
  do {                                                          \
    if (const auto& repnet_result = (result); !repnet_result) { \
      return repnet_result.error();                             \
    }                                                           \
  } while (false)

/// Declares or assigns `target` from a Result, or returns its error:
/// `REPNET_TRY(const Bytes bytes, read_file(path));`
#define REPNET_TRY(target, result) REPNET_TRY_AS(REPNET_JOIN(repnet_try_, __LINE__), target, result)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` is a declaration.
#define REPNET_TRY_AS(name, target, result) \
  auto name = (result);                     \
  if (!name) return name.error();           \
  target = *std::move(name)
// NOLINTEND(bugprone-macro-parentheses)

#define REPNET_JOIN(a, b) REPNET_JOIN_EXPANDED(a, b)
#define REPNET_JOIN_EXPANDED(a, b) a##b

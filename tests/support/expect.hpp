#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include "repnet/error.hpp"

namespace repnet::test {

/// The value, or a failed test that shows the error.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error{result.error().message()};
  return *std::move(result);
}

[[nodiscard]] inline testing::AssertionResult contains(std::string_view text,
                                                       std::string_view wanted) {
  if (text.find(wanted) != std::string_view::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no \"" << wanted << "\" in: " << text;
}

/// Whether `result` is an error of this code, with a remedy, whose message holds `words`.
template <class T>
[[nodiscard]] testing::AssertionResult fails(const Result<T>& result, Errc code,
                                             std::string_view words = "") {
  if (result) return testing::AssertionFailure() << "it succeeded";
  const Error& error = result.error();
  if (error.code != code || error.remedy.empty()) {
    return testing::AssertionFailure() << to_string(error.code) << ": " << error.message();
  }
  return contains(error.message(), words);
}

}  // namespace repnet::test

/// Skips the test, saying why, unless `condition` holds. In CI it fails instead.
#define REPNET_REQUIRE(condition, why)                                \
  do {                                                                \
    if (condition) break;                                             \
    if (std::getenv("CI") != nullptr) FAIL() << "CI needs " << (why); \
    GTEST_SKIP() << "needs " << (why);                                \
  } while (false)

#define REPNET_REQUIRE_SHARED()                                                  \
  REPNET_REQUIRE(std::filesystem::exists(::repnet::test::shared_path("models")), \
                 "the third-party models and captures: set REPNET_TEST_DATA")

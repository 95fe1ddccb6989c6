#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <optional>
#include <thread>
#include <vector>

#include "repnet/error.hpp"

namespace repnet::convert {

/// The values of `work(0)` to `work(count - 1)`, or the error of the first in that order to fail,
/// whatever the number of threads. No threads means one a core.
template <class Value, class Work>
Result<std::vector<Value>> map_in_parallel(std::size_t count, unsigned threads, Work work) {
  std::vector<std::optional<Result<Value>>> results(count);
  std::atomic<std::size_t> next{0};
  const auto drain = [&] {
    for (std::size_t i = next++; i < count; i = next++) results[i].emplace(work(i));
  };
  if (threads == 0) threads = std::thread::hardware_concurrency();
  // Where no thread can be started, a deferred helper finds the work done.
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < std::min<std::size_t>(threads, count); ++i) {
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, drain));
  }
  drain();
  for (std::future<void>& helper : helpers) helper.get();

  std::vector<Value> values;
  values.reserve(count);
  for (std::optional<Result<Value>>& result : results) {
    if (!*result) return result->error();
    values.push_back(*std::move(*result));
  }
  return values;
}

}  // namespace repnet::convert

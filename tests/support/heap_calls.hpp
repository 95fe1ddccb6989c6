#pragma once

// Replaces the global new and delete with ones that count. Include it in one source of a program.

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

namespace repnet::test {

/// Allocations and releases so far, by this thread and by all.
inline thread_local std::size_t heap_calls = 0;
inline std::atomic<std::size_t> all_heap_calls = 0;

inline void count_heap_call() {
  ++heap_calls;
  ++all_heap_calls;
}

}  // namespace repnet::test

// Not inlined, or GCC takes the pairing of new with free() for a mistake.

[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  repnet::test::count_heap_call();
  return std::malloc(std::max<std::size_t>(size, 1));
}

[[gnu::noinline]] void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc{};
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
  repnet::test::count_heap_call();
  std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  operator delete(memory);
}

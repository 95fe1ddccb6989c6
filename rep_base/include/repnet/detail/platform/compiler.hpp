#pragma once

// Hints that only some compilers and systems take.

/// Compiles a function for AVX2 as well, and chooses at load time. The results are the same.
#if defined(__x86_64__) && defined(__gnu_linux__)
#define REPNET_WIDEST_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define REPNET_WIDEST_VECTORS
#endif

#ifdef __GNUC__
#define REPNET_PREFETCH(address) __builtin_prefetch(address)
#else
#define REPNET_PREFETCH(address) static_cast<void>(address)
#endif

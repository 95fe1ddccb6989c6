#pragma once

/// Compiles a function for AVX2 as well, and chooses at load time. The results are the same.
#if defined(__x86_64__) && defined(__gnu_linux__)
#define REPNET_WIDEST_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define REPNET_WIDEST_VECTORS
#endif

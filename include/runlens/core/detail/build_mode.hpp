#pragma once

// What differs from one build to another: where bodies are compiled, and with which libraries.

// A missing file is the one error that stops a compiler. After an #error, pages more would follow.
#if __cplusplus < 202002L
#include <runlens needs C++20: compile with -std=c++20 (in Meson, cpp_std=c++20)>
#endif

#if defined(RUNLENS_SEPARATE_COMPILATION)
#define RUNLENS_INLINE
#else
#define RUNLENS_INLINE inline
#endif

#if __has_include(<toml++/toml.h>) && !defined(__CUDACC__) && !defined(RUNLENS_WITHOUT_TOML)
#define RUNLENS_DETAIL_TOML 1
#else
#define RUNLENS_DETAIL_TOML 0
#endif
#if defined(RUNLENS_WITH_YAML)
#define RUNLENS_DETAIL_YAML 1
#else
#define RUNLENS_DETAIL_YAML 0
#endif
#if defined(RUNLENS_WITH_ISAL)
#define RUNLENS_DETAIL_ISAL 1
#else
#define RUNLENS_DETAIL_ISAL 0
#endif
#if defined(RUNLENS_WITH_ZSTD)
#define RUNLENS_DETAIL_ZSTD 1
#else
#define RUNLENS_DETAIL_ZSTD 0
#endif
#if defined(RUNLENS_WITH_SQLITE)
#define RUNLENS_DETAIL_SQLITE 1
#else
#define RUNLENS_DETAIL_SQLITE 0
#endif

#define RUNLENS_DETAIL_PASTE(a, b, c, d, e) toml##a##_yaml##b##_isal##c##_zstd##d##_sqlite##e
#define RUNLENS_DETAIL_NAME(...) RUNLENS_DETAIL_PASTE(__VA_ARGS__)

// Whatever depends on an optional library, even by calling what does, lives in the inline namespace
// of this name. Files built with different libraries, such as a .cu and a .cpp, can then share a
// program without one function having two bodies. A body that is compiled apart is the only one.
#if defined(RUNLENS_SEPARATE_COMPILATION)
#define RUNLENS_DETAIL_FEATURES compiled_apart
#else
#define RUNLENS_DETAIL_FEATURES                                                                    \
    RUNLENS_DETAIL_NAME(RUNLENS_DETAIL_TOML, RUNLENS_DETAIL_YAML, RUNLENS_DETAIL_ISAL,             \
                        RUNLENS_DETAIL_ZSTD, RUNLENS_DETAIL_SQLITE)
#endif

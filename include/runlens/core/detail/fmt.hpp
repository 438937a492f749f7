#pragma once

#include <runlens/core/detail/build_mode.hpp>

// Header-only mode, unless the including file has already chosen how it uses fmt.
#if !defined(FMT_VERSION) && !defined(FMT_HEADER_ONLY)
#define FMT_HEADER_ONLY 1
#endif

// At -O3, g++ 12 sees an overflow in fmt 9's fill character that cannot happen.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#include <fmt/format.h>
#pragma GCC diagnostic pop
#else
#include <fmt/format.h>
#endif

#pragma once

// Header-only mode, unless the including file has already chosen how it uses fmt.
#if !defined(FMT_VERSION) && !defined(FMT_HEADER_ONLY)
#define FMT_HEADER_ONLY 1
#endif

#include <fmt/format.h>

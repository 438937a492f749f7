#pragma once

#include <runlens/core/detail/build_mode.hpp>

// Included before range-v3, on which nvcc fails with pages of errors.

#if defined(__CUDACC__)
#error "runlens: this header needs range-v3, which nvcc cannot compile; include it from a .cpp file"
#endif

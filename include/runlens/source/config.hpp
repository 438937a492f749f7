#pragma once

// With RUNLENS_SEPARATE_COMPILATION, one source file includes this for the bodies of `load_config`
// and `parse_arguments`. They need source/core.hpp too.

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#error "runlens: define RUNLENS_SEPARATE_COMPILATION for every file of the program, this one too"
#endif

#include <runlens/source/config/load.cpp>

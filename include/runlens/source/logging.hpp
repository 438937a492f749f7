#pragma once

// With RUNLENS_SEPARATE_COMPILATION, one source file includes this for the bodies of the metric log
// and timed scopes. They need source/core.hpp too.

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#error "runlens: define RUNLENS_SEPARATE_COMPILATION for every file of the program, this one too"
#endif

#include <runlens/source/logging/logging.cpp>

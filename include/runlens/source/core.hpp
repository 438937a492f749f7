#pragma once

// With RUNLENS_SEPARATE_COMPILATION, one source file includes this for the bodies of all that needs
// only Boost.

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#error "runlens: define RUNLENS_SEPARATE_COMPILATION for every file of the program, this one too"
#endif

#include <runlens/source/core/basics.cpp>
#include <runlens/source/core/configs.cpp>

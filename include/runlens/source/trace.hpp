#pragma once

// With RUNLENS_SEPARATE_COMPILATION, one source file includes this for the bodies of traces, their
// analyses and advice. They need source/core.hpp too.

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#error "runlens: define RUNLENS_SEPARATE_COMPILATION for every file of the program, this one too"
#endif

#include <runlens/source/trace/analysis.cpp>
#include <runlens/source/trace/collectives.cpp>
#include <runlens/source/trace/discover.cpp>
#include <runlens/source/trace/graph.cpp>
#include <runlens/source/trace/hang.cpp>
#include <runlens/source/trace/job.cpp>
#include <runlens/source/trace/memory.cpp>
#include <runlens/source/trace/readers.cpp>
#include <runlens/source/trace/replay.cpp>
#include <runlens/source/trace/store.cpp>
#include <runlens/source/trace/text.cpp>

#pragma once

// With RUNLENS_SEPARATE_COMPILATION, one source file includes this for the bodies of metrics,
// records and comparisons. They need the sources of core, config and trace too.

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#error "runlens: define RUNLENS_SEPARATE_COMPILATION for every file of the program, this one too"
#endif

#include <runlens/source/metrics/metrics.cpp>
#include <runlens/source/metrics/profile.cpp>
#include <runlens/source/metrics/record.cpp>
#include <runlens/source/metrics/record_file.cpp>
#include <runlens/source/metrics/reports.cpp>

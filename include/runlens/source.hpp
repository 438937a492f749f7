#pragma once

/// @file
/// With RUNLENS_SEPARATE_COMPILATION, one source file of the program includes this for all of the
/// library's bodies. The headers in source/ have them part by part.

#include <runlens/source/config.hpp>
#include <runlens/source/core.hpp>
#include <runlens/source/logging.hpp>
#include <runlens/source/metrics.hpp>
#include <runlens/source/trace.hpp>

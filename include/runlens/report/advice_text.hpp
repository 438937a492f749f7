#pragma once

/// @file
/// Advice for a terminal, and safe on one.

#include <runlens/replay/advice/advice.hpp>
#include <runlens/trace/time.hpp>

#include <string>
#include <string_view>

namespace runlens {
namespace detail {

/// `saves 10.0 ms to 19.5 ms a step (10.3% to 20.2%)`.
std::string gain_phrase(piece_of_advice const& piece, nanoseconds step,
                        std::string_view period = "a step");

} // namespace detail

/// Gives each piece with its gain and remedy, and then what else was checked.
std::string to_text(job_advice const& result);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/report/advice_text.ipp>
#endif

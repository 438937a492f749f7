#pragma once

/// @file
/// Advice for people.

#include <runlens/replay/advice/advice.hpp>
#include <runlens/report/presentation.hpp>

#include <string>

namespace runlens {

/// Gives each piece with its gain and remedy, and then what else was checked.
presentation present(job_advice const& result);

/// The presentation, for a terminal.
std::string to_text(job_advice const& result);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/report/advice_text.ipp>
#endif

#pragma once

/// @file
/// Which diagnostics a reader needs to see beside an answer.

#include <runlens/core/diagnostic.hpp>
#include <runlens/job/trace_view.hpp>

#include <vector>

namespace runlens {

/// The diagnostics that may change what is shown, which are all but two sorts: repairs that lost
/// nothing, and notes on the matching of collectives where none of `views` rests on it. No views
/// stand for an answer that draws on everything.
std::vector<diagnostic> affecting_answer(std::vector<diagnostic> diagnostics,
                                         std::vector<trace_view> const& views = {});

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/report/verbosity.ipp>
#endif

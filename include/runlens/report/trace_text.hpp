#pragma once

/// @file
/// A job's summary for people.

#include <runlens/job/trace_summary.hpp>
#include <runlens/job/trace_view.hpp>
#include <runlens/report/presentation.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// These options choose the tables to print, and their length.
struct trace_text_options {
    /// The views to show, with whole names. None gives the overview, which fits one screen.
    std::vector<trace_view> views{};
    /// The most rows of a table, or of each rank in it. Without it, a view shows all and the
    /// overview eight.
    std::optional<std::size_t> top{};
    bool verbose = false; ///< Also give the caveats that change no answer.
};

/// Kernel figures are over all ranks.
presentation present(trace_summary const& summary, trace_text_options const& options = {});

/// The presentation, for a terminal.
std::string to_text(trace_summary const& summary, trace_text_options const& options = {});

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/report/trace_text.ipp>
#endif

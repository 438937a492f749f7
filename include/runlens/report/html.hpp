#pragma once

/// @file
/// Writes a run or a comparison as a self-contained page.

// page/detail/ holds the scripts that draw a presentation, each file one raw string, so that the
// library needs no build step.

#include <runlens/io/atomic_file.hpp>
#include <runlens/report/presentation.hpp>
#include <runlens/run/compare/run_diff.hpp>
#include <runlens/run/record/explored_run.hpp>
#include <runlens/run/record/run_record.hpp>

#include <string>

namespace runlens {

/// One file of under 5 MB that loads nothing, as are all the pages below.
std::string to_html(presentation const& shown);

/// The report of a run. Its timeline is the one step that a record holds.
std::string to_html(run_record const& run);

/// The same with a timeline of the whole capture, links to it from each finding, and a roofline.
std::string to_html(explored_run const& run);

/// A comparison. Given the two records, it also shows their typical steps, one above the other.
std::string to_html(run_diff const& result, run_record const& before, run_record const& after);

/// A comparison, without the typical steps.
std::string to_html(run_diff const& result);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/report/html.ipp>
#endif

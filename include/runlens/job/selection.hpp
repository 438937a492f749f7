#pragma once

/// @file
/// The part of a job that `summary_options` choose: ranks, steps, a window and an annotation.

#include <runlens/job/summary_options.hpp>

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace runlens {

/// The ranks and steps chosen, such as `ranks 0-3; steps 5-7, 12`. Empty if all are.
std::string describe_selection(summary_options const& options);

namespace detail {

/// Each run of neighbours as `5-7` or `12`.
std::vector<std::string> runs_of_numbers(std::set<std::int64_t> const& numbers);

/// Throws if a window or an annotation is chosen, since `result`, such as `a replay`, would have
/// to ignore it.
void require_whole_steps(summary_options const& options, std::string_view result);

} // namespace detail
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/selection.ipp>
#endif

#pragma once

/// @file
/// Device time by the sort of work. docs/definitions.md says how a category is told.

#include <runlens/analysis/trace_context.hpp>
#include <runlens/trace/kernel_category.hpp>
#include <runlens/trace/time.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace runlens {

/// A row holds the device events of one category, over all devices.
struct category_time {
    /// No two rows of a table have the same one.
    kernel_category category = kernel_category::other;
    std::int64_t count = 0;   ///< The number of device events; never 0 in a table.
    nanoseconds total_ns = 0; ///< The summed durations of those events.
    double share = 0; ///< Of the table's total, in which events that overlap each count in full.
};

namespace detail {

class category_tally {
public:
    void add(category_time const& more);

    /// Those that have events, greatest first.
    [[nodiscard]] std::vector<category_time> rows() const;

private:
    std::array<category_time, static_cast<std::size_t>(kernel_category::other) + 1> rows_{};
    nanoseconds total_ = 0;
};

} // namespace detail

/// Gives the categories that have events in scope, greatest total first.
std::vector<category_time> device_time_by_category(trace_context const& context);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/categories.ipp>
#endif

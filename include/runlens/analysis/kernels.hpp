#pragma once

/// @file
/// The kernel table: device events by name or by type.

#include <runlens/analysis/trace_context.hpp>
#include <runlens/trace/kernel_type.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace runlens {

/// A row describes the durations of the device events that share a name or a group.
struct kernel_statistics {
    std::string name{}; ///< The full name, unless `group_kernels` merged rows under another.
    kernel_type type = kernel_type::computation; ///< Events of different types never share a row.
    std::int64_t count = 0;                      ///< The number of device events, over all devices.
    nanoseconds total_ns = 0;                    ///< Events that overlap each count in full.
    double mean_ns = 0;                          ///< `total_ns` over `count`.
    std::optional<double> stddev_ns{};           ///< Of the sample, so unknown for one event.
    nanoseconds min_ns = 0;                      ///< The shortest event took this long.
    nanoseconds max_ns = 0;                      ///< The longest event took this long.
    /// Of the table's total, in which events that overlap each count in full.
    std::optional<double> share{};
};

/// Which rows `group_kernels` merges.
enum class kernel_grouping {
    name,       ///< Rows with the same full name merge.
    short_name, ///< Rows that differ only in template and call arguments merge.
    type        ///< All the rows of one `kernel_type` merge.
};

/// Every device event by its full name; greatest total first, ties by name.
std::vector<kernel_statistics> kernel_table(trace_context const& context);

/// Merges the rows of many ranks' tables into one table, in the same order. The statistics are
/// those of the underlying events. Rows of different types stay apart.
std::vector<kernel_statistics>
merge_kernel_tables(std::vector<std::span<kernel_statistics const>> const& tables,
                    kernel_grouping grouping);

/// Merges the rows of one table, as `merge_kernel_tables` does.
std::vector<kernel_statistics> group_kernels(std::span<kernel_statistics const> rows,
                                             kernel_grouping grouping);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/kernels.ipp>
#endif

#pragma once

/// @file
/// An inference server's batches by phase. Prefill and decode differ so much that a figure for all
/// of them says little.

#include <runlens/core/detail/statistics.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/serving_phase.hpp>

#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <vector>

namespace runlens {

/// A row describes a server's whole batches of one phase.
struct phase_summary {
    serving_phase phase = serving_phase::prefill; ///< A phase with no whole batch has no row.
    std::int64_t batches = 0;                     ///< Those that were cut short do not count.
    double median_ns = 0;                         ///< The median of the batches' step times.
    /// The mean number of requests; unknown if a batch's name does not give them.
    std::optional<double> mean_batch_size{};
    /// The sum over the batches; unknown if a batch's name does not give it.
    std::optional<std::int64_t> tokens{};
    std::optional<double> tokens_per_second{}; ///< Of the time in these batches.
};

/// `steps` are those of a trace or of a record. Those that were cut short are left out.
template <class Step>
std::vector<phase_summary> summarize_serving(std::vector<Step> const& steps) {
    constexpr double nanoseconds_a_second = 1e9;
    std::map<serving_phase, std::vector<Step const*>> by_phase;
    for (auto const& step : steps) {
        if (step.phase && !step.cut_short) {
            by_phase[*step.phase].push_back(&step);
        }
    }
    auto const sum = [](std::optional<std::int64_t> total, std::optional<std::int64_t> more) {
        return total && more ? std::optional{detail::saturating_add(*total, *more)} : std::nullopt;
    };
    std::vector<phase_summary> rows;
    for (auto const& [phase, batches] : by_phase) {
        std::vector<double> times;
        std::optional<std::int64_t> requests = 0;
        phase_summary row{.phase = phase, .batches = std::ssize(batches), .tokens = 0};
        for (auto const* const batch : batches) {
            times.push_back(static_cast<double>(batch->time_ns));
            requests = sum(requests, batch->batch_size);
            row.tokens = sum(row.tokens, batch->tokens);
        }
        row.median_ns = detail::median(times);
        row.mean_batch_size = requests ? detail::ratio(*requests, row.batches) : std::nullopt;
        if (auto const time = detail::mean_of(times); row.tokens && time > 0) {
            row.tokens_per_second =
                detail::ratio(*row.tokens, row.batches).value_or(0) / time * nanoseconds_a_second;
        }
        rows.push_back(row);
    }
    return rows;
}

} // namespace runlens

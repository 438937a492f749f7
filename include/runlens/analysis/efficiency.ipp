#pragma once

#include <runlens/analysis/breakdown.hpp>
#include <runlens/analysis/detail/costed_calls.hpp>
#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/peaks_in_use.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/analysis/efficiency.hpp>
#include <runlens/core/detail/ranking.hpp>
#include <runlens/trace/detail/operations/operator_call.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

/// Calls that are alike, added up.
struct call_group {
    costed_call first{};
    std::int64_t calls = 0;
    nanoseconds time = 0;
    nanoseconds time_in_steps = 0;
    tally flops = 0;
    tally bytes = 0;
    double useful_flops = 0;
    double useful_flops_in_steps = 0;
};

inline std::vector<call_group> group_calls(interpreted_trace const& facts, call_tree const& tree) {
    std::map<std::tuple<std::string_view, std::string_view, kernel_category,
                        std::optional<number_format>, bool, bool, bool>,
             call_group>
        groups;
    call_coster{facts, tree}.for_each_call([&](costed_call const& call) {
        auto const& cost = call.cost;
        auto& group = groups
                          .try_emplace({call.name, call.shapes, call.category, cost.format,
                                        cost.flops.value().has_value(),
                                        cost.bytes.value().has_value(), cost.is_aligned},
                                       call_group{call})
                          .first->second;
        auto const useful = static_cast<double>(cost.flops.value().value_or(0)) * cost.useful_share;
        ++group.calls;
        group.time = saturating_add(group.time, call.time);
        group.time_in_steps =
            saturating_add(group.time_in_steps, call.is_in_whole_step ? call.time : 0);
        group.flops = group.flops + cost.flops;
        group.bytes = group.bytes + cost.bytes;
        group.useful_flops += useful;
        group.useful_flops_in_steps += call.is_in_whole_step ? useful : 0;
    });
    return ranked_values(std::move(groups), &call_group::time);
}

inline constexpr double flops_a_nanosecond_per_tflops = 1000;

/// The time that a group's operations take at the peak. A profile that states one peak and no
/// formats is held against that.
inline std::optional<double> time_at_peak(call_group const& group, double flops,
                                          device_peaks const& peaks) {
    auto const format = group.first.cost.format;
    auto const peak = format || peaks.fp32 ? peak_for(peaks, format) : peaks.bf16;
    return peak ? std::optional{flops / (*peak * flops_a_nanosecond_per_tflops)} : std::nullopt;
}

inline void hold_against_peaks(operator_efficiency& row, call_group const& group,
                               device_peaks const& peaks) {
    constexpr double realistic_share_of_compute = 0.7;
    constexpr double realistic_share_of_bandwidth = 0.8;
    constexpr double shortest_call = 3000; // No kernel is quicker, however little it does.
    auto const computing = row.flops > 0 ? time_at_peak(group, group.useful_flops, peaks) : 0;
    if (!computing || !row.bytes || !peaks.bandwidth || row.total_ns == 0 ||
        (group.first.is_counted && !row.flops)) {
        return;
    }
    auto const moving = static_cast<double>(*row.bytes) / *peaks.bandwidth;
    auto const time = static_cast<double>(row.total_ns);
    auto const realistic =
        std::max({*computing / realistic_share_of_compute, moving / realistic_share_of_bandwidth,
                  shortest_call * static_cast<double>(row.calls)});
    row.roofline_share = std::max(*computing, moving) / time;
    row.bound = *computing > moving ? bounded_by::compute : bounded_by::memory;
    row.saving_ns =
        std::llround(std::clamp(time - realistic, 0.0, static_cast<double>(greatest_time)));
}

inline operator_efficiency row_of(call_group const& group, device_peaks const& peaks) {
    auto const& call = group.first;
    operator_efficiency row{.total_ns = group.time,
                            .calls = group.calls,
                            .flops = group.flops.value(),
                            .bytes = group.bytes.value(),
                            .category = call.category,
                            .dtype = call.cost.format,
                            .name = std::string{call.name}};
    if (!call.shapes.empty()) {
        row.shapes = call.shapes;
    }
    if (call.category == kernel_category::matmul && row.flops && row.shapes &&
        operator_named(product_operators, call.name) != nullptr) {
        row.aligned = call.cost.is_aligned;
    }
    if (row.flops && group.time > 0) {
        row.tflops =
            group.useful_flops / static_cast<double>(group.time) / flops_a_nanosecond_per_tflops;
    }
    row.gbps = row.bytes ? ratio(*row.bytes, group.time) : std::nullopt;
    // A copy to or from the host does not run at the speed of the device's memory.
    if (call.category != kernel_category::memory) {
        hold_against_peaks(row, group, peaks);
    }
    return row;
}

inline operation_counts count_operations(std::vector<call_group> const& groups) {
    auto const total = [&](kernel_category category) {
        tally flops = 0;
        bool has_count = false;
        bool has_work = false;
        for (auto const& group : groups) {
            if (group.first.category == category) {
                flops = flops + (group.first.is_counted ? group.flops : 0);
                has_count = has_count || group.first.is_counted;
                has_work = true;
            }
        }
        return has_work && !has_count ? std::nullopt : flops.value();
    };
    return {total(kernel_category::matmul), total(kernel_category::convolution),
            total(kernel_category::attention)};
}

/// The time of the whole steps in scope, summed over devices; 0 if no work lies in one.
inline double time_in_whole_steps(interpreted_trace const& facts,
                                  std::vector<call_group> const& groups) {
    if (std::ranges::none_of(groups,
                             [](auto const& group) { return group.useful_flops_in_steps > 0; })) {
        return 0;
    }
    double time = 0;
    for (auto const& step : facts.steps.ranges()) {
        time += step.cut_short || !facts.scope.admits(step.span.start)
                    ? 0
                    : static_cast<double>(length(step.time));
    }
    return time *
           static_cast<double>(std::max<std::size_t>(split_by_device(facts.events).size(), 1));
}

inline step_utilization measure_utilization(trace_context const& context,
                                            std::vector<call_group> const& groups,
                                            device_peaks const& peaks) {
    constexpr double least_counted_share = 0.9;
    auto time = time_in_whole_steps(context.interpreted(), groups);
    bool const by_steps = time > 0;
    for (auto const& device : by_steps ? std::vector<device_breakdown>{} : break_down(context)) {
        time += static_cast<double>(device.span_ns);
    }
    nanoseconds computing = 0;
    nanoseconds modelled = 0;
    nanoseconds in_matrices = 0;
    nanoseconds counted = 0;
    double flops = 0;
    std::optional<double> at_peak = 0;
    for (auto const& group : groups) {
        auto const add_if = [&](nanoseconds& total, bool holds) {
            total = saturating_add(total, !holds ? 0 : by_steps ? group.time_in_steps : group.time);
        };
        bool const computes = group.first.category != kernel_category::memory;
        bool const has_flops = group.flops.value().has_value();
        add_if(computing, computes);
        add_if(modelled, computes && (has_flops || group.bytes.value()));
        add_if(in_matrices, is_matrix_work(group.first.category));
        add_if(counted, is_matrix_work(group.first.category) && has_flops);
        if (auto const own = by_steps ? group.useful_flops_in_steps : group.useful_flops; own > 0) {
            auto const more = time_at_peak(group, own, peaks);
            flops += own;
            at_peak = at_peak && more ? std::optional{*at_peak + *more} : std::nullopt;
        }
    }
    step_utilization whole{.counted_share = ratio(counted, in_matrices),
                           .modelled_share = ratio(modelled, computing),
                           .peaks = peaks};
    if (time > 0 && flops > 0 && whole.counted_share.value_or(1) >= least_counted_share) {
        whole.tflops = flops / time / flops_a_nanosecond_per_tflops;
        whole.peak_share = at_peak ? std::optional{*at_peak / time} : std::nullopt;
    }
    return whole;
}

} // namespace detail

RUNLENS_INLINE efficiency_report measure_efficiency(trace_context const& context,
                                                    call_tree const& tree) {
    auto const groups = detail::group_calls(context.interpreted(), tree);
    auto const peaks = detail::peaks_in_use(context.interpreted());
    efficiency_report report{.flops = detail::count_operations(groups),
                             .utilization = detail::measure_utilization(context, groups, peaks)};
    for (auto const& group : groups) {
        report.operators.push_back(detail::row_of(group, peaks));
    }
    return report;
}

} // namespace runlens

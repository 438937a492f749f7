#pragma once

// The sums over the evidence that several rules need.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/job/collectives/detail/wait_ledger.hpp>
#include <runlens/job/detail/finding_wording.hpp>
#include <runlens/replay/advice/advice_rule.hpp>
#include <runlens/replay/advice/detail/remedies.hpp>
#include <runlens/replay/detail/job_replay.hpp>
#include <runlens/replay/detail/replay_wording.hpp>
#include <runlens/trace/detail/kernel_traits.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The kernels that pass `test`, added up.
template <class Test>
kernel_use kernels_where(advice_evidence const& job, Test test) {
    kernel_use total;
    for (auto const& row : job.kernels) {
        if (test(row)) {
            total.calls += row.calls;
            total.time_ns += row.time_ns;
            total.between_products_ns += row.between_products_ns;
            total.critical_ns += row.critical_ns;
        }
    }
    return total;
}

inline kernel_use kernels_of(advice_evidence const& job, kernel_category category) {
    return kernels_where(job, [&](kernel_use const& row) { return row.category == category; });
}

inline bool graphs_hide_kernels(advice_evidence const& job) {
    auto const graphs =
        kernels_where(job, [](kernel_use const& row) { return is_whole_graph(row.name); });
    auto const computing = kernels_where(job, [](kernel_use const& row) {
        return row.category != kernel_category::communication &&
               row.category != kernel_category::memory;
    });
    return 2 * graphs.time_ns > computing.time_ns;
}

/// The time of the efficiency rows of all ranks that pass `test`.
template <class Test>
double operator_time_where(advice_evidence const& job, Test test) {
    double time = 0;
    for (auto const& rank : job.summary.ranks) {
        for (std::size_t i = 0; rank.efficiency && i < rank.efficiency->size(); ++i) {
            time += test((*rank.efficiency)[i])
                        ? static_cast<double>((*rank.efficiency)[i].total_ns)
                        : 0;
        }
    }
    return time;
}

/// The path's time in one kind, for one step.
inline nanoseconds path_time(advice_evidence const& job, path_kind kind) {
    nanoseconds time = 0;
    for (auto const& row : job.path) {
        time += row.kind == kind ? row.time_ns : 0;
    }
    return time;
}

/// The subject with the most time; empty if none has a name.
inline std::string main_subject_of(sink_total const& total) {
    std::pair<nanoseconds, std::string_view> greatest;
    for (auto const& [subject, time] : total.by_subject) {
        greatest = subject.empty() ? greatest : std::max(greatest, {time, subject});
    }
    return std::string{greatest.second};
}

inline double share_of_step(advice_evidence const& job, nanoseconds time) {
    return ratio(time, job.step_ns).value_or(0);
}

inline bool is_served(advice_evidence const& job) {
    return !job.summary.ranks.front().serving.empty();
}

/// `12.3 ms (8.1% of the step)`.
inline std::string part_of_step(advice_evidence const& job, double time) {
    return fmt::format("{} ({} of the step)", format_duration(time),
                       format_percent(time / std::max(static_cast<double>(job.step_ns), 1.0)));
}

/// A factor that takes `share` of some time and makes it `speed_up` times as fast. It is rounded,
/// so that it reads well.
inline double factor_for(double share, double speed_up) {
    constexpr double steps = 1000;
    return std::round((1 - std::clamp(share, 0.0, 1.0) * (1 - 1 / speed_up)) * steps) / steps;
}

inline job_change category_change(kernel_category category, double factor) {
    return {job_change_kind::category, std::string{enum_name(category).value_or("")}, factor};
}

/// By the names of the job's devices, kernels and rows of the critical path.
inline platform platform_of(advice_evidence const& job) {
    auto const shows_any_of = [&](word_list marks) {
        auto const is_marked = [&](auto const& row) { return contains_any_of(row.name, marks); };
        auto const is_marked_device = [&](device_info const& device) {
            return contains_any_of(device.name.value_or(""), marks);
        };
        return std::ranges::any_of(job.summary.ranks.front().hardware, is_marked_device) ||
               std::ranges::any_of(job.kernels, is_marked) ||
               std::ranges::any_of(job.path, is_marked);
    };
    platform found{.is_pytorch = shows_any_of(
                       {"at::", "aten::", "_ZN2at", "triton_", "DataLoader", "c10d::"})};
    if (shows_any_of({"Ascend", "aclnn", "hcom_"})) {
        found.vendor = ascend_words;
    } else if (shows_any_of({"AMD", "Cijk_", "hipLaunch", "hipMemcpy", "__amd_rocclr"})) {
        found.vendor = amd_words;
    }
    return found;
}

inline std::string remedy_for(advice_evidence const& job, std::vector<remedy> const& chosen,
                              std::int64_t workers = 0) {
    return word_remedies(chosen, platform_of(job), workers);
}

inline rule_result cannot_tell(std::string reason) {
    return {.cannot_tell = std::move(reason)};
}

/// `job.kernels` may still hold collectives that ran on the host.
inline bool lacks_device_events(advice_evidence const& job) {
    return job.kernels.empty() || std::ranges::all_of(job.summary.ranks, [](auto const& rank) {
               return rank.devices.empty();
           });
}

} // namespace runlens::detail

#pragma once

/// @file
/// A rule looks at a job and proposes changes. The replay then says what they are worth.

#include <runlens/device/device_peaks.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/replay/change.hpp>
#include <runlens/replay/path_row.hpp>
#include <runlens/trace/kernel_category.hpp>
#include <runlens/trace/number_format.hpp>

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace runlens {

/// A device event's figures in one step of one rank, as a mean over the measured ones.
struct kernel_use {
    std::string name{}; ///< Events are grouped by it.
    /// The category, by which a rule picks out products, attention and so on.
    kernel_category category = kernel_category::other;
    double calls = 0;   ///< The mean number of calls, which need not be whole.
    double time_ns = 0; ///< The time of all those calls together.
    /// The part of `time_ns` that lies between the two products of attention that is not fused.
    double between_products_ns = 0;
    double critical_ns = 0;       ///< Such events take this much of the mean step's critical path.
    bool updates_weights = false; ///< The calls run in the optimizer's phase.
    std::optional<number_format> format{}; ///< Of a product, a convolution or attention.
    std::string launcher{};                ///< The range that made a copy, or that an update is in.
};

/// A range in which the host spends long at a time without launching anything.
struct host_chore {
    std::string name{};      ///< Such as `tokenize`, or `data.py(12): decode`.
    nanoseconds time_ns = 0; ///< On the mean step's critical path.
    double rest = 0;         ///< The share of the host's time in the range that is other work.
    bool recurs = false;     ///< The work is in several steps, so it is no part of starting up.
};

/// What a rule is given. Times are those with no profiler. The reference lasts only for the call.
struct advice_evidence {
    trace_summary const&
        summary;             ///< The job's summary, with the views that the graph was built with.
    nanoseconds step_ns = 0; ///< The mean step, replayed with no change.
    std::vector<path_row> path{};          ///< Of the mean step, greatest first.
    std::vector<kernel_use> kernels{};     ///< The device's work in that step.
    double launches = 0;                   ///< The calls that launch it; a graph takes one.
    std::vector<host_chore> host_chores{}; ///< Greatest first.
    nanoseconds launching_ns = 0;          ///< The path's time in the host's short stretches.
    nanoseconds untraced_pauses_ns = 0;    ///< The host's time in long pauses that no range names.
    /// The device's, or for an unlisted model those of one with its architecture.
    device_peaks peaks{};
    bool predates_matrix_units = false; ///< Then no format is quicker than FP32.
    /// The names of the data loader's ranges and of all inside them, on the path or not.
    std::set<std::string> loader_ranges{};
};

/// A rule proposes this, and the replay of its changes gives the gain.
struct suggestion {
    std::string text{};       ///< The evidence.
    std::string remedy{};     ///< What to do, perhaps with lines of code to paste.
    std::string assumption{}; ///< The end of the sentence "The step would take so long if".
    /// Those that match nothing in the job are passed over.
    std::vector<job_change> changes{};
    bool is_a_fault = false; ///< Then it is given however little it gains.
    /// With the remedy, no further advice can take the step below this, as when a loader sets the
    /// pace.
    nanoseconds least_step_ns = 0;
};

/// With neither, the rule looked and found nothing.
struct rule_result {
    std::optional<suggestion> found{}; ///< Set if the job has the problem.
    /// What the traces lack; ignored if something was found.
    std::optional<std::string> cannot_tell{};
    std::vector<suggestion> also_found{}; ///< For further causes of the same kind.
};

/// Add one to `advice_options::rules` to have a remedy of your own weighed.
struct advice_rule {
    std::string kind{}; ///< The label of the rule's advice and its check, such as `data_loader`.
    /// Called once for a job, unless the replay declines.
    std::function<rule_result(advice_evidence const&)> apply{};
};

} // namespace runlens

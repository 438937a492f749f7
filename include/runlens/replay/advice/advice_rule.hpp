#pragma once

/// @file
/// A rule looks at a job and proposes changes. The replay then says what they are worth.

#include <runlens/job/trace_summary.hpp>
#include <runlens/replay/change.hpp>
#include <runlens/replay/path_row.hpp>
#include <runlens/trace/kernel_category.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// A device event's figures in one step of one rank, as a mean over the measured ones.
struct kernel_use {
    std::string name{}; ///< Events are grouped by it.
    /// It lets a rule pick out products, attention and so on.
    kernel_category category = kernel_category::other;
    double calls = 0;   ///< It is a mean, so it need not be whole.
    double time_ns = 0; ///< It is the time of all those calls together.
    /// The part of `time_ns` from one product to the next, in runs that hold a softmax.
    double between_products_ns = 0;
    double critical_ns = 0; ///< Such events take this much of the mean step's critical path.
};

/// A rule is given this. Its references last only for the call.
struct advice_evidence {
    trace_summary const& summary;      ///< It has the views that the graph was built with.
    nanoseconds step_ns = 0;           ///< It is the mean step, replayed with no change.
    std::vector<path_row> const& path; ///< Of the mean step, greatest first.
    std::vector<kernel_use> kernels{}; ///< They describe the device's work in that step.
    /// They are the rows of `path`, summed over ranks, for annotations such as `tokenize` that
    /// launch nothing and keep the host for long at a time. The greatest comes first.
    std::vector<path_row> host_chores{};
};

/// A rule proposes this, and the replay of its changes gives the gain.
struct suggestion {
    std::string text{};       ///< It states the evidence.
    std::string remedy{};     ///< It says what to do, and may hold lines of code to paste.
    std::string assumption{}; ///< It completes the sentence "The step would take so long if".
    /// Those that match nothing in the job are passed over.
    std::vector<job_change> changes{};
    bool is_a_fault = false; ///< Then it is given however little it gains.
};

/// With neither, the rule looked and found nothing.
struct rule_result {
    std::optional<suggestion> found{}; ///< It is set if the job has the problem.
    /// It says what the traces lack, and is ignored if something was found.
    std::optional<std::string> cannot_tell{};
};

/// Add one to `advice_options::rules` to have a remedy of your own weighed.
struct advice_rule {
    std::string kind{}; ///< It labels the rule's advice and its check, such as `data_loader`.
    /// It is called once for a job, unless the replay declines.
    std::function<rule_result(advice_evidence const&)> apply{};
};

} // namespace runlens

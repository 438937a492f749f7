#pragma once

/// @file
/// What comparing two runs finds. Every change is the later run's figure less the earlier one's.

#include <runlens/config/diff.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/version.hpp>
#include <runlens/metrics/metric_config.hpp>
#include <runlens/run/compare/gate.hpp>
#include <runlens/trace/kernel_type.hpp>
#include <runlens/trace/serving_phase.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// These options say what is compared, and what the change must satisfy.
struct diff_options {
    /// Which figure of each metric to compare.
    aggregation aggregate = aggregation::last;
    std::vector<gate> gates{}; ///< `run_diff::gates` has a result for each, in order.
    /// Judges gates by their limits alone, and so with any number of steps.
    bool ignore_noise = false;
    /// The chance that a change which is only noise counts as beyond it, for a gate.
    double error_rate = 0.01;
};

/// What one side of a comparison rests on.
struct compared_run {
    std::string source{};          ///< The record's `run_record::source`.
    std::int64_t traced_ranks = 0; ///< 0 for a run with no traces.
    std::int64_t steps = 0; ///< The number of traced steps, even those that the means leave out.
    bool simulated = false; ///< A trace says that it is no recording.
};

/// Whether a change can be told from the scatter of the steps.
enum class certainty {
    beyond_noise,  ///< The change is greater than its margin.
    within_noise,  ///< The change is within its margin, so it may be chance.
    too_few_steps, ///< Under three, in either run.
    no_steps,      ///< A final result or a whole capture, whose noise is not known.
};

/// One mean time of two runs, compared.
struct time_change {
    std::string name{};        ///< Such as `step_time` or `idle`.
    nanoseconds before_ns = 0; ///< The earlier run's mean.
    nanoseconds after_ns = 0;  ///< The later run's mean.
    nanoseconds change_ns = 0; ///< The change, positive if the later run is slower.
    /// The change over `before_ns`; unknown if that is 0.
    std::optional<double> relative{};
    /// The 95% confidence interval is the change, give or take this.
    std::optional<nanoseconds> margin_ns{};
    /// What holding the change against `margin_ns` shows.
    runlens::certainty certainty = certainty::too_few_steps;
};

/// How a metric moved, whether that is good or bad.
enum class metric_direction {
    up,         ///< The later figure is greater.
    down,       ///< The later figure is less.
    added,      ///< Only the later run has the metric.
    removed,    ///< Only the earlier run has it.
    not_finite, ///< Both have it, but a figure or the change is NaN or infinite.
    unchanged   ///< Only peak memory has it, since metrics that are alike get no row.
};

/// One metric of two runs, compared in its own unit.
struct metric_change {
    std::string name{}; ///< Metrics are paired by it.
    /// The earlier run's figure; unknown if that run lacks the metric, or ended on no finite value.
    std::optional<double> before{};
    std::optional<double> after{};  ///< The same holds for the later run.
    std::optional<double> change{}; ///< `after` less `before`; unknown unless both are known.
    /// The change over the size of `before`; unknown if that is 0.
    std::optional<double> relative{};
    std::optional<double> margin{}; ///< As in `time_change`.
    /// What holding the change against `margin` shows.
    runlens::certainty certainty = certainty::too_few_steps;
    /// `is_better` says whether that is welcome.
    metric_direction direction = metric_direction::up;
    /// Known for names such as `loss` and `accuracy`.
    std::optional<bool> is_better{};
    /// The earlier run's last step of the metric, if there is a `change`.
    std::optional<std::int64_t> before_step{};
    std::optional<std::int64_t> after_step{}; ///< The later run's last step of the metric.
};

/// What changed about a piece of work. The first that fits is taken.
enum class work_change_kind {
    added,       ///< The earlier run has no calls of it.
    removed,     ///< The later run has none.
    more_calls,  ///< The calls rose by over 1%.
    fewer_calls, ///< The calls fell by over 1%.
    slower,      ///< About as many calls took longer.
    faster       ///< About as many calls took less time.
};

/// Figures are per device, and per step or per capture as `run_diff::basis` says.
struct work_change {
    std::string name{}; ///< The two runs' rows are paired by this full name.
    /// The same as `name`, but for a kernel that has a shorter one.
    std::string short_name{};
    std::optional<kernel_type> type{}; ///< Only a kernel has one.
    /// A change in the calls comes before one in the time.
    work_change_kind kind = work_change_kind::slower;
    /// The time of all the earlier run's calls, and 0 if it has none.
    nanoseconds before_ns = 0;
    nanoseconds after_ns = 0;  ///< The same for the later run.
    nanoseconds change_ns = 0; ///< The change, positive if the later run spends more.
    double before_calls = 0;   ///< The earlier run's mean count, which need not be whole.
    double after_calls = 0;    ///< The same for the later run.
};

/// The mean batch of one phase of a server.
struct phase_change {
    serving_phase phase = serving_phase::prefill; ///< Both runs have whole batches of it.
    time_change time{}; ///< The batch's time, under a name such as `decode_time`.
    /// The rate over the earlier run's batches; unknown if one gives no tokens.
    std::optional<double> before_tokens_per_second{};
    std::optional<double> after_tokens_per_second{}; ///< The same for the later run.
};

/// The two runs give the same operators tensors of other sizes.
struct shape_change {
    std::string name{};                 ///< One such operator.
    std::vector<std::int64_t> before{}; ///< The sizes of its first tensor in the earlier run.
    std::vector<std::int64_t> after{};  ///< Those in the later run.
    std::optional<double> factor{};     ///< The one ratio of sizes that explains most shapes.
};

/// The two runs' steps have different numbers of backward passes.
struct passes_change {
    std::int64_t before = 0; ///< In a step of the earlier run.
    std::int64_t after = 0;  ///< In a step of the later run.
};

/// The two runs' steps do other work, or divide it otherwise. One of the first two is set.
struct workload_change {
    std::optional<shape_change> shapes{};  ///< Set if both runs record shapes, and those differ.
    std::optional<passes_change> passes{}; ///< Set as with other gradient accumulation.
    /// How many times the samples or tokens a step has. Needs the shapes of both runs.
    std::optional<double> work_factor{};
    /// The relative change in work per second. Needs `work_factor` and a step time.
    std::optional<double> throughput{};
};

/// The bytes that one kind or one line held at the two runs' peaks.
struct holding_change {
    std::string name{};            ///< A `memory_kind`, or a line such as `model.py:54`.
    std::int64_t before_bytes = 0; ///< 0 if the earlier peak had none.
    std::int64_t after_bytes = 0;  ///< Likewise for the later peak.
    std::int64_t change_bytes = 0; ///< Positive if the later run holds more.
};

/// What a comparison's times are divided by.
enum class time_basis {
    step,   ///< Both runs have whole steps, and times are for the mean one.
    capture ///< A run has none, so times are for a whole recording.
};

/// All that `diff_runs` finds.
struct run_diff {
    int schema = schema_version; ///< The version of the JSON's form.
    compared_run before{};       ///< This run is the baseline.
    compared_run after{};        ///< This run is the one being judged.
    bool differs = false; ///< Any difference or warning sets it, even a change within the noise.
    std::vector<std::string> summary{};  ///< In sentences.
    std::vector<std::string> warnings{}; ///< Why the comparison is not like for like.
    std::vector<gate_result> gates{};    ///< The judgement of each of `diff_options::gates`.
    /// Command, commit, hardware, world size, layout and the like.
    std::vector<config_change> setup{};
    std::vector<config_change>
        config{}; ///< The keys that differ; empty unless both runs have a config.
    /// The logged settings that differ, less those that `config` has.
    std::vector<config_change> dimensions{};
    aggregation aggregate = aggregation::last; ///< The metrics were compared by this figure.
    std::vector<metric_change> metrics{};      ///< Those that differ, by name.
    /// The mean over the steps, less those cut short and a warm-up that both runs share.
    std::optional<time_change> step_time{};
    /// The same with each stall taken for an ordinary step, if either run has one.
    std::optional<time_change> ordinary_step_time{};
    /// Where a run has no steps, the devices' mean span is compared in their place.
    std::optional<time_change> span{};
    time_basis basis = time_basis::step; ///< What `parts` and every `work_change` are divided by.
    /// Compute, exposed communication, exposed memory and idle. They add up to the step time, or to
    /// the span.
    std::vector<time_change> parts{};
    std::vector<work_change> kernels{};   ///< Those that differ, greatest change first.
    std::vector<work_change> operators{}; ///< The same, by own time.
    /// Faults in the comparison and in both records, each marked with its run.
    std::vector<diagnostic> diagnostics{};
    std::optional<metric_change> peak_memory{}; ///< In bytes, if both runs have it.
    /// As `operators`, for the host's own time per rank, where neither run has device events.
    std::vector<work_change> host_ranges{};
    std::vector<work_change> categories{}; ///< As `kernels`, if both records have categories.
    std::vector<phase_change> phases{};    ///< Those that both runs have.
    /// Those that differ, greatest change first, if both runs have memory snapshots.
    std::vector<holding_change> memory_kinds{};
    std::vector<holding_change> memory_lines{}; ///< Likewise. Lines go by their files' last names.
    std::optional<workload_change> workload{};  ///< Set if the work of a step is seen to differ.
};

} // namespace runlens

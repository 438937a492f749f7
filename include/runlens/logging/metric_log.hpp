#pragma once

/// @file
/// A trainer's metrics, for TensorBoard and for runlens. It needs Boost and protozero's headers.

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/format/to_value.hpp>
#include <runlens/logging/detail/json_line.hpp>
#include <runlens/logging/detail/log_file.hpp>

#include <boost/json/value.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens {

/// These options choose the files that a log writes, and how often it flushes.
struct metric_log_options {
    bool tensorboard = true; ///< A new `events.out.tfevents.*` each time, with values as floats.
    bool json_lines = true;  ///< `metrics.jsonl`, with a line for each step.
    /// A call of `add` flushes if this long has passed since the last flush.
    std::chrono::milliseconds flush_interval{1000};
    /// Any rank but 0 writes into the subfolder `rank-N`, so that the processes of a job never mix
    /// their points. By default it is the launcher's, or else 0.
    std::optional<std::int64_t> rank{};
};

/// Writes into one folder, after whatever an earlier run left there. Any thread may call it. A disk
/// that fails never throws or stops the run: see `flush` and `diagnostics`.
class metric_log {
public:
    /// Throws an `error` if the folder cannot be written to.
    explicit metric_log(std::filesystem::path const& folder, metric_log_options options = {});

    /// @{
    /// @brief The log owns its files, so it cannot be copied or moved.
    metric_log(metric_log const&) = delete;
    metric_log& operator=(metric_log const&) = delete;
    /// @}

    /// Flushes, and never throws.
    ~metric_log();

    /// NaN and the infinities are values like any other. A metric named `step` is written as
    /// `step_`.
    void add(std::int64_t step, std::string_view name, double value);

    /// Each number in the struct, under its field's name. Those of inner structs, maps and lists
    /// are named as `outer/inner`, a bool is 0 or 1, and text and empty optionals are left out. A
    /// field `step` that repeats the step is left out too.
    template <reflectable Struct>
    void add(std::int64_t step, Struct const& metrics) {
        add(step, "", metrics);
    }

    /// The same, with each name under `group/`.
    template <reflectable Struct>
    void add(std::int64_t step, std::string_view group, Struct const& metrics) {
        auto const tree = runlens::to_value(metrics);
        std::scoped_lock const lock{mutex_};
        add_tree(step, std::string{group}, tree);
        flush_if_due();
    }

    /// What is flushed outlives the process, even under `kill -9`. False if the disk refused; the
    /// points then wait in memory, up to 16 MiB for each file, and are tried again.
    bool flush();

    /// Every failure so far.
    [[nodiscard]] std::vector<diagnostic> diagnostics() const;

private:
    using clock = std::chrono::steady_clock;

    void add_point(std::int64_t step, std::string_view given_name, double value);

    void add_tree(std::int64_t step, std::string const& name, boost::json::value const& tree);

    void flush_if_due();

    bool flush_files();

    mutable std::mutex mutex_;
    std::chrono::milliseconds flush_interval_;
    clock::time_point last_flush_;
    std::size_t unflushed_points_ = 0;
    std::optional<detail::log_file> events_;
    std::optional<detail::log_file> lines_;
    detail::json_line line_;
};

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/logging/metric_log.ipp>
#endif

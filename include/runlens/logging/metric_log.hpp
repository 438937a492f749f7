#pragma once

/// @file
/// A trainer's metrics, for TensorBoard and for runlens. It needs Boost and protozero's headers.

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/device/launcher.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/to_value.hpp>
#include <runlens/logging/detail/event_records.hpp>
#include <runlens/logging/detail/json_line.hpp>
#include <runlens/logging/detail/log_file.hpp>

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
    explicit metric_log(std::filesystem::path const& folder, metric_log_options options = {})
        : flush_interval_{options.flush_interval} {
        auto const rank = options.rank ? *options.rank : detect_launch().rank.value_or(0);
        auto const own = rank == 0 ? folder : folder / ("rank-" + std::to_string(rank));
        if (options.tensorboard) {
            events_.emplace(own / detail::new_event_file_name()).add(detail::version_record());
        }
        if (options.json_lines) {
            auto const path = detail::expand_home(own) / "metrics.jsonl";
            lines_.emplace(path).add(detail::ends_in_mid_line(path) ? "\n" : "");
        }
        flush();
    }

    /// @{
    /// @brief It owns its files, so it cannot be copied or moved.
    metric_log(metric_log const&) = delete;
    metric_log& operator=(metric_log const&) = delete;
    /// @}

    /// Flushes, and never throws.
    ~metric_log() {
        try {
            flush();
        } catch (...) { // Only memory can have run out, and nothing more can be done about it here.
            return;
        }
    }

    /// NaN and the infinities are values like any other. A metric named `step` is written as
    /// `step_`.
    void add(std::int64_t step, std::string_view name, double value) {
        std::scoped_lock const lock{mutex_};
        add_point(step, name, value);
        flush_if_due();
    }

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
    bool flush() {
        std::scoped_lock const lock{mutex_};
        return flush_files();
    }

    /// Every failure so far.
    [[nodiscard]] std::vector<diagnostic> diagnostics() const {
        std::scoped_lock const lock{mutex_};
        std::vector<diagnostic> found;
        for (auto const* const file : {&events_, &lines_}) {
            if (*file) {
                (*file)->report(found);
            }
        }
        return found;
    }

private:
    using clock = std::chrono::steady_clock;

    void add_point(std::int64_t step, std::string_view given_name, double value) {
        if (given_name == "step" && value == static_cast<double>(step)) {
            return;
        }
        // Protocol Buffers refuse a name that is not UTF-8.
        auto const name = given_name == "step" ? "step_" : printable(given_name);
        if (events_) {
            events_->add(detail::scalar_record(step, name, value));
        }
        if (lines_) {
            if (line_.is_ended_by(step, name)) {
                lines_->add(line_.take());
            }
            line_.add(step, name, value);
        }
        ++unflushed_points_;
    }

    void add_tree(std::int64_t step, std::string const& name, boost::json::value const& tree) {
        auto const prefix = name.empty() ? name : name + '/';
        if (tree.is_number()) {
            add_point(step, name, tree.to_number<double>());
        } else if (tree.is_bool()) {
            add_point(step, name, tree.get_bool() ? 1 : 0);
        } else if (tree.is_object()) {
            for (auto const& member : tree.get_object()) {
                add_tree(step, prefix + std::string{member.key()}, member.value());
            }
        } else if (tree.is_array()) {
            for (std::size_t i = 0; i < tree.get_array().size(); ++i) {
                add_tree(step, prefix + std::to_string(i), tree.get_array()[i]);
            }
        }
    }

    void flush_if_due() {
        constexpr std::size_t most_unflushed_points = 10'000;
        if (unflushed_points_ >= most_unflushed_points ||
            clock::now() - last_flush_ >= flush_interval_) {
            flush_files();
        }
    }

    bool flush_files() {
        last_flush_ = clock::now();
        unflushed_points_ = 0;
        bool is_written = !events_ || events_->flush();
        if (lines_) {
            lines_->add(line_.take());
            is_written = lines_->flush() && is_written;
        }
        return is_written;
    }

    mutable std::mutex mutex_;
    std::chrono::milliseconds flush_interval_;
    clock::time_point last_flush_;
    std::size_t unflushed_points_ = 0;
    std::optional<detail::log_file> events_;
    std::optional<detail::log_file> lines_;
    detail::json_line line_;
};

} // namespace runlens

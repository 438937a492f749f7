#pragma once

// Reads the metrics and parameters in MLflow's `mlruns` folder.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/logged_number.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/discover/detail/mlflow_paths.hpp>
#include <runlens/io/detail/next_line.hpp>
#include <runlens/io/detail/read_all.hpp>
#include <runlens/metrics/detail/fault_counter.hpp>
#include <runlens/metrics/detail/run_collector.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

inline double mlflow_seconds(std::int64_t milliseconds) {
    constexpr double milliseconds_per_second = 1000;
    return static_cast<double>(milliseconds) / milliseconds_per_second;
}

/// A line is the time in milliseconds, the value and, in all but the oldest files, the step.
inline std::optional<metric_point> mlflow_point(std::string_view line) {
    auto next_word = [rest = trim(line)]() mutable {
        auto const word = rest.substr(0, rest.find(' '));
        rest.remove_prefix(std::min(word.size() + 1, rest.size()));
        return word;
    };
    auto const time = parse_integer(next_word());
    auto const value = plain_number(next_word());
    auto const step_word = next_word();
    auto const step = step_word.empty() ? std::optional<std::int64_t>{0} : parse_integer(step_word);
    if (!time || !value || !step) {
        return std::nullopt;
    }
    return metric_point{*step, *value, mlflow_seconds(*time)};
}

inline void read_mlflow_file(read_window& input, std::string const& file, mlflow_file const& role,
                             limits const& bounds, run_collector& run,
                             std::vector<diagnostic>& diagnostics) {
    if (role.part == mlflow_part::parameter) {
        run.add_dimension(role.name, read_all(input, "record_bytes", bounds.record_bytes, file));
        return;
    }
    fault_counter faults{diagnostics};
    location where{.file = file, .line = 0};
    while (auto const line = next_line(input, bounds, where)) {
        auto const point = mlflow_point(*line);
        auto& series = run.tag(role.name);
        // MLflow ends every line, and a cut one has lost digits of its step, which comes last.
        if (point && !has_line_end(*line, input) && point->step < series.steps.latest_step()) {
            faults.note(diagnostic_code::truncated, where,
                        "the file ends inside a line, which is skipped");
        } else if (point) {
            run.add_point(series, *point);
        } else {
            faults.note(diagnostic_code::bad_line, where,
                        "expected a time, a value and a step; skipped");
        }
    }
}

} // namespace runlens::detail

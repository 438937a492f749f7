#pragma once

// MLflow's `mlruns` folder. A run has a file for each metric and for each parameter.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/io/detail/next_line.hpp>
#include <runlens/io/detail/read_all.hpp>
#include <runlens/metrics/detail/fault_counter.hpp>
#include <runlens/metrics/detail/run_collector.hpp>
#include <runlens/metrics/readers/detail/logged_number.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace runlens::detail {

enum class mlflow_part { metric, parameter, other };

struct mlflow_file {
    std::string run_folder{};
    mlflow_part part = mlflow_part::other;
    std::string name{}; ///< Of the metric or the parameter.
};

/// It is named by its id, unless someone renamed it.
inline bool is_mlflow_run(std::filesystem::path const& folder) {
    constexpr std::size_t id_size = 32;
    auto const name = folder.filename().string();
    if (folder.parent_path().filename() == "models") { // These repeat their runs' metrics.
        return false;
    }
    std::error_code absent;
    return (name.size() == id_size && std::ranges::all_of(name, is_hex_digit)) ||
           (exists(folder / "meta.yaml", absent) && exists(folder / "tags", absent));
}

inline std::optional<mlflow_file> as_mlflow_file(std::string const& file) {
    for (std::size_t start = 0; start < file.size();) {
        auto const end = std::min(file.find('/', start), file.size());
        auto const entry = std::string_view{file}.substr(start, end - start);
        auto const folder = file.substr(0, start == 0 ? 0 : start - 1);
        if (is_any_of(entry, {"metrics", "params", "tags", "meta.yaml"}) && is_mlflow_run(folder)) {
            mlflow_file found{.run_folder = folder,
                              .name = file.substr(std::min(end + 1, file.size()))};
            if (entry == "metrics") {
                found.part = mlflow_part::metric;
            } else if (entry == "params") {
                found.part = mlflow_part::parameter;
            }
            return found;
        }
        start = end + 1;
    }
    return std::nullopt;
}

/// A run that was deleted stays in the store, and so does the experiment that is moved to `.trash`.
inline bool is_deleted_mlflow_run(std::string_view meta_yaml, std::string_view path_in_store) {
    return contains(meta_yaml, "lifecycle_stage: deleted") || contains(path_in_store, ".trash/");
}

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
            faults.note("truncated", where, "the file ends inside a line, which is skipped");
        } else if (point) {
            run.add_point(series, *point);
        } else {
            faults.note("bad_line", where, "expected a time, a value and a step; skipped");
        }
    }
}

} // namespace runlens::detail

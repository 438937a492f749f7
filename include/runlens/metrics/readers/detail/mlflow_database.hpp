#pragma once

// MLflow's `mlflow.db`, which holds every run of a project. It needs libsqlite3.

#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/io/detail/database.hpp>
#include <runlens/metrics/detail/fault_counter.hpp>
#include <runlens/metrics/detail/run_collector.hpp>
#include <runlens/metrics/readers/detail/database_request.hpp>
#include <runlens/metrics/readers/detail/mlflow_store.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

struct mlflow_run {
    std::string id{};
    std::string name{};
    std::int64_t start_time = 0;
};

/// The runs that logged a metric and were not deleted, in the order in which they started.
inline std::vector<mlflow_run> list_mlflow_runs(database& source) {
    std::set<std::string, std::less<>> with_metrics;
    source.select("metrics", {"run_uuid"}, {}, [&](database_row row) {
        if (!with_metrics.contains(row.text(0))) {
            with_metrics.emplace(row.text(0));
        }
    });
    std::vector<mlflow_run> runs;
    source.select("runs", {"run_uuid"}, {"name", "start_time", "lifecycle_stage"},
                  [&](database_row row) {
                      std::string id{row.text(0)};
                      if (row.text(3) != "deleted" && with_metrics.erase(id) > 0) {
                          runs.push_back(
                              {std::move(id), std::string{row.text(1)}, row.number(2).value_or(0)});
                      }
                  });
    std::ranges::stable_sort(runs, {}, &mlflow_run::start_time);
    return runs;
}

/// MLflow stores NaN as a zero with a flag, and an infinity as the greatest double.
inline double logged_value(double stored, bool is_nan) {
    using double_limits = std::numeric_limits<double>;
    if (is_nan) {
        return double_limits::quiet_NaN();
    }
    bool const is_infinite = std::abs(stored) == double_limits::max();
    return is_infinite ? std::copysign(double_limits::infinity(), stored) : stored;
}

using collectors_by_run = std::map<std::string, run_collector, std::less<>>;

inline void read_mlflow_points(database& source, collectors_by_run& runs, std::string const& file,
                               std::vector<diagnostic>& diagnostics) {
    fault_counter faults{diagnostics};
    source.select("metrics", {"run_uuid", "key", "value", "timestamp"}, {"step", "is_nan"},
                  [&](database_row row) {
                      auto const run = runs.find(row.text(0));
                      if (run == runs.end()) {
                          return;
                      }
                      auto const stored = row.real(2);
                      if (!stored) {
                          faults.note(diagnostic_code::bad_line, {.file = file},
                                      "a metric's value is no number; skipped");
                          return;
                      }
                      run->second.add_point(run->second.tag(row.text(1)),
                                            {row.number(4).value_or(0),
                                             logged_value(*stored, row.number(5) == 1),
                                             mlflow_seconds(row.number(3).value_or(0))});
                  });
}

inline std::vector<metric_run> read_mlflow_database(database_request const& request,
                                                    std::vector<diagnostic>& diagnostics) {
    database source{request.name, request.path, request.bytes, request.options.limits};
    if (!source.tables().contains("runs") || !source.tables().contains("metrics")) {
        source.refuse("no metrics: it is a SQLite database, but not MLflow's");
    }
    auto listed = list_mlflow_runs(source);
    if (listed.empty()) {
        source.refuse("no metrics: none of its runs has logged any");
    }
    bool const has_others = request.only_latest_run && listed.size() > 1;
    if (has_others) {
        diagnostics.push_back(
            {diagnostic_code::several_runs,
             fmt::format(
                 "{} holds {} runs; only the latest, {}, is read. `runlens metrics` gives each",
                 request.name, listed.size(), listed.back().name)});
        listed.erase(listed.begin(), listed.end() - 1);
    }
    if (source.has_unread_log()) {
        diagnostics.push_back({diagnostic_code::log_not_read,
                               request.name +
                                   ": the write-ahead log beside it was not read, so the "
                                   "latest values may be missing"});
    }

    collectors_by_run collectors;
    for (auto const& run : listed) {
        collectors.try_emplace(run.id, request.options, request.filter)
            .first->second.add_dimension("mlflow.runName", run.name);
    }
    read_mlflow_points(source, collectors, request.name, diagnostics);
    source.select("params", {"run_uuid", "key", "value"}, {}, [&](database_row row) {
        if (auto const run = collectors.find(row.text(0)); run != collectors.end()) {
            run->second.add_dimension(row.text(1), row.text(2));
        }
    });

    std::vector<metric_run> runs;
    runs.reserve(listed.size());
    for (auto const& run : listed) {
        runs.push_back(
            collectors.at(run.id).finish({{request.name, format_type::mlflow}}, diagnostics));
    }
    if (has_others) {
        for (auto const& [name, value] : runs.front().metrics) {
            runs.front().left_out[name] = left_out_words::other_runs;
        }
    }
    return runs;
}

} // namespace runlens::detail

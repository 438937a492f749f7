#pragma once

// Joins the traces' tables of work into a profile's, over all ranks and captures.

#include <runlens/core/detail/ranking.hpp>
#include <runlens/job/detail/job_steps.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/run/record/detail/file_profile.hpp>
#include <runlens/run/record/run_profile.hpp>
#include <runlens/trace/detail/kernel_label.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

inline void add_work(work_total& total, work_total const& more) {
    for (auto const field : {&work_total::calls, &work_total::total_ns, &work_total::calls_in_steps,
                             &work_total::in_steps_ns}) {
        total.*field = saturating_add(total.*field, more.*field);
    }
}

inline std::vector<work_total> greatest_work(std::map<std::string, work_total> by_name) {
    constexpr std::size_t most = 2000;
    for (auto& [name, row] : by_name) {
        row.name = name;
    }
    auto rows = ranked_values(std::move(by_name), &work_total::total_ns);
    if (rows.size() > most) {
        work_total others{.name = "(others)"};
        std::for_each(rows.begin() + most, rows.end(),
                      [&](auto const& row) { add_work(others, row); });
        rows.resize(most);
        rows.push_back(others);
    }
    for (auto& row : rows) {
        if (auto name = row.type ? short_kernel_name(row.name) : row.name; name != row.name) {
            row.short_name = std::move(name);
        }
    }
    return rows;
}

/// Gives the greatest rows their time per device in each step, unless a file did not keep it.
inline void add_step_times(std::vector<work_total>& rows, trace_summary const& summary,
                           std::vector<file_profile> const& files,
                           work_table file_profile::*table) {
    auto const steps = summary.steps.size();
    std::map<std::string_view, std::vector<nanoseconds>> sums;
    for (std::size_t i = 0; i < rows.size() && (i + 1) * steps <= most_step_figures; ++i) {
        sums[rows[i].name].resize(steps);
    }
    std::vector<std::int64_t> devices(steps);
    for (std::size_t file = 0; file < files.size(); ++file) {
        auto const& rank = summary.ranks[file];
        std::vector<std::pair<std::size_t, std::size_t>> places; // In the file, and in the job.
        for (std::size_t own = 0; own < files[file].step_numbers.size(); ++own) {
            if (auto const place =
                    place_of_step(summary, {rank.capture, files[file].step_numbers[own]})) {
                places.emplace_back(own, *place);
                devices[*place] += std::ssize(rank.devices);
            }
        }
        for (auto const& row : files[file].*table) {
            if (auto const sum = sums.find(row.name);
                sum != sums.end() && !row.by_step_ns.empty()) {
                for (auto const& [own, place] : places) {
                    sum->second[place] = saturating_add(sum->second[place], row.by_step_ns[own]);
                }
            }
        }
    }
    for (auto& row : rows) {
        auto const& times = sums[row.name];
        auto const total =
            std::accumulate(times.begin(), times.end(), nanoseconds{0}, saturating_add);
        for (std::size_t i = 0; i < times.size() && total > 0 && total >= row.in_steps_ns; ++i) {
            row.by_step_ns.push_back(times[i] / std::max<std::int64_t>(devices[i], 1));
        }
    }
}

/// `files` follow `summary.ranks`.
inline std::vector<work_total> join_work(trace_summary const& summary,
                                         std::vector<file_profile> const& files,
                                         work_table file_profile::*table) {
    std::map<std::string, work_total> totals;
    for (auto const& file : files) {
        for (auto const& row : file.*table) {
            add_work(totals[row.name], row);
            totals[row.name].type = row.type;
        }
    }
    auto rows = greatest_work(std::move(totals));
    add_step_times(rows, summary, files, table);
    return rows;
}

} // namespace runlens::detail

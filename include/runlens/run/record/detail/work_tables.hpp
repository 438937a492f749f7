#pragma once

// A profile's tables of kernels and of operators, over all ranks and captures.

#include <runlens/core/detail/ranking.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/run/record/detail/file_profile.hpp>
#include <runlens/run/record/run_profile.hpp>
#include <runlens/trace/detail/kernel_label.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

using step_key = std::pair<std::int64_t, std::int64_t>; ///< A capture, and a step's number.
using step_places = std::map<step_key, std::size_t>;    ///< Indices into `run_profile::steps`.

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

class work_tables {
public:
    /// `files` follow `summary.ranks`. All three must outlive it.
    work_tables(trace_summary const& summary, std::vector<file_profile> const& files,
                step_places const& places)
        : summary_{&summary}, files_{&files}, places_{&places} {}

    [[nodiscard]] std::vector<work_total> kernels() const {
        std::map<std::string, work_total> totals;
        for (std::size_t i = 0; i < files_->size(); ++i) {
            for (auto const& row : summary_->ranks[i].kernels) {
                add_work(totals[row.name], {.calls = row.count, .total_ns = row.total_ns});
                totals[row.name].type = row.type;
            }
            for (auto const& row : (*files_)[i].kernels_in_steps) {
                add_work(totals[row.name],
                         {.calls_in_steps = row.count, .in_steps_ns = row.total_ns});
            }
        }
        return with_step_times(greatest_work(std::move(totals)), &file_profile::kernel_times);
    }

    [[nodiscard]] std::vector<work_total> operators() const {
        // The events of no operator have no calls, so they stand for their own.
        auto const calls = [](code_time const& row) {
            return row.calls > 0 ? row.calls : row.device_events;
        };
        std::map<std::string, work_total> totals;
        for (auto const& file : *files_) {
            for (auto const& row : file.operators) {
                if (row.device_events > 0) {
                    add_work(totals[row.name], {.calls = calls(row), .total_ns = row.own_ns});
                }
            }
            for (auto const& row : file.operators_in_steps) {
                if (row.device_events > 0) {
                    add_work(totals[row.name],
                             {.calls_in_steps = calls(row), .in_steps_ns = row.own_ns});
                }
            }
        }
        return with_step_times(greatest_work(std::move(totals)), &file_profile::operator_times);
    }

    [[nodiscard]] std::vector<work_total> categories() const {
        std::map<std::string, work_total> totals;
        auto const total_of = [&](category_time const& row) -> work_total& {
            return totals[std::string{enum_name(row.category).value_or("")}];
        };
        for (std::size_t i = 0; i < files_->size(); ++i) {
            for (auto const& row : summary_->ranks[i].categories) {
                add_work(total_of(row), {.calls = row.count, .total_ns = row.total_ns});
            }
            for (auto const& row : (*files_)[i].categories_in_steps) {
                add_work(total_of(row), {.calls_in_steps = row.count, .in_steps_ns = row.total_ns});
            }
        }
        return greatest_work(std::move(totals));
    }

private:
    /// Empty if a file has time for the row that it did not keep by step.
    [[nodiscard]] std::vector<nanoseconds> step_times_of(work_total const& row,
                                                         work_by_step file_profile::*table) const {
        std::vector<nanoseconds> times(places_->size());
        std::vector<std::int64_t> devices(times.size());
        nanoseconds total = 0;
        for (std::size_t file = 0; file < files_->size(); ++file) {
            auto const& rank = summary_->ranks[file];
            auto const& [numbers, by_name] = (*files_)[file].*table;
            auto const own = by_name.find(row.name);
            for (std::size_t i = 0; i < numbers.size(); ++i) {
                if (auto const place = places_->find({rank.capture, numbers[i]});
                    place != places_->end()) {
                    auto const time = own == by_name.end() ? 0 : own->second[i];
                    times[place->second] = saturating_add(times[place->second], time);
                    devices[place->second] += std::ssize(rank.devices);
                    total = saturating_add(total, time);
                }
            }
        }
        for (std::size_t i = 0; i < times.size(); ++i) {
            times[i] /= std::max<std::int64_t>(devices[i], 1);
        }
        return total > 0 && total >= row.in_steps_ns ? times : std::vector<nanoseconds>{};
    }

    [[nodiscard]] std::vector<work_total> with_step_times(std::vector<work_total> rows,
                                                          work_by_step file_profile::*table) const {
        auto const most_rows = most_step_figures / std::max<std::size_t>(places_->size(), 1);
        for (std::size_t i = 0; i < std::min(rows.size(), most_rows); ++i) {
            rows[i].by_step_ns = step_times_of(rows[i], table);
        }
        return rows;
    }

    trace_summary const* summary_;
    std::vector<file_profile> const* files_;
    step_places const* places_;
};

} // namespace runlens::detail

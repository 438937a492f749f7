#pragma once

// Reduces the traces of all ranks and captures to a `run_profile`.

#include <runlens/analysis/detail/gap_causes.hpp>
#include <runlens/analysis/detail/mean_parts.hpp>
#include <runlens/analysis/detail/with_shares.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/run/detail/hardware.hpp>
#include <runlens/run/record/detail/file_profile.hpp>
#include <runlens/run/record/detail/work_tables.hpp>
#include <runlens/run/record/run_profile.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens::detail {

inline std::optional<nanoseconds> mean_if_any(mean_time const& mean) {
    return mean.count() > 0 ? std::optional{mean.value()} : std::nullopt;
}

class profile_builder {
public:
    /// `files` follow `summary.ranks`. Both must outlive the builder.
    profile_builder(trace_summary const& summary, std::vector<file_profile> const& files)
        : summary_{&summary}, files_{&files} {}

    run_profile build() && {
        constexpr std::size_t most_collectives = 100;
        profile_ = {.world_size = summary_->world_size,
                    .findings = summary_->findings,
                    .caveats = summary_->caveats,
                    .straggler = summary_->straggler,
                    .steps = summary_->steps,
                    .collectives = summary_->collectives};
        std::stable_sort(profile_.collectives.begin(), profile_.collectives.end(),
                         [](auto const& a, auto const& b) { return a.total_ns > b.total_ns; });
        profile_.collectives.resize(std::min(profile_.collectives.size(), most_collectives));
        add_devices();
        add_step_facts();
        add_ranks();
        profile_.kernels = join_work(*summary_, *files_, &file_profile::kernels);
        profile_.operators = join_work(*summary_, *files_, &file_profile::operators);
        profile_.categories = join_work(*summary_, *files_, &file_profile::categories);
        profile_.host_ranges = join_work(*summary_, *files_, &file_profile::host_ranges);
        profile_.tflops = summary_->utilization.value_or(step_utilization{}).tflops;
        profile_.peak_share = summary_->utilization.value_or(step_utilization{}).peak_share;
        profile_.workload = files_->front().workload;
        profile_.unprofiled_step_ns = unprofiled_step_of(*summary_);
        add_host_phases();
        add_idle();
        add_timeline();
        return std::move(profile_);
    }

private:
    struct span_means {
        mean_time span;
        mean_parts parts;
        mean_time wait;
        mean_time host;

        void add(device_breakdown const& device) {
            span.add(device.span_ns);
            parts.add(
                {device.compute_ns, device.exposed_communication_ns, device.exposed_memory_ns});
        }
    };

    template <class Visit>
    void for_each_file(Visit visit) const {
        for (std::size_t i = 0; i < files_->size(); ++i) {
            visit(summary_->ranks[i], (*files_)[i]);
        }
    }

    void add_devices() {
        span_means all;
        nanoseconds edge_gaps = 0;
        std::set<std::pair<std::int64_t, std::int64_t>> counted_devices;
        for_each_file([&](rank_summary const& rank, file_profile const& file) {
            profile_.simulated = profile_.simulated || rank.simulated;
            profile_.lost_device_events += rank.devices.empty() ? 0 : file.lost_launches_in_steps;
            profile_.device_steps +=
                std::ssize(rank.devices) *
                std::ranges::count(rank.steps, false, &step_breakdown::cut_short);
            for (auto const& sink : rank.time_sinks) {
                edge_gaps =
                    saturating_add(edge_gaps, sink.kind == sink_kind::edge_gap ? sink.time_ns : 0);
            }
            for (auto const& peak : file.memory) {
                profile_.peak_memory_bytes =
                    std::max(profile_.peak_memory_bytes.value_or(0), peak.allocated_bytes);
            }
            for (auto const& device : rank.devices) {
                profile_.device_events += device.events;
                all.add(device);
            }
            for (auto const& device : rank.hardware) {
                if (counted_devices.emplace(rank.rank, device.id).second) {
                    count_model(profile_.hardware, device);
                }
            }
        });
        profile_.device_captures = all.span.count();
        profile_.edge_gap_ns = edge_gaps / std::max<std::int64_t>(all.span.count(), 1);
        profile_.span_ns = mean_if_any(all.span);
        profile_.parts = all.parts.within(all.span.value());
    }

    void add_step_facts() {
        mean_time between;
        for (auto const& rank : summary_->ranks) {
            profile_.steps_from = profile_.steps_from ? profile_.steps_from : rank.steps_from;
            if (rank.steps.size() > 1) {
                between.add(rank.between_steps_ns / (std::ssize(rank.steps) - 1));
            }
        }
        profile_.between_steps_ns = mean_if_any(between);
    }

    void add_host_phases() {
        std::map<training_phase, host_phase_time> phases;
        for_each_file([&](rank_summary const& rank, file_profile const& file) {
            if (rank.host_ranges) {
                ++profile_.host_captures;
                profile_.host_steps +=
                    std::ranges::count(rank.steps, false, &step_breakdown::cut_short);
            }
            for (auto const& [phase, time] : file.host_phases) {
                phases[phase] = {phase, saturating_add(phases[phase].total_ns, time)};
            }
        });
        profile_.host_phases = with_shares(std::move(phases), &host_phase_time::total_ns);
    }

    static std::optional<step_cell> cell_of(span_means const& means) {
        auto const parts = means.parts.within(means.span.value());
        if (!parts) {
            return std::nullopt;
        }
        return step_cell{
            means.host.value(),       parts->compute_ns,       parts->exposed_communication_ns,
            parts->exposed_memory_ns, mean_if_any(means.wait), means.span.value()};
    }

    void add_ranks() {
        constexpr std::size_t most_cells = 32'768; // About 1.5 MB of JSON.
        std::map<std::int64_t, std::vector<std::size_t>> files_by_rank;
        for (std::size_t i = 0; i < files_->size(); ++i) {
            files_by_rank[summary_->ranks[i].rank].push_back(i);
        }
        constexpr std::size_t most_cells_of_a_rank = 512;
        auto const most_columns =
            std::clamp<std::size_t>(most_cells / files_by_rank.size(), 1, most_cells_of_a_rank);
        auto const width =
            std::max<std::size_t>((profile_.steps.size() + most_columns - 1) / most_columns, 1);
        profile_.steps_per_cell = static_cast<std::int64_t>(width);
        for (auto const& [rank, indices] : files_by_rank) {
            span_means whole;
            std::vector<span_means> cells((profile_.steps.size() + width - 1) / width);
            for (auto const i : indices) {
                auto const& file = summary_->ranks[i];
                std::for_each(file.devices.begin(), file.devices.end(),
                              [&](auto const& device) { whole.add(device); });
                if (file.collective_wait_ns) {
                    whole.wait.add(*file.collective_wait_ns);
                }
                for (auto const& step : file.steps) {
                    auto& cell =
                        cells[place_of_step(*summary_, {file.capture, step.step}).value() / width];
                    cell.span.add(step.time_ns);
                    cell.host.add(step.host_ns);
                    cell.parts.add(mean_device_in(file, step).value_or(time_parts{}));
                    if (step.collective_wait_ns) {
                        cell.wait.add(*step.collective_wait_ns);
                    }
                }
            }
            auto& row = profile_.ranks.emplace_back(
                rank_profile{rank, mean_if_any(whole.span), whole.parts.within(whole.span.value()),
                             mean_if_any(whole.wait)});
            for (auto const& cell : cells) {
                row.cells.push_back(cell_of(cell));
            }
        }
    }

    void add_idle() {
        constexpr std::size_t most = 100;
        std::map<std::tuple<idle_cause, idle_class, std::string>, idle_total> totals;
        auto const add = [&](auto const& row, std::string const& name) {
            auto& total = totals[{row.cause, row.type, name}];
            total = {row.type, row.cause, saturating_add(total.idle_ns, row.idle_ns), name};
        };
        for (auto const& file : *files_) {
            for (auto const& entry : file.idle) {
                add(entry, entry.name);
            }
        }
        auto const all = ranked_values(std::exchange(totals, {}), &idle_total::idle_ns);
        for (std::size_t i = 0; i < all.size(); ++i) {
            add(all[i], i < most || all[i].name.empty() ? all[i].name : "(others)");
        }
        profile_.idle = ranked_values(std::move(totals), &idle_total::idle_ns);
    }

    void add_timeline() {
        std::optional<std::tuple<bool, bool>> best;
        for_each_file([&](rank_summary const& rank, file_profile const& file) {
            auto const& late = summary_->straggler;
            std::tuple const merit{late.rank == rank.rank && late.capture == rank.capture,
                                   !rank.devices.empty()};
            if (merit > best) {
                best = merit;
                profile_.timeline_rank = rank.rank;
                profile_.timeline = file.timeline;
            }
        });
    }

    trace_summary const* summary_;
    std::vector<file_profile> const* files_;
    run_profile profile_;
};

} // namespace runlens::detail

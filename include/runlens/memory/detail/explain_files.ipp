#pragma once

#include <runlens/core/diagnostic_code.hpp>
#include <runlens/discover/detail/files_of_content.hpp>
#include <runlens/discover/detail/lost_files.hpp>
#include <runlens/job/rank.hpp>
#include <runlens/memory/detail/explain_files.hpp>
#include <runlens/memory/detail/failure.hpp>
#include <runlens/memory/detail/leaks.hpp>
#include <runlens/memory/detail/levels.hpp>
#include <runlens/memory/detail/predict_memory.hpp>
#include <runlens/memory/detail/read_snapshot.hpp>

#include <algorithm>
#include <iterator>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

inline device_memory explain_device(memory_history const& history, memory_options options) {
    auto const levels = measure_levels(history);
    device_memory result{.device = history.recorded.device,
                         .peak_allocated_bytes = levels.peak_allocated,
                         .peak_reserved_bytes = levels.peak_reserved,
                         .allocations = std::ranges::count(
                             history.recorded.events, memory_action::alloc, &memory_event::action),
                         .holders = holders_after(history, levels.events_to_peak),
                         .peak = moment_after(history, levels.events_to_peak),
                         .steps = std::ssize(history.passes.step_ends),
                         .has_stacks = history.passes.has_stacks,
                         .older_bytes = levels.first_allocated,
                         .timeline = levels.samples};
    result.kinds = kinds_of(result.holders);
    judge_growth(result, history);
    result.failure = explain_failure(history, result.leaks);
    result.out_of_memory = result.failure.has_value();
    std::optional<std::int64_t> failed_with;
    if (auto const& failure = result.failure;
        failure && !failure->went_on && failure->cause != failure_cause::growth) {
        failed_with = std::max(result.peak_reserved_bytes,
                               failure->moment.reserved_bytes + usable_on_device(*failure));
        options.fit_bytes = options.fit_bytes.value_or(*failed_with);
    }
    if (!options.changes.empty() || options.fit_bytes) {
        result.prediction = predict_memory(history, options, failed_with);
    }
    return result;
}

RUNLENS_INLINE std::vector<device_memory> explain_snapshot(read_window& bytes,
                                                           std::string const& name,
                                                           memory_options const& options,
                                                           std::vector<diagnostic>& diagnostics) {
    auto const snapshot = read_snapshot(bytes, name, options.limits);
    std::vector<device_memory> devices;
    for (auto const& device : snapshot.devices) {
        auto const history = history_of(snapshot, device);
        if (history.contradictions > 0) {
            diagnostics.push_back(
                {diagnostic_code::snapshot_inconsistent,
                 located({name}, "a block is allocated and never freed, yet is gone at the end or "
                                 "allocated again; some events were not recorded"),
                 history.contradictions});
        }
        devices.push_back(explain_device(history, options));
        devices.back().file = name;
    }
    return devices;
}

inline void check_memory_options(memory_options const& options) {
    std::set<memory_change_kind> seen;
    for (auto const& change : options.changes) {
        if (!seen.insert(parse_memory_change(to_string(change)).kind).second) {
            throw error{error_code::invalid_argument,
                        "'" + to_string(change) + "' repeats a change; give each kind once"};
        }
    }
    if (options.fit_bytes.value_or(1) <= 0 || options.batch_size.value_or(1) <= 0) {
        throw error{error_code::invalid_argument, "the memory and the batch must be above 0"};
    }
}

RUNLENS_INLINE std::vector<device_memory>
explain_snapshots(run_folder& folder, file_search const& search, memory_options const& options) {
    check_memory_options(options);
    struct explained_file {
        std::vector<device_memory> devices{};
        std::vector<diagnostic> diagnostics{};
    };
    auto files = read_files_of(
        folder, {file_content::snapshot, "a memory snapshot", search, options.threads},
        [&](run_file const& file, read_window& bytes) {
            explained_file one;
            one.devices =
                explain_snapshot(bytes, file_at(file.path).name, options, one.diagnostics);
            for (auto& device : one.devices) {
                device.rank = rank_in_path(file.path);
            }
            return one;
        });
    note_lost_snapshots(folder);
    std::vector<device_memory> devices;
    for (auto& file : files) {
        std::ranges::move(file.devices, std::back_inserter(devices));
        std::ranges::move(file.diagnostics, std::back_inserter(folder.diagnostics));
    }
    std::ranges::stable_sort(devices, {}, &device_memory::rank);
    return devices;
}

} // namespace runlens::detail

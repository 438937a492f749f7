#pragma once

#include <runlens/config/parallel_layout.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/device/device_registry.hpp>
#include <runlens/discover/detail/find_files.hpp>
#include <runlens/discover/detail/own_marks.hpp>
#include <runlens/discover/detail/run_folder.hpp>
#include <runlens/job/collectives/collective_results.hpp>
#include <runlens/job/job_options.hpp>
#include <runlens/job/locate_stragglers.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/run/record/detail/as_stored.hpp>
#include <runlens/run/record/detail/assemble_record.hpp>
#include <runlens/run/record/detail/contradictions.hpp>
#include <runlens/run/record/detail/logged_settings.hpp>
#include <runlens/run/record/detail/metric_joiner.hpp>
#include <runlens/run/record/detail/read_dumps.hpp>
#include <runlens/run/record/detail/read_logs.hpp>
#include <runlens/run/record/detail/read_profile.hpp>
#include <runlens/run/record/detail/read_settings.hpp>
#include <runlens/run/record/detail/record_wording.hpp>
#include <runlens/run/record/detail/run_files.hpp>
#include <runlens/run/record/run_profile.hpp>
#include <runlens/run/record_file.hpp>
#include <runlens/trace/detail/decoded_traces.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

static_assert(record_mark == run_record_kind);

/// Keeps the first few of each code, and counts the rest with the last of those.
inline std::vector<diagnostic> fold_diagnostics(std::vector<diagnostic> const& all) {
    constexpr std::size_t most_of_a_code = 20;
    std::map<std::string, std::vector<std::size_t>> places;
    std::vector<diagnostic> kept;
    for (auto const& found : all) {
        if (auto& earlier = places[found.code]; earlier.size() < most_of_a_code) {
            earlier.push_back(kept.size());
            kept.push_back(found);
        } else {
            kept[earlier.back()].count = saturating_add(kept[earlier.back()].count, found.count);
        }
    }
    return kept;
}

/// A table or a layout for another world would put the straggler in the wrong place, and is not
/// used. The record must have a profile.
inline void place_stragglers(run_record& record, trace_summary summary,
                             std::optional<device_registry> const& registry) {
    auto const covers_all = [&](std::optional<std::int64_t> size) {
        return size == record.world_size && summary.ranks.back().rank < size;
    };
    if (registry && covers_all(record.rank_table.value().devices) &&
        registry->diagnostics().empty()) {
        locate_stragglers(summary, *registry);
    }
    if (record.layout && has_every_degree(*record.layout) &&
        covers_all(record.layout->world_size)) {
        locate_stragglers(summary, *record.layout);
    }
    record.profile.value().straggler = summary.straggler;
}

inline bool has_any_part(run_folder const& folder) {
    return std::ranges::any_of(
        folder.files, [](auto const& file) { return role_of(file) != file_role::skipped; });
}

RUNLENS_INLINE run_record assemble_record(std::filesystem::path const& path,
                                          record_options const& options, log_decoders decoders,
                                          config_parser parse, timeline_sources* timeline) {
    file_search const search{decoders.decode, options.job.read.limits,
                             own_formats_of(options.job.readers)};
    run_reading run{options, decoders, parse, find_run_files(path, search), {}, timeline};
    settle_other_files(run.folder);
    auto const saved = run.folder.holding(file_content::record);
    if (saved.size() == 1 && !has_any_part(run.folder)) {
        return read_record(load_document(run, *saved.front()));
    }
    for (auto* const file : saved) {
        file->skipped = record_words::saved_record;
    }

    metric_joiner metrics{run.folder.diagnostics};
    auto const registry = read_settings(run);
    read_logs(run, metrics);
    auto summary = read_profile(run, metrics, path);
    settle_world(run.record);
    read_hang(run, registry, std::nullopt); // First, as it knows a cut dump by its name.
    read_memory(run);
    if (!has_any_part(run.folder)) {
        throw error{error_code::wrong_format,
                    record_words::nothing_found(run.folder.diagnostics),
                    {.file = path.string()}};
    }

    auto& record = run.record;
    record.source = path.string();
    record.files = group_files(run.folder);
    record.metrics = metrics.finish();
    record.dimensions = logged_settings(metrics.dimensions, run.bounds());
    check_hardware(record);
    note_cut_steps(record);
    if (summary && timeline != nullptr) {
        timeline->summary = *summary;
    }
    if (summary) {
        place_stragglers(record, std::move(*summary), registry);
    }
    // The contradictions stay first, as they matter most.
    record.diagnostics.insert(record.diagnostics.end(), run.folder.diagnostics.begin(),
                              run.folder.diagnostics.end());
    record.diagnostics = fold_diagnostics(record.diagnostics);
    return as_stored(std::move(record), run.bounds());
}

} // namespace runlens::detail

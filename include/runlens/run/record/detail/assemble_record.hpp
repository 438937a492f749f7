#pragma once

// Reads each part of a run, holds the parts against each other, and joins them into a record.

#include <runlens/format/from_value.hpp>
#include <runlens/job/locate_stragglers.hpp>
#include <runlens/run/record/detail/contradictions.hpp>
#include <runlens/run/record/detail/logged_settings.hpp>
#include <runlens/run/record/detail/read_logs.hpp>
#include <runlens/run/record/detail/read_profile.hpp>
#include <runlens/run/record/detail/read_settings.hpp>
#include <runlens/run/record_file.hpp>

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

inline bool has_every_degree(parallel_layout const& layout) {
    return layout.dp && layout.tp && layout.pp && layout.cp && layout.ep;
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

/// The record as it would be after saving and loading, so that a saved one stands in for it
/// exactly.
inline run_record as_stored(run_record record, limits bounds) {
    constexpr std::size_t levels_around_config = 2;
    bounds.nesting_depth += levels_around_config;
    json_value_parser parser{bounds};
    auto const parsed = [&](std::string const& text) {
        boost::system::error_code failure;
        auto value = parser.parse(text, failure);
        if (failure) {
            throw_past_limit("nesting_depth", bounds.nesting_depth, {.file = record.source});
        }
        return value;
    };
    // There may be many metrics, and saving changes only text that is not UTF-8.
    auto metrics = std::exchange(record.metrics, {});
    for (auto& metric : metrics) {
        metric.name = parsed(to_json(metric.name)).as_string();
        if (metric.left_out) {
            metric.left_out = parsed(to_json(*metric.left_out)).as_string();
        }
    }
    auto stored = from_value<run_record>(parsed(record_json(record)));
    stored.metrics = std::move(metrics);
    return stored;
}

inline bool has_any_part(run_folder const& folder) {
    return std::ranges::any_of(
        folder.files, [](auto const& file) { return role_of(file) != file_role::skipped; });
}

inline run_record assemble_record(std::filesystem::path const& path, record_options const& options,
                                  log_decoders decoders, config_parser parse,
                                  timeline_sources* timeline = nullptr) {
    run_reading run{options, decoders,
                    parse,   find_run_files(path, decoders.decode, options.job.readers),
                    {},      timeline};
    auto const saved = run.folder.holding({file_content::record});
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
    settle_world(record);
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

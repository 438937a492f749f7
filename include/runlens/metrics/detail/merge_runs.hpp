#pragma once

// Joins what several sources say of one run.

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/metrics/detail/same_values.hpp>
#include <runlens/metrics/detail/tag_filter.hpp>
#include <runlens/metrics/metrics_result.hpp>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// Of two entries under one name.
enum class better_entry { earlier, later, neither };

inline better_entry better_of(std::string const& earlier, std::string const& later) {
    return earlier == later ? better_entry::later : better_entry::neither;
}

inline better_entry better_of(std::vector<metric_point> const& earlier,
                              std::vector<metric_point> const& later) {
    if (earlier.size() != later.size()) {
        return better_entry::neither;
    }
    if (agree_in_order(earlier, later) || could_be_copy(earlier, digits_of(earlier), later)) {
        return better_entry::later;
    }
    return could_be_copy(later, digits_of(later), earlier) ? better_entry::earlier
                                                           : better_entry::neither;
}

inline better_entry better_of(double earlier, double later) {
    return better_of(std::vector{metric_point{0, earlier}}, std::vector{metric_point{0, later}});
}

/// Where both have a name with different values, the later is kept as `name@its file`.
inline void merge_run(metric_run& into, metric_run more, std::vector<diagnostic>& diagnostics) {
    auto const origin = more.sources.empty() ? "" : more.sources.front().location;
    auto const merge_entries = [&](auto& target, auto& entries, bool report) {
        for (auto& [name, value] : entries) {
            auto const better_under = [&, &later = value](std::string const& key) {
                return target.contains(key) ? better_of(target[key], later) : better_entry::later;
            };
            auto free_name = name;
            for (int copy = 1; better_under(free_name) == better_entry::neither; ++copy) {
                free_name = name + '@' + std::filesystem::path{origin}.filename().string() +
                            (copy > 1 ? '#' + std::to_string(copy) : "");
            }
            if (report && free_name != name) {
                diagnostics.push_back(
                    {diagnostic_code::name_clash, origin + ": another source has a different " +
                                                      name + "; this one is kept as " + free_name});
            }
            if (better_under(free_name) == better_entry::later) {
                target[free_name] = std::move(value);
            }
        }
    };
    merge_entries(into.metrics, more.metrics, true);
    merge_entries(into.dimensions, more.dimensions, true);
    merge_entries(into.series, more.series, false);
    into.left_out.merge(more.left_out);
    into.sources.insert(into.sources.end(), more.sources.begin(), more.sources.end());
}

/// Filters apply to the final names, so this comes after all merging.
inline void keep_admitted(metric_run& run, tag_filter const& filter) {
    auto const is_refused = [&](auto const& entry) { return !filter.admits(entry.first); };
    std::erase_if(run.metrics, is_refused);
    std::erase_if(run.dimensions, is_refused);
    std::erase_if(run.series, is_refused);
    std::erase_if(run.left_out, is_refused);
}

} // namespace runlens::detail

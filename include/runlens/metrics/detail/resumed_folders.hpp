#pragma once

// Many trainers log each start of a run into a new folder. This makes one run of them.

#include <runlens/core/diagnostic.hpp>
#include <runlens/discover/detail/log_places.hpp>
#include <runlens/io/detail/natural_order.hpp>
#include <runlens/metrics/detail/merge_runs.hpp>
#include <runlens/metrics/detail/resumed_logs.hpp>
#include <runlens/metrics/detail/tag_filter.hpp>
#include <runlens/metrics/metrics_result.hpp>

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// What the logs of one folder give.
struct read_folder {
    std::vector<metric_run> runs{};
    std::vector<diagnostic> diagnostics{};
    bool is_whole = true; ///< False after a glance at files that are longer than their heads.
};

enum class extent { heads, whole };

using folder_reader = std::function<read_folder(std::string const& folder, extent,
                                                metrics_options const&, tag_filter const&)>;

/// Whether the heads show that `later` does not go on from `first`: they share a series, and none
/// begins later in it. A lone point may be a setting, which every start logs at step 0.
inline bool begins_afresh(read_folder const& first, read_folder const& later) {
    if (first.runs.size() != 1 || later.runs.size() != 1) {
        return false;
    }
    bool shares_a_series = false;
    for (auto const& [name, points] : later.runs.front().series) {
        auto const& all = first.runs.front().series;
        if (auto const earlier = all.find(name);
            earlier != all.end() && earlier->second.size() > 1 && points.size() > 1) {
            if (points.front().step > earlier->second.front().step) {
                return false;
            }
            shares_a_series = true;
        }
    }
    return shares_a_series;
}

/// Works out the figures that were asked for, from runs that were read `with_every_point` and
/// unfiltered. With `are_one`, the runs are the starts of one.
inline read_folder as_asked(read_folder whole, bool are_one, metrics_options const& options,
                            tag_filter const& filter) {
    if (!are_one && !options.warmup_steps && filter.admits_all()) {
        for (auto& run : whole.runs) {
            std::erase_if(run.series, [&](auto const&) { return !options.keep_series; });
        }
        return whole;
    }
    read_folder asked;
    add_all_but_figures(asked.diagnostics, whole.diagnostics);
    std::vector<std::vector<metric_run>> logs;
    for (auto& run : whole.runs) {
        (are_one && !logs.empty() ? logs.back() : logs.emplace_back()).push_back(std::move(run));
    }
    for (auto& log : logs) {
        asked.runs.push_back(join_files(std::move(log), options, filter, asked.diagnostics));
        keep_admitted(asked.runs.back(), filter);
    }
    return asked;
}

/// Folders with what a glance at each gave, in the order of their starts.
using glanced_folders = std::vector<std::pair<std::string, read_folder>>;

/// The first folder of a resumed run gets the whole run, and the others get nothing. Only the
/// points of one run are held at a time.
inline void read_starts(glanced_folders starts, metrics_options const& options,
                        tag_filter const& filter, folder_reader const& read,
                        std::map<std::string, read_folder>& results) {
    read_folder* open = nullptr; // The run that a later folder may resume.
    auto const close = [&] {
        if (open != nullptr) {
            bool const was_resumed = open->runs.size() > 1;
            *open = as_asked(std::move(*open), was_resumed, options, filter);
        }
    };
    for (auto& [path, glance] : starts) {
        auto folder = glance.is_whole ? std::move(glance)
                                      : read(path, extent::whole, with_every_point(options), {});
        bool const is_one_log = folder.runs.size() == 1 && folder.runs.front().first_step;
        if (is_one_log &&
            (open == nullptr || folder.runs.front().first_step <= open->runs.front().first_step)) {
            close();
            open = &(results[path] = std::move(folder));
        } else if (is_one_log && resumes(open->runs, folder.runs.front())) {
            open->runs.push_back(std::move(folder.runs.front()));
            std::ranges::move(folder.diagnostics, std::back_inserter(open->diagnostics));
        } else {
            results[path] = as_asked(std::move(folder), false, options, filter);
        }
    }
    close();
}

/// Only folders whose names differ in nothing but numbers and dates can be starts of one run. Their
/// heads tell which of them need their points kept, so that no log is read through twice.
inline std::map<std::string, read_folder> read_folders(std::vector<std::string> const& paths,
                                                       metrics_options const& options,
                                                       tag_filter const& filter,
                                                       folder_reader const& read) {
    std::map<log_key, std::set<std::string, natural_order>> by_key;
    for (auto const& path : paths) {
        by_key[log_key_of(path)].insert(path);
    }
    std::map<std::string, read_folder> results;
    for (auto const& [key, alike] : by_key) {
        std::vector<glanced_folders> chains;
        for (auto const& path : alike) {
            auto glance = alike.size() == 1
                              ? read_folder{.is_whole = false}
                              : read(path, extent::heads, with_every_point(options), {});
            if (chains.empty() || begins_afresh(chains.back().front().second, glance)) {
                chains.emplace_back();
            }
            chains.back().emplace_back(path, std::move(glance));
        }
        for (auto& chain : chains) {
            if (auto const& [path, glance] = chain.front(); chain.size() == 1 && !glance.is_whole) {
                results[path] = read(path, extent::whole, options, filter);
            } else {
                read_starts(std::move(chain), options, filter, read, results);
            }
        }
    }
    return results;
}

} // namespace runlens::detail

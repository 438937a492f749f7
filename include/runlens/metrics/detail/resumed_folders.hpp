#pragma once

// Many trainers log each start of a run into a new folder. This makes one run of them.

#include <runlens/core/diagnostic.hpp>
#include <runlens/io/detail/natural_order.hpp>
#include <runlens/metrics/detail/merge_runs.hpp>
#include <runlens/metrics/detail/resumed_logs.hpp>
#include <runlens/metrics/detail/tag_filter.hpp>
#include <runlens/metrics/metrics_result.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

struct read_folder {
    std::string path{};
    std::vector<std::string> files{};
    std::vector<metric_run> runs{};
    std::vector<diagnostic> diagnostics{};
};

/// The folders that may each resume the one before. Few do, so only those need be read again.
inline std::vector<std::vector<read_folder*>>
later_starts_among(std::vector<read_folder>& folders) {
    std::map<log_key, std::vector<read_folder*>> alike;
    for (auto& folder : folders) {
        if (folder.runs.size() == 1 && folder.runs.front().first_step) {
            alike[log_key_of(folder.path)].push_back(&folder);
        }
    }
    std::vector<std::vector<read_folder*>> chains;
    for (auto& [key, group] : alike) {
        std::ranges::sort(group, natural_order{}, &read_folder::path);
        for (auto* const folder : group) {
            if (folder == group.front() ||
                folder->runs.front().first_step <= chains.back().front()->runs.front().first_step) {
                chains.emplace_back();
            }
            chains.back().push_back(folder);
        }
    }
    std::erase_if(chains, [](auto const& chain) { return chain.size() == 1; });
    return chains;
}

/// The first folder of a resumed run gets the whole run, and the others lose theirs.
inline void join_resumed_folders(std::vector<read_folder>& folders, metrics_options const& options,
                                 tag_filter const& filter,
                                 std::function<metric_run(read_folder const&)> const& read_whole) {
    for (auto const& chain : later_starts_among(folders)) {
        auto& first = *chain.front();
        std::vector<metric_run> starts{read_whole(first)};
        std::vector<diagnostic> diagnostics;
        add_all_but_figures(diagnostics, first.diagnostics);
        for (std::size_t i = 1; i < chain.size(); ++i) {
            if (auto start = read_whole(*chain[i]); resumes(starts, start)) {
                starts.push_back(std::move(start));
                add_all_but_figures(diagnostics, std::exchange(*chain[i], {}).diagnostics);
            }
        }
        if (starts.size() > 1) {
            first.runs = {join_files(std::move(starts), options, filter, diagnostics)};
            keep_admitted(first.runs.front(), filter);
            first.diagnostics = std::move(diagnostics);
        }
    }
}

} // namespace runlens::detail

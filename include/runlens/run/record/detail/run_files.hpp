#pragma once

// Says in the record what became of each of a run's files.

#include <runlens/discover/detail/run_folder.hpp>
#include <runlens/run/record/run_record.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// A file that was named is read as a trace if it is nothing else, so that a reader says what is
/// wrong with it. In a folder such a file is skipped.
inline void settle_other_files(run_folder& folder) {
    for (auto* const file : folder.holding(file_content::none)) {
        if (folder.is_one_file) {
            file->identity = {file->kind(), file_content::trace};
        } else {
            file->skipped = no_part_of_a_run;
        }
    }
}

inline file_role role_of(run_file const& file) {
    switch (file.skipped ? file_content::none : file.content()) {
    case file_content::description:
        return file_role::description;
    case file_content::config:
        return file_role::config;
    case file_content::rank_table:
        return file_role::rank_table;
    case file_content::log:
        return file_role::metrics;
    case file_content::trace:
        return file_role::trace;
    case file_content::snapshot:
        return file_role::snapshot;
    case file_content::dump:
        return file_role::dump;
    default:
        return file_role::skipped;
    }
}

inline std::vector<file_group> group_files(run_folder const& folder) {
    constexpr std::size_t most_named = 20;
    std::map<std::pair<file_role, std::optional<std::string>>, file_group> groups;
    for (auto const& file : folder.files) {
        auto const role = role_of(file);
        auto& group =
            groups.try_emplace({role, file.skipped}, file_group{role, file.skipped}).first->second;
        if (++group.count <= std::int64_t{most_named}) {
            group.paths.push_back(file.relative.string());
        }
    }
    std::vector<file_group> list;
    for (auto& entry : groups) {
        list.push_back(std::move(entry.second));
    }
    return list;
}

} // namespace runlens::detail

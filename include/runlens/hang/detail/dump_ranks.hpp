#pragma once

// A dump does not hold its rank, so that comes from its path.

#include <runlens/discover/detail/run_folder.hpp>
#include <runlens/hang/detail/dump.hpp>
#include <runlens/io/detail/natural_order.hpp>
#include <runlens/job/rank.hpp>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

struct dump_in_file {
    rank_dump dump{};
    run_file* file = nullptr;
};

/// PyTorch puts the rank after any prefix, and a launcher may add a suffix such as `.json`.
inline std::optional<std::int64_t> number_ending_name(std::filesystem::path const& file) {
    auto const name = file.filename().string();
    auto const end = name.find_last_of("0123456789");
    return end == std::string::npos ? std::nullopt : trailing_integer(name.substr(0, end + 1));
}

/// The way of reading paths that tells the most files apart.
inline auto choose_rank_reader(std::vector<dump_in_file> const& dumps) {
    auto const count_ranks = [&](auto rank_of) {
        std::set<std::optional<std::int64_t>> ranks{std::nullopt};
        for (auto const& one : dumps) {
            ranks.insert(rank_of(one.file->path));
        }
        return ranks.size();
    };
    return count_ranks(rank_in_path) >= count_ranks(number_ending_name) ? rank_in_path
                                                                        : number_ending_name;
}

/// A rank that was killed as it wrote may leave a file that shows no sign of being a dump.
inline void note_unreadable_dumps(std::vector<dump_in_file> const& dumps, run_folder& folder) {
    std::set<std::string> families;
    for (auto const& one : dumps) {
        families.insert(without_digits(one.file->path));
    }
    for (auto& file : folder.files) {
        if (!file.is_left_out && file.skipped != of_another_run &&
            file.content() == file_content::none && families.contains(without_digits(file.path))) {
            auto const reason = why_not(file.kind(), "a dump");
            folder.skip_unusable(file, {located({file.path.string()}, reason), reason});
        }
    }
}

/// By rank. Of several dumps of one rank the latest is kept, and of twins the one with stacks.
inline std::vector<rank_dump> one_dump_for_each_rank(std::vector<dump_in_file> dumps,
                                                     run_folder& folder) {
    note_unreadable_dumps(dumps, folder);
    auto const rank_of = choose_rank_reader(dumps);
    std::ranges::stable_sort(dumps, std::greater{}, [](dump_in_file const& one) {
        return std::pair{one.dump.last_time_ns, one.dump.has_stacks};
    });
    std::map<std::int64_t, dump_in_file*> by_rank;
    for (auto& one : dumps) {
        auto const rank = rank_of(one.file->path).value_or(most_dumped_ranks);
        auto const name = one.file->path.string();
        if (rank >= most_dumped_ranks) {
            std::string const reason = "its name has no rank; name it as in dump_rank_3";
            folder.skip_unusable(*one.file, {located({name}, reason), reason});
        } else if (auto const [kept, is_new] = by_rank.emplace(rank, &one); !is_new) {
            one.file->skipped = kept->second->file->relative.string() + " is used in its place";
            if (kept->second->dump.last_time_ns != one.dump.last_time_ns) {
                folder.diagnostics.push_back(
                    {"dump_repeated", located({name}, "the later " + *one.file->skipped)});
            }
        }
    }
    std::vector<rank_dump> kept;
    for (auto const& [rank, one] : by_rank) {
        kept.push_back(std::move(one->dump));
        kept.back().rank = rank;
    }
    return kept;
}

} // namespace runlens::detail

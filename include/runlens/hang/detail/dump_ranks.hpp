#pragma once

// A dump does not hold its rank, so that comes from its path.

#include <runlens/core/diagnostic_code.hpp>
#include <runlens/discover/detail/run_folder.hpp>
#include <runlens/hang/detail/dump.hpp>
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

/// The number in a file's name that has `later` numbers after it. PyTorch puts the rank last.
inline std::optional<std::int64_t> number_in_name(std::filesystem::path const& file, int later) {
    constexpr char const* digits = "0123456789";
    auto name = file.filename().string();
    name.resize(name.find_last_of(digits) + 1);
    for (; later > 0; --later) {
        name.resize(name.find_last_not_of(digits) + 1);
        name.resize(name.find_last_of(digits) + 1);
    }
    return trailing_integer(name);
}

using rank_reader = std::function<std::optional<std::int64_t>(std::filesystem::path const&)>;

/// The first of the ways of reading paths that tell the most files apart.
inline rank_reader choose_rank_reader(std::vector<dump_in_file> const& dumps) {
    std::vector<rank_reader> readers{rank_in_path};
    for (int later = 0; later < 3; ++later) {
        readers.emplace_back([later](auto const& file) { return number_in_name(file, later); });
    }
    return std::ranges::max(readers, {}, [&](rank_reader const& rank_of) {
        std::set<std::optional<std::int64_t>> ranks{std::nullopt};
        for (auto const& one : dumps) {
            ranks.insert(rank_of(one.file->path));
        }
        return ranks.size();
    });
}

struct ranked_dumps {
    std::vector<rank_dump> dumps{};
    rank_list damaged{}; ///< The ranks of the files that cannot be used.
};

/// By rank. Of several dumps of one rank the latest is kept, and of twins the one with stacks.
inline ranked_dumps one_dump_for_each_rank(std::vector<dump_in_file> dumps, run_folder& folder) {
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
                folder.diagnostics.push_back({diagnostic_code::dump_repeated,
                                              located({name}, "the later " + *one.file->skipped)});
            }
        }
    }
    ranked_dumps kept;
    for (auto const& file : folder.files) {
        bool const is_damaged = file.is_left_out && file.skipped != of_another_run &&
                                file.content() == file_content::dump;
        if (auto const rank = is_damaged ? rank_of(file.path) : std::nullopt;
            rank && rank < most_dumped_ranks) {
            kept.damaged.push_back(*rank);
        }
    }
    for (auto const& [rank, one] : by_rank) {
        kept.dumps.push_back(std::move(one->dump));
        kept.dumps.back().rank = rank;
    }
    return kept;
}

} // namespace runlens::detail

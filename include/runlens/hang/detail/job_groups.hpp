#pragma once

// Joins the ranks' views of each process group, and finds its members.

#include <runlens/hang/detail/dump.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// One member that left a dump, and its own view of the group.
struct group_member {
    rank_dump const* dump = nullptr;
    dumped_group* own = nullptr;
};

struct job_group {
    std::string description{};
    rank_list const* listed = nullptr;
    std::vector<group_member> present{}; ///< By rank.
    rank_list missing{}; ///< Members with no dump; or, if none are listed, those that may be.
    std::size_t size = 0;
    bool may_have_strangers = false; ///< Some ranks may be members without a sign of it.
};

/// `dumps` are in order of rank.
inline rank_dump const* find_dump(std::vector<rank_dump> const& dumps, std::int64_t rank) {
    auto const found = std::ranges::lower_bound(dumps, rank, {}, &rank_dump::rank);
    return found != dumps.end() && found->rank == rank ? &*found : nullptr;
}

/// A member that has never used the group has no word of it in its dump, and gets `no_calls`.
inline void complete_group(job_group& group, rank_list const& members,
                           std::vector<rank_dump> const& dumps, dumped_group& no_calls) {
    std::set<std::int64_t> seen;
    for (auto const& member : group.present) {
        seen.insert(member.dump->rank);
    }
    for (auto const rank : members) {
        if (!seen.insert(rank).second) {
            continue;
        }
        if (auto const* const dump = find_dump(dumps, rank)) {
            group.present.push_back({dump, &no_calls});
        } else {
            group.missing.push_back(rank);
        }
    }
    std::ranges::sort(group.present, {}, [](auto const& member) { return member.dump->rank; });
    group.size = seen.size();
}

/// Where no members are listed, a group is those that used it. That may lack the missing ranks,
/// unless it is as large as the others of its sort; and other ranks too, until its first call is
/// over.
inline void estimate_unlisted_groups(std::vector<job_group*> const& groups,
                                     rank_list const& missing) {
    std::map<std::pair<std::string, std::int64_t>, std::multiset<std::size_t>> sizes_by_sort;
    auto const sort_of = [](job_group const* group) {
        return std::pair{group->description, group->present.front().own->local_id.value_or(0)};
    };
    for (auto const* const group : groups) {
        sizes_by_sort[sort_of(group)].insert(group->present.size());
    }
    for (auto* const group : groups) {
        auto const& sizes = sizes_by_sort[sort_of(group)];
        group->size = *sizes.rbegin();
        bool const is_short = group->present.size() < group->size;
        group->missing = is_short || sizes.size() == 1 ? missing : rank_list{};
        group->may_have_strangers =
            is_short || std::ranges::all_of(group->present, [](auto const& member) {
                return member.own->last_enqueued <= 1;
            });
    }
}

/// Groups that were split from one another can share a name, so the members count too. The default
/// group is everyone.
inline std::vector<job_group> join_groups(std::vector<rank_dump>& dumps, rank_list const& missing,
                                          dumped_group& no_calls) {
    std::vector<job_group> groups;
    std::map<std::pair<std::string, rank_list const*>, std::size_t> places;
    for (auto& dump : dumps) {
        for (auto& own : dump.groups) {
            auto const [place, is_new] = places.try_emplace({own.name, own.members}, groups.size());
            if (is_new) {
                groups.push_back({own.description, own.members});
            }
            groups[place->second].present.push_back({&dump, &own});
        }
    }
    rank_list everyone(dumps.size() + missing.size());
    std::iota(everyone.begin(), everyone.end(), 0);
    std::vector<job_group*> unlisted;
    for (auto& group : groups) {
        if (group.listed != nullptr || group.description == "default_pg") {
            complete_group(group, group.listed != nullptr ? *group.listed : everyone, dumps,
                           no_calls);
        } else {
            unlisted.push_back(&group);
        }
    }
    estimate_unlisted_groups(unlisted, missing);
    return groups;
}

} // namespace runlens::detail

#pragma once

// Why a job's ranks can be neither accused nor cleared, and what to record next.

#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/units.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace runlens::detail::unknown_because {

inline constexpr char const* one_rank = "there is only one rank";
inline constexpr char const* nothing_matched = "no collective could be matched across ranks";
inline constexpr char const* no_quorum = "no group has more than half of its members here";

inline std::string ranks_missing(std::int64_t seen, std::int64_t all) {
    return fmt::format("none of these {} stands out, but the job has {}; add the other traces",
                       counted(seen, "rank"), format_count(all));
}

inline std::string too_few_collectives(std::int64_t rank, std::int64_t matched) {
    return fmt::format("rank {} has {}, too few to show one; record more steps", rank,
                       counted(matched, "matched collective"));
}

inline std::string mostly_unmatched(std::int64_t rank) {
    return fmt::format("most of rank {}'s collectives have no match on the other ranks", rank);
}

inline std::string stages_need_steps(std::int64_t fewest) {
    return fmt::format("the ranks form a pipeline, whose stages are compared step by step; record "
                       "{} or more marked steps",
                       fewest);
}

inline std::string stage_needs_launches(std::int64_t rank) {
    return fmt::format(
        "rank {} is often idle, and its trace has no launches to say why; record the "
        "host's activity too",
        rank);
}

inline std::string light_stage(std::int64_t rank) {
    return fmt::format("rank {} has less to do than the other stages of the pipeline, so all of "
                       "those may be slow; compare their kernels with a healthy run's",
                       rank);
}

inline std::string steps_missing(std::int64_t rank, std::int64_t steps, std::int64_t most) {
    return fmt::format("rank {}'s trace has {} where others have {}; record it again", rank,
                       counted(steps, "step"), format_count(most));
}

inline std::string may_be_chance(std::int64_t rank, double cost) {
    return fmt::format("rank {} kept the others waiting for {} in all, but too seldom to tell that "
                       "from chance; record more steps",
                       rank, format_duration(cost));
}

inline std::string groups_unknown(std::optional<std::int64_t> suspect) {
    return (suspect ? fmt::format("rank {} may be one, but ", *suspect) : "") +
           "the ranks seem to be in several process groups, which the traces do not name; give "
           "the files of one group, or record with PyTorch's profiler";
}

} // namespace runlens::detail::unknown_because

#pragma once

// Finds the calls of different ranks that are one collective.

#include <runlens/job/collectives/detail/collective_log.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// The ranks that were recorded together. In all that uses this, a `member` is an index into it.
struct capture_logs {
    std::vector<collective_log const*> logs{};
    std::vector<std::int64_t> ranks{};
    std::optional<std::int64_t> world_size{};
};

struct participant {
    std::size_t member;
    collective_series const* series;
    collective_call const* call;
};

using participants = std::vector<participant>;
using collective_visitor = std::function<void(participants const&)>;

/// The members that have a call in each group.
std::map<std::string_view, std::set<std::size_t>> group_members(capture_logs const& capture);

/// Visits each collective once, and each send with its receive. A call that has no match is visited
/// alone.
void for_each_collective(capture_logs const& capture, collective_visitor const& visit);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/collectives/detail/collective_matching.ipp>
#endif

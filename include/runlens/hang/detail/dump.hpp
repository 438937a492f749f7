#pragma once

// What is kept of one rank's dump: for each group, its counts and the calls around where it stands.

#include <runlens/hang/hang_results.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

inline constexpr std::int64_t most_dumped_ranks = 1 << 20;

using rank_list = std::vector<std::int64_t>;

/// Every rank lists all members of its groups, so each list is parsed and held once.
struct member_lists {
    std::mutex mutex;
    std::map<std::string, rank_list, std::less<>> by_text;
};

enum class call_state : std::uint8_t {
    enqueued,
    started, ///< Only a recording with timing has this.
    finished,
    returned ///< Finished or failed; Gloo does not say which.
};

enum class call_form : std::uint8_t {
    joint,  ///< No member can finish before all have joined.
    rooted, ///< Some members can, as in a broadcast.
    send,
    receive
};

struct dumped_call {
    recorded_call shown{};
    std::string signature{}; ///< What all members of a collective must agree on.
    call_form form = call_form::joint;
    call_state state = call_state::enqueued;
    std::size_t position = 0;           ///< Among the rank's entries; a batch has one for all.
    std::optional<std::int64_t> peer{}; ///< A rank, for a send or a receive.
    std::int64_t time_ns = 0;
    std::int64_t timeout_ns = 0;
    bool is_last = false; ///< Of all the rank's calls.
    /// The last, or followed only by calls that did not wait for it or that came after its timeout.
    bool may_have_failed = false;

    [[nodiscard]] bool is_collective() const { return form <= call_form::rooted; }
    [[nodiscard]] bool is_unfinished() const { return state <= call_state::started; }
};

/// As `pg_status` has them. They count sends and receives too.
struct group_counts {
    std::int64_t enqueued = 0;
    std::int64_t completed = 0;
};

struct dumped_group {
    std::string name{};
    std::string description{};
    rank_list const* members = nullptr; ///< By position; null if the dump does not list them.
    std::optional<std::int64_t> local_id{};
    std::vector<dumped_call> calls{}; ///< The last that are done, and the first that are not.
    std::int64_t last_enqueued = 0;   ///< Of its collectives.
    std::int64_t last_transfer = 0;   ///< Of its sends and receives.
    /// A collective that it has not finished is older than all its entries.
    bool has_lost_head = false;

    [[nodiscard]] dumped_call const* find_call(std::int64_t sequence, bool is_collective) const {
        auto const found = std::ranges::find_if(calls, [&](dumped_call const& call) {
            return call.shown.sequence == sequence && call.is_collective() == is_collective;
        });
        return found == calls.end() ? nullptr : &*found;
    }
};

struct rank_dump {
    std::int64_t rank = 0;
    std::vector<dumped_group> groups{};
    std::map<std::int64_t, group_counts> counts{}; ///< By local id.
    std::size_t entries = 0;
    std::int64_t last_time_ns = 0;
    bool has_stacks = false;
    bool tells_completion = true;
    /// The rank's counts show unfinished work of which the ring has no entry.
    bool has_lost_calls = false;
    bool has_unrecorded_calls = false; ///< Gloo counts its sends and receives, and records none.
    std::int64_t least_world_size = 0;
};

} // namespace runlens::detail

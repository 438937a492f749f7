#pragma once

// Where a thread's time is to be divided into nodes, and which parts of it are waits.

#include <runlens/replay/detail/build/work_index.hpp>
#include <runlens/trace/time_interval.hpp>

#include <cstdint>
#include <map>
#include <vector>

namespace runlens::detail {

struct thread_moment {
    std::uint32_t lane = 0;
    nanoseconds time = 0;
};

/// One that takes no time as recorded still holds the thread back once what it awaits is later.
struct host_wait {
    interval span{};
    edge_kind kind = edge_kind::order; ///< Of the edges from `work`.
    event_row call = no_event;
    std::vector<work_id> work{};
    std::vector<thread_moment> threads{};
};

/// From a thread's first cut or wait to its last, all that is no wait is working time.
struct thread_plan {
    std::vector<nanoseconds> cuts{};
    std::vector<host_wait> waits{};
    /// The stretches in which it works for the main thread, while that one waits. By start.
    std::vector<interval> for_main_thread{};
};

struct host_plan {
    std::map<std::uint32_t, thread_plan> threads{}; ///< By track.
    std::uint32_t main_lane = 0;
    /// For each work that has a launch, the moment at which the thread hands it over.
    std::vector<nanoseconds> handed_over{};
    nanoseconds usual_launch = 0;
};

} // namespace runlens::detail

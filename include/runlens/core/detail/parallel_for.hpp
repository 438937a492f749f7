#pragma once

#include <runlens/core/detail/build_mode.hpp>

// Runs work on several threads.

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <system_error>
#include <thread>
#include <vector>

namespace runlens::detail {

/// Calls `work(i)` for each i below `count` on up to `workers` threads, the caller's among them.
/// After a failure no new item starts, and the failure of the lowest item is rethrown; items start
/// in order, so that is the same failure for any number of workers.
template <class Work>
void parallel_for(std::size_t count, std::size_t workers, Work const& work) {
    std::atomic<std::size_t> next{0};
    std::vector<std::exception_ptr> failures(count);
    auto const drain = [&] {
        for (std::size_t item = next++; item < count; item = next++) {
            try {
                work(item);
            } catch (...) {
                failures[item] = std::current_exception();
                next = count;
            }
        }
    };
    {
        std::vector<std::jthread> helpers;
        try {
            while (helpers.size() + 1 < std::min(workers, count)) {
                helpers.emplace_back(drain);
            }
        } catch (std::system_error const&) {
            // The system has no more threads to give; those that started do all the work.
        }
        drain();
    }
    for (auto const& failure : failures) {
        if (failure) {
            std::rethrow_exception(failure);
        }
    }
}

inline void run_side_by_side(std::vector<std::function<void()>> const& jobs, std::size_t workers) {
    parallel_for(jobs.size(), workers, [&](std::size_t index) { jobs[index](); });
}

} // namespace runlens::detail

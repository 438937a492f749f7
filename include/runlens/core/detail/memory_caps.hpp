#pragma once

// The caps on a process's memory, and the error for running into one.

#include <runlens/core/error.hpp>

#include <sched.h>
#include <sys/resource.h>

#include <cstdint>
#include <new>
#include <string>
#include <vector>

namespace runlens::detail {

/// A limit on this process's own memory.
struct memory_cap {
    std::uint64_t bytes = 0;
    char const* name = "";         ///< As a shell's user knows it.
    char const* status_field = ""; ///< The line of /proc/self/status that it bounds.
};

inline std::vector<memory_cap> memory_caps() {
    std::vector<memory_cap> caps;
    auto const add = [&](auto resource, char const* name, char const* status_field) {
        rlimit limit{};
        if (getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
            caps.push_back({limit.rlim_cur, name, status_field});
        }
    };
    add(RLIMIT_AS, "ulimit -v", "VmSize:");
    add(RLIMIT_DATA, "ulimit -d", "VmData:");
    return caps;
}

/// Gives `work()`. If memory runs out in it, throws an `error` that names `file` and the caps.
template <class Work>
auto within_memory(std::string const& file, Work const& work) {
    try {
        return work();
    } catch (std::bad_alloc const&) {
        std::string message = "out of memory";
        for (auto const& cap : memory_caps()) {
            message += "; this process is limited to " + std::to_string(cap.bytes >> 20U) +
                       " MiB (" + cap.name + ")";
        }
        throw error{error_code::limit_exceeded, message, {.file = file}};
    }
}

} // namespace runlens::detail

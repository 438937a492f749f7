#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/memory_caps.hpp>
#include <runlens/core/resources.hpp>

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace runlens {
namespace detail {

/// The number at `index` among a file's words. `max` and `-1`, meaning no limit, give nothing.
inline std::optional<std::uint64_t> number_in(std::filesystem::path const& file, int index = 0) {
    std::ifstream words{file};
    std::string word;
    for (int i = 0; i <= index; ++i) {
        words >> word;
    }
    return words ? parse_integer<std::uint64_t>(word) : std::nullopt;
}

inline std::optional<std::uint64_t> number_after(std::filesystem::path const& file,
                                                 std::string_view key) {
    std::ifstream words{file};
    for (std::string word; words >> word;) {
        if (word == key && words >> word) {
            return parse_integer<std::uint64_t>(word);
        }
    }
    return std::nullopt;
}

/// This process's cgroups (versions 1 and 2) and their ancestors, whose limits bind it too.
inline std::vector<std::filesystem::path> cgroup_folders(std::filesystem::path const& root) {
    std::vector<std::filesystem::path> folders;
    std::ifstream lines{root / "proc/self/cgroup"};
    // Each line has the form `id:controllers:path`.
    for (std::string line; std::getline(lines, line);) {
        auto const first_colon = line.find(':');
        auto const second_colon = line.find(':', first_colon + 1);
        if (second_colon == std::string::npos) {
            continue;
        }
        auto const controllers = line.substr(first_colon + 1, second_colon - first_colon - 1);
        std::filesystem::path const path = line.substr(second_colon + 1);
        auto folder = root / "sys/fs/cgroup" / controllers;
        folders.push_back(folder);
        for (auto const& part : path.relative_path()) {
            folder /= part;
            folders.push_back(folder);
        }
    }
    return folders;
}

inline std::optional<std::uint64_t> cgroup_cores(std::filesystem::path const& folder) {
    auto quota = number_in(folder / "cpu.max");
    auto period = number_in(folder / "cpu.max", 1);
    if (!quota) {
        quota = number_in(folder / "cpu.cfs_quota_us");
        period = number_in(folder / "cpu.cfs_period_us");
    }
    if (!quota || period.value_or(0) == 0) {
        return std::nullopt;
    }
    return (*quota + *period - 1) / *period;
}

/// The limit less what is in use. Idle page cache is not in use: the kernel gives it up.
inline std::optional<std::uint64_t> cgroup_free_memory(std::filesystem::path const& folder) {
    auto limit = number_in(folder / "memory.max");
    auto used = number_in(folder / "memory.current");
    auto cache = number_after(folder / "memory.stat", "inactive_file");
    if (!limit) {
        limit = number_in(folder / "memory.limit_in_bytes");
        used = number_in(folder / "memory.usage_in_bytes");
        cache = number_after(folder / "memory.stat", "total_inactive_file");
    }
    if (!limit) {
        return std::nullopt;
    }
    auto const held = used.value_or(0) - std::min(used.value_or(0), cache.value_or(0));
    return *limit - std::min(*limit, held);
}

RUNLENS_INLINE resources resources_under(std::filesystem::path const& root, std::size_t cores) {
    resources found{.cores = cores};
    if (auto const kibibytes = number_after(root / "proc/meminfo", "MemAvailable:")) {
        found.available_memory_bytes = *kibibytes * 1024;
    }
    for (auto const& folder : cgroup_folders(root)) {
        if (auto const allowed = cgroup_cores(folder)) {
            found.cores = std::min<std::size_t>(found.cores, *allowed);
        }
        if (auto const free = cgroup_free_memory(folder)) {
            found.available_memory_bytes =
                std::min(*free, found.available_memory_bytes.value_or(*free));
        }
    }
    found.cores = std::max<std::size_t>(found.cores, 1);
    return found;
}

inline std::size_t cores_in_affinity_mask() {
#if defined(__linux__)
    cpu_set_t mask{};
    if (sched_getaffinity(0, sizeof mask, &mask) == 0) {
        return static_cast<std::size_t>(CPU_COUNT(&mask));
    }
#endif
    return std::thread::hardware_concurrency();
}

} // namespace detail

RUNLENS_INLINE resources usable_resources() {
    auto found = detail::resources_under("/", detail::cores_in_affinity_mask());
    for (auto const& cap : detail::memory_caps()) {
        auto const used =
            detail::number_after("/proc/self/status", cap.status_field).value_or(0) * 1024;
        auto const free = cap.bytes - std::min(cap.bytes, used);
        found.available_memory_bytes = std::min(free, found.available_memory_bytes.value_or(free));
    }
    return found;
}

} // namespace runlens

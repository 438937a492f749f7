#pragma once

// Comparisons subtract times and counts, so an edited record must not bring in negative ones.

#include <runlens/run/record/run_profile.hpp>
#include <runlens/run/record/run_record.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>

namespace runlens::detail {

inline bool parts_add_up(std::optional<time_parts> const& parts, nanoseconds whole) {
    if (!parts) {
        return whole >= 0;
    }
    for (auto const part : {parts->compute_ns, parts->exposed_communication_ns,
                            parts->exposed_memory_ns, parts->idle_ns}) {
        if (part < 0 || part > whole) {
            return false;
        }
        whole -= part;
    }
    return whole == 0;
}

inline bool is_sound(work_total const& row, std::size_t steps) {
    bool const has_sound_steps = row.by_step_ns.empty() || (row.by_step_ns.size() == steps &&
                                                            std::ranges::min(row.by_step_ns) >= 0);
    return has_sound_steps &&
           std::min({row.calls, row.total_ns, row.calls_in_steps, row.in_steps_ns}) >= 0;
}

inline bool is_sound(run_memory const& memory) {
    auto const is_sound_device = [](device_memory const& device) {
        auto left = device.peak_allocated_bytes;
        return std::ranges::all_of(device.holders,
                                   [&](memory_holder const& holder) {
                                       return holder.bytes >= 0 && holder.bytes <= left &&
                                              (left -= holder.bytes) >= 0;
                                   }) &&
               left == 0;
    };
    return !memory.devices.empty() && std::ranges::all_of(memory.devices, is_sound_device);
}

inline bool is_sound(run_profile const& profile) {
    auto const is_sound_step = [](run_step const& step) {
        return step.host_ns >= 0 && parts_add_up(step.parts, step.time_ns);
    };
    auto const is_sound_row = [&](work_total const& row) {
        return is_sound(row, profile.steps.size());
    };
    return profile.device_captures >= 0 && profile.device_steps >= 0 &&
           profile.steps_per_cell > 0 && profile.between_steps_ns.value_or(0) >= 0 &&
           parts_add_up(profile.parts, profile.span_ns.value_or(0)) &&
           std::ranges::all_of(profile.steps, is_sound_step) && profile.host_captures >= 0 &&
           profile.host_steps >= 0 && std::ranges::all_of(profile.host_ranges, is_sound_row) &&
           std::ranges::all_of(profile.kernels, is_sound_row) &&
           std::ranges::all_of(profile.categories, is_sound_row) &&
           std::ranges::all_of(profile.operators, is_sound_row);
}

} // namespace runlens::detail

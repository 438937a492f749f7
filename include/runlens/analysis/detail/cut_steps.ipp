#pragma once

#include <runlens/analysis/detail/cut_steps.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <vector>

namespace runlens::detail {

/// The step that the one after `earlier` should be like, if their numbers of device events repeat
/// in a cycle that it would complete a second time; else null.
inline step_size const* like_in_cycle(std::span<step_size const> earlier) {
    constexpr std::size_t longest_cycle = 128;
    auto const have_as_many_events = [](step_size const& a, step_size const& b) {
        constexpr std::int64_t parts = 50; // Two values may differ by one part in this many.
        return std::abs(a.device_events - b.device_events) <= a.device_events / parts;
    };
    for (std::size_t cycle = 1; cycle <= longest_cycle && 2 * cycle <= earlier.size() + 1;
         ++cycle) {
        if (std::ranges::equal(earlier.subspan(cycle), earlier.first(earlier.size() - cycle),
                               have_as_many_events)) {
            return &earlier[earlier.size() - cycle];
        }
    }
    return nullptr;
}

RUNLENS_INLINE bool ends_in_a_stub(std::span<step_size const> steps) {
    constexpr double sliver = 0.1;
    constexpr double far_smaller = 0.5;
    constexpr double smaller = 0.9;
    if (steps.size() < 2) {
        return false;
    }
    auto const& last = steps.back();
    auto const earlier = steps.first(steps.size() - 1);
    step_size const least{std::ranges::min(earlier, {}, &step_size::time).time,
                          std::ranges::min(earlier, {}, &step_size::device_events).device_events};
    auto const time_against = [&](step_size const& other) {
        return ratio(last.time, other.time).value_or(1);
    };
    auto const is_smaller_than = [&](step_size const& other) {
        return time_against(other) < smaller &&
               ratio(last.device_events, other.device_events).value_or(1) < smaller;
    };
    if (earlier.size() == 1) { // The one earlier step may be a warm-up.
        return time_against(least) < sliver;
    }
    auto const* const like = like_in_cycle(earlier);
    return time_against(least) < far_smaller || is_smaller_than(least) ||
           (like != nullptr && is_smaller_than(*like));
}

/// For each step, whether it lacks far more of its device events than the best recorded step does.
inline std::vector<bool> steps_that_lost_launches(std::span<step_size const> steps) {
    constexpr double tolerated_loss = 0.1;
    auto const loss = [](step_size const& step) {
        return ratio(step.lost_launches, step.lost_launches + step.device_events);
    };
    double least_loss = 1;
    for (auto const& step : steps) {
        least_loss = std::min(least_loss, loss(step).value_or(1));
    }
    std::vector<bool> lost;
    for (auto const& step : steps) {
        lost.push_back(loss(step) > least_loss + tolerated_loss);
    }
    return lost;
}

/// How many steps come before the device's record ends, which it does early when the profiler's
/// buffer fills. All of them, if none has a device event.
inline std::size_t steps_with_device_record(std::span<step_size const> steps) {
    auto count = steps.size();
    while (count > 0 && steps[count - 1].device_events == 0) {
        --count;
    }
    if (count == 0) {
        return steps.size();
    }
    auto const earlier = steps.first(count - 1);
    bool const ends_in_mid_step =
        earlier.size() > 1 && std::ranges::all_of(earlier, [&](auto const& step) {
            return step.device_events > 2 * steps[count - 1].device_events;
        });
    return ends_in_mid_step ? count - 1 : count;
}

RUNLENS_INLINE std::vector<bool> find_cut_steps(std::span<step_size const> steps,
                                                bool are_batches) {
    auto cut = steps_that_lost_launches(steps);
    if (!are_batches) {
        auto const whole = std::min(steps_with_device_record(steps),
                                    steps.size() - (ends_in_a_stub(steps) ? 1 : 0));
        std::fill(cut.begin() + static_cast<std::ptrdiff_t>(whole), cut.end(), true);
    }
    return cut;
}

} // namespace runlens::detail

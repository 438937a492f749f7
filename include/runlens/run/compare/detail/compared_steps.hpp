#pragma once

// Which steps of two runs stand for them, so that like is held against like.

#include <runlens/analysis/detail/cut_steps.hpp>
#include <runlens/analysis/detail/mean_parts.hpp>
#include <runlens/analysis/detail/start_up_steps.hpp>
#include <runlens/core/detail/statistics.hpp>
#include <runlens/run/compare/detail/noise.hpp>
#include <runlens/run/compare/detail/step_patterns.hpp>
#include <runlens/run/record/run_profile.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace runlens::detail {

/// Some of one run's steps.
struct step_choice {
    std::vector<std::size_t> places{}; ///< In `run_profile::steps`.
    std::vector<run_step> steps{};     ///< One for each of `places`.
    std::size_t cycle = 1;
};

struct compared_steps {
    step_choice before{};
    step_choice after{};
    std::size_t warm_up = 0;  ///< How many long first steps both runs have, which are left out.
    bool host_ranges = false; ///< One run has only those, so they stand in for step times in both.
    /// A step of the second run is far longer than the rest, and its like in the first was cut.
    bool lacks_a_long_step = false;
};

inline std::vector<double> times_of(step_choice const& choice) {
    std::vector<double> times;
    for (auto const& step : choice.steps) {
        times.push_back(static_cast<double>(step.time_ns));
    }
    return times;
}

template <class Test>
step_choice steps_where(step_choice const& all, Test keeps_place) {
    step_choice kept{.cycle = all.cycle};
    for (std::size_t i = 0; i < all.steps.size(); ++i) {
        if (keeps_place(i)) {
            kept.places.push_back(all.places[i]);
            kept.steps.push_back(all.steps[i]);
        }
    }
    return kept;
}

inline step_choice without_first(step_choice const& all, std::size_t count) {
    return steps_where(all, [&](std::size_t i) { return i >= count; });
}

/// Those that the profiler recorded whole.
inline step_choice whole_steps(run_profile const& profile) {
    step_choice choice;
    for (std::size_t place = 0; place < profile.steps.size(); ++place) {
        if (!profile.steps[place].cut_short) {
            choice.places.push_back(place);
            choice.steps.push_back(profile.steps[place]);
        }
    }
    return choice;
}

/// Whether the host waited for the device in each step, so that its ranges are as good as step
/// times. An old record shows that only by how long its devices were at work.
inline bool host_kept_pace(run_profile const& profile) {
    constexpr double tolerated_lag = 1.02;
    double host = 0;
    double whole = 0;
    std::int64_t last_capture = 0;
    for (auto const& step : profile.steps) {
        host += static_cast<double>(step.host_ns);
        whole += static_cast<double>(step.time_ns);
        last_capture = std::max(last_capture, step.capture);
    }
    if (profile.steps_are_host_ranges) {
        whole = static_cast<double>(profile.span_ns.value_or(0)) *
                (static_cast<double>(last_capture) + 1);
    }
    return whole <= tolerated_lag * host;
}

/// A run's whole steps, with their host ranges for their times. An old record does not say which
/// were cut short, so its last one is judged by its length.
inline step_choice as_host_ranges(run_profile const& profile) {
    auto choice = whole_steps(profile);
    bool const parts_still_fit = profile.steps_are_host_ranges || host_kept_pace(profile);
    std::vector<step_size> sizes;
    for (auto& step : choice.steps) {
        mean_parts parts;
        if (step.parts && parts_still_fit) {
            parts.add(*step.parts);
        }
        step.time_ns = step.host_ns;
        step.parts = parts.within(step.time_ns);
        sizes.push_back({step.time_ns});
    }
    bool const drops_last = profile.steps_are_host_ranges && ends_in_a_stub(sizes);
    return steps_where(choice, [&](std::size_t i) { return !drops_last || i + 1 < sizes.size(); });
}

/// Whether the first step is one of start-up, beside the steps that have its place in the cycle.
inline bool begins_with_a_warm_up(std::vector<double> const& times) {
    return times.size() > fewest_steps &&
           count_start_up_steps(at_place(times, 0, cycle_of(times))) > 0;
}

/// Warm-ups vary far more than steps do, but one that has grown manyfold is a change.
inline bool share_a_warm_up(std::vector<double> const& before, std::vector<double> const& after) {
    constexpr double most_growth = 3;
    return begins_with_a_warm_up(before) && begins_with_a_warm_up(after) &&
           after.front() <= most_growth * before.front();
}

/// A part of a cycle would weigh its long or its short steps too much.
inline step_choice in_whole_cycles(step_choice choice) {
    choice.cycle = cycle_of(times_of(choice));
    return without_first(choice, choice.steps.size() % choice.cycle);
}

/// The steps that `other` has too. Runs with as many steps follow one schedule, so a step that is
/// cut in one is left out of both.
inline step_choice in_common_with(step_choice const& own, step_choice const& other) {
    return steps_where(own, [&](std::size_t i) {
        return std::ranges::binary_search(other.places, own.places[i]);
    });
}

inline bool has_far_longer_step(step_choice const& all, step_choice const& kept) {
    constexpr double far_longer = 1.5;
    return !kept.steps.empty() &&
           std::ranges::max(times_of(all)) > far_longer * std::ranges::max(times_of(kept));
}

inline compared_steps choose_steps(run_profile const& before, run_profile const& after) {
    constexpr std::size_t longest_warm_up = 10; // This only bounds the work.
    compared_steps chosen{.host_ranges =
                              before.steps_are_host_ranges || after.steps_are_host_ranges};
    chosen.before = chosen.host_ranges ? as_host_ranges(before) : whole_steps(before);
    chosen.after = chosen.host_ranges ? as_host_ranges(after) : whole_steps(after);
    if (before.steps.size() == after.steps.size()) {
        chosen.before = in_common_with(chosen.before, chosen.after);
        auto const all = std::exchange(chosen.after, in_common_with(chosen.after, chosen.before));
        chosen.lacks_a_long_step = has_far_longer_step(all, chosen.after);
    }
    while (chosen.warm_up < longest_warm_up &&
           share_a_warm_up(times_of(chosen.before), times_of(chosen.after))) {
        chosen.before = without_first(chosen.before, 1);
        chosen.after = without_first(chosen.after, 1);
        ++chosen.warm_up;
    }
    chosen.before = in_whole_cycles(std::move(chosen.before));
    chosen.after = in_whole_cycles(std::move(chosen.after));
    return chosen;
}

} // namespace runlens::detail

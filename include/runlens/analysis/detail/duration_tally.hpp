#pragma once

#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/time.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

namespace runlens::detail {

/// Running statistics of durations. Tallies of parts merge into the tally of the whole, by Chan's
/// update, which does not cancel as a sum of squares would.
struct duration_tally {
    std::int64_t count = 0;
    nanoseconds total = 0;
    nanoseconds least = 0;
    nanoseconds greatest = 0;
    double squared_deviations = 0;
};

inline double mean(duration_tally const& tally) {
    return ratio(tally.total, tally.count).value_or(0);
}

/// The sample standard deviation, which takes two values.
inline std::optional<double> deviation(duration_tally const& tally) {
    if (tally.count < 2) {
        return std::nullopt;
    }
    return std::sqrt(tally.squared_deviations / static_cast<double>(tally.count - 1));
}

inline void merge(duration_tally& into, duration_tally const& more) {
    if (into.count == 0 || more.count == 0) {
        into = into.count == 0 ? more : into;
        return;
    }
    double const shift = mean(more) - mean(into);
    double const weight = static_cast<double>(into.count) * static_cast<double>(more.count) /
                          static_cast<double>(into.count + more.count);
    into.squared_deviations += more.squared_deviations + shift * shift * weight;
    into.count += more.count;
    into.total = saturating_add(into.total, more.total);
    into.least = std::min(into.least, more.least);
    into.greatest = std::max(into.greatest, more.greatest);
}

inline void add(duration_tally& into, nanoseconds duration) {
    merge(into, {.count = 1, .total = duration, .least = duration, .greatest = duration});
}

} // namespace runlens::detail

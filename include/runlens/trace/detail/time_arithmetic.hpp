#pragma once

#include <runlens/core/detail/build_mode.hpp>

// Sums and ratios of times that neither overflow nor divide by zero.

#include <cstdint>
#include <limits>
#include <optional>

namespace runlens::detail {

/// For totals of lengths, which no bound on times keeps in range.
constexpr std::int64_t saturating_add(std::int64_t total, std::int64_t more) {
    std::int64_t sum = 0;
    if (__builtin_add_overflow(total, more, &sum)) {
        return more > 0 ? std::numeric_limits<std::int64_t>::max()
                        : std::numeric_limits<std::int64_t>::min();
    }
    return sum;
}

/// `part / whole`, which is not known if the whole is zero.
inline std::optional<double> ratio(std::int64_t part, std::int64_t whole) {
    if (whole == 0) {
        return std::nullopt;
    }
    return static_cast<double>(part) / static_cast<double>(whole);
}

} // namespace runlens::detail

#pragma once

// Trainers write one metric to several logs, each of which may round it.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/metrics/metrics_result.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <span>
#include <string_view>

namespace runlens::detail {

/// An event file holds a float where another log has the double.
inline bool agree_as_floats(double value, double other) {
    constexpr double float_rounding = 1e-6;
    if (!std::isfinite(other)) {
        return !std::isfinite(value);
    }
    return std::abs(value - other) <= float_rounding * std::abs(other);
}

/// The most that any value of a log is written with. Writers round to one or the other.
struct written_digits {
    std::int64_t significant = 0;
    std::int64_t decimals = 0;
};

inline written_digits digits_of(std::span<metric_point const> points) {
    written_digits most;
    for (auto const& point : points) {
        if (!std::isfinite(point.value)) {
            continue;
        }
        std::array<char, 32> buffer{};
        auto const* const end = std::to_chars(buffer.data(), buffer.data() + buffer.size(),
                                              point.value, std::chars_format::scientific)
                                    .ptr;
        std::string_view const text{buffer.data(), end};
        auto const mantissa = text.substr(0, text.find('e'));
        auto const power = trailing_integer(text).value_or(0) * (contains(text, "e-") ? -1 : 1);
        std::int64_t const significant = std::ranges::count_if(mantissa, is_digit);
        most.significant = std::max(most.significant, significant);
        most.decimals = std::max(most.decimals, significant - 1 - power);
    }
    return most;
}

inline bool rounds_to(double exact, double rounded, written_digits digits) {
    if (agree_as_floats(exact, rounded)) {
        return true;
    }
    double const last_significant =
        std::floor(std::log10(std::abs(rounded))) + 1 - static_cast<double>(digits.significant);
    double const last_place = std::max(last_significant, -static_cast<double>(digits.decimals));
    // A little over a half, since the exact value may have been a float.
    constexpr double most_rounding = 0.55;
    return std::abs(exact - rounded) <= most_rounding * std::pow(10.0, last_place);
}

/// Whether `rounded` could be the first values of `exact`, in order. Logs may count their steps
/// differently, so those are not compared. A few coarse values would agree by chance.
inline bool could_be_copy(std::span<metric_point const> rounded, written_digits digits,
                          std::span<metric_point const> exact) {
    constexpr std::int64_t least_telling_digits = 3;
    return rounded.size() <= exact.size() && digits.decimals > 0 &&
           digits.significant * std::ssize(rounded) >= least_telling_digits &&
           std::ranges::equal(
               rounded, exact.first(rounded.size()),
               [&](auto const& a, auto const& b) { return rounds_to(b.value, a.value, digits); });
}

inline bool agree_in_order(std::span<metric_point const> some, std::span<metric_point const> all) {
    return some.size() <= all.size() &&
           std::ranges::equal(some, all.first(some.size()), agree_as_floats, &metric_point::value,
                              &metric_point::value);
}

/// Whether `all` has each point of `some`, at the same step and in the same order.
inline bool is_part_of(std::span<metric_point const> some, std::span<metric_point const> all) {
    auto next = some.begin();
    for (auto const& point : all) {
        if (next != some.end() && next->step == point.step &&
            agree_as_floats(next->value, point.value)) {
            ++next;
        }
    }
    return next == some.end();
}

/// Whether a step that both have has another value in `some`, and none that agrees.
inline bool differ_at_a_step(std::span<metric_point const> some,
                             std::span<metric_point const> others) {
    std::multimap<std::int64_t, double> by_step;
    for (auto const& point : others) {
        by_step.emplace_hint(by_step.end(), point.step, point.value);
    }
    return std::ranges::any_of(some, [&](metric_point const& point) {
        auto const [first, last] = by_step.equal_range(point.step);
        return first != last && std::none_of(first, last, [&](auto const& other) {
                   return agree_as_floats(other.second, point.value);
               });
    });
}

/// Whether `rounded` is a copy that has lost digits.
inline bool is_rounded_copy(std::span<metric_point const> rounded, written_digits digits,
                            std::span<metric_point const> exact) {
    return could_be_copy(rounded, digits, exact) && !agree_in_order(rounded, exact);
}

} // namespace runlens::detail

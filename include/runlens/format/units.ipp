#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/units.hpp>

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace runlens {
namespace detail {

/// Three significant digits, in the largest of `units` that leaves at least 1. Each unit is a
/// thousand of the one before, and the first is not divided.
inline std::string in_best_unit(double amount, std::initializer_list<std::string_view> units) {
    // These are the least amounts that round to 10.0, 100 and 1000 at three digits.
    constexpr double rounds_to_ten = 9.995;
    constexpr double rounds_to_hundred = 99.95;
    constexpr double rounds_to_thousand = 999.5;

    auto const* unit = units.begin();
    for (; std::abs(amount) >= rounds_to_thousand && unit + 1 != units.end(); ++unit) {
        amount /= 1000;
    }
    double const size = std::abs(amount);
    int decimals = 2;
    if (unit == units.begin() || size >= rounds_to_hundred) {
        decimals = 0;
    } else if (size >= rounds_to_ten) {
        decimals = 1;
    }
    return fmt::format("{:.{}f} {}", amount, decimals, *unit);
}

} // namespace detail

RUNLENS_INLINE std::string format_duration(double time_ns) {
    return detail::in_best_unit(time_ns, {"ns", "us", "ms", "s"});
}

RUNLENS_INLINE std::string format_bytes(double bytes) {
    return detail::in_best_unit(bytes, {"B", "kB", "MB", "GB", "TB"});
}

RUNLENS_INLINE std::optional<double> parse_bytes(std::string_view text) {
    text = detail::trim(text);
    double number = 0;
    auto const [stop, status] = std::from_chars(text.data(), text.data() + text.size(), number);
    auto const unit = detail::to_lower(detail::trim({stop, text.data() + text.size()}));
    for (auto const& [name, bytes] : {std::pair{"b", 1.0},
                                      {"kb", 1e3},
                                      {"mb", 1e6},
                                      {"gb", 1e9},
                                      {"tb", 1e12},
                                      {"kib", 0x1p10},
                                      {"mib", 0x1p20},
                                      {"gib", 0x1p30},
                                      {"tib", 0x1p40}}) {
        if (unit == name && status == std::errc{} && std::isfinite(number * bytes)) {
            return number * bytes;
        }
    }
    return std::nullopt;
}

RUNLENS_INLINE std::string format_percent(std::optional<double> share) {
    if (!share) {
        return "-";
    }
    constexpr double least_shown = 0.0005;
    return *share > 0 && *share < least_shown ? "<0.1%" : fmt::format("{:.1f}%", *share * 100);
}

RUNLENS_INLINE std::string format_count(std::int64_t count) {
    auto text = std::to_string(count);
    std::size_t const sign = count < 0 ? 1 : 0;
    for (auto end = text.size(); end > 3 + sign; end -= 3) {
        text.insert(end - 3, ",");
    }
    return text;
}

namespace detail {

RUNLENS_INLINE std::string counted(std::int64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

} // namespace detail
} // namespace runlens

#pragma once

// Small pieces that the text reports share.

#include <runlens/analysis/time_parts.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/unicode.hpp>
#include <runlens/format/units.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace runlens::detail {

/// Broken at spaces to fit 100 columns, and indented under its bullet.
inline std::string wrapped(std::string_view text, std::string_view bullet) {
    constexpr std::size_t columns = 100;
    auto const width = columns - bullet.size();
    std::string out{bullet};
    while (text.size() > width && text.rfind(' ', width) != std::string_view::npos) {
        auto const line = text.substr(0, text.rfind(' ', width));
        out.append(line).append("\n").append(bullet.size(), ' ');
        text.remove_prefix(line.size() + 1);
    }
    return out.append(text) + '\n';
}

/// For a job with no findings. It claims no more than the findings look for.
inline std::string nothing_found_sentence(time_parts const& parts) {
    auto const span = static_cast<double>(parts.compute_ns) + static_cast<double>(parts.idle_ns) +
                      static_cast<double>(parts.exposed_communication_ns) +
                      static_cast<double>(parts.exposed_memory_ns);
    auto const share = [&](nanoseconds part) {
        return format_percent(static_cast<double>(part) / std::max(span, 1.0));
    };
    return fmt::format("Checked idle time ({}), exposed communication ({}) and exposed copies "
                       "({}): no one cause of them stands out. For whether the kernels use the GPU "
                       "well, see `runlens advise`.",
                       share(parts.idle_ns), share(parts.exposed_communication_ns),
                       share(parts.exposed_memory_ns));
}

struct bar_segment {
    std::string_view glyph;
    double share;
};

/// Boundaries are rounded, not lengths, so that shares which add up to 1 fill the width exactly.
inline std::string stacked_bar(std::initializer_list<bar_segment> segments, long width) {
    std::string bar;
    double reached = 0;
    long drawn = 0;
    for (auto const& [glyph, share] : segments) {
        reached = std::min(reached + share, 1.0);
        for (; drawn < std::lround(reached * static_cast<double>(width)); ++drawn) {
            bar += glyph;
        }
    }
    return bar;
}

} // namespace runlens::detail

#pragma once

// Small pieces that the text reports share.

#include <runlens/analysis/step_source.hpp>
#include <runlens/analysis/time_parts.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/unicode.hpp>
#include <runlens/format/units.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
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

inline nanoseconds sum_of(time_parts const& parts) {
    return saturating_add(saturating_add(parts.compute_ns, parts.idle_ns),
                          saturating_add(parts.exposed_communication_ns, parts.exposed_memory_ns));
}

/// A sentence with a space before it, or nothing for steps that the trace or the user marked.
inline std::string_view how_steps_were_found(std::optional<step_source> source) {
    if (source == step_source::numbered_range) {
        return " No steps are marked, so they are the ranges that repeat with a rising number.";
    }
    if (source == step_source::optimizer) {
        return " No steps are marked, so each ends with the optimizer's step.";
    }
    return source == step_source::launch_period
               ? " No steps are marked, so each is one period of the launches."
               : "";
}

/// For a job with no findings. It claims no more than the findings look for.
inline std::string nothing_found_sentence(time_parts const& parts) {
    auto const share = [&](nanoseconds part) {
        return format_percent(ratio(part, sum_of(parts)).value_or(0));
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

#pragma once

// A straggler's causes in words, for its verdict and for the advice on it.

#include <runlens/analysis/rank_activity.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/units.hpp>

#include <cstddef>
#include <string>

namespace runlens::detail {

/// Such as `began step 3 2.00 ms after the earliest rank`.
inline std::string late_start_phrase(rank_activity const& cause) {
    return fmt::format("began {} {} after the earliest rank", printable(cause.name),
                       format_duration(cause.time_ns));
}

/// Such as `9.42 ms in gemm`.
inline std::string time_spent_phrase(rank_activity const& cause) {
    constexpr std::size_t longest_name = 80;
    bool const on_host = cause.kind == activity_kind::host;
    auto const time = format_duration(cause.time_ns);
    if (cause.name == "(others)") {
        return fmt::format("{} spread over many {}", time,
                           on_host ? "calls on the host" : "kernels");
    }
    return fmt::format("{} in {}{}", time, fit(cause.name, longest_name),
                       on_host ? " on the host" : "");
}

} // namespace runlens::detail

#pragma once

#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/units.hpp>
#include <runlens/replay/advice/advice.hpp>
#include <runlens/report/section.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <string>
#include <string_view>

namespace runlens::detail {

/// `saves 10.0 ms to 19.5 ms a step (10.3% to 20.2%)`.
inline std::string gain_phrase(piece_of_advice const& piece, nanoseconds step,
                               std::string_view period) {
    if (piece.gain_ns <= 0) {
        return "shows no gain in the replay";
    }
    return fmt::format("saves {} to {} {} ({} to {})", format_duration(piece.least_gain_ns),
                       format_duration(piece.gain_ns), period,
                       format_percent(ratio(piece.least_gain_ns, step)),
                       format_percent(ratio(piece.gain_ns, step)));
}

/// The gain, the evidence and the remedy.
inline remark advice_remark(piece_of_advice const& piece, nanoseconds step,
                            std::string_view period = "a step") {
    return {.kind = remark_kind::advice,
            .text = piece.kind + ": " + gain_phrase(piece, step, period),
            .evidence = piece.text,
            .code = piece.remedy,
            .moment = "advice:" + piece.kind};
}

} // namespace runlens::detail

#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/units.hpp>
#include <runlens/replay/advice/advice.hpp>
#include <runlens/report/section.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <string>
#include <string_view>

namespace runlens::detail {

/// `saves 19.5 ms a step (20.2%), likely 10.0 ms to 24.0 ms`.
inline std::string gain_phrase(piece_of_advice const& piece, nanoseconds step,
                               std::string_view period) {
    constexpr nanoseconds hardly = 100;
    if (auto const further = piece.further_gain_ns.value_or(0);
        piece.gain_ns < step / hardly && further > step / hardly) {
        return fmt::format("saves {} {}, but only after the advice above", format_duration(further),
                           period);
    }
    if (piece.gain_ns <= 0) {
        return "shows no gain in the replay";
    }
    return fmt::format("saves {} {} ({}), likely {} to {}", format_duration(piece.gain_ns), period,
                       format_percent(ratio(piece.gain_ns, step)),
                       format_duration(piece.least_gain_ns),
                       format_duration(piece.most_gain_ns.value_or(piece.gain_ns)));
}

/// `model.py:12, in Linear_3`, or with no line `main of train.py`; else the range; else nothing.
inline std::string place_phrase(code_location const& where) {
    if (where.file) {
        auto const function =
            where.function == "<module>" ? "top level" : where.function.value_or("");
        return (where.line ? fmt::format("{}:{}", *where.file, *where.line)
                           : fmt::format("{} of {}", function, *where.file)) +
               (where.module ? ", in " + *where.module : "");
    }
    return where.module.value_or(where.range.value_or(""));
}

/// The gain, the evidence and the remedy.
inline remark advice_remark(piece_of_advice const& piece, nanoseconds step,
                            std::string_view period = "a step") {
    auto const place = place_phrase(piece.where);
    bool const adds_place = piece.where.file || !contains(piece.text, place);
    return {.kind = remark_kind::advice,
            .text = piece.kind + ": " + gain_phrase(piece, step, period),
            .evidence = adds_place ? fmt::format("{} Where: {}.", piece.text, place) : piece.text,
            .code = piece.remedy,
            .moment = "advice:" + piece.kind};
}

} // namespace runlens::detail

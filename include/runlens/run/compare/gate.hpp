#pragma once

/// @file
/// Conditions on a comparison, such as `step_time>+5%`.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/error.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

namespace runlens {

/// It says what a gate's limit is measured in.
enum class gate_unit {
    percent,  ///< Of the size of the earlier value.
    absolute, ///< In a metric's own unit.
    time,     ///< In nanoseconds, for the figures that come from traces.
    bytes,    ///< For peak memory.
};

/// Fails when `name` changes by more than `limit` (or, unless `above`, by less).
struct gate {
    std::string text{}; ///< As it was written.
    std::string name{}; ///< It is a metric's, or that of a figure such as `step_time`.
    bool above = true;  ///< It is true for `>` and false for `<`.
    double limit = 0; ///< It is signed, and in `unit`: `+5%` gives 5, and `-2ms` gives -2,000,000.
    gate_unit unit = gate_unit::percent; ///< The limit's suffix decides it.
};

/// It says what a comparison showed about one gate.
enum class gate_verdict {
    passed,    ///< The measured change is within the limit.
    failed,    ///< The change is past the limit, and beyond the noise.
    not_judged ///< A figure is missing, or the noise leaves the answer open.
};

/// It holds the judgement of one gate.
struct gate_result {
    std::string gate{}; ///< It is the gate as it was written.
    /// `overall_verdict` combines those of all the gates.
    gate_verdict verdict = gate_verdict::not_judged;
    std::string reason{}; ///< It gives the figures behind the verdict, or says what was lacking.
};

namespace detail {

struct gate_suffix {
    std::string_view text;
    gate_unit unit;
    double scale;
};

inline constexpr std::array<gate_suffix, 13> gate_suffixes{{{"", gate_unit::absolute, 1},
                                                            {"%", gate_unit::percent, 1},
                                                            {"ns", gate_unit::time, 1},
                                                            {"us", gate_unit::time, 1e3},
                                                            {"ms", gate_unit::time, 1e6},
                                                            {"s", gate_unit::time, 1e9},
                                                            {"B", gate_unit::bytes, 1},
                                                            {"kB", gate_unit::bytes, 1e3},
                                                            {"MB", gate_unit::bytes, 1e6},
                                                            {"GB", gate_unit::bytes, 1e9},
                                                            {"KiB", gate_unit::bytes, 0x1p10},
                                                            {"MiB", gate_unit::bytes, 0x1p20},
                                                            {"GiB", gate_unit::bytes, 0x1p30}}};

} // namespace detail

/// Reads `NAME>+N` or `NAME<-N`, where N may end in `%`, a unit of time such as `ms`, or a unit of
/// size such as `MB`. The limit is on the change, so a bare number needs its sign, lest it be taken
/// for a level.
inline gate parse_gate(std::string_view text) {
    auto const refuse = [&](std::string const& why) {
        return error{error_code::invalid_argument,
                     "'" + std::string{text} + "' is no gate: " + why};
    };
    auto const split = text.find_last_of("<>");
    if (split == std::string_view::npos || detail::trim(text.substr(0, split)).empty()) {
        throw refuse("expected a name, > or <, and a change, as in 'step_time>+5%'; a shell needs "
                     "the quotes");
    }
    gate result{std::string{text}, std::string{detail::trim(text.substr(0, split))},
                text[split] == '>'};
    auto rest = detail::trim(text.substr(split + 1));
    bool const has_sign = detail::starts_with_any_of(rest, {"+", "-"});
    rest.remove_prefix(rest.starts_with('+') && !rest.starts_with("+-") ? 1 : 0);
    auto const [stop, status] =
        std::from_chars(rest.data(), rest.data() + rest.size(), result.limit);
    if (status != std::errc{} || !std::isfinite(result.limit)) {
        throw refuse("expected a number after the > or <");
    }
    auto const unit = detail::trim({stop, rest.data() + rest.size()});
    if (!has_sign && (unit != "%" || !result.above)) {
        throw refuse("the limit is a change, so give it a + or a -");
    }
    for (auto const& suffix : detail::gate_suffixes) {
        if (detail::to_lower(unit) == detail::to_lower(suffix.text)) {
            result.limit *= suffix.scale;
            result.unit = suffix.unit;
            return result;
        }
    }
    throw refuse("the unit must be %, ns, us, ms, s, B, kB, MB, GB, KiB, MiB, GiB or none");
}

} // namespace runlens

#pragma once

// Conditions on a comparison, such as `step_time>+5%`.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/error.hpp>

#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace runlens {

enum class gate_unit {
    percent,  ///< Of the size of the earlier value.
    absolute, ///< In a metric's own unit.
    time,     ///< In nanoseconds, for the figures that come from traces.
};

/// Fails when `name` changes by more than `limit` (or, unless `above`, by less).
struct gate {
    std::string text{}; ///< As it was written.
    std::string name{};
    bool above = true;
    double limit = 0;
    gate_unit unit = gate_unit::percent;
};

enum class gate_verdict { passed, failed, not_judged };

struct gate_result {
    std::string gate{};
    gate_verdict verdict = gate_verdict::not_judged;
    std::string reason{};
};

/// Reads `NAME>+N` or `NAME<-N`, where N may end in `%`, `ns`, `us`, `ms` or `s`. The limit is on
/// the change, so a bare number needs its sign, lest it be taken for a level.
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
    if (unit.empty() || unit == "%") {
        result.unit = unit.empty() ? gate_unit::absolute : gate_unit::percent;
        return result;
    }
    for (auto const& [name, scale] : {std::pair{"ns", 1.0}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}}) {
        if (unit == name) {
            result.limit *= scale;
            result.unit = gate_unit::time;
            return result;
        }
    }
    throw refuse("the unit must be %, ns, us, ms, s or none");
}

} // namespace runlens

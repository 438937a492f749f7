#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/error.hpp>
#include <runlens/format/units.hpp>
#include <runlens/run/compare/gate.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace runlens {
namespace detail {

struct gate_suffix {
    std::string_view text;
    gate_unit unit;
    double scale;
};

inline constexpr auto gate_suffixes = std::to_array<gate_suffix>({{"", gate_unit::absolute, 1},
                                                                  {"%", gate_unit::percent, 1},
                                                                  {"ns", gate_unit::time, 1},
                                                                  {"us", gate_unit::time, 1e3},
                                                                  {"ms", gate_unit::time, 1e6},
                                                                  {"s", gate_unit::time, 1e9}});

} // namespace detail

RUNLENS_INLINE gate_verdict overall_verdict(std::vector<gate_result> const& gates) {
    for (auto const verdict : {gate_verdict::not_judged, gate_verdict::failed}) {
        if (std::ranges::count(gates, verdict, &gate_result::verdict) > 0) {
            return verdict;
        }
    }
    return gate_verdict::passed;
}

RUNLENS_INLINE gate parse_gate(std::string_view text) {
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
    if (auto const bytes = parse_bytes(rest)) {
        result.limit = *bytes;
        result.unit = gate_unit::bytes;
        return result;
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

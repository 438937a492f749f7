#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/number_text.hpp>
#include <runlens/format/detail/duration_text.hpp>

#include <algorithm>
#include <optional>
#include <string_view>

namespace runlens::detail {

RUNLENS_INLINE std::optional<long double> nanoseconds_in_text(std::string_view text) {
    text = trim(text);
    bool const is_negative = text.starts_with('-');
    text.remove_prefix(is_negative ? 1 : 0);
    long double total = 0;
    do {
        auto const number = text.substr(0, text.find_first_not_of("0123456789."));
        text.remove_prefix(number.size());
        auto const name = text.substr(0, text.find_first_of("0123456789."));
        text.remove_prefix(name.size());
        auto const* const unit =
            std::find_if(time_units.begin(), time_units.end(),
                         [&](auto const& one) { return one.name == trim(name); });
        if (unit == time_units.end() || number.empty() || number == "." ||
            number.find('.') != number.rfind('.')) {
            return std::nullopt;
        }
        total += parse_double(number) * unit->nanoseconds;
    } while (!text.empty());
    return is_negative ? -total : total;
}

} // namespace runlens::detail

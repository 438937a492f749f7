#pragma once

#include <runlens/core/detail/number_text.hpp>
#include <runlens/format/detail/scalar_text.hpp>

#include <boost/json/value.hpp>

#include <array>
#include <charconv>
#include <string>
#include <string_view>

namespace runlens::detail {

RUNLENS_INLINE void append_scalar(std::string& out, boost::json::value const& value) {
    auto const append_integer = [&](auto number) {
        std::array<char, 24> digits{};
        auto const* const end = std::to_chars(digits.begin(), digits.end(), number).ptr;
        out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
    };
    switch (value.kind()) {
    case boost::json::kind::string:
        out += std::string_view{value.get_string()};
        break;
    case boost::json::kind::int64:
        append_integer(value.get_int64());
        break;
    case boost::json::kind::uint64:
        append_integer(value.get_uint64());
        break;
    case boost::json::kind::double_:
        out += shortest_text(value.get_double());
        break;
    case boost::json::kind::bool_:
        out += value.get_bool() ? "true" : "false";
        break;
    default:
        break;
    }
}

RUNLENS_INLINE std::string scalar_text(boost::json::value const& value) {
    std::string text;
    append_scalar(text, value);
    return text;
}

} // namespace runlens::detail

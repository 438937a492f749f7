#pragma once

#include <runlens/core/detail/number_text.hpp>
#include <runlens/format/detail/scalar_text.hpp>

#include <boost/json/value.hpp>

#include <string>

namespace runlens::detail {

RUNLENS_INLINE std::string scalar_text(boost::json::value const& value) {
    switch (value.kind()) {
    case boost::json::kind::string:
        return {value.get_string().data(), value.get_string().size()};
    case boost::json::kind::int64:
        return std::to_string(value.get_int64());
    case boost::json::kind::uint64:
        return std::to_string(value.get_uint64());
    case boost::json::kind::double_:
        return shortest_text(value.get_double());
    case boost::json::kind::bool_:
        return value.get_bool() ? "true" : "false";
    default:
        return {};
    }
}

} // namespace runlens::detail

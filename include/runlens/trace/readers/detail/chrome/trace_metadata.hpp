#pragma once

// The members of a trace file other than its events.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/trace/detail/natural_member.hpp>
#include <runlens/trace/detail/trace_log.hpp>
#include <runlens/trace/detail/whole_number.hpp>
#include <runlens/trace/readers/detail/json/json_token.hpp>
#include <runlens/trace/trace.hpp>

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace runlens::detail {

inline void store_metadata(trace& target, std::string const& key, json_token const& token,
                           limits const& bounds, trace_log& log) {
    std::string scratch;
    boost::json::value value;
    if (is_string(token)) {
        value = text_of(token, scratch);
    } else {
        boost::json::parse_options options;
        options.max_depth = bounds.nesting_depth;
        options.allow_invalid_utf8 = true;
        std::error_code failure;
        value = boost::json::parse(token.text, failure, {}, options);
        if (failure) {
            log.note(trace_fault::bad_metadata);
            return;
        }
    }
    if (key == "distributedInfo") {
        target.rank = natural_member(value, "rank");
        target.world_size = natural_member(value, "world_size");
    } else if (key == "baseTimeNanoseconds") {
        target.base_time = parse_whole_number(token.text);
    }
    target.metadata[key] = std::move(value);
}

/// What a later part of the file says replaces what an earlier one did.
inline void append_metadata(trace& target, trace const& later) {
    if (later.metadata.contains("distributedInfo")) {
        target.rank = later.rank;
        target.world_size = later.world_size;
    }
    if (later.metadata.contains("baseTimeNanoseconds")) {
        target.base_time = later.base_time;
    }
    for (auto const& member : later.metadata) {
        target.metadata[member.key()] = member.value();
    }
}

} // namespace runlens::detail

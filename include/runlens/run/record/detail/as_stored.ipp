#pragma once

#include <runlens/format/detail/json/json_value_parser.hpp>
#include <runlens/format/from_value.hpp>
#include <runlens/format/json.hpp>
#include <runlens/run/record/detail/as_stored.hpp>
#include <runlens/run/record_file.hpp>

#include <cstddef>
#include <string>
#include <utility>

namespace runlens::detail {

RUNLENS_INLINE run_record as_stored(run_record record, limits bounds) {
    constexpr std::size_t levels_around_config = 2;
    bounds.nesting_depth += levels_around_config;
    json_value_parser parser{bounds};
    auto const parsed = [&](std::string const& text) {
        boost::system::error_code failure;
        auto value = parser.parse(text, failure);
        if (failure) {
            throw_past_limit("nesting_depth", bounds.nesting_depth, {.file = record.source});
        }
        return value;
    };
    // There may be many metrics, and saving changes only text that is not UTF-8.
    auto metrics = std::exchange(record.metrics, {});
    for (auto& metric : metrics) {
        metric.name = parsed(to_json(metric.name)).as_string();
        if (metric.left_out) {
            metric.left_out = parsed(to_json(*metric.left_out)).as_string();
        }
    }
    auto stored = from_value<run_record>(parsed(record_json(record)));
    stored.metrics = std::move(metrics);
    return stored;
}

} // namespace runlens::detail

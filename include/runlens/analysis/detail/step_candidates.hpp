#pragma once

#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/core/detail/ranking.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The few annotations that repeat and take the most time, if there are no steps. A number at the
/// end of a name is left out, as a marker need only start it.
inline std::vector<std::string> find_step_candidates(interpreted_trace const& facts) {
    constexpr std::size_t most = 3;
    struct candidate {
        std::string_view name{};
        std::int64_t count = 0;
        nanoseconds time = 0;
    };
    auto const& source = facts.source;
    std::map<std::string_view, candidate> by_name;
    for (event_row row = 0; facts.steps.ranges().empty() && row < event_count(source); ++row) {
        if (source.events.kind[row] == event_kind::annotation) {
            auto name = name_at(source, row);
            name = name.substr(0, name.find_last_not_of("0123456789 #_-:") + 1);
            auto& entry = by_name[name];
            entry = {name, entry.count + 1,
                     saturating_add(entry.time, source.events.duration[row])};
        }
    }
    std::vector<std::string> names;
    for (auto const& one : ranked_values(std::move(by_name), &candidate::time)) {
        if (one.count > 1 && !one.name.empty() && names.size() < most) {
            names.emplace_back(one.name);
        }
    }
    return names;
}

} // namespace runlens::detail

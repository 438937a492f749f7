#pragma once

#include <runlens/analysis/detail/sink_finder.hpp>
#include <runlens/analysis/time_sinks.hpp>

#include <vector>

namespace runlens {

RUNLENS_INLINE std::vector<time_sink> find_time_sinks(trace_context const& context) {
    return detail::sink_finder{context.interpreted()}.find().sinks;
}

} // namespace runlens

#pragma once

#include <runlens/analysis/coverage.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/lost_records.hpp>
#include <runlens/analysis/trace_context.hpp>

#include <iterator>

namespace runlens {

RUNLENS_INLINE launch_coverage measure_coverage(trace const& source) {
    trace_context const context{source}; // Gives roles to a trace that was filled by hand.
    return {detail::count_without_launch(source), std::ssize(context.interpreted().lost_launches)};
}

} // namespace runlens

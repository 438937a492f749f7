#pragma once

#include <runlens/analysis/coverage.hpp>
#include <runlens/analysis/detail/lost_records.hpp>
#include <runlens/analysis/detail/shared_indices.hpp>
#include <runlens/analysis/trace_context.hpp>

#include <iterator>

namespace runlens {

RUNLENS_INLINE launch_coverage measure_coverage(trace const& source) {
    trace_context const context{source};
    return {detail::count_without_launch(source), std::ssize(context.indices().lost_launches)};
}

} // namespace runlens

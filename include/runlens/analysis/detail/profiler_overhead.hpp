#pragma once

#include <runlens/analysis/detail/coefficients.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/trace/interval.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

namespace runlens::detail {

/// The tenth percentile of the first operators' times. Those do nothing but get recorded, so it
/// tells how fast the host is. A trace with coarse times, or few operators, gets the limit.
inline double time_of_quick_operator(trace const& source) {
    constexpr std::size_t enough = 4096;
    constexpr nanoseconds limit = 1000;
    std::vector<nanoseconds> times{limit};
    for (event_row row = 0; row < event_count(source) && times.size() < enough; ++row) {
        if (source.events.kind[row] == event_kind::host_operator) {
            times.push_back(source.events.duration[row]);
        }
    }
    auto const quick = times.begin() + std::ssize(times) / 10;
    std::nth_element(times.begin(), quick, times.end());
    return static_cast<double>(std::min(*quick, limit));
}

/// What PyTorch's profiler cost the host for each event that it recorded.
class profiler_cost {
public:
    explicit profiler_cost(trace const& source)
        : source_{&source}, unit_{time_of_quick_operator(source)} {
        auto const* const flag = source.metadata.if_contains("record_shapes");
        per_operator_ = flag != nullptr && *flag == 1 ? coefficients::per_operator_with_shapes
                                                      : coefficients::per_operator;
    }

    [[nodiscard]] double of(event_row row) const {
        auto const kind = source_->events.kind[row];
        if (kind == event_kind::python_frame) {
            return unit_ * coefficients::per_python_frame;
        }
        return kind == event_kind::host_operator ? unit_ * per_operator_ : 0;
    }

private:
    trace const* source_;
    double unit_;
    double per_operator_ = 0;
};

/// What the profiler cost the threads that launch work, while they do so.
inline nanoseconds estimate_profiler_overhead(interpreted_trace const& facts) {
    auto const& source = facts.source;
    std::vector<bool> launches(source.tracks.size());
    std::optional<interval> launching;
    for (auto const& work : facts.events) {
        if (work.launch != no_event) {
            launches[source.events.track[work.launch]] = true;
            widen(launching, interval_at(source, work.launch));
        }
    }
    profiler_cost const cost{source};
    double overhead = 0;
    for (event_row row = 0; launching && row < event_count(source); ++row) {
        if (launches[source.events.track[row]] && source.events.start[row] >= launching->start &&
            source.events.start[row] < launching->end) {
            overhead += cost.of(row);
        }
    }
    return static_cast<nanoseconds>(overhead);
}

} // namespace runlens::detail

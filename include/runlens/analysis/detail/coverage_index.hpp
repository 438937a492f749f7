#pragma once

#include <runlens/trace/interval.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace runlens::detail {

/// Answers how much of any interval a fixed set covers, in two searches.
class coverage_index {
public:
    explicit coverage_index(std::vector<interval> spans)
        : merged_{merge_in_place(std::move(spans))} {
        before_.reserve(merged_.size() + 1);
        for (auto const span : merged_) {
            before_.push_back(before_.back() + length(span));
        }
    }

    [[nodiscard]] nanoseconds covered(interval span) const {
        return until(span.end) - until(span.start);
    }

private:
    [[nodiscard]] nanoseconds until(nanoseconds time) const {
        auto const next = std::partition_point(merged_.begin(), merged_.end(),
                                               [&](interval span) { return span.end <= time; });
        auto const partly = next != merged_.end() && next->start < time ? time - next->start : 0;
        return before_[static_cast<std::size_t>(next - merged_.begin())] + partly;
    }

    std::vector<interval> merged_;
    std::vector<nanoseconds> before_{0};
};

} // namespace runlens::detail

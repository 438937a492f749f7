#pragma once

// The lazy view behind `merge_intervals`, and the steps of its pipeline.

#include <runlens/core/detail/host_only.hpp>
#include <runlens/core/error.hpp>
#include <runlens/trace/time_interval.hpp>

#include <range/v3/functional/pipeable.hpp>
#include <range/v3/range/concepts.hpp>
#include <range/v3/view/all.hpp>
#include <range/v3/view/facade.hpp>
#include <range/v3/view/view.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace runlens::detail {

/// Widens `whole`, which starts empty, to take in `part`.
constexpr void widen(std::optional<interval>& whole, interval part) {
    whole = {std::min(whole.value_or(part).start, part.start),
             std::max(whole.value_or(part).end, part.end)};
}

/// Each interval grows while the next starts within it. `views::chunk_by` would not do: it compares
/// only neighbours, and so would split [0,10) [1,2) [5,6).
template <class Base>
class merged_view : public ranges::view_facade<merged_view<Base>, ranges::unknown> {
public:
    merged_view() = default;
    explicit merged_view(Base base) : base_{std::move(base)} {}

private:
    friend ranges::range_access;

    class cursor {
    public:
        using single_pass = std::bool_constant<!ranges::forward_range<Base>>;

        cursor() = default;
        explicit cursor(Base& base) : unread_{ranges::begin(base)}, end_{ranges::end(base)} {
            next();
        }

        [[nodiscard]] interval read() const { return merged_; }

        [[nodiscard]] bool equal(ranges::default_sentinel_t /*end*/) const { return is_done_; }

        [[nodiscard]] bool equal(cursor const& other) const {
            return is_done_ == other.is_done_ && unread_ == other.unread_;
        }

        void next() {
            is_done_ = true;
            for (; unread_ != end_; ++unread_) {
                auto const span = runlens::interval_of(*unread_);
                if (span.end < span.start) {
                    continue;
                }
                if (is_done_) {
                    merged_ = span;
                    is_done_ = false;
                } else if (span.start < merged_.start) {
                    throw error{error_code::invalid_argument,
                                "the intervals are not sorted by start; use merge_intervals"};
                } else if (span.start <= merged_.end) {
                    merged_.end = std::max(merged_.end, span.end);
                } else {
                    return;
                }
            }
        }

    private:
        ranges::iterator_t<Base> unread_{};
        ranges::sentinel_t<Base> end_{};
        interval merged_{};
        bool is_done_ = true;
    };

    cursor begin_cursor() { return cursor{base_}; }

    Base base_;
};

struct merge_sorted_step {
    template <ranges::viewable_range Range>
    auto operator()(Range&& items) const {
        return merged_view<ranges::views::all_t<Range>>{
            ranges::views::all(std::forward<Range>(items))};
    }
};

inline void sort_by_start(std::vector<interval>& spans) {
    auto const by_start = [](interval a, interval b) { return a.start < b.start; };
    if (!std::is_sorted(spans.begin(), spans.end(), by_start)) {
        std::sort(spans.begin(), spans.end(), by_start);
    }
}

inline std::vector<interval> merge_in_place(std::vector<interval> spans) {
    sort_by_start(spans);
    std::size_t kept = 0;
    // The view has read past every interval that is overwritten.
    for (auto const merged : merge_sorted_step{}(spans)) {
        spans[kept++] = merged;
    }
    spans.resize(kept);
    return spans;
}

template <ranges::input_range Range>
std::vector<interval> intervals_of(Range&& items) {
    std::vector<interval> spans;
    for (auto&& item : items) {
        spans.push_back(runlens::interval_of(item));
    }
    return spans;
}

struct merge_intervals_step {
    template <ranges::input_range Range>
    std::vector<interval> operator()(Range&& items) const {
        return merge_in_place(detail::intervals_of(std::forward<Range>(items)));
    }
};

} // namespace runlens::detail

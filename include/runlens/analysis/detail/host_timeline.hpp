#pragma once

// How host ranges nest, and what each thread was doing at any time.

#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/analysis/training_phase.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace runlens::detail {

/// What a range is, and what it lies in. Each `in_` counts the range itself.
struct host_roles {
    bool is_step : 1 = false; ///< Whether or not the marker chose it.
    bool is_operator : 1 = false;
    bool in_data_loader : 1 = false; ///< A framework's, and no range that is merely named so.
    bool in_backward_node : 1 = false;
    bool in_optimizer : 1 = false; ///< A framework's, likewise.
    bool in_collective : 1 = false;
    bool in_operator : 1 = false;
    bool in_built_in_operator : 1 = false;
    /// That of the innermost range that tells one, else `other`.
    training_phase told_phase = training_phase::other;
};

class host_timeline {
public:
    host_timeline(trace const& source, step_index const& steps);

    /// On the same thread; `no_event` at the top.
    [[nodiscard]] event_row parent(event_row row) const { return parents_[row]; }

    [[nodiscard]] host_roles roles(event_row row) const {
        return row == no_event ? host_roles{} : roles_[row];
    }

    /// All ranges, thread by thread, each before those inside it.
    [[nodiscard]] std::vector<event_row> outer_first() const;

    [[nodiscard]] event_row innermost_at(std::uint32_t lane, nanoseconds time) const {
        return row_after(threads_[lane], changes_until(threads_[lane], time));
    }

    /// The innermost range at `time`, and from when to when it stays that.
    [[nodiscard]] std::pair<event_row, interval> stretch_at(std::uint32_t lane,
                                                            nanoseconds time) const;

    /// Calls `visit(row, part)` for consecutive parts that cover `span` exactly. `row` is the
    /// innermost range in that part, or `no_event`.
    template <class Visit>
    void for_each_part(std::uint32_t lane, interval span, Visit visit) const {
        auto const& changes = threads_[lane];
        for (auto passed = changes_until(changes, span.start); span.start < span.end; ++passed) {
            auto const end = passed < changes.rows.size()
                                 ? std::min(time_of(changes, passed), span.end)
                                 : span.end;
            visit(row_after(changes, passed), interval{span.start, end});
            span.start = end;
        }
    }

    /// How often the thread's innermost range changes, up to and including `time`.
    [[nodiscard]] std::size_t changes_until(std::uint32_t lane, nanoseconds time) const {
        return changes_until(threads_[lane], time);
    }

    [[nodiscard]] nanoseconds time_of_change(std::uint32_t lane, std::size_t index) const {
        return time_of(threads_[lane], index);
    }

private:
    /// When a thread's innermost range changes, in order: each is the start or the end of a range.
    /// The times are looked up, since storing them would take as much memory as the events do.
    struct change_list {
        std::vector<event_row> rows;
        std::vector<bool> is_end;
    };

    [[nodiscard]] nanoseconds time_of(change_list const& changes, std::size_t index) const;

    [[nodiscard]] event_row row_after(change_list const& changes, std::size_t passed) const;

    /// How many changes there are up to and including `time`.
    [[nodiscard]] std::size_t changes_until(change_list const& changes, nanoseconds time) const;

    /// A range's parent is the innermost one that holds all of it. Older traces round to whole
    /// microseconds, so it may stick out by one, which is then cut off.
    void nest(std::vector<event_row> const& rows, change_list& changes);

    void inherit_roles(event_row row);

    trace const* trace_;
    std::vector<event_row> parents_;
    std::vector<host_roles> roles_;
    std::vector<change_list> threads_; // By track.
};

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/detail/host_timeline.ipp>
#endif

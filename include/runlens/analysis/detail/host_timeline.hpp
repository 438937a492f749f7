#pragma once

// How host ranges nest, and what each thread was doing at any time.

#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

namespace runlens::detail {

/// What a range's name says about everything inside it.
struct host_roles {
    bool data_loader : 1 = false;
    bool backward : 1 = false;
    bool optimizer : 1 = false;
};

inline bool names_backward_operator(std::string_view name) {
    // Before PyTorch 1.10 there was only the node's own name, such as `AddmmBackward` or
    // `AddBackward0`.
    return starts_with_any_of(name, {"autograd::engine::evaluate_function", "torch::autograd::"}) ||
           (!contains_any_of(name, {" ", "::"}) &&
            name.substr(0, name.find_last_not_of("0123456789") + 1).ends_with("Backward"));
}

inline host_roles roles_of_name(std::string_view name) {
    return {.data_loader = name.starts_with("enumerate(DataLoader)") ||
                           (contains(name, "dataloader.py") && name.ends_with("__next__")),
            .backward = names_backward_operator(name),
            .optimizer = name.starts_with("Optimizer.")};
}

/// Calls that return only when the device has caught up.
inline bool names_synchronizing_call(std::string_view call) {
    return contains_any_of(call, {"Synchronize", "synchronize"}) ||
           (contains(call, "Memcpy") && !contains(call, "Async"));
}

class host_timeline {
public:
    explicit host_timeline(trace const& source)
        : trace_{&source}, parents_(event_count(source), no_event), roles_(event_count(source)),
          threads_(source.tracks.size()), name_roles_(source.symbols.size()) {
        std::vector<std::vector<open_range>> ranges(source.tracks.size());
        for (event_row row = 0; row < event_count(source); ++row) {
            if (is_host_range(source.events.kind[row])) {
                ranges[source.events.track[row]].push_back({interval_at(source, row), row});
            }
        }
        for (std::size_t lane = 0; lane < ranges.size(); ++lane) {
            nest(std::move(ranges[lane]), threads_[lane]);
        }
    }

    /// On the same thread; `no_event` at the top.
    [[nodiscard]] event_row parent(event_row row) const { return parents_[row]; }

    /// Its own, and those of the ranges around it.
    [[nodiscard]] host_roles roles(event_row row) const {
        return row == no_event ? host_roles{} : roles_[row];
    }

    [[nodiscard]] event_row innermost_at(std::uint32_t lane, nanoseconds time) const {
        auto const after = first_change_after(lane, time);
        return after == threads_[lane].begin() ? no_event : std::prev(after)->row;
    }

    /// Calls `visit(row, part)` for consecutive parts that cover `span` exactly. `row` is the
    /// innermost range in that part, or `no_event`.
    template <class Visit>
    void for_each_part(std::uint32_t lane, interval span, Visit visit) const {
        auto next = first_change_after(lane, span.start);
        for (auto row = next == threads_[lane].begin() ? no_event : std::prev(next)->row;
             span.start < span.end; row = (next++)->row) {
            bool const is_last = next == threads_[lane].end() || next->time >= span.end;
            visit(row, interval{span.start, is_last ? span.end : next->time});
            if (is_last) {
                return;
            }
            span.start = next->time;
        }
    }

private:
    struct open_range {
        interval span;
        event_row row;
    };

    struct change {
        nanoseconds time;
        event_row row;
    };

    [[nodiscard]] std::vector<change>::const_iterator first_change_after(std::uint32_t lane,
                                                                         nanoseconds time) const {
        return std::partition_point(threads_[lane].begin(), threads_[lane].end(),
                                    [&](change const& entry) { return entry.time <= time; });
    }

    static void record(std::vector<change>& changes, nanoseconds time, event_row row) {
        if (!changes.empty() && changes.back().time >= time) {
            changes.back().row = row;
        } else {
            changes.push_back({time, row});
        }
    }

    /// A range's parent is the innermost one that holds all of it. Older traces round to whole
    /// microseconds, so it may stick out by one.
    void nest(std::vector<open_range> ranges, std::vector<change>& changes) {
        constexpr nanoseconds rounding = 1000;
        auto const is_call = [&](open_range const& range) {
            return trace_->events.kind[range.row] == event_kind::runtime_call;
        };
        std::stable_sort(ranges.begin(), ranges.end(), [&](auto const& a, auto const& b) {
            if (a.span.start != b.span.start) {
                return a.span.start < b.span.start;
            }
            return std::tuple{is_call(a), b.span.end} < std::tuple{is_call(b), a.span.end};
        });
        std::vector<open_range> open;
        auto const close = [&](nanoseconds by) {
            auto const end = std::min(open.back().span.end, by);
            open.pop_back();
            record(changes, end, open.empty() ? no_event : open.back().row);
        };
        changes.reserve(2 * ranges.size());
        for (auto const& range : ranges) {
            while (!open.empty() && (open.back().span.end <= range.span.start ||
                                     open.back().span.end + rounding < range.span.end)) {
                close(range.span.start);
            }
            parents_[range.row] = open.empty() ? no_event : open.back().row;
            inherit_roles(range.row);
            open.push_back(range);
            record(changes, range.span.start, range.row);
        }
        while (!open.empty()) {
            close(greatest_time);
        }
    }

    void inherit_roles(event_row row) {
        auto& own = name_roles_[trace_->events.name[row]];
        own = own ? own : roles_of_name(name_at(*trace_, row));
        auto const outer = roles(parents_[row]);
        roles_[row] = {own->data_loader || outer.data_loader, own->backward || outer.backward,
                       own->optimizer || outer.optimizer};
    }

    trace const* trace_;
    std::vector<event_row> parents_;
    std::vector<host_roles> roles_;
    std::vector<std::vector<change>> threads_; // By track.
    std::vector<std::optional<host_roles>> name_roles_;
};

} // namespace runlens::detail

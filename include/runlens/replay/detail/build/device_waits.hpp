#pragma once

// When the host hands work to a device, and the calls in which it waits for one.

#include <runlens/replay/detail/build/thread_plan.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace runlens::detail {

class device_wait_planner {
public:
    device_wait_planner(interpreted_trace const& facts, work_index const& index, host_plan& plan)
        : facts_{&facts}, source_{&facts.source}, options_{&facts.options}, index_{&index},
          plan_{&plan} {}

    void plan() {
        plan_->usual_launch = usual_launch();
        std::vector<bool> launches(event_count(*source_));
        auto const& launched = index_->by_launch;
        for (auto first = launched.begin(); first != launched.end();) {
            auto const call = (*index_)[*first].event.launch;
            auto const last = std::find_if(first, launched.end(), [&](work_id id) {
                return (*index_)[id].event.launch != call;
            });
            plan_launch(call, {first, last});
            launches[call] = true;
            first = last;
        }
        for (event_row row = 0; row < event_count(*source_); ++row) {
            if (source_->events.kind[row] == event_kind::runtime_call && !launches[row]) {
                plan_call(row);
            }
        }
    }

private:
    /// Taken from among the quickest, since most launches may be waits for a full queue.
    [[nodiscard]] nanoseconds usual_launch() const {
        constexpr std::ptrdiff_t one_in = 20;
        std::vector<nanoseconds> times;
        for (auto const id : index_->by_launch) {
            times.push_back(source_->events.duration[(*index_)[id].event.launch]);
        }
        auto const quick = times.begin() + std::ssize(times) / one_in;
        std::nth_element(times.begin(), quick, times.end());
        return times.empty() ? 0 : *quick;
    }

    thread_plan& thread_of(event_row call) { return plan_->threads[source_->events.track[call]]; }

    [[nodiscard]] bool is_long(interval call) const {
        return length(call) - plan_->usual_launch > options_->kernel_wait_limit;
    }

    /// `own` is the call's work, by start. All of it is handed over at once.
    void plan_launch(event_row call, std::span<work_id const> own) {
        auto const span = interval_at(*source_, call);
        auto const& first = (*index_)[own.front()];
        auto handed_over = std::clamp(first.span.start, span.start, span.end);
        if (waits_for_own_work(call, (*index_)[own.back()])) {
            if (was_held_back(first, span.start)) {
                handed_over = span.start;
            }
            auto const done = std::clamp((*index_)[own.back()].span.end, handed_over, span.end);
            thread_of(call).waits.push_back(
                {{handed_over, done}, edge_kind::synchronization, call, {own.back()}});
        } else if (waits_for_stream(call, first)) {
            handed_over = std::clamp((*index_)[first.previous].span.end, span.start, span.end);
            thread_of(call).waits.push_back(
                {{span.start, handed_over}, edge_kind::synchronization, call, {first.previous}});
            handed_over = span.end;
        } else if (auto const freed = plan_full_queue(call)) {
            handed_over = std::max(handed_over, *freed);
        }
        thread_of(call).cuts.push_back(handed_over);
        for (auto const id : own) {
            plan_->handed_over[id] = handed_over;
        }
    }

    /// Whether work that was handed over at `called` would have had to wait for earlier work: that
    /// of its stream, or any that ended just as it began, since not all traces give a copy's
    /// stream.
    [[nodiscard]] bool was_held_back(queued_work const& work, nanoseconds called) const {
        if (work.previous != no_work && (*index_)[work.previous].span.end > called) {
            return true;
        }
        auto const last = index_->last_to_end(work.span.start, called);
        return last != no_work && (*index_)[last].span.end > called &&
               work.span.start - (*index_)[last].span.end <= options_->kernel_wait_limit;
    }

    /// A staging call that does not synchronise by its name waits only if the driver sees fit, so
    /// it must have outlasted its stream's work.
    [[nodiscard]] bool waits_for_stream(event_row call, queued_work const& copy) const {
        if (!has_role(*source_, call, event_role::staging_call) || copy.previous == no_work) {
            return false;
        }
        auto const span = interval_at(*source_, call);
        auto const drained = (*index_)[copy.previous].span.end;
        return drained - span.end <= options_->kernel_wait_limit &&
               (has_role(*source_, call, event_role::synchronizing_call) ||
                (is_long(span) && drained > span.start));
    }

    /// Some copies block by their roles, and every launch does under `CUDA_LAUNCH_BLOCKING`.
    [[nodiscard]] bool waits_for_own_work(event_row call, queued_work const& last) const {
        auto const span = interval_at(*source_, call);
        if (last.span.start >= span.end) {
            return false;
        }
        return has_role(*source_, call, event_role::synchronizing_call) ||
               has_role(*source_, call, event_role::staging_call) ||
               (is_long(span) && last.span.end <= span.end &&
                span.end - last.span.end <= options_->kernel_wait_limit &&
                last.span.end - span.start > options_->kernel_wait_limit &&
                !has_role(*source_, call, event_role::graph_launch));
    }

    /// Gives the end of the wait, if the call had to wait for room in the queue. The queue also
    /// holds what is no device event, so half of its depth is evidence enough.
    std::optional<nanoseconds> plan_full_queue(event_row call) {
        auto const span = interval_at(*source_, call);
        if (!is_long(span) || 2 * queued_at(span.start) < options_->full_queue_depth) {
            return std::nullopt;
        }
        auto const freed = span.end - plan_->usual_launch;
        auto const awaited = index_->last_to_end(span.end, span.start);
        if (awaited == no_work || (*index_)[awaited].span.end < span.start) {
            return std::nullopt;
        }
        thread_of(call).waits.push_back(
            {{span.start, freed}, edge_kind::full_queue, call, {awaited}});
        return freed;
    }

    /// Work that has no launch was launched before the recording began.
    [[nodiscard]] std::int64_t queued_at(nanoseconds time) const {
        auto const& index = *index_;
        auto const launches_later =
            std::partition_point(index.by_launch.begin(), index.by_launch.end(), [&](work_id id) {
                return source_->events.start[index[id].event.launch] < time;
            });
        auto const ends_later =
            std::partition_point(index.by_end.begin(), index.by_end.end(),
                                 [&](work_id id) { return index[id].span.end <= time; });
        return (index.by_end.end() - ends_later) - (index.by_launch.end() - launches_later);
    }

    /// For a call that launches nothing. Some, such as `cudaFree`, wait without saying so.
    void plan_call(event_row call) {
        auto const span = interval_at(*source_, call);
        bool const synchronizes = has_role(*source_, call, event_role::synchronizing_call);
        if (!synchronizes && (!is_long(span) || plan_full_queue(call))) {
            return;
        }
        auto awaited = drained_by(call);
        if (synchronizes) {
            add_work_that_ended_just_before(span, awaited);
        }
        auto done = span.start;
        for (auto const id : awaited) {
            done = std::clamp((*index_)[id].span.end, done, span.end);
        }
        if (synchronizes) {
            done = std::max(done, span.end - std::min(length(span), options_->kernel_wait_limit));
        } else if (done - span.start < span.end - done) {
            return;
        }
        thread_of(call).waits.push_back(
            {{span.start, done}, edge_kind::synchronization, call, std::move(awaited)});
    }

    /// Whether one operator made a copy and then waits in `call`, as `.item()` does.
    [[nodiscard]] bool waits_for_copy(event_row call, queued_work const& work) const {
        auto const caller = facts_->host().parent(call);
        return work.event.launch != no_event &&
               facts_->type_of(work.event.row) == kernel_type::memory &&
               has_role(*source_, caller, event_role::built_in_operator) &&
               facts_->host().parent(work.event.launch) == caller;
    }

    /// A call does not name its stream. If every stream had run dry by its end, it awaited them
    /// all, unless it waits for its own copy; else the one that was given work last, if that had.
    [[nodiscard]] std::vector<work_id> drained_by(event_row row) const {
        auto const call = interval_at(*source_, row);
        auto const is_done = [&](work_id id) {
            return (*index_)[id].span.end - call.end <= options_->kernel_wait_limit;
        };
        std::vector<work_id> last_of_each;
        for (auto const queue : index_->busiest_queues) {
            if (auto const last = index_->last_issued_before(queue, call.start); last != no_work) {
                last_of_each.push_back(last);
            }
        }
        if (last_of_each.empty()) {
            return {};
        }
        auto const latest =
            std::ranges::max(last_of_each, {}, [&](work_id id) { return (*index_)[id].issued; });
        if (std::ranges::all_of(last_of_each, is_done) && !waits_for_copy(row, (*index_)[latest])) {
            return last_of_each;
        }
        return is_done(latest) ? std::vector{latest} : std::vector<work_id>{};
    }

    /// A wait for an event may end with more work queued behind what it awaited.
    void add_work_that_ended_just_before(interval call, std::vector<work_id>& awaited) const {
        auto const last = index_->last_to_end(call.end, call.start);
        if (last != no_work && is_long(call) && (*index_)[last].span.end > call.start &&
            std::ranges::count(awaited, last) == 0) {
            awaited.push_back(last);
        }
    }

    interpreted_trace const* facts_;
    trace const* source_;
    analysis_options const* options_;
    work_index const* index_;
    host_plan* plan_;
};

} // namespace runlens::detail

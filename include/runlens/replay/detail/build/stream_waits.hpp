#pragma once

// Which device events wait for those of other streams. Few traces record that, so it is inferred,
// and only where the recorded times allow it.

#include <runlens/replay/detail/build/work_index.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace runlens::detail {

struct work_wait {
    work_id waiter = no_work;
    work_id awaited = no_work;
    edge_kind kind = edge_kind::inferred_stream_wait;
};

class stream_wait_finder {
public:
    stream_wait_finder(interpreted_trace const& facts, work_index const& index)
        : facts_{&facts}, index_{&index}, latest_awaited_(index.work.size(), no_work) {}

    std::vector<work_wait> find() && {
        add_recorded_waits();
        if (facts_->source.stream_waits.rows.empty()) {
            add_waits_of_calls();
            add_waits_of_collectives();
            add_waits_of_optimizers();
        }
        add_waits_by_timing();
        return std::move(waits_);
    }

private:
    static constexpr nanoseconds least_wait = 5'000;
    static constexpr nanoseconds parts_of_a_wait =
        10; // A wait's cause ends within one of them of the wait's end.

    /// Does nothing if the times rule the wait out, or a wait for that work has just been added.
    void add(work_id waiter, work_id awaited, edge_kind kind = edge_kind::inferred_stream_wait) {
        auto const& work = *index_;
        if (waiter == no_work || awaited == no_work || work[waiter].queue == work[awaited].queue ||
            work[awaited].span.end > work[waiter].span.start ||
            work[awaited].span.start == work[waiter].span.start) {
            return;
        }
        auto& latest = latest_awaited_[waiter];
        if (latest != awaited) {
            waits_.push_back({waiter, awaited, kind});
        }
        if (latest == no_work || work[awaited].span.end > work[latest].span.end) {
            latest = awaited;
        }
    }

    /// Correlation ids count up with the calls, so they tell what was launched before a call.
    void add_recorded_waits() {
        auto const& source = facts_->source;
        for (std::size_t i = 0; i < source.stream_waits.rows.size(); ++i) {
            auto const& wait = source.stream_waits.values[i];
            auto const call = correlation_at(source, source.stream_waits.rows[i]);
            auto const waiting = index_->queue_of_stream.find({wait.device, wait.stream});
            auto const awaited = index_->queue_of_stream.find({wait.device, wait.awaited_stream});
            auto const absent = index_->queue_of_stream.end();
            if (!call || !wait.record_correlation || waiting == absent || awaited == absent) {
                continue;
            }
            auto const& queue = index_->queues[waiting->second];
            auto const next = std::partition_point(queue.begin(), queue.end(), [&](work_id id) {
                return correlation_at(source, (*index_)[id].event.row) < call;
            });
            auto const recorded =
                index_->last_where(index_->queues[awaited->second], [&](queued_work const& one) {
                    return correlation_at(source, one.event.row) < wait.record_correlation;
                });
            add(next == queue.end() ? no_work : *next, recorded, edge_kind::stream_wait);
        }
    }

    /// A call names neither stream. The thread's next launch is taken to wait for all that was
    /// launched before and had ended by its start. A collective answers one such call itself.
    void add_waits_of_calls() {
        auto const& events = facts_->source.events;
        auto const calls = host_events_with(facts_->source, event_role::stream_wait_call);
        std::map<std::uint32_t, int> unanswered; // By thread.
        auto next_call = calls.begin();
        for (auto const id : index_->by_launch) {
            auto const& work = (*index_)[id];
            auto const launch = work.event.launch;
            for (; next_call != calls.end() && events.start[*next_call] < events.start[launch];
                 ++next_call) {
                unanswered[events.track[*next_call]] += is_in_collective_call(*next_call) ? 0 : 1;
            }
            auto& count = unanswered[events.track[launch]];
            if (count == 0) {
                continue;
            }
            wait_on_other_streams(id, false);
            count = work.communicates ? count - 1 : 0;
        }
    }

    /// A collective needs the results of the computation that was launched last before it.
    void add_waits_of_collectives() {
        std::map<std::int64_t, work_id> last_launched; // By device.
        for (auto const id : index_->by_launch) {
            auto const& work = (*index_)[id];
            auto& last = last_launched.try_emplace(work.event.device, no_work).first->second;
            if (work.communicates) {
                add(id, last);
            } else {
                last = id;
            }
        }
    }

    /// An optimizer needs the gradients, even where their collectives were over before it began.
    void add_waits_of_optimizers() {
        bool has_new_collective = false;
        for (auto const id : index_->by_launch) {
            auto const& work = (*index_)[id];
            if (work.communicates) {
                has_new_collective = true;
            } else if (has_new_collective && facts_->host().roles(work.event.launch).in_optimizer) {
                wait_on_other_streams(id, true);
                has_new_collective = false;
            }
        }
    }

    void add_waits_by_timing() {
        for (work_id id = 0; id < index_->work.size(); ++id) {
            interval const wait{ready_time(id), (*index_)[id].span.start};
            if (length(wait) < least_wait) {
                continue;
            }
            if (auto const awaited = ended_just_before(id, wait); awaited != no_work) {
                add(id, awaited);
            } else if (auto const holder = held_the_device(id, wait); holder != no_work) {
                waits_.push_back({id, holder});
            }
        }
    }

    /// An event that sat in its queue until just after another ended is taken to have waited for
    /// it.
    [[nodiscard]] work_id ended_just_before(work_id id, interval wait) const {
        auto const other = index_->last_to_end(wait.end, (*index_)[id].issued + 1);
        if (other == no_work) {
            return no_work;
        }
        auto const end = (*index_)[other].span.end;
        auto const longest_rest =
            std::max(facts_->options.kernel_wait_limit, length(wait) / parts_of_a_wait);
        return end - wait.start >= least_wait && wait.end - end <= longest_rest ? other : no_work;
    }

    /// A kernel that fills the device lets those of other streams start only as it draws to its
    /// end.
    [[nodiscard]] work_id held_the_device(work_id id, interval wait) const {
        auto const& work = (*index_)[id];
        if (length(wait) <= facts_->options.kernel_wait_limit || wait.start == -greatest_time) {
            return no_work;
        }
        auto holder = no_work;
        for (auto const queue : index_->busiest_queues) {
            auto const running =
                index_->last_where(index_->queues[queue], [&](queued_work const& other) {
                    return other.span.start < wait.end;
                });
            if (running != no_work && queue != work.queue) {
                auto const& other = (*index_)[running];
                auto const shared_wait = wait.end - std::max(wait.start, other.span.start);
                bool const ends_soon = other.span.end > wait.end &&
                                       other.span.end - wait.end <= shared_wait / parts_of_a_wait;
                holder = ends_soon && !other.communicates && other.event.device == work.event.device
                             ? running
                             : holder;
            }
        }
        return holder;
    }

    /// When its launch, its stream and the waits found so far would have let it start. A call
    /// that outlasts its copy has waited for it, and so handed it over at once.
    [[nodiscard]] nanoseconds ready_time(work_id id) const {
        auto const& work = (*index_)[id];
        auto ready = -greatest_time;
        if (work.event.launch != no_event) {
            auto const call = interval_at(facts_->source, work.event.launch);
            bool const blocks =
                call.end >= work.span.end && facts_->type_of(work.event.row) == kernel_type::memory;
            ready = blocks ? call.start : call.end;
        }
        for (auto const before : {work.previous, latest_awaited_[id]}) {
            ready = before == no_work ? ready : std::max(ready, (*index_)[before].span.end);
        }
        return ready;
    }

    void wait_on_other_streams(work_id id, bool only_for_collectives) {
        auto const& work = (*index_)[id];
        for (auto const queue : index_->busiest_queues) {
            auto const awaited =
                index_->last_where(index_->queues[queue], [&](queued_work const& other) {
                    return other.issued < work.issued && other.span.end <= work.span.start;
                });
            if (awaited != no_work && (*index_)[awaited].event.device == work.event.device &&
                ((*index_)[awaited].communicates || !only_for_collectives)) {
                add(id, awaited);
            }
        }
    }

    /// The waits that a library makes while it issues a collective order its own streams.
    [[nodiscard]] bool is_in_collective_call(event_row call) const {
        constexpr int most_levels = 4;
        for (int level = 0; call != no_event && level < most_levels; ++level) {
            if (has_role(facts_->source, call, event_role::collective_call)) {
                return true;
            }
            call = facts_->host().parent(call);
        }
        return false;
    }

    interpreted_trace const* facts_;
    work_index const* index_;
    std::vector<work_id> latest_awaited_; // By waiter.
    std::vector<work_wait> waits_;
};

inline std::vector<work_wait> find_stream_waits(interpreted_trace const& facts,
                                                work_index const& index) {
    return facts.source.device_events.empty() ? std::vector<work_wait>{}
                                              : stream_wait_finder{facts, index}.find();
}

} // namespace runlens::detail

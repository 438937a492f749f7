#pragma once

// What a rank did besides communicating, which is what can make it late.

#include <runlens/analysis/detail/gap_causes.hpp>
#include <runlens/analysis/rank_activity.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/core/detail/ranking.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

class own_work_tally {
public:
    explicit own_work_tally(interpreted_trace const& facts)
        : facts_{&facts}, by_step_(facts.steps.ranges().size()) {}

    /// The kernels and copies, and the host's work that held them up.
    void add_device_work() {
        add_kernels();
        // The first event has no gap before it, but the host may have been late with it.
        auto const& source = facts_->source;
        auto const& first = facts_->events.front();
        if (auto const* const step = facts_->step_of(first)) {
            add_host_work(source.events.track[first.launch],
                          {step->span.start, source.events.start[first.launch]});
        }
        gap_explainer explainer{*facts_};
        cause_totals totals{source};
        facts_->for_each_gap([&](idle_gap const& gap) {
            if (spans_missing_steps(gap)) {
                return;
            }
            for (auto const& share : explainer.explain(gap)) {
                if (share.type == idle_class::host_wait) {
                    totals.add(share);
                    add_to_step(facts_->step_of(gap.next), is_waiting(share) ? 0 : share.time);
                }
            }
        });
        for (auto const& [key, share] : totals.entries()) {
            add_host_activity({share.cause, share.row}, share.time);
        }
    }

    /// All that one thread did in a stretch of time.
    void add_host_work(std::uint32_t lane, interval stretch) {
        facts_->host().for_each_part(lane, stretch, [&](event_row row, interval part) {
            add_host_activity(facts_->activity_in(row), length(part));
            add_to_step(facts_->steps.step_at(part.start), length(part));
        });
    }

    /// One for each step, by start.
    [[nodiscard]] std::vector<nanoseconds> const& by_step() const { return by_step_; }

    [[nodiscard]] std::vector<rank_activity> greatest_activities() const {
        constexpr std::size_t most = 200;
        auto activities = ranked_values(activities_, &rank_activity::time_ns);
        activities.resize(std::min(activities.size(), most));
        return activities;
    }

private:
    void add_kernels() {
        auto const& source = facts_->source;
        std::vector<nanoseconds> by_name(source.symbols.size());
        std::vector<event_row> first_of_each_name;
        for (auto const& work : facts_->events) {
            auto const time = source.events.duration[work.row];
            if (facts_->type_of(work.row) == kernel_type::communication || time == 0) {
                continue;
            }
            auto& total = by_name[source.events.name[work.row]];
            if (total == 0) {
                first_of_each_name.push_back(work.row);
            }
            total = saturating_add(total, time);
            auto const issued = work.launch == no_event ? work.row : work.launch;
            add_to_step(facts_->steps.step_at(source.events.start[issued]), time);
        }
        for (auto const row : first_of_each_name) {
            add_activity(activity_kind::kernel, facts_->short_name_at(row),
                         by_name[source.events.name[row]]);
        }
    }

    /// What the rank did in a step that its trace lacks is not known.
    [[nodiscard]] bool spans_missing_steps(idle_gap const& gap) const {
        auto const& steps = facts_->steps;
        auto const* const step = steps.step_of(facts_->source, gap.next);
        if (step == nullptr || steps.place_of(*step) == 0 || gap.span.start >= step->span.start) {
            return false;
        }
        return saturating_add(steps.ranges()[steps.place_of(*step) - 1].number, 1) < step->number;
    }

    /// A host that waits for its device, or for another rank, is not at work.
    [[nodiscard]] bool is_waiting(gap_share const& share) const {
        return share.cause == idle_cause::synchronizing_call ||
               has_role(facts_->source, share.row, event_role::host_collective) ||
               has_role(facts_->source, share.row, event_role::collective_call);
    }

    void add_to_step(step_range const* step, nanoseconds time) {
        if (step != nullptr) {
            auto& total = by_step_[facts_->steps.place_of(*step)];
            total = saturating_add(total, time);
        }
    }

    void add_host_activity(host_activity activity, nanoseconds time) {
        auto name = facts_->common_name(activity.row);
        if (name.empty()) {
            name = activity.kind == idle_cause::data_loader ? "the data loader" : "untraced code";
        }
        add_activity(activity_kind::host, name, time);
    }

    void add_activity(activity_kind kind, std::string_view name, nanoseconds time) {
        auto const [entry, is_new] = activities_.try_emplace({kind, name});
        if (is_new) {
            entry->second = {kind, std::string{name}};
        }
        entry->second.time_ns = saturating_add(entry->second.time_ns, time);
    }

    interpreted_trace const* facts_;
    std::vector<nanoseconds> by_step_;
    std::map<std::pair<activity_kind, std::string_view>, rank_activity> activities_;
};

} // namespace runlens::detail

#pragma once

// For each finding and piece of advice, the stretch of the timeline that shows it best.

#include <runlens/analysis/detail/coverage_index.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/lane_slices.hpp>
#include <runlens/analysis/detail/sink_finder.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/replay/advice/advice.hpp>
#include <runlens/replay/change.hpp>
#include <runlens/trace/time_interval.hpp>

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

struct moment {
    std::size_t picture = 0; ///< The place of its rank on the page.
    interval span{};         ///< On the page's clock.
    double weight = 0;
};

/// Keys are the names of `sink_kind`, `straggler`, and `advice:` with a piece's kind.
using moment_map = std::map<std::string, moment>;

/// Offers one rank's events to a map that all ranks share. The longest instance wins, but one in
/// the typical step counts fourfold, so that it is preferred to its like in the warm-up.
class moment_finder {
public:
    moment_finder(moment_map& moments, interpreted_trace const& facts, std::size_t picture,
                  nanoseconds shift, std::optional<interval> typical_step)
        : moments_{&moments}, facts_{&facts}, picture_{picture}, shift_{shift}, typical_step_{
                                                                                    typical_step} {}

    /// Waiting for launches is made of many like gaps, so it is seen in the median one.
    void find_idle_gaps() {
        std::vector<interval> launch_gaps;
        auto const observe = [&](sink_kind kind, nanoseconds time, interval gap) {
            kind == sink_kind::launch_bound ? launch_gaps.push_back(gap)
                                            : offer(key_of(kind), gap, time);
        };
        sink_finder{*facts_, observe}.find();
        if (!launch_gaps.empty()) {
            auto const middle = launch_gaps.begin() + std::ssize(launch_gaps) / 2;
            std::ranges::nth_element(launch_gaps, middle, {},
                                     [](interval gap) { return length(gap); });
            offer(key_of(sink_kind::launch_bound), *middle, std::ssize(launch_gaps));
        }
    }

    /// A straggler is seen where the typical rank, which is drawn next to it, waits for it.
    void find_exposed_work(bool is_typical_rank) {
        auto const& source = facts_->source;
        auto const offer_collective = [&](interval span, nanoseconds exposed) {
            offer(key_of(sink_kind::communication), span, exposed);
            offer(key_of(sink_kind::uneven_ranks), span, exposed);
            offer("straggler", span, is_typical_rank ? exposed : 0);
        };
        for (auto const events : split_by_device(facts_->events)) {
            coverage_index const computing{computation_among(*facts_, events)};
            for (auto const& work : events) {
                auto const span = interval_at(source, work.row);
                auto const type = facts_->type_of(work.row);
                if (type == kernel_type::communication) {
                    offer_collective(span, length(span) - computing.covered(span));
                } else if (type == kernel_type::memory) {
                    bool const pageable = is_pageable(name_at(source, work.row)) == true;
                    offer(key_of(pageable ? sink_kind::pageable_copies : sink_kind::other_copies),
                          span, length(span) - computing.covered(span));
                }
            }
        }
        for (auto const row : host_events_with(source, event_role::host_collective)) {
            offer_collective(interval_at(source, row), source.events.duration[row]);
        }
    }

    /// Advice is seen in the longest of the events that its first change would shorten.
    void find_subject_of(piece_of_advice const& piece) {
        auto const key = "advice:" + piece.kind;
        auto const change = first_change(piece);
        auto const& source = facts_->source;
        auto const offer_event = [&](event_row row) {
            offer(key, interval_at(source, row), source.events.duration[row]);
        };
        auto const is_named = [&](std::string_view name) { return contains(name, change.text); };
        if (change.kind == job_change_kind::host || change.kind == job_change_kind::no_sync) {
            std::ranges::for_each(host_events_named(source, is_named), offer_event);
        }
        for (auto const& work : facts_->events) {
            if ((change.kind == job_change_kind::kernel && is_named(name_at(source, work.row))) ||
                is_about(change, facts_->category_of(work))) {
                offer_event(work.row);
            }
        }
    }

    /// The key under which a change with no named subject is seen.
    static std::string stand_in_for(piece_of_advice const& piece) {
        switch (first_change(piece).kind) {
        case job_change_kind::communication:
            return key_of(sink_kind::communication);
        case job_change_kind::rank:
            return "straggler";
        default:
            return key_of(sink_kind::launch_bound);
        }
    }

private:
    static std::string key_of(sink_kind kind) { return std::string{enum_name(kind).value_or("")}; }

    static bool is_about(job_change const& change, kernel_category category) {
        switch (change.kind) {
        case job_change_kind::category:
            return enum_name(category) == change.text;
        case job_change_kind::precision:
            return is_matrix_work(category);
        case job_change_kind::compile:
            return category == kernel_category::elementwise;
        case job_change_kind::attention:
            return category == kernel_category::normalization;
        default:
            return change.kind == job_change_kind::optimizer &&
                   category == kernel_category::optimizer;
        }
    }

    /// A straggler is advised on even where no change could be replayed.
    static job_change first_change(piece_of_advice const& piece) {
        return piece.change.empty() ? job_change{job_change_kind::rank}
                                    : parse_changes(piece.change).front();
    }

    void offer(std::string const& key, interval own, nanoseconds time) {
        auto const span = shifted(own, shift_);
        bool const is_typical =
            typical_step_ && span.end > typical_step_->start && span.start < typical_step_->end;
        moment const offered{picture_, span, static_cast<double>(time) * (is_typical ? 4 : 1)};
        if (auto& best = moments_->try_emplace(key, offered).first->second;
            offered.weight > best.weight) {
            best = offered;
        }
    }

    moment_map* moments_;
    interpreted_trace const* facts_;
    std::size_t picture_;
    nanoseconds shift_;
    std::optional<interval> typical_step_;
};

} // namespace runlens::detail

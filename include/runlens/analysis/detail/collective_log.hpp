#pragma once

// What one rank brings to the comparison of ranks. It is small, so the rank's events can be freed.

#include <runlens/analysis/detail/coverage_index.hpp>
#include <runlens/analysis/detail/gap_causes.hpp>
#include <runlens/analysis/detail/ranking.hpp>
#include <runlens/analysis/rank_activity.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/interval.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens::detail {

struct collective_call {
    nanoseconds start = 0;
    nanoseconds duration = 0;
    nanoseconds exposed = 0; ///< With no computation beside it.
    std::optional<std::int64_t> bytes{};
    std::optional<std::int64_t> sequence{};
};

/// The calls of one name in one process group, in order of start.
struct collective_series {
    std::string group{}; ///< Its name and ranks; empty if the trace does not say.
    std::string name{};  ///< The event's.
    std::string kind{};  ///< `allreduce`, where the trace says; else the short name.
    std::optional<std::int64_t> group_size{};
    std::vector<collective_call> calls{};
};

struct collective_log {
    std::optional<nanoseconds> base_time{};
    interval span{}; ///< Of the device's events, or without a device of the host's.
    std::vector<collective_series> series{};
    std::vector<rank_activity> activities{}; ///< The greatest 200.
};

/// By the names of PyTorch's scalar types and of HCCL's.
inline std::optional<std::int64_t> element_bytes(std::string_view any_case) {
    auto const type = to_lower(any_case);
    if (is_any_of(type, {"byte", "char", "bool", "int8", "uint8"}) || type.starts_with("float8")) {
        return 1;
    }
    if (is_any_of(type, {"half", "bfloat16", "short", "fp16", "bfp16", "int16"})) {
        return 2;
    }
    if (is_any_of(type, {"float", "int", "fp32", "int32", "uint32"})) {
        return 4;
    }
    return is_any_of(type, {"double", "long", "fp64", "int64", "uint64"}) ? std::optional{8}
                                                                          : std::nullopt;
}

/// The larger buffer, as nccl-tests counts.
inline std::optional<std::int64_t> collective_bytes(trace const& source, event_row row) {
    auto const number = [&](char const* key) { return integer_argument(source, row, key); };
    auto const elements =
        std::max({number("In msg nelems"), number("Out msg nelems"), number("count")});
    auto const size =
        element_bytes(text_argument(source, row, "dtype")
                          .value_or(text_argument(source, row, "data_type").value_or("")));
    return elements >= 0 && elements <= greatest_time / 8 && size ? std::optional{*elements * *size}
                                                                  : std::nullopt;
}

/// Some traces carry a collective's arguments only on the operator around its launch.
inline event_row described_by(shared_indices const& shared, device_event const& work) {
    constexpr int most_levels = 4;
    auto row = work.row;
    for (int level = 0; row != no_event && level <= most_levels; ++level) {
        if (text_argument(shared.source, row, "Collective name")) {
            return row;
        }
        row = level == 0 ? work.launch : shared.host().parent(row);
    }
    return work.row;
}

class collective_logger {
public:
    explicit collective_logger(shared_indices const& shared) : shared_{&shared} {}

    collective_log log() && {
        collective_log result{.base_time = shared_->source.base_time};
        shared_->source.device_events.empty() ? log_host() : log_devices();
        result.span = span_.value_or(interval{});
        for (auto& [key, series] : series_) {
            std::stable_sort(series.calls.begin(), series.calls.end(),
                             [](auto const& a, auto const& b) { return a.start < b.start; });
            result.series.push_back(std::move(series));
        }
        if (!result.series.empty()) {
            constexpr std::size_t most_activities = 200;
            result.activities = ranked_values(std::move(activities_), &rank_activity::time_ns);
            result.activities.resize(std::min(result.activities.size(), most_activities));
        }
        return result;
    }

private:
    void add_activity(activity_kind kind, std::string_view name, nanoseconds time) {
        auto& activity = activities_[{kind, name}];
        if (activity.name.empty()) {
            activity = {kind, std::string{name}, activity.time_ns};
        }
        activity.time_ns = saturating_add(activity.time_ns, time);
    }

    void add_call(event_row row, event_row described, nanoseconds hidden) {
        auto const& source = shared_->source;
        auto const text = [&](char const* key) {
            return text_argument(source, described, key).value_or("");
        };
        auto const [entry, is_new] =
            series_.try_emplace({text("Process Group Name"), text("Process Group Ranks"),
                                 name_at(source, row), text("Collective name")});
        if (auto const [group, ranks, name, kind] = entry->first; is_new) {
            entry->second = {std::string{trim(std::string{group} + ' ' + std::string{ranks})},
                             std::string{name},
                             kind.empty() ? shared_->short_name_at(row) : std::string{kind},
                             integer_argument(source, described, "Group size")};
        }
        auto const span = interval_at(source, row);
        entry->second.calls.push_back({span.start, length(span), length(span) - hidden,
                                       collective_bytes(source, described),
                                       integer_argument(source, described, "Seq")});
    }

    void log_devices() {
        auto const& source = shared_->source;
        for (auto const events : split_by_device(shared_->events)) {
            std::vector<interval> computing;
            computing.reserve(events.size());
            std::vector<device_event> collectives;
            for (auto const& work : events) {
                auto const span = interval_at(source, work.row);
                widen(span_, span);
                auto const type = shared_->type_of(work.row);
                if (type == kernel_type::computation) {
                    computing.push_back(span);
                } else if (type == kernel_type::communication) {
                    collectives.push_back(work);
                }
            }
            coverage_index const compute{std::move(computing)};
            for (auto const& work : collectives) {
                add_call(work.row, described_by(*shared_, work),
                         compute.covered(interval_at(source, work.row)));
            }
        }
        if (!series_.empty()) {
            log_device_activities();
        }
    }

    void log_device_activities() {
        auto const& source = shared_->source;
        std::vector<nanoseconds> by_name(source.symbols.size());
        std::vector<event_row> examples;
        for (auto const& work : shared_->events) {
            auto& total = by_name[source.events.name[work.row]];
            if (shared_->type_of(work.row) != kernel_type::communication &&
                source.events.duration[work.row] > 0) {
                examples.resize(examples.size() + (total == 0 ? 1 : 0), work.row);
                total = saturating_add(total, source.events.duration[work.row]);
            }
        }
        for (auto const row : examples) {
            add_activity(activity_kind::kernel, shared_->short_name_at(row),
                         by_name[source.events.name[row]]);
        }
        // The first event has no gap before it, but the host may have been late with it.
        auto const& first = shared_->events.front();
        if (auto const* const step = shared_->steps.step_of(source, first)) {
            add_host_activities(source.events.track[first.launch],
                                {step->span.start, source.events.start[first.launch]});
        }
        gap_explainer explainer{*shared_};
        cause_totals totals{source};
        shared_->for_each_gap([&](idle_gap const& gap) {
            for (auto const& share : explainer.explain(gap)) {
                totals.add(share);
            }
        });
        for (auto const& [key, share] : totals.entries()) {
            if (class_of(share.cause) == idle_class::host_wait) {
                add_host_activity(share.row, share.cause == idle_cause::data_loader, share.time);
            }
        }
    }

    void add_host_activity(event_row row, bool is_loading, nanoseconds time) {
        auto const name = activity_name(shared_->source, row);
        add_activity(activity_kind::host,
                     is_loading                                          ? "the data loader"
                     : name.empty() || name.starts_with("ProfilerStep#") ? "untraced code"
                                                                         : name,
                     time);
    }

    void add_host_activities(std::uint32_t lane, interval stretch) {
        shared_->host().for_each_part(lane, stretch, [&](event_row row, interval part) {
            add_host_activity(row, shared_->host().roles(row).data_loader, length(part));
        });
    }

    /// Gloo's collectives run on the host. What counts is what the host did while none was running,
    /// since the ranks that wait spend that time in some call too.
    void log_host() {
        auto const& source = shared_->source;
        std::vector<interval> communicating;
        std::map<std::uint32_t, std::int64_t> operators_by_thread;
        for (auto const row : host_ranges_named(source, [](std::string_view) { return true; })) {
            if (!is_host_range(source.events.kind[row]) || !shared_->in_scope(row)) {
                continue;
            }
            widen(span_, interval_at(source, row));
            ++operators_by_thread[source.events.track[row]];
            if (name_at(source, row).starts_with("gloo:")) {
                add_call(row, row, 0);
                communicating.push_back(interval_at(source, row));
            }
        }
        if (communicating.empty()) {
            return;
        }
        auto const main_thread =
            std::max_element(operators_by_thread.begin(), operators_by_thread.end(),
                             [](auto a, auto b) { return a.second < b.second; })
                ->first;
        communicating.push_back({span_.value().start, span_.value().start});
        for (auto const stretch : gaps(communicating)) {
            add_host_activities(main_thread, stretch);
        }
    }

    shared_indices const* shared_;
    std::optional<interval> span_;
    std::map<std::tuple<std::string_view, std::string_view, std::string_view, std::string_view>,
             collective_series>
        series_;
    std::map<std::pair<activity_kind, std::string_view>, rank_activity> activities_;
};

/// The communication kernels; or, in a trace without device events, the `gloo:*` ranges.
inline collective_log log_collectives(trace_context const& context) {
    return collective_logger{context.indices()}.log();
}

} // namespace runlens::detail

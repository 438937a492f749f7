#pragma once

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/host_timeline.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/trace/interval.hpp>
#include <runlens/trace/short_name.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

/// A scope, resolved against one trace.
class scope_filter {
public:
    scope_filter(trace const& source, trace_scope const& scope, step_index const& steps) {
        auto const restrict_launches = [&](std::vector<interval> const& spans) {
            launches_ = launches_ ? intersection(*launches_, spans) : merge_intervals(spans);
        };
        if (!scope.steps.empty()) {
            std::vector<interval> spans;
            for (auto const& step : steps.ranges()) {
                if (scope.steps.contains(step.number)) {
                    spans.push_back(step.span);
                }
            }
            restrict_launches(spans);
        }
        if (!scope.annotation.empty()) {
            std::vector<interval> spans;
            for (auto const row : host_ranges_named(
                     source, [&](std::string_view name) { return name == scope.annotation; })) {
                spans.push_back(interval_at(source, row));
            }
            restrict_launches(spans);
        }
        if (scope.window) {
            auto origin = greatest_time;
            for (event_row row = 0; row < event_count(source); ++row) {
                if (auto const kind = source.events.kind[row];
                    is_host_range(kind) || is_device_work(kind)) {
                    origin = std::min(origin, source.events.start[row]);
                }
            }
            window_ = {saturating_add(origin, scope.window->start),
                       saturating_add(origin, scope.window->end)};
        }
    }

    /// `issued` is when the host asked for it, if that is known, and `start` when it happened.
    [[nodiscard]] bool admits(std::optional<nanoseconds> issued, nanoseconds start) const {
        if (window_ && (start < window_->start || start >= window_->end)) {
            return false;
        }
        if (!launches_ || !issued) {
            return !launches_;
        }
        auto const range = std::partition_point(launches_->begin(), launches_->end(),
                                                [&](interval span) { return span.end <= *issued; });
        return range != launches_->end() && range->start <= *issued;
    }

    [[nodiscard]] bool admits(trace const& source, device_event const& work) const {
        return admits(work.launch == no_event ? std::nullopt
                                              : std::optional{source.events.start[work.launch]},
                      source.events.start[work.row]);
    }

private:
    std::optional<std::vector<interval>> launches_;
    std::optional<interval> window_;
};

/// What analyses share.
struct shared_indices {
    trace const& source;
    analysis_options options;
    kernel_types type_of{source, options.rules};
    step_index steps{source, options.step_marker};
    scope_filter scope{source, options.scope, steps};
    device_events_view events{source.device_events}; ///< Those in scope, by device and start.
    std::shared_ptr<std::vector<device_event>> selection{}; ///< Holds them, if they are not all.
    mutable std::optional<host_timeline> host_cache{};
    mutable std::unordered_map<symbol, std::string> short_name_cache{};

    /// The gaps before the events in scope, in their order.
    template <class Visit>
    void for_each_gap(Visit visit) const {
        for (auto const device : split_by_device(source.device_events)) {
            for_each_idle_gap(source, device, [&](idle_gap const& gap) {
                if (scope.admits(source, gap.next)) {
                    visit(gap);
                }
            });
        }
    }

    [[nodiscard]] host_timeline const& host() const {
        return host_cache ? *host_cache : host_cache.emplace(source);
    }

    [[nodiscard]] std::string const& short_name_at(event_row row) const {
        auto const [entry, is_new] = short_name_cache.try_emplace(source.events.name[row]);
        return is_new ? entry->second = short_name(name_at(source, row)) : entry->second;
    }

    [[nodiscard]] std::string_view kernel_label(event_row row) const {
        return options.short_names ? short_name_at(row) : name_at(source, row);
    }

    /// For a host range or an instant.
    [[nodiscard]] bool in_scope(event_row row) const {
        return scope.admits(source.events.start[row], source.events.start[row]);
    }
};

} // namespace detail

/// A trace with the options of an analysis. Every analysis takes one, and a plain `trace` converts
/// to it. Make one yourself to set options, or to share its indices among several analyses on one
/// thread. The trace must outlive it.
class trace_context {
public:
    trace_context(trace const& source, analysis_options options = {})
        : indices_{source, std::move(options)} {
        auto const admits = [&](device_event const& work) {
            return indices_.scope.admits(source, work);
        };
        if (!std::all_of(source.device_events.begin(), source.device_events.end(), admits)) {
            indices_.selection = std::make_shared<std::vector<device_event>>();
            std::copy_if(source.device_events.begin(), source.device_events.end(),
                         std::back_inserter(*indices_.selection), admits);
            indices_.events = *indices_.selection;
        }
    }

    [[nodiscard]] detail::shared_indices const& indices() const { return indices_; }

private:
    detail::shared_indices indices_;
};

} // namespace runlens

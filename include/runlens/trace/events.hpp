#pragma once

/// @file
/// A trace's events as ranges, for the algebra of trace/interval.hpp. Each view refers to the
/// trace, which must outlive it.

#include <runlens/core/detail/host_only.hpp>
#include <runlens/trace/interval.hpp>
#include <runlens/trace/trace.hpp>

#include <range/v3/view/filter.hpp>
#include <range/v3/view/iota.hpp>
#include <range/v3/view/transform.hpp>

namespace runlens {

/// Every event that was not discarded, in file order.
inline auto all_events(trace const& source) {
    namespace views = ranges::views;
    return views::iota(event_row{0}, event_count(source)) |
           views::transform([&source](event_row row) { return event_at(source, row); }) |
           views::filter([](event const& item) { return item.kind != event_kind::discarded; });
}

/// Kernels, copies and sets, by device and then by start.
inline auto device_work(trace const& source) {
    return source.device_events | ranges::views::transform([&source](device_event const& work) {
               return event_at(source, work.row);
           });
}

/// The view would outlive a temporary trace.
void all_events(trace&&) = delete;
/// The view would outlive a temporary trace.
void device_work(trace&&) = delete;

} // namespace runlens

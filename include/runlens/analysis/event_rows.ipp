#pragma once

#include <runlens/analysis/attribution.hpp>
#include <runlens/analysis/detail/event_cells.hpp>
#include <runlens/analysis/detail/host_timeline.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/analysis/detail/subtree_totals.hpp>
#include <runlens/analysis/event_rows.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/symbol_table.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

inline std::optional<std::int64_t> event_if_any(event_row row) {
    return row == no_event ? std::nullopt : std::optional<std::int64_t>{row};
}

inline std::optional<std::int64_t> bytes_copied_by(trace const& source, device_event const& work) {
    auto const& table = source.internal.copied_bytes;
    auto const* const own = table.find(work.row);
    auto const* const bytes = own != nullptr ? own : table.find(work.launch);
    return bytes == nullptr ? std::nullopt : std::optional{*bytes};
}

} // namespace detail

RUNLENS_INLINE void
for_each_device_event(trace_context const& context, call_tree const& tree,
                      std::function<void(device_event_row const&)> const& visit) {
    using namespace detail;
    auto const& facts = context.interpreted();
    auto const& source = context.source();
    auto const& operators = tree.operators;
    auto const annotations = enclosing(tree, nesting::innermost, [&](event_row row) {
        return facts.is_annotation(row) && !facts.host().roles(row).is_step;
    });
    for (auto const& work : context.device_events()) {
        auto const place = facts.place_of(work.row);
        device_event_row row{.event = work.row,
                             .name = facts.kernel_label(work.row),
                             .type = context.type_of(work),
                             .category = facts.category_of(work),
                             .device = work.device,
                             .stream = work.stream,
                             .start_ns = source.events.start[work.row],
                             .duration_ns = source.events.duration[work.row],
                             .step = context.step_of(work),
                             .correlation = correlation_at(source, work.row),
                             .launch = name_view_if_any(source, work.launch),
                             .launch_event = event_if_any(work.launch),
                             .operator_ = name_view_if_any(source, operators[work.row]),
                             .operator_event = event_if_any(operators[work.row]),
                             .shapes = shapes_text_at(source, operators[work.row]),
                             .annotation = name_view_if_any(source, annotations[work.row]),
                             .phase = facts.phase_in(tree.parent[work.row]),
                             .module = place.module,
                             .file = place.file,
                             .line = place.line};
        if (work.launch != no_event) {
            row.launch_start_ns = source.events.start[work.launch];
            row.launch_duration_ns = source.events.duration[work.launch];
        }
        if (row.type == kernel_type::memory) {
            row.bytes = bytes_copied_by(source, work);
        }
        visit(row);
    }
}

RUNLENS_INLINE void for_each_host_event(trace_context const& context, call_tree const& tree,
                                        std::function<void(host_event_row const&)> const& visit) {
    using namespace detail;
    auto const& facts = context.interpreted();
    auto const& source = context.source();
    std::vector<nanoseconds> launched(event_count(source));
    for (auto const& work : context.device_events()) {
        launched[work.row] = facts.counted_time(work.row);
    }
    launched = subtree_totals(tree, std::move(launched));
    for (auto const row :
         host_events_where(source, [&](event_row range) { return facts.in_scope(range); })) {
        auto const& thread = source.tracks[source.events.track[row]];
        auto const* const step = facts.steps.step_at(source.events.start[row]);
        auto const place = facts.place_of(row);
        visit(host_event_row{.event = row,
                             .name = name_at(source, row),
                             .kind = source.events.kind[row],
                             .process = source.symbols[thread.pid],
                             .thread = source.symbols[thread.tid],
                             .start_ns = source.events.start[row],
                             .duration_ns = source.events.duration[row],
                             .step = step == nullptr ? std::nullopt : std::optional{step->number},
                             .correlation = correlation_at(source, row),
                             .parent_event = event_if_any(facts.host().parent(row)),
                             .shapes = shapes_text_at(source, row),
                             .device_ns = launched[row],
                             .phase = facts.phase_in(row),
                             .module = place.module,
                             .file = place.file,
                             .line = place.line});
    }
}

} // namespace runlens

#pragma once

#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/scope_filter.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/trace/readers/detail/spellings/interpret_events.hpp>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

/// A program may fill a trace's columns itself. Such a trace has no roles, and is taken to be spelt
/// as PyTorch's are. For any other this is null.
inline std::shared_ptr<trace const> interpreted_copy(trace const& source) {
    if (source.roles.size() == event_count(source)) {
        return nullptr;
    }
    auto copy = std::make_shared<trace>(source);
    interpret_events(*copy);
    return copy;
}

} // namespace detail

RUNLENS_INLINE trace_context::trace_context(trace const& source, analysis_options options)
    : owned_{detail::interpreted_copy(source)},
      interpreted_{new detail::interpreted_trace{owned_ ? *owned_ : source, std::move(options)}} {
    auto const admits = [&](device_event const& work) {
        return interpreted_->scope.admits(source, work);
    };
    if (!std::all_of(source.device_events.begin(), source.device_events.end(), admits)) {
        interpreted_->selection = std::make_shared<std::vector<device_event>>();
        std::copy_if(source.device_events.begin(), source.device_events.end(),
                     std::back_inserter(*interpreted_->selection), admits);
        interpreted_->events = *interpreted_->selection;
    }
}

RUNLENS_INLINE trace_context::trace_context(std::shared_ptr<trace const> source,
                                            analysis_options options)
    : trace_context{*source, std::move(options)} {
    owned_ = owned_ ? owned_ : std::move(source);
}

RUNLENS_INLINE trace_context::trace_context(trace_context const& other)
    : owned_{other.owned_}, interpreted_{
                                std::make_shared<detail::interpreted_trace>(*other.interpreted_)} {}

RUNLENS_INLINE trace const& trace_context::source() const {
    return interpreted_->source;
}

RUNLENS_INLINE analysis_options const& trace_context::options() const {
    return interpreted_->options;
}

RUNLENS_INLINE std::span<device_event const> trace_context::device_events() const {
    return interpreted_->events;
}

RUNLENS_INLINE interval trace_context::span_of(device_event const& work) const {
    return interpreted_->counted_span(work.row);
}

RUNLENS_INLINE kernel_type trace_context::type_of(device_event const& work) const {
    return interpreted_->type_of(work.row);
}

RUNLENS_INLINE std::optional<std::int64_t> trace_context::step_of(device_event const& work) const {
    auto const* const step = interpreted_->steps.step_of(source(), work);
    return step == nullptr ? std::nullopt : std::optional{step->number};
}

RUNLENS_INLINE call_tree build_call_tree(trace_context const& context) {
    return context.interpreted().tree();
}

} // namespace runlens

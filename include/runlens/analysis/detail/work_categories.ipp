#pragma once

#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/host_timeline.hpp>
#include <runlens/analysis/detail/no_range.hpp>
#include <runlens/analysis/detail/work_categories.hpp>
#include <runlens/trace/event_role.hpp>
#include <runlens/trace/kernel_type.hpp>

#include <array>
#include <cstddef>
#include <string_view>

namespace runlens::detail {

RUNLENS_INLINE work_categories::work_categories(shared_indices const& shared)
    : shared_{&shared}, by_kernel_(shared.source.symbols.size()), by_operator_(by_kernel_.size()) {}

RUNLENS_INLINE kernel_category work_categories::operator()(device_event const& work) {
    switch (shared_->type_of(work.row)) {
    case kernel_type::communication:
        return kernel_category::communication;
    case kernel_type::memory:
        return kernel_category::memory;
    case kernel_type::computation:
        break;
    }
    auto category = by_operator(work.launch);
    if (auto const* const stated = shared_->source.internal.stated_categories.find(work.row);
        stated != nullptr && category == kernel_category::other) {
        category = by_kernel_name(*stated);
    }
    return category == kernel_category::other
               ? by_kernel_name(shared_->source.events.name[work.row])
               : category;
}

RUNLENS_INLINE std::string_view work_categories::in_place_of_operator(device_event const& work) {
    static constexpr auto graph_names = std::to_array<std::string_view>(
        {"(graph: matmul)", "(graph: convolution)", "(graph: attention)", "(graph: normalization)",
         "(graph: elementwise)", "(graph: reduction)", "(graph: indexing)", "(graph: optimizer)",
         "(graph: communication)", "(graph: memory)", "(graph: other)"});
    return has_role(shared_->source, work.launch, event_role::graph_launch)
               ? graph_names.at(static_cast<std::size_t>((*this)(work)))
               : no_range_name;
}

RUNLENS_INLINE kernel_category work_categories::by_kernel_name(symbol name) {
    auto& category = by_kernel_[name];
    if (!category) {
        category = category_of_kernel_name(shared_->source.symbols[name]);
    }
    return *category;
}

RUNLENS_INLINE kernel_category work_categories::by_operator(event_row launch) {
    auto const& source = shared_->source;
    auto const caller = launch == no_event ? no_event : shared_->host().parent(launch);
    // A range that is merely named so may hold anything.
    if (auto const around = shared_->host().roles(caller);
        around.optimizer && around.phase == host_phase::optimizer) {
        return kernel_category::optimizer;
    }
    if (caller == no_event || source.events.kind[caller] != event_kind::host_operator ||
        has_role(source, launch, event_role::graph_launch)) {
        return kernel_category::other;
    }
    auto& category = by_operator_[source.events.name[caller]];
    if (!category) {
        category =
            category_of_operator_name(name_at(source, caller)).value_or(kernel_category::other);
    }
    return *category;
}

} // namespace runlens::detail

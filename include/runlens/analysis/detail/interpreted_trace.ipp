#pragma once

#include <runlens/analysis/detail/event_cells.hpp>
#include <runlens/analysis/detail/grow_call_tree.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/no_range.hpp>
#include <runlens/trace/detail/kernel_label.hpp>
#include <runlens/trace/event_role.hpp>
#include <runlens/trace/kernel_type.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE idle_split interpreted_trace::classes_of(idle_gap const& gap) const {
    auto const queued = gap.span.end - gap.ready;
    idle_split split{.host_wait_ns = gap.ready - gap.span.start};
    if (gap.queued_for < options.kernel_wait_limit) {
        split.kernel_wait_ns = queued;
    } else {
        split.other_ns = queued;
    }
    return split;
}

RUNLENS_INLINE call_tree const& interpreted_trace::tree() const {
    return columns.tree ? *columns.tree : columns.tree.emplace(grow_call_tree(source, host()));
}

RUNLENS_INLINE std::vector<event_row> interpreted_trace::collective_copies() const {
    std::vector<event_row> rows;
    for (auto const& work : source.device_events) {
        if (has_role(source, work.row, event_role::peer_copy) &&
            host().roles(work.launch).in_collective) {
            rows.push_back(work.row);
        }
    }
    std::ranges::sort(rows);
    return rows;
}

/// Whether an operator that no range places can be taken for forward. It cannot in a trace that has
/// no framework's operators, nor in one that trains and yet has no range of the backward pass.
inline bool implies_forward(interpreted_trace const& facts) {
    if (std::ranges::none_of(facts.source.roles, [](role_set roles) {
            return roles.has(event_role::built_in_operator);
        })) {
        return false;
    }
    bool trains = false;
    for (auto const& work : facts.source.device_events) {
        auto const told = facts.host().roles(facts.tree().parent[work.row]).told_phase;
        if (told == training_phase::backward) {
            return true;
        }
        trains = trains || told == training_phase::optimizer ||
                 has_role(facts.source, work.row, event_role::named_backward);
    }
    return !trains;
}

RUNLENS_INLINE std::optional<training_phase> interpreted_trace::phase_in(event_row range) const {
    auto const roles = host().roles(range);
    if (roles.told_phase != training_phase::other) {
        return roles.told_phase;
    }
    if (!columns.implies_forward) {
        columns.implies_forward = implies_forward(*this);
    }
    // A graph may hold a whole step.
    bool const is_forward = (roles.in_operator || roles.in_built_in_operator) &&
                            *columns.implies_forward &&
                            !has_role(source, range, event_role::graph_launch);
    return is_forward ? std::optional{training_phase::forward} : std::nullopt;
}

/// `judge` is asked once for each name.
template <class Judge>
kernel_category category_by_name(trace const& source, symbol name,
                                 std::vector<std::optional<kernel_category>>& known, Judge judge) {
    known.resize(source.symbols.size());
    auto& category = known[name];
    return category ? *category : category.emplace(judge(source.symbols[name]));
}

inline kernel_category category_by_operator(interpreted_trace const& facts, event_row row) {
    return category_by_name(facts.source, facts.source.events.name[row],
                            facts.columns.operator_categories, [](std::string_view name) {
                                return category_of_operator_name(name).value_or(
                                    kernel_category::other);
                            });
}

/// The first of these that tells: the event's type; an optimizer's range; the built-in operator
/// that made the launch; what the compiler calls the event; its own name; and the custom operators
/// just around the launch, which may hold work of any kind. No operator tells of each kernel of a
/// graph.
RUNLENS_INLINE kernel_category interpreted_trace::category_of(device_event const& work) const {
    constexpr int most_levels = 3;
    if (auto const type = type_of(work.row); type != kernel_type::computation) {
        return type == kernel_type::memory ? kernel_category::memory
                                           : kernel_category::communication;
    }
    auto caller = work.launch == no_event ? no_event : host().parent(work.launch);
    if (auto const roles = host().roles(caller);
        roles.in_optimizer && roles.told_phase == training_phase::optimizer) {
        return kernel_category::optimizer;
    }
    caller = has_role(source, work.launch, event_role::graph_launch) ? no_event : caller;
    auto const is_built_in = [&] {
        return has_role(source, caller, event_role::built_in_operator);
    };
    auto category = is_built_in() ? category_by_operator(*this, caller) : kernel_category::other;
    auto const ask_name = [&](symbol name) {
        if (category == kernel_category::other) {
            category =
                category_by_name(source, name, columns.kernel_categories, category_of_kernel_name);
        }
    };
    if (auto const* const stated = source.internal.stated_categories.find(work.row)) {
        ask_name(*stated);
    }
    ask_name(source.events.name[work.row]);
    for (int level = 0; category == kernel_category::other && level < most_levels &&
                        host().roles(caller).is_operator && !is_built_in();
         ++level, caller = host().parent(caller)) {
        category = category_by_operator(*this, caller);
    }
    return category;
}

RUNLENS_INLINE std::string_view
interpreted_trace::operator_name_of(device_event const& work) const {
    static constexpr auto graph_names = std::to_array<std::string_view>(
        {"(graph: matmul)", "(graph: convolution)", "(graph: attention)", "(graph: normalization)",
         "(graph: elementwise)", "(graph: reduction)", "(graph: indexing)", "(graph: optimizer)",
         "(graph: communication)", "(graph: memory)", "(graph: other)"});
    if (auto const row = tree().operators[work.row]; row != no_event) {
        return name_at(source, row);
    }
    return has_role(source, work.launch, event_role::graph_launch)
               ? graph_names.at(static_cast<std::size_t>(category_of(work)))
               : no_range_name;
}

/// Backward work is placed where its forward operator was called.
RUNLENS_INLINE code_place interpreted_trace::place_of(event_row row) const {
    if (source.internal.module_names.empty() && source.internal.source_lines.empty()) {
        return {};
    }
    if (columns.modules.empty()) {
        auto const innermost_with = [&](event_role role) {
            return enclosing(tree(), nesting::innermost,
                             [&](event_row range) { return has_role(source, range, role); });
        };
        columns.modules = innermost_with(event_role::module);
        columns.user_frames = innermost_with(event_role::user_code);
    }
    row = tree().forward[row] == no_event ? row : tree().forward[row];
    code_place place;
    if (auto const module = columns.modules[row]; module != no_event) {
        place.module = module_name_at(source, module);
    }
    if (auto const frame = columns.user_frames[row]; frame != no_event) {
        auto const& lines = source.internal.source_lines;
        if (auto const found = lines.find(source.events.name[frame]); found != lines.end()) {
            place.file = source.symbols[found->second.file];
            place.function = source.symbols[found->second.function];
            place.line = found->second.line;
        }
    }
    return place;
}

RUNLENS_INLINE host_activity interpreted_trace::activity_in(event_row innermost) const {
    auto const roles = host().roles(innermost);
    if (innermost == no_event || roles.is_step) {
        return {};
    }
    if (roles.told_phase == training_phase::loading) {
        return {idle_cause::data_loader, roles.in_data_loader ? no_event : innermost};
    }
    switch (source.events.kind[innermost]) {
    case event_kind::runtime_call:
        if (has_role(source, innermost, event_role::synchronizing_call)) {
            return {idle_cause::synchronizing_call, innermost};
        }
        return {launches_work[innermost] ? idle_cause::launch_call : idle_cause::runtime_call,
                innermost};
    case event_kind::python_frame:
        return {idle_cause::python_frame, innermost};
    default:
        return {roles.is_operator ? idle_cause::host_operator : idle_cause::annotation, innermost};
    }
}

RUNLENS_INLINE bool interpreted_trace::stands_for_its_parts(event_row row) const {
    auto const roles = host().roles(row);
    return roles.in_built_in_operator || roles.told_phase == training_phase::loading;
}

RUNLENS_INLINE bool interpreted_trace::is_annotation(event_row row) const {
    auto const kind = source.events.kind[row];
    return kind == event_kind::annotation ||
           (kind == event_kind::host_operator && !host().roles(row).is_operator);
}

RUNLENS_INLINE std::string_view interpreted_trace::common_name(event_row row) const {
    if (row == no_event) {
        return {};
    }
    auto const name = name_at(source, row);
    if (host().roles(row).is_step) {
        return name.substr(0, name.rfind('#'));
    }
    auto const& names = source.internal.common_names;
    auto const found = names.find(source.events.name[row]);
    return found == names.end() ? name : source.symbols[found->second];
}

RUNLENS_INLINE std::string const& interpreted_trace::short_name_at(event_row row) const {
    auto const [entry, is_new] = columns.short_names.try_emplace(source.events.name[row]);
    if (is_new) {
        entry->second = short_kernel_name(name_at(source, row));
    }
    return entry->second;
}

RUNLENS_INLINE std::vector<interval> computation_among(interpreted_trace const& facts,
                                                       device_events_view events) {
    std::vector<interval> spans;
    spans.reserve(events.size());
    for (auto const& work : events) {
        if (facts.type_of(work.row) == kernel_type::computation) {
            spans.push_back(interval_at(facts.source, work.row));
        }
    }
    return spans;
}

} // namespace runlens::detail

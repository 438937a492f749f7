#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/event_role.hpp>
#include <runlens/trace/readers/detail/spellings/argument_details.hpp>
#include <runlens/trace/readers/detail/spellings/batch_names.hpp>
#include <runlens/trace/readers/detail/spellings/interpret_events.hpp>
#include <runlens/trace/readers/detail/spellings/name_roles.hpp>
#include <runlens/trace/symbol_table.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// A Python frame of a built-in ends in its object's address, and a module's starts with a prefix.
inline void note_other_names(trace& source, symbol id, role_set roles) {
    auto const name = source.symbols[id];
    if (name.starts_with("<built-in")) {
        source.internal.common_names[id] =
            source.symbols.intern(name.substr(0, name.rfind(" at 0x")));
    } else if (roles.has(event_role::module)) {
        source.internal.module_names[id] = source.symbols.intern(name.substr(module_prefix.size()));
    } else if (auto const frame =
                   roles.has(event_role::user_code) ? parse_frame_name(name) : std::nullopt) {
        source.internal.source_lines[id] = {source.symbols.intern(frame->file),
                                            source.symbols.intern(frame->function), frame->line};
    }
}

inline void give_roles_by_name(trace& source) {
    // A name nearly always comes with one kind, so the roles for its latest kind are remembered.
    struct known_name {
        std::optional<event_kind> kind;
        role_set roles;
    };
    std::vector<known_name> known(source.symbols.size());
    source.roles.resize(event_count(source));
    for (event_row row = 0; row < event_count(source); ++row) {
        auto const kind = source.events.kind[row];
        auto& name = known[source.events.name[row]];
        if (name.kind != kind) {
            name = {kind, roles_by_name(kind, name_at(source, row))};
            note_other_names(source, source.events.name[row], name.roles);
        }
        source.roles[row] = name.roles;
        if (name.roles.has(event_role::step)) {
            source.internal.step_numbers.append(
                row, pytorch_step_number(name_at(source, row)).value_or(0));
        }
    }
}

inline std::optional<nanoseconds> start_of_profiler(trace const& source) {
    for (event_row row = 0; row < event_count(source); ++row) {
        if (source.events.kind[row] == event_kind::python_frame &&
            starts_profiler(name_at(source, row))) {
            return source.events.start[row];
        }
    }
    return std::nullopt;
}

/// PyTorch names a frame by its function's first line. But a frame that was running when the
/// profiler started has the line that started it, which says nothing of the frame's other work.
inline void forget_lines_of_running_frames(trace& source) {
    auto& lines = source.internal.source_lines;
    auto const start = lines.empty() ? std::nullopt : start_of_profiler(source);
    if (!start) {
        return;
    }
    for (event_row row = 0; row < event_count(source); ++row) {
        auto const span = interval_at(source, row);
        if (span.start <= *start && *start <= span.end &&
            source.roles[row].has(event_role::user_code)) {
            if (auto const found = lines.find(source.events.name[row]); found != lines.end()) {
                found->second.line.reset();
            }
        }
    }
}

/// JAX and TensorFlow number their steps in an argument.
inline void mark_jax_steps(trace& source) {
    if (!source.symbols.find("step_num")) {
        return;
    }
    for (event_row row = 0; row < event_count(source); ++row) {
        if (source.events.kind[row] != event_kind::annotation) {
            continue;
        }
        if (auto const number = integer_argument(source, row, "step_num")) {
            source.roles[row].add(event_role::step);
            source.internal.step_numbers.append(row, *number);
        }
    }
}

/// Whether there were any.
inline bool mark_batches(trace& source,
                         std::optional<batch_details> (*batch_named)(std::string_view)) {
    std::vector<bool> is_batch(source.symbols.size());
    bool has_names = false;
    for (symbol id = 0; id < is_batch.size(); ++id) {
        is_batch[id] = batch_named(source.symbols[id]).has_value();
        has_names = has_names || is_batch[id];
    }
    for (event_row row = 0; has_names && row < event_count(source); ++row) {
        auto const kind = source.events.kind[row];
        if (is_batch[source.events.name[row]] &&
            (is_host_range(kind) || kind == event_kind::other)) {
            source.roles[row].add(event_role::batch);
            source.internal.batches.append(
                row, batch_named(name_at(source, row)).value_or(batch_details{}));
        }
    }
    return !source.internal.batches.rows.empty();
}

/// Calls `visit(row)`, in order, for each event that has one of these arguments.
template <class Visit>
void for_each_event_with(trace const& source, word_list keys, Visit visit) {
    std::vector<bool> is_wanted(source.symbols.size());
    for (auto const key : keys) {
        if (auto const id = source.symbols.find(key)) {
            is_wanted[*id] = true;
        }
    }
    auto visited = no_event;
    for (std::size_t at = 0; at < source.arguments.row.size(); ++at) {
        if (is_wanted[source.arguments.key[at]] && source.arguments.row[at] != visited) {
            visited = source.arguments.row[at];
            visit(visited);
        }
    }
}

/// `value_in(source, row)` may give nothing.
template <class Value, class Reader>
row_table<Value> table_from(trace const& source, word_list keys, Reader value_in) {
    row_table<Value> table;
    for_each_event_with(source, keys, [&](event_row row) {
        if (std::optional<Value> const value = value_in(source, row); value) {
            table.append(row, *value);
        }
    });
    return table;
}

inline void fill_shapes(trace& source) {
    auto const& arguments = source.arguments;
    std::array<symbol, 4> keys{};
    std::ranges::transform(
        std::array{"Input Dims", "Input type", "Input Strides", "Concrete Inputs"}, keys.begin(),
        [&](char const* key) { return source.symbols.find(key).value_or(0); });
    boost::unordered_flat_map<std::array<symbol, 4>, std::uint32_t> indices;
    for (std::size_t at = 0; keys[0] != 0 && at < arguments.row.size();) {
        auto const row = arguments.row[at];
        std::array<symbol, 4> values{};
        for (; at < arguments.row.size() && arguments.row[at] == row; ++at) {
            for (std::size_t i = 0; i < keys.size(); ++i) {
                if (keys[i] == arguments.key[at] && keys[i] != 0 && values[i] == 0 &&
                    arguments.is_text[at]) {
                    values[i] = static_cast<symbol>(arguments.value[at]);
                }
            }
        }
        input_texts const texts{values[0], values[1], values[2], values[3]};
        if (texts.dims == 0) {
            continue;
        }
        auto const [entry, is_new] =
            indices.try_emplace(values, static_cast<std::uint32_t>(source.shapes.size()));
        if (is_new) {
            source.shapes.push_back(shapes_in(source.symbols, texts));
        }
        source.shape_of.append(row, entry->second);
    }
}

/// The arrows of one category.
inline std::vector<event_link> links_named(trace const& source, std::string_view category) {
    auto const wanted = source.symbols.find(category);
    std::map<std::int64_t, flow_point const*> starts;
    for (auto const& point : source.flow_starts) {
        if (point.category == wanted) {
            starts[point.id] = &point;
        }
    }
    std::vector<event_link> links;
    for (auto const& point : source.flow_ends) {
        if (point.category == wanted && starts.contains(point.id)) {
            links.push_back({*starts[point.id], point});
        }
    }
    return links;
}

inline void fill_tables(trace& source) {
    source.collectives = table_from<collective_details>(
        source,
        {"Collective name", "Process Group Name", "Process Group Ranks", "Group size", "Seq",
         "In msg nelems", "Out msg nelems", "count", "Src Rank", "Dst Rank"},
        collective_in);
    source.stream_waits = table_from<stream_wait>(source, {"wait_on_stream"}, stream_wait_in);
    fill_shapes(source);

    auto& minor = source.internal;
    minor.copied_bytes =
        table_from<std::int64_t>(source, {"bytes", "size", "memcpy_details"}, copied_bytes_in);
    minor.memory_changes = table_from<traced_allocation>(source, {"Device Id"}, memory_change_in);
    minor.stated_costs =
        table_from<stated_cost>(source, {"flops", "bytes_accessed"}, stated_cost_in);
    minor.stated_categories =
        table_from<symbol>(source, {"hlo_category"}, [](trace const& owner, event_row row) {
            return symbol_argument(owner, row, "hlo_category");
        });
    minor.autograd_numbers = table_from<std::int64_t>(
        source, {"Sequence number"}, [](trace const& owner, event_row row) {
            return integer_argument(owner, row, "Sequence number");
        });
    minor.forward_to_backward = links_named(source, "fwdbwd");
    minor.operator_to_work = links_named(source, "async_npu"); // Ascend's, as are the next.
    minor.call_to_work = links_named(source, "HostToDevice");
}

RUNLENS_INLINE void interpret_events(trace& source) {
    source.internal = {};
    source.shapes = {};
    source.shape_of = {};
    give_roles_by_name(source);
    forget_lines_of_running_frames(source);
    if (source.internal.step_numbers.rows.empty()) {
        mark_jax_steps(source);
    }
    for (auto* const spelling : batch_spellings) {
        if (mark_batches(source, spelling)) {
            break;
        }
    }
    fill_tables(source);
}

} // namespace runlens::detail

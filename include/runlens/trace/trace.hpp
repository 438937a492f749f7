#pragma once

/// @file
/// The event store: what one trace file holds, whoever wrote it.

#include <runlens/core/diagnostic.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/event_role.hpp>
#include <runlens/trace/serving_phase.hpp>
#include <runlens/trace/symbol_table.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/time_interval.hpp>

#include <boost/json/value.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens {

/// What an event is, whichever of many categories its producer gave it.
enum class event_kind : std::uint8_t {
    other,         ///< No analysis knows its category.
    host_operator, ///< A host range of the framework, such as `aten::mm`.
    annotation,    ///< A host range that the program named, such as `ProfilerStep#3`.
    python_frame,  ///< A host range for the call of a Python function.
    runtime_call,  ///< A call to the runtime or the driver; a launch, if it has device events.
    kernel,        ///< Device work.
    collective,    ///< Device work that its producer marks as communication.
    copy,          ///< Device work: a copy or a set, by category.
    device_sync,   ///< A wait or a record on a device track, which is not work.
    device_range,  ///< An annotation on a device track, which is not work.
    counter_range, ///< The hardware counters of one kernel.
    instant,       ///< Has no length; `[memory]` events are these.
    discarded,     ///< Left out, with a diagnostic.
};

/// Holds for kernels, collectives and copies, which alone make a device busy.
constexpr bool is_device_work(event_kind kind) {
    return kind == event_kind::kernel || kind == event_kind::collective || kind == event_kind::copy;
}

/// Holds for operators, annotations, Python frames and runtime calls, which nest on a thread.
constexpr bool is_host_range(event_kind kind) {
    return kind == event_kind::host_operator || kind == event_kind::annotation ||
           kind == event_kind::python_frame || kind == event_kind::runtime_call;
}

/// A thread of the host, or a stream of a device. Ids are text, as some producers write words.
struct track {
    symbol pid = 0;           ///< The process, or the device.
    symbol tid = 0;           ///< The thread or the stream within that.
    symbol process_name = 0;  ///< From the file's metadata, and 0 if that does not say.
    symbol process_label = 0; ///< The metadata's `process_labels`, such as `GPU 0`, or 0.
    symbol thread_name = 0;   ///< The metadata's name for the thread or stream, or 0.
};

/// The arguments of all events, by row. Most events have none that is kept.
struct argument_table {
    /// In order, with an event's row repeated for each of its arguments.
    std::vector<event_row> row{};
    std::vector<symbol> key{};   ///< Each argument's name.
    std::vector<bool> is_text{}; ///< Whether `value` holds a symbol rather than an integer.
    /// An integer; or the symbol of a string, or of any other value as JSON without white space.
    std::vector<std::int64_t> value{};
};

/// The ids that tie device events to their launches, for the events that have one, by row.
struct correlation_table {
    std::vector<event_row> row{};   ///< In order, so that it can be searched.
    std::vector<std::int64_t> id{}; ///< The ids follow `row`.
};

/// Ranges and instants in file order, one column per field.
struct event_table {
    std::vector<nanoseconds> start{}; ///< Times are as the file has them; see `trace::base_time`.
    std::vector<nanoseconds> duration{}; ///< 0 for an instant.
    std::vector<symbol> name{};          ///< Each is an id in `trace::symbols`.
    std::vector<symbol> category{};     ///< Each is the producer's own word; analyses go by `kind`.
    std::vector<std::uint32_t> track{}; ///< An index into `trace::tracks`.
    std::vector<event_kind> kind{}; ///< A row that was left out stays, as `event_kind::discarded`.
};

/// A piece of work on a device.
struct device_event {
    event_row row = 0;           ///< The row of `trace::events` with the event's name and times.
    event_row launch = no_event; ///< The earliest runtime call with its correlation id.
    std::int64_t device = 0;     ///< The id is the one that the trace gives.
    std::int64_t stream = 0;     ///< Stream ids are unique only within a device.
};

/// One end of an arrow between events, such as from a forward operator to its backward one.
struct flow_point {
    std::int64_t id = 0;     ///< The two ends of an arrow share it, and their category.
    nanoseconds time = 0;    ///< A moment within the event that this end belongs to.
    std::uint32_t track = 0; ///< An index into `trace::tracks`.
    symbol category = 0;     ///< The producer's word for the sort of arrow, such as `fwdbwd`.
};

namespace detail {

/// One allocation or release of a device's memory.
struct traced_allocation {
    std::int64_t device = 0;
    std::int64_t bytes = 0;
    std::optional<std::int64_t> allocated{}; ///< Both are the device's totals after the change.
    std::optional<std::int64_t> reserved{};
};

/// One batch of an inference server.
struct batch_details {
    std::optional<serving_phase> phase{};
    std::optional<std::int64_t> requests{};
    std::optional<std::int64_t> tokens{};
};

/// What the compiler of a device event says that it does.
struct stated_cost {
    std::optional<std::int64_t> flops{};
    std::optional<std::int64_t> bytes{};
};

struct source_line {
    symbol file = 0;
    symbol function = 0;
    std::optional<std::int64_t> line{}; ///< The function's first.
};

struct event_link {
    flow_point from;
    flow_point to;
};

/// The tables that only runlens' own analyses read.
struct minor_tables {
    row_table<std::int64_t> step_numbers{};
    row_table<std::int64_t> copied_bytes{}; ///< On the copy, or on its launch.
    row_table<traced_allocation> memory_changes{};
    row_table<batch_details> batches{};
    row_table<stated_cost> stated_costs{};
    row_table<symbol> stated_categories{}; ///< In the compiler's words, such as `loop fusion`.
    /// A forward operator and its backward node have the same number.
    row_table<std::int64_t> autograd_numbers{};
    std::vector<event_link> forward_to_backward{};
    /// From an operator to its device event, where another thread makes the launch.
    std::vector<event_link> operator_to_work{};
    std::vector<event_link>
        call_to_work{}; ///< Flows that stand in where correlation ids do not match.
    /// For names that would keep alike calls apart, the name that they share.
    boost::unordered_flat_map<symbol, symbol> common_names{};
    /// For each name with the role `module`, the name of the module itself.
    boost::unordered_flat_map<symbol, symbol> module_names{};
    /// For each name with the role `user_code`.
    boost::unordered_flat_map<symbol, source_line> source_lines{};
};

} // namespace detail

/// `read_trace` gives one for a file, and a `trace_builder` for events of your own.
struct trace {
    std::string source{};                     ///< The file's name, for messages.
    std::optional<std::int64_t> rank{};       ///< From `distributedInfo` alone.
    std::optional<std::int64_t> world_size{}; ///< Unknown unless the file states it.
    /// `baseTimeNanoseconds`. Times are stored as written; add this to get Unix time.
    std::optional<nanoseconds> base_time{};
    /// `distributedInfo`, `deviceProperties`, and the file's top-level scalars.
    boost::json::object metadata{};

    symbol_table symbols{};           ///< Every `symbol` in the trace is an id in this table.
    std::vector<track> tracks{};      ///< Events and flow points refer to these by index.
    event_table events{};             ///< An `event_row` is an index into its columns.
    argument_table arguments{};       ///< Read them with `text_argument` and `integer_argument`.
    correlation_table correlations{}; ///< Read them with `correlation_at`.
    std::vector<device_event> device_events{}; ///< By device, then start, then row.
    /// The tails of arrows, kept with `read_options::keep_links`.
    std::vector<flow_point> flow_starts{};
    /// The heads of arrows, which do not pair with the tails by index.
    std::vector<flow_point> flow_ends{};
    /// What the reader skipped, repaired or guessed.
    std::vector<diagnostic> diagnostics{};

    std::string format{};          ///< The name of the reader that read it.
    std::vector<role_set> roles{}; ///< By row.
    /// Only events that the file describes as collectives have an entry.
    row_table<collective_details> collectives{};
    row_table<std::uint32_t> shape_of{}; ///< For each operator with shapes, its index in `shapes`.
    std::vector<operator_shapes> shapes{}; ///< Empty without `read_options::keep_shapes`.
    row_table<stream_wait> stream_waits{}; ///< Each is under the row of the record of the wait.
    /// No part of the interface.
    /// @private
    detail::minor_tables internal{};
    std::size_t process = 0; ///< The trace's place among those of its file.
};

/// A string of a trace, both as id and as text.
struct interned_text {
    symbol id = 0;           ///< Within one trace, equal ids mean equal text.
    std::string_view text{}; ///< Valid as long as the trace.
};

/// One row of the event table. Its text lives as long as the trace.
struct event {
    event_row row = 0;                   ///< Functions such as `text_argument` take it.
    event_kind kind = event_kind::other; ///< What the event is, whoever wrote the file.
    interned_text name{};                ///< The full name, never shortened.
    interned_text category{};            ///< The producer's own word.
    nanoseconds start = 0;               ///< As the file has it; see `trace::base_time`.
    nanoseconds duration = 0;            ///< 0 for an instant.
    std::uint32_t track = 0;             ///< An index into `trace::tracks`.
};

/// Counts discarded events too, so every row is below it.
inline event_row event_count(trace const& source) {
    return static_cast<event_row>(source.events.start.size());
}

/// Gives the event's start and end. `row` must be below `event_count`.
inline interval interval_at(trace const& source, event_row row) {
    auto const start = source.events.start[row];
    return {start, start + source.events.duration[row]};
}

/// The text lives as long as the trace. `row` must be below `event_count`.
inline std::string_view name_at(trace const& source, event_row row) {
    return source.symbols[source.events.name[row]];
}

/// The event's own role, and not one of the ranges around it. `no_event` has none.
inline bool has_role(trace const& source, event_row row, event_role role) {
    return row < source.roles.size() && source.roles[row].has(role);
}

/// Gathers one row from all the columns. `row` must be below `event_count`.
inline event event_at(trace const& source, event_row row) {
    auto const& events = source.events;
    return {.row = row,
            .kind = events.kind[row],
            .name = {events.name[row], source.symbols[events.name[row]]},
            .category = {events.category[row], source.symbols[events.category[row]]},
            .start = events.start[row],
            .duration = events.duration[row],
            .track = events.track[row]};
}

namespace detail {

/// The first index at which `rows`, which are in order, has `row` or a later one.
std::size_t first_entry(std::vector<event_row> const& rows, event_row row);

std::optional<std::int64_t> argument_value(argument_table const& arguments,
                                           symbol_table const& symbols, event_row row,
                                           std::string_view key, bool as_text);

} // namespace detail

/// Gives the id that a launch shares with its device events, if the event has one.
std::optional<std::int64_t> correlation_at(trace const& source, event_row row);

/// An argument that is a string, or as JSON one that is neither a string nor an integer.
/// docs/definitions/files.md lists the arguments that are kept.
std::optional<std::string_view> text_argument(trace const& source, event_row row,
                                              std::string_view key);

/// An argument that is an integer, in quotes or not.
std::optional<std::int64_t> integer_argument(trace const& source, event_row row,
                                             std::string_view key);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/trace.ipp>
#endif

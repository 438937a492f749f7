#pragma once

// A job as a graph. A node is work that takes time; it starts when all its edges allow. Every wait
// of the recording is an edge, so running the graph works each of them out anew.

#include <runlens/device/device_peaks.hpp>
#include <runlens/replay/path_row.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/kernel_category.hpp>
#include <runlens/trace/number_format.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace runlens::detail {

using node_id = std::uint32_t;
using label_id = std::uint32_t;

inline constexpr label_id no_label = std::numeric_limits<label_id>::max();
inline constexpr std::uint32_t no_step = std::numeric_limits<std::uint32_t>::max();

struct job_node {
    std::uint32_t member = 0; ///< A place in `job_graph::members`.
    node_id node = 0;
};

enum class edge_kind : std::uint8_t {
    order, ///< Within a thread, between threads, and into and out of a collective.
    launch,
    stream,
    stream_wait,
    inferred_stream_wait,
    synchronization,
    full_queue,
    dropped, ///< The edge would have closed a cycle.
};

struct edge {
    job_node from{};
    /// From the end of `from`. It is negative where the clocks of host and device disagree.
    std::int32_t lag = 0;
    edge_kind kind = edge_kind::order;
    bool has_unexplained_wait = false; ///< That of its node, which comes on top of its lag.
};

/// A `code_location` in a graph's names. What is unknown is 0.
struct graph_place {
    symbol module = 0;
    symbol file = 0;
    symbol function = 0;
    std::int64_t line = 0; ///< 0 if unknown.
    symbol range = 0;
};

/// What a part of a node's time is spent on: a device event, or a stack of host ranges.
struct work_label {
    path_kind kind = path_kind::host;
    kernel_category category = kernel_category::other;
    bool is_on_device = false;
    bool is_synchronizing = false;
    bool is_operator = false;              ///< The host is in one of the framework's own operators.
    bool is_untraced = false;              ///< The host is in no range but a step or a phase.
    bool updates_weights = false;          ///< Device work of the optimizer's phase.
    std::optional<number_format> format{}; ///< Of a product, a convolution or attention.
    symbol name = 0;                       ///< For the host, that of the innermost range.
    symbol short_name = 0;      ///< For the host, that of the range which a person would look for.
    label_id outer = no_label;  ///< Always an earlier label.
    symbol launcher = 0;        ///< The range that made a copy, or that an update is in.
    std::uint32_t place = 0;    ///< In `rank_graph::places`.
    std::uint32_t calls = 0;    ///< How many host ranges have this label.
    float intensity = 0;        ///< Operations for each element moved, if the shapes tell.
    float unprofiled_share = 1; ///< What is left of the host's time without the profiler.
    std::int64_t device = 0;
};

struct graph_node {
    nanoseconds start = 0;       ///< As recorded.
    nanoseconds unexplained = 0; ///< How long it waited after its last edge allowed it to start.
    std::uint32_t first_part = 0;
    std::uint32_t first_edge = 0;
    std::uint32_t step = no_step;  ///< A place in `rank_graph::steps`.
    label_id waited_in = no_label; ///< The call whose wait this node follows.
};

struct graph_step {
    std::int64_t number = 0;
    nanoseconds recorded = 0;
    node_id opened = 0; ///< These two take no time. The first marks the start of its host range.
    node_id ended = 0;
    bool follows_directly = false; ///< The step starts where the one before ends.
};

/// For how long the device's queue held back the first event of the first step.
struct first_launch {
    node_id launch = 0;
    nanoseconds rest_of_call = 0; ///< After the end of `launch`.
    node_id work = 0;
};

/// The nodes of one rank. The parts and the edges of a node run up to the first of the next node.
struct rank_graph {
    std::int64_t rank = 0;
    nanoseconds shift = 0; ///< What was added to its times, to put them on the job's clock.
    symbol_table names{};
    std::vector<work_label> labels{};
    std::vector<graph_place> places{graph_place{}};
    std::vector<graph_node> nodes{};
    /// The host's nodes that the next step cannot start without: the main thread's, and those that
    /// it waits for.
    std::vector<node_id> pacing_nodes{};
    std::vector<label_id> part_labels{};
    std::vector<nanoseconds> part_times{};
    std::vector<edge> edges{};

    /// By start. A trace that marks none has one, which is all of it.
    std::vector<graph_step> steps{};
    bool has_marked_steps = false;
    std::optional<node_id> earlier_work{}; ///< Marks the end of what the first step found queued.
    std::optional<first_launch> opening{};

    /// For each collective, by row, its transfer. The node before that marks its arrival.
    std::vector<std::pair<event_row, node_id>> transfers{};
    /// A part with this label takes no time as recorded. It stands where a graph would be launched.
    label_id graph_launch = no_label;
    nanoseconds usual_launch = 0;
    device_peaks peaks{};
    /// The same; or for a model that is not listed, those of one with its architecture, which tell
    /// only how the formats compare.
    device_peaks relative_peaks{};
    bool predates_matrix_units = false;
    bool serves = false; ///< The steps are a server's batches.
    bool lacks_launches = false;
    bool has_python_frames = false;
    bool lacks_later_steps = false; ///< The job is too large for all of them.
};

struct job_graph {
    /// The ranks, and after them one more whose nodes are the meetings of their collectives.
    std::vector<rank_graph> members{};
    std::vector<job_node> order{}; ///< Every node, after all that it waits for.
    bool short_names = false;

    [[nodiscard]] std::span<rank_graph const> ranks() const {
        return std::span{members}.first(members.size() - 1);
    }
};

/// The half-open range of a node's entries in a table of `size` entries.
inline std::pair<std::size_t, std::size_t> entries_of(rank_graph const& graph, node_id node,
                                                      std::uint32_t graph_node::*first,
                                                      std::size_t size) {
    return {graph.nodes[node].*first,
            node + 1 < graph.nodes.size() ? graph.nodes[node + 1].*first : size};
}

inline std::pair<std::size_t, std::size_t> parts_of(rank_graph const& graph, node_id node) {
    return entries_of(graph, node, &graph_node::first_part, graph.part_times.size());
}

template <class Graph>
auto edges_of(Graph& graph, node_id node) {
    auto const [first, last] = entries_of(graph, node, &graph_node::first_edge, graph.edges.size());
    return std::span{graph.edges}.subspan(first, last - first);
}

/// The label of a node that is a device event or a transfer; else null.
inline work_label const* work_label_of(rank_graph const& graph, node_id node) {
    auto const [first, last] = parts_of(graph, node);
    auto const* const label = first == last ? nullptr : &graph.labels[graph.part_labels[first]];
    return label != nullptr && (label->is_on_device || label->kind == path_kind::transfer)
               ? label
               : nullptr;
}

/// The host's node that hands a device event over; nothing if the trace lacks the launch.
inline std::optional<node_id> launch_of(rank_graph const& graph, node_id work) {
    auto const edges = edges_of(graph, work);
    auto const found = std::ranges::find(edges, edge_kind::launch, &edge::kind);
    return found == edges.end() ? std::nullopt : std::optional{found->from.node};
}

/// Whether it is the host's time in running the program's operators and launching their work.
inline bool is_dispatching(work_label const& label) {
    return label.kind == path_kind::host && !label.is_synchronizing;
}

/// The recorded time of each label's own parts.
inline std::vector<double> time_by_label(rank_graph const& graph) {
    std::vector<double> times(graph.labels.size());
    for (std::size_t part = 0; part < graph.part_times.size(); ++part) {
        times[graph.part_labels[part]] += static_cast<double>(graph.part_times[part]);
    }
    return times;
}

inline std::string_view shown_name(job_graph const& job, rank_graph const& graph,
                                   work_label const& label) {
    return graph.names[label.is_on_device && !job.short_names ? label.name : label.short_name];
}

/// A sum that stays within the range of times, whatever a damaged trace or a change makes of it.
inline nanoseconds later_by(nanoseconds time, nanoseconds more) {
    return std::clamp(saturating_add(time, more), -greatest_time, greatest_time);
}

inline std::int32_t as_lag(nanoseconds time) {
    using bounds = std::numeric_limits<std::int32_t>;
    return static_cast<std::int32_t>(std::clamp<nanoseconds>(time, bounds::min(), bounds::max()));
}

/// The lower median; `otherwise` if there are no times.
inline nanoseconds median_time(std::vector<nanoseconds> times, nanoseconds otherwise) {
    if (times.empty()) {
        return otherwise;
    }
    auto const middle = times.begin() + (std::ssize(times) - 1) / 2;
    std::nth_element(times.begin(), middle, times.end());
    return *middle;
}

} // namespace runlens::detail

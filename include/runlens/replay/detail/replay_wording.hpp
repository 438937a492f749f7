#pragma once

// What a replay says of its own limits.

#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/format/units.hpp>

#include <cstdint>
#include <string>

namespace runlens::detail::replay_wording {

inline std::string ranks_missing(std::int64_t seen, std::int64_t world_size) {
    return fmt::format(
        "The replay has {} of {} ranks, and holds the others still: what they make a "
        "collective wait is counted as its transfer.",
        seen, world_size);
}

inline std::string start_up(std::int64_t first, std::int64_t last) {
    return (first == last ? fmt::format("Step {} is", first)
                          : fmt::format("Steps {} to {} are", first, last)) +
           " left out as start-up, taking over twice as long as the later ones.";
}

inline std::string collectives_alone(std::int64_t calls) {
    return fmt::format(
        "No other rank's trace has a match for {}. Any waiting in those counts as transfer.",
        counted(calls, "collective call"));
}

inline std::string paired_by_ends(std::int64_t calls) {
    return fmt::format("{} sends and receives name no peer, and were paired by ending together.",
                       format_count(calls));
}

inline std::string several_captures(std::int64_t captures) {
    return fmt::format("The traces hold {} captures, and only the first is replayed.", captures);
}

inline std::string work_from_before(double share) {
    return fmt::format(
        "{} of the step waits for what was under way before a rank's recording began, "
        "which no change affects. Record more steps, or leave out the first.",
        format_percent(share));
}

inline std::string unlike_timed_steps(double slowdown) {
    return fmt::format("less the profiler's cost, the profiled steps took {:.1f} times as long as "
                       "those timed without it; "
                       "record again on a quiet machine, or with a longer --wait",
                       slowdown);
}

inline constexpr char const* timed_steps_slower =
    "The steps timed with no profiler were far slower than the profiled ones, so the machine was "
    "busy or the job had not settled.";
inline constexpr char const* first_steps_only =
    "The job is large, so only its first steps are replayed. --steps or --limit replayed_steps=N "
    "takes in more.";
inline constexpr char const* no_steps =
    "No device work lies in a marked step, so the whole trace counts as one, start-up included. "
    "Name the steps' range with --step-marker.";
inline constexpr char const* python_frames =
    "Recording Python frames slowed the host, so its part is less certain.";

inline constexpr char const* no_stacks =
    "No line of your code is named. For that, record with PyTorch's with_stack=True.";

inline constexpr char const* no_launches = "most or all device events have no launches in the "
                                           "trace, so it does not show what the devices waited for";

inline constexpr char const* no_peers =
    "the ranks wait in sends and receives that name no peer, and that could not be paired";

inline constexpr char const* no_kernels = "the traces have no device events";
inline constexpr char const* kernels_in_graphs =
    "graphs hide their kernels; record with nsys --cuda-graph-trace node";
inline constexpr char const* kernels_of_no_kind =
    "most of the computation is in kernels of no known kind";
inline constexpr char const* kernels_too_short =
    "most of the computation is in kernels too short to follow a GPU's peaks; record on that GPU";
inline constexpr char const* no_formats = "neither shapes nor kernels' names give the products' "
                                          "formats; record with record_shapes=True";
inline constexpr char const* no_peaks =
    "the device's peaks are unknown; give --device-model or --peak";
inline constexpr char const* no_fused_form =
    "only Adam, AdamW and SGD are known to have a fused form";
inline constexpr char const* batch_of_a_server =
    "much of a server's step reads the weights, whatever the batch, and the trace does not say how "
    "much; record the other batch size";

inline std::string format_missing(std::string_view format) {
    return fmt::format("the device has no matrix units for {}", format);
}

inline std::string changes_nothing(std::string_view change) {
    return fmt::format("The job has no kernel that {} would change.", change);
}

inline constexpr char const* collectives_stay =
    "Collectives are taken to last as long as before, and the job to fit in memory.";

inline std::string too_much_unexplained(double share, bool is_after_change) {
    return fmt::format("{} of the {} is waiting that the trace does not explain",
                       format_percent(share), is_after_change ? "changed step" : "step");
}

inline std::string no_total(std::string_view reason) {
    return fmt::format("Cannot tell what all the advice gains together: {}.", reason);
}

inline std::string replay_differs(double recorded, double replayed) {
    return fmt::format("with no change the replay gives {} for a recorded {}",
                       format_duration(replayed), format_duration(recorded));
}

inline diagnostic cycle(std::int64_t edges) {
    return {diagnostic_code::replay_cycle,
            "the traces have work that waits for itself, as damaged times or wrongly matched "
            "collectives cause; the replay leaves out one such wait",
            edges};
}

inline diagnostic rank_left_out(std::string const& file) {
    return {diagnostic_code::replay_rank_empty,
            file + ": it has no work to replay, and is left out"};
}

} // namespace runlens::detail::replay_wording

#pragma once

/// @file
/// What memory snapshots tell: who held the peak, why memory ran out, and what would fit.

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/version.hpp>

#include <algorithm>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace runlens {

/// What a block of memory is for, by when it was allocated and how long it lived.
enum class memory_kind : std::uint8_t {
    parameters,  ///< Made with the model, or matched in size to a gradient.
    gradients,   ///< Made in a backward pass, and alive after it.
    optimizer,   ///< Made in the optimizer's step, and alive after it.
    activations, ///< Made for a forward pass, and alive at its end.
    temporaries, ///< Freed in the pass that made it.
    unknown      ///< Neither stacks nor sizes tell.
};

/// The part of a training step in which an allocation was made.
enum class memory_phase : std::uint8_t {
    forward,   ///< In a module's `forward`.
    backward,  ///< In autograd's engine.
    optimizer, ///< In an optimizer.
    other      ///< Anywhere else, such as in building the model or computing the loss.
};

/// Where memory was asked for. All parts are empty for an allocation with no Python stack.
struct allocation_site {
    std::optional<std::string> file{};     ///< The innermost file that is no library's.
    std::optional<std::int64_t> line{};    ///< The line that was running in `file`.
    std::optional<std::string> function{}; ///< The function of that line.
    /// The libraries' modules below that line, such as `modeling_llama.py:155 nn.linear`.
    std::optional<std::string> module{};

    /// Ordered by file, and then by line.
    friend auto operator<=>(allocation_site const&, allocation_site const&) = default;
};

/// The bytes of one kind.
struct kind_bytes {
    memory_kind kind = memory_kind::unknown; ///< Each kind has one row.
    std::int64_t bytes = 0;                  ///< As requested, before the allocator's rounding.
};

/// The blocks of one kind that one line held at the peak.
struct memory_holder {
    std::int64_t bytes = 0;                  ///< As requested.
    std::int64_t blocks = 0;                 ///< How many allocations make up `bytes`.
    memory_kind kind = memory_kind::unknown; ///< A line has a row for each kind that it holds.
    allocation_site where{};                 ///< Where the blocks were allocated.
};

/// What the allocator held at one event. The last three sizes add up to `reserved_bytes`.
struct memory_moment {
    std::optional<std::int64_t> time_ns{}; ///< Since the first event, if events have times.
    std::optional<std::int64_t> step{};    ///< From 1; each micro-batch counts.
    std::optional<memory_phase> phase{};   ///< Unknown without stacks.
    allocation_site where{};               ///< The line of that event.
    std::int64_t reserved_bytes = 0;       ///< All the segments.
    std::int64_t allocated_bytes = 0;      ///< The live tensors.
    /// Unused, in segments that also hold live tensors. Rounding is part of this.
    std::int64_t fragmented_bytes = 0;
    std::int64_t releasable_bytes = 0; ///< In wholly free segments or pages.
};

/// Why a request could not be met.
enum class failure_cause {
    live_tensors,  ///< The tensors of one step are too large.
    fragmentation, ///< Enough was free, but not in one piece.
    growth         ///< A leak took the room that earlier steps had.
};

/// The last request that failed.
struct memory_failure {
    failure_cause cause =
        failure_cause::live_tensors;  ///< See docs/definitions/verdicts.md for the rule.
    std::int64_t requested_bytes = 0; ///< As the allocator rounded it.
    std::optional<std::int64_t> device_free_bytes{}; ///< What the driver still had.
    memory_moment moment{};                          ///< The state when the request failed.
    std::int64_t failures = 1;                       ///< How many requests failed in all.
    bool went_on = false;    ///< Allocations follow, so the program caught the error.
    bool was_capped = false; ///< The device had room, so a limit on the process refused it.
    /// An earlier step shows all that a step needs. Otherwise `cause` is of this request alone.
    bool is_in_known_step = false;
};

/// A line whose memory grows from step to step.
struct memory_leak {
    std::int64_t bytes_per_step = 0; ///< The mean since the line began to grow.
    std::int64_t bytes = 0;          ///< What the line had kept after the last whole step.
    allocation_site where{};         ///< Where the kept blocks were allocated.
};

/// Whether memory grows from step to step.
enum class growth_verdict {
    leak,   ///< `device_memory::leaks` names the lines.
    none,   ///< Three or more whole steps, and the last ended no higher than an earlier one.
    unknown ///< Too few steps, or growth that no line accounts for.
};

/// The highest level within a stretch of the events.
struct memory_sample {
    std::int64_t event = 0;              ///< How many events came before.
    std::int64_t reserved_bytes = 0;     ///< At that event.
    std::vector<std::int64_t> by_kind{}; ///< Allocated bytes, in the order of `memory_kind`.
};

/// The recorded requests after some changes, replayed through PyTorch's allocator.
struct memory_prediction {
    std::vector<std::string> changes{};                 ///< As `parse_memory_change` reads them.
    std::optional<std::int64_t> peak_allocated_bytes{}; ///< After the changes.
    std::optional<std::int64_t>
        peak_reserved_bytes{};               ///< After the changes, on a device of any size.
    std::optional<std::int64_t> fit_bytes{}; ///< The memory that the batch was fitted into.
    /// The largest batch that fits, over the recorded one; 0 if none does.
    std::optional<double> largest_batch_factor{};
    std::optional<std::int64_t> largest_batch{}; ///< In samples, if the recorded batch was given.
    /// The run died with no whole step recorded, so the real peak is higher.
    bool is_lower_bound = false;
    std::vector<std::string> assumptions{}; ///< What the figures take for granted.
    std::optional<std::string> declined{};  ///< Why there are no figures, and what to record.
    std::int64_t recorded_segments = 0; ///< The segments or page runs that the recording gained.
    /// Of those, how many a replay with no change asks for at the same request and size.
    std::int64_t replayed_segments = 0;
};

/// One device of one snapshot.
struct device_memory {
    std::int64_t device = 0;            ///< As the process numbered it.
    std::optional<std::int64_t> rank{}; ///< From the file's path.
    std::string file{};                 ///< The snapshot.
    std::int64_t peak_allocated_bytes =
        0;                                ///< Sizes as requested, from `alloc` to `free_completed`.
    std::int64_t peak_reserved_bytes = 0; ///< Segments or mapped pages; perhaps at another time.
    std::int64_t allocations = 0;         ///< The `alloc` events.
    bool out_of_memory = false;           ///< Some request failed; see `failure`.
    std::vector<kind_bytes> kinds{};      ///< Every kind. The rows add up to the allocated peak.
    std::vector<memory_holder> holders{}; ///< At the allocated peak, greatest first.
    memory_moment peak{};                 ///< The first time that the allocated peak was reached.
    std::optional<memory_failure> failure{};         ///< Known if memory ran out.
    std::int64_t steps = 0;                          ///< The whole steps that the stacks show.
    growth_verdict growth = growth_verdict::unknown; ///< Over those steps.
    std::vector<memory_leak> leaks{};                ///< Fastest first.
    bool has_stacks = false;                         ///< Whether any allocation has a call stack.
    std::int64_t older_bytes = 0;                    ///< Allocated before the first event.
    std::vector<memory_sample> timeline{};           ///< At most 200, with the peak among them.
    std::optional<memory_prediction> prediction{}; ///< If asked for, or if the run died of memory.
};

/// What `explain_memory` finds.
struct memory_report {
    int schema = schema_version;          ///< The version of the JSON's form.
    std::vector<device_memory> devices{}; ///< Those with events, by rank, file and device.
    std::vector<diagnostic>
        diagnostics{}; ///< Files that were skipped, or that contradict themselves.
};

namespace detail {

inline auto gravity_of(device_memory const& one) {
    return std::tuple{one.failure && !one.failure->went_on, one.out_of_memory, !one.leaks.empty(),
                      one.peak_allocated_bytes};
}

} // namespace detail

/// The device to look at first: one that ran out of memory, else one that leaks, and of several the
/// one with the highest peak. There must be a device.
inline device_memory const& gravest_device(std::vector<device_memory> const& devices) {
    return *std::ranges::max_element(devices, {}, detail::gravity_of);
}

} // namespace runlens

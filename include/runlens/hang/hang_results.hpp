#pragma once

/// @file
/// What flight-recorder dumps tell: which ranks stopped a job, and who waits for them.

#include <runlens/config/rank_mapping.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/version.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// Whether the dumps show who stopped the job.
enum class hang_verdict {
    hung,   ///< `hang_report::culprits` names the ranks.
    none,   ///< Every rank left a dump, and finished all that it began.
    unknown ///< `hang_report::doubt` says why the dumps cannot tell.
};

/// Why the waits end at a rank.
enum class hang_cause {
    never_joined,      ///< Others wait for it, and it has nothing unfinished: its host stopped.
    stopped_on_device, ///< The rank enqueued a collective, and its device never ran or finished
                       ///< that.
    no_dump,           ///< Others wait only for it, and it left no usable dump.
    other_collective,  ///< The rank called another operation, size or type than most of its group.
    other_order        ///< The rank skipped a collective, or took two in another order than most.
};

/// Why no rank can be named.
enum class hang_doubt {
    nothing_recorded, ///< No dump has an entry or a count.
    evidence_lost,    ///< A ring buffer has dropped the call that a rank is stuck in.
    dumps_missing,    ///< The ranks that could tell left no dump.
    all_joined,       ///< All members called the same collective: suspect the network.
    no_majority,      ///< Ranks disagree on a call, in equal numbers.
    circle,           ///< Ranks wait for one another, and no order of their calls is the usual one.
    lone_call,        ///< A few ranks called a collective, and three times as many never did.
    sends_unrecorded, ///< Ranks may be waiting in Gloo's sends or receives, which have no entries.
    different_moments, ///< The job moved on between one dump and another.
};

/// A collective, a send or a receive, as one rank called it.
struct recorded_call {
    std::string operation{};            ///< Such as `all_reduce` or `send 0->1`.
    std::string shapes{};               ///< Of its inputs, such as `[4096, 512] BFloat16`.
    std::string group{};                ///< The process group's name.
    std::string group_description{};    ///< Such as `TENSOR_MODEL_PARALLEL_GROUP`, if it has one.
    std::int64_t sequence = 0;          ///< The call's number among those of its sort in the group.
    std::optional<std::string> file{};  ///< The innermost file that is no library's.
    std::optional<std::int64_t> line{}; ///< The line in `file`. JSON dumps have no stacks.
    std::optional<std::string> function{}; ///< The function of that line.
};

/// A rank at which the waits end.
struct hang_culprit {
    std::int64_t rank = 0; ///< From its dump's name.
    hang_cause cause =
        hang_cause::never_joined; ///< A rank that differs from the rest has that as its cause.
    recorded_call awaited{};      ///< Where the others expect it.
    /// The call that it made in place of `awaited`; or, if it never joined, its last.
    std::optional<recorded_call> own{};
    std::optional<std::string> server{};           ///< Needs a rank table.
    std::optional<std::int64_t> device_id{};       ///< On that server.
    std::optional<rank_coordinates> coordinates{}; ///< Needs a config with a parallel layout.
};

/// Ranks that wait in like calls, equally far from where the waits end.
struct hang_wait {
    std::int64_t distance = 1;          ///< 1 for those that wait for a culprit itself.
    std::vector<std::int64_t> ranks{};  ///< In order.
    std::vector<std::int64_t> awaits{}; ///< The ranks one step nearer that they wait for.
    recorded_call call{};               ///< That of the first of `ranks`.
};

/// What `diagnose_hang` finds.
struct hang_report {
    int schema = schema_version;                  ///< The version of the JSON's form.
    hang_verdict verdict = hang_verdict::unknown; ///< Only `hung` has culprits.
    std::vector<hang_culprit> culprits{};         ///< By rank.
    std::optional<hang_doubt> doubt{};            ///< Known if the verdict is `unknown`.
    /// With a doubt, the ranks to look at first. With culprits, others that are not ruled out.
    std::vector<std::int64_t> suspects{};
    std::optional<recorded_call> stuck_call{}; ///< With a doubt, where the waits end, if they do.
    std::vector<hang_wait> waits{};            ///< Nearest first.
    std::int64_t world_size = 0;               ///< The greatest that the dumps or the options show.
    std::int64_t dumps = 0;                    ///< How many ranks left a usable one.
    std::vector<std::int64_t> missing_ranks{}; ///< The others.
    bool is_gloo = false; ///< The backend does not say whether a call finished or failed.
    std::optional<std::string> shared_server{}; ///< If several culprits are all on one.
    std::vector<diagnostic> diagnostics{};      ///< Dumps that were skipped.
};

} // namespace runlens

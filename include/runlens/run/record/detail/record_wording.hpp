#pragma once

// What a record says of its files, and of parts that disagree.

#include <runlens/config/diff.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/units.hpp>
#include <runlens/run/record/run_profile.hpp>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail::record_words {

inline constexpr char const* saved_record = "a saved record, which is read only when it is named";

inline std::string used_instead(std::filesystem::path const& used) {
    return used.string() + " is used in its place";
}

inline std::string as_likely(std::filesystem::path const& file, std::filesystem::path const& used) {
    return fmt::format("{} could be the run's as well as {}, which is used", file.string(),
                       used.string());
}

inline std::string nothing_found(std::vector<diagnostic> const& diagnostics) {
    std::string const text = "no description, config, rank table, metrics, trace or dump found";
    return diagnostics.empty() ? text : text + " (" + diagnostics.front().message + ")";
}

inline std::string cannot_choose(std::string_view selection, std::string_view reason) {
    return fmt::format("cannot choose {}: {}", selection, reason);
}

inline constexpr char const* has_no_traces = "the run has no traces";
inline constexpr char const* has_no_such_steps = "no trace has any of those steps";

inline std::string recorded_otherwise(std::string_view selection) {
    return fmt::format("its record was made of {}; make another from the traces",
                       selection.empty() ? "the whole job" : selection);
}

// Each of these is followed by a number of ranks.
inline constexpr char const* world_of_traces = "the traces are from a world of";
inline constexpr char const* world_of_description = "the description gives a world of";
inline constexpr char const* world_of_rank_table = "the rank table lists a world of";
inline constexpr char const* world_of_config = "the config is for a world of";

inline std::string worlds_differ(std::string_view claim, std::string_view first_claim) {
    return fmt::format("{}, but {}", claim, first_claim);
}

inline std::string rank_outside_world(std::int64_t rank, std::string_view claim) {
    return fmt::format("there is a trace of rank {}, but {}", rank, claim);
}

inline std::string layout_does_not_fit(std::int64_t world_size, std::string_view why) {
    return fmt::format("the config does not fit a world of {}: {}", world_size, why);
}

inline std::string layout_unreadable(std::string_view why) {
    return fmt::format("the config's layout cannot be read: {}", why);
}

inline std::string hardware_differs(std::string_view traced, std::string_view described) {
    return fmt::format("the traces are from {}, but the description lists {}", traced, described);
}

inline std::string configs_differ(std::string_view file, config_change const& change) {
    return fmt::format("{} sets {} to {}, but the description, which is used, has {}", file,
                       change.path, describe_value(change.after), describe_value(change.before));
}

/// `cut` must not be empty.
inline std::string steps_cut_short(std::vector<run_step> const& cut) {
    auto const first = fmt::format("the profiler did not record all of step {} ({})",
                                   cut.front().step, format_duration(cut.front().time_ns));
    if (cut.size() == 1) {
        return first + ", so means and gates leave it out";
    }
    return fmt::format("{} and {} more, so means and gates leave them out", first, cut.size() - 1);
}

} // namespace runlens::detail::record_words

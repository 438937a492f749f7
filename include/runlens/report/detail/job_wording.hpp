#pragma once

// The sentences that a trace's summary and a run's record both have.

#include <runlens/analysis/serving.hpp>
#include <runlens/analysis/step_source.hpp>
#include <runlens/report/detail/time_tables.hpp>

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace runlens::detail {

inline constexpr char const* simulated_note = " (simulated, not a recording)";

/// `Rank 3 of 8`, or `4 ranks`.
inline std::string ranks_phrase(std::set<std::int64_t> const& ranks,
                                std::optional<std::int64_t> world_size) {
    auto const phrase = ranks.size() == 1 ? fmt::format("Rank {}", *ranks.begin())
                                          : counted(std::ssize(ranks), "rank");
    return world_size > std::ssize(ranks) ? phrase + " of " + format_count(*world_size) : phrase;
}

/// Nothing for steps that the trace or the user marked.
inline std::string how_steps_were_found(std::optional<step_source> source) {
    if (source == step_source::numbered_range) {
        return "No steps are marked, so they are the ranges that repeat with a rising number.";
    }
    if (source == step_source::optimizer) {
        return "No steps are marked, so each ends with the optimizer's step.";
    }
    return source == step_source::launch_period
               ? "No steps are marked, so each is one period of the launches."
               : "";
}

/// Those that are not empty, with a space between two.
inline std::string sentences(std::vector<std::string> all) {
    std::erase(all, "");
    return joined(all, " ");
}

/// For a job with no findings. It claims no more than the findings look for.
inline std::string nothing_found_sentence(time_parts const& parts) {
    auto const share = [&](nanoseconds part) {
        return format_percent(ratio(part, sum_of(parts)).value_or(0));
    };
    return fmt::format("Checked idle time ({}), exposed communication ({}) and exposed copies "
                       "({}): no one cause of them stands out. For whether the kernels use the GPU "
                       "well, see `runlens advise`.",
                       share(parts.idle_ns), share(parts.exposed_communication_ns),
                       share(parts.exposed_memory_ns));
}

/// A line for each phase: `decode: 40 batches of 32, median 11.3 ms, 2,835 tokens a second.`
inline void add_serving(section& part, std::vector<phase_summary> const& phases) {
    for (auto const& row : phases) {
        auto line = fmt::format("{}: {} {}", name_of_choice(row.phase), format_count(row.batches),
                                row.batches == 1 ? "batch" : "batches");
        line += row.mean_batch_size ? fmt::format(" of {:.4g}", *row.mean_batch_size) : "";
        line += ", median " + format_duration(row.median_ns);
        line += row.tokens_per_second
                    ? fmt::format(", {:.0f} tokens a second", *row.tokens_per_second)
                    : "";
        add_paragraph(part, line + '.');
    }
}

} // namespace runlens::detail

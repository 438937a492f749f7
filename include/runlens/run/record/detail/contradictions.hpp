#pragma once

// Holds the parts of a record against each other.

#include <runlens/config/diff.hpp>
#include <runlens/config/read_layout.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/run/detail/hardware.hpp>
#include <runlens/run/record/detail/record_wording.hpp>
#include <runlens/run/record/run_record.hpp>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

inline void note_contradiction(run_record& run, std::string const& message) {
    run.diagnostics.push_back({diagnostic_code::parts_disagree, message});
}

/// Nothing for a config of no known framework.
inline std::optional<parallel_layout> layout_of(run_record& run,
                                                std::optional<std::int64_t> world_size) {
    config const settings{run.config.value_or(nullptr)};
    try {
        return find_dialect(settings)
                   ? std::optional{read_layout(settings, {.world_size = world_size})}
                   : std::nullopt;
    } catch (error const& failure) {
        if (world_size) {
            note_contradiction(run, record_words::layout_does_not_fit(*world_size, failure.what()));
        } else {
            run.diagnostics.push_back(
                {diagnostic_code::layout_unknown, record_words::layout_unreadable(failure.what())});
        }
        return std::nullopt;
    }
}

/// A layout that counts devices, several to a process, says nothing of the number of ranks.
inline bool layout_counts_ranks(run_record const& run) {
    return run.layout && find_dialect(config{run.config.value_or(nullptr)})
                             .value_or(layout_dialect{})
                             .has_process_per_device;
}

struct world_claim {
    std::int64_t size;
    std::string text;
};

/// What each part says the world size is, the most trusted first.
inline std::vector<world_claim> world_claims(run_record const& run) {
    std::vector<world_claim> claims;
    auto const add = [&](char const* words, std::optional<std::int64_t> size) {
        if (size) {
            claims.push_back({*size, fmt::format("{} {}", words, *size)});
        }
    };
    if (run.profile) {
        add(record_words::world_of_traces, run.profile->world_size);
    }
    if (run.description) {
        add(record_words::world_of_description, run.description->compute.world_size);
    }
    if (run.rank_table) {
        add(record_words::world_of_rank_table, run.rank_table->devices);
    }
    if (layout_counts_ranks(run)) {
        add(record_words::world_of_config, run.layout->world_size);
    }
    return claims;
}

/// Sets the world size and the layout, which the world size may complete.
inline void settle_world(run_record& run) {
    run.layout = layout_of(run, std::nullopt);
    auto const claims = world_claims(run);
    if (claims.empty()) {
        return;
    }
    auto const& trusted = claims.front();
    run.world_size = trusted.size;
    for (auto const& claim : claims) {
        if (claim.size != trusted.size) {
            note_contradiction(run, record_words::worlds_differ(claim.text, trusted.text));
        }
    }
    if (run.profile && run.profile->ranks.back().rank >= trusted.size) {
        note_contradiction(
            run, record_words::rank_outside_world(run.profile->ranks.back().rank, trusted.text));
    }
    if (run.layout && !run.layout->world_size && layout_counts_ranks(run)) {
        run.layout = layout_of(run, run.world_size).value_or(*run.layout);
    }
}

inline void check_hardware(run_record& run) {
    auto const traced = traced_models(run);
    auto const described = described_models(run);
    if (!traced.empty() && !described.empty() && run.profile->hardware.front().device.name &&
        std::find_first_of(traced.begin(), traced.end(), described.begin(), described.end()) ==
            traced.end()) {
        note_contradiction(run, record_words::hardware_differs(joined(traced), joined(described)));
    }
}

inline void note_cut_steps(run_record& run) {
    std::vector<run_step> cut;
    if (run.profile) {
        std::ranges::copy_if(run.profile->steps, std::back_inserter(cut), &run_step::cut_short);
    }
    if (!cut.empty()) {
        run.diagnostics.push_back(
            {diagnostic_code::short_last_step, record_words::steps_cut_short(cut)});
    }
}

/// Keys that only one of them has are no contradiction: a description holds the defaults too.
inline void check_config_file(run_record& run, config const& from_file, std::string const& name) {
    auto changes = diff(config{run.config.value_or(nullptr)}, from_file);
    std::erase_if(changes, [](auto const& change) { return change.kind != change_kind::changed; });
    if (!changes.empty()) {
        run.diagnostics.push_back({diagnostic_code::parts_disagree,
                                   record_words::configs_differ(name, changes.front()),
                                   std::ssize(changes)});
    }
}

} // namespace runlens::detail

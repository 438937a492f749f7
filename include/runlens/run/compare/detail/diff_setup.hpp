#pragma once

// What two runs were given.

#include <runlens/config/diff.hpp>
#include <runlens/run/compare/run_diff.hpp>
#include <runlens/run/detail/hardware.hpp>
#include <runlens/run/record/run_record.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

/// What is not known is left out.
inline config setup_of(run_record const& run) {
    boost::json::object setup;
    auto const put = [&](std::string_view name, auto const& known) {
        if (known) {
            setup[name] = runlens::to_value(*known);
        }
    };
    auto const description = run.description.value_or(run_description{});
    put("command", description.command);
    put("commit", description.commit_hash);
    put("commit_dirty", description.commit_dirty);
    put("random_seed", description.random_seed);
    put("dataset", description.dataset ? description.dataset : description.training_set);
    put("frameworks", description.frameworks.empty() ? nullptr : &description.frameworks);
    put("cuda_driver_version", description.compute.cuda_driver_version);
    auto const hardware = hardware_name(run);
    put("hardware", hardware.empty() ? nullptr : &hardware);
    put("world_size", run.world_size);
    put("num_nodes", description.compute.num_nodes);
    put("global_batch_size", run.layout ? run.layout->global_batch_size : std::nullopt);
    put("straggler_rank", run.profile ? run.profile->straggler.rank : std::nullopt);
    return config{setup};
}

inline void diff_setup(run_diff& result, run_record const& before, run_record const& after) {
    result.setup = diff(setup_of(before), setup_of(after));
    if (before.profile && after.profile) {
        for (auto change : diff(config{before.profile->reading}, config{after.profile->reading})) {
            change.path.insert(0, "trace_reading.");
            result.setup.push_back(std::move(change));
        }
    }
    if (before.config && after.config) {
        result.config = diff(config{*before.config}, config{*after.config});
    }
    result.dimensions = diff(config{before.dimensions}, config{after.dimensions});
    std::erase_if(result.dimensions, [&](auto const& logged) { // Lightning logs its config too.
        return std::any_of(result.config.begin(), result.config.end(),
                           [&](auto const& change) { return change.path == logged.path; });
    });
}

} // namespace runlens::detail

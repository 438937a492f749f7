#pragma once

// Gives one rank's work the time that the same work took on its peers.

#include <runlens/core/detail/statistics.hpp>
#include <runlens/replay/detail/scaling.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <string_view>
#include <tuple>
#include <vector>

namespace runlens::detail {

/// How often the rank ran each device event and transfer, by name.
inline std::map<std::string_view, std::int64_t> count_work(rank_graph const& graph) {
    std::vector<std::int64_t> by_label(graph.labels.size());
    for (auto const label : graph.part_labels) {
        ++by_label[label];
    }
    std::map<std::string_view, std::int64_t> counts;
    for (std::size_t label = 0; label < by_label.size(); ++label) {
        if (graph.labels[label].is_on_device || graph.labels[label].kind == path_kind::transfer) {
            counts[graph.names[graph.labels[label].name]] += by_label[label];
        }
    }
    return counts;
}

/// The other ranks whose work is most like that of `member`, such as those of its pipeline stage.
inline std::vector<std::size_t> peers_of(job_graph const& job, std::size_t member) {
    constexpr double tolerance = 0.02;
    auto const own = count_work(job.members[member]);
    std::map<std::size_t, double> distances;
    double least = 1;
    for (std::size_t other = 0; other < job.ranks().size(); ++other) {
        if (other == member) {
            continue;
        }
        auto differences = count_work(job.members[other]);
        std::int64_t total = 0;
        std::int64_t differing = 0;
        for (auto const& [name, count] : own) {
            total += 2 * count;
            differences[name] -= count;
        }
        for (auto const& [name, difference] : differences) {
            total += difference;
            differing += std::abs(difference);
        }
        least = std::min(least, distances[other] = ratio(differing, total).value_or(0));
    }
    std::vector<std::size_t> peers;
    for (auto const& [other, distance] : distances) {
        if (distance <= least + tolerance) {
            peers.push_back(other);
        }
    }
    return peers;
}

/// Work is the same on two ranks if it has one name, in one step.
using work_key = std::tuple<std::int64_t, bool, std::string_view>;

inline work_key key_of(rank_graph const& graph, std::uint32_t step, label_id label) {
    return {graph.steps[step].number, graph.labels[label].is_on_device,
            graph.names[graph.labels[label].name]};
}

/// By step and label. Transfers are no one rank's own.
inline auto own_work_times(rank_graph const& graph) {
    boost::unordered_flat_map<std::pair<std::uint32_t, label_id>, nanoseconds> times;
    for (node_id node = 0; node < graph.nodes.size(); ++node) {
        auto const step = graph.nodes[node].step;
        for (auto [part, last] = parts_of(graph, node); part < last && step != no_step; ++part) {
            if (auto const label = graph.part_labels[part];
                graph.labels[label].kind != path_kind::transfer) {
                times[{step, label}] = later_by(times[{step, label}], graph.part_times[part]);
            }
        }
    }
    return times;
}

inline std::map<work_key, nanoseconds> times_by_key(rank_graph const& graph) {
    std::map<work_key, nanoseconds> times;
    for (auto const& [place, time] : own_work_times(graph)) {
        auto& total = times[key_of(graph, place.first, place.second)];
        total = later_by(total, time);
    }
    return times;
}

/// Work that the peers do not have takes no time, and a step that none of them has stays as it is.
/// What was launched outside the steps gets the factor that its name has over all of them.
inline void make_typical(job_graph const& job, std::size_t member, rank_scaling& scaling) {
    auto const& graph = job.members[member];
    auto const own = times_by_key(graph);
    std::map<work_key, std::vector<nanoseconds>> samples;
    std::map<std::int64_t, std::size_t> peers_with_step;
    for (auto const peer : peers_of(job, member)) {
        for (auto const& [key, time] : times_by_key(job.members[peer])) {
            samples[key].push_back(time);
        }
        for (auto const& step : job.members[peer].steps) {
            ++peers_with_step[step.number];
        }
    }
    std::map<work_key, double> factors;
    for (auto const& [key, time] : own) {
        std::vector<double> times(samples[key].begin(), samples[key].end());
        times.resize(peers_with_step[std::get<0>(key)]);
        factors[key] =
            times.empty() || time == 0 ? 1 : median(std::move(times)) / static_cast<double>(time);
    }
    std::map<label_id, std::pair<double, double>> before_and_after;
    for (auto const& [place, time] : own_work_times(graph)) {
        auto const factor = factors[key_of(graph, place.first, place.second)];
        scaling.step_factors[place] = factor;
        before_and_after[place.second].first += static_cast<double>(time);
        before_and_after[place.second].second += static_cast<double>(time) * factor;
    }
    for (auto const& [label, times] : before_and_after) {
        if (graph.labels[label].is_on_device && times.first > 0) {
            scaling.step_factors[{no_step, label}] = times.second / times.first;
        }
    }
}

} // namespace runlens::detail

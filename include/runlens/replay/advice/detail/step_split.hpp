#pragma once

// Splits the mean step's critical path into the things that it waits for.

#include <runlens/core/detail/ranking.hpp>
#include <runlens/replay/advice/advice.hpp>
#include <runlens/replay/advice/advice_rule.hpp>
#include <runlens/replay/detail/job_replay.hpp>
#include <runlens/replay/detail/walk_path.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The host launches at shorter intervals than this, unless it is doing something else.
inline constexpr nanoseconds shortest_pause = 1'000'000;

/// By member and label.
using label_weights = boost::unordered_flat_map<std::pair<std::uint32_t, label_id>, double>;

/// The place that weighs most. One in a file goes before any other, and no place at all competes
/// with the ranges.
inline code_location heaviest_place(job_graph const& job, label_weights const& weights) {
    using frame = std::tuple<std::string_view, std::int64_t, std::string_view>;
    using key = std::tuple<frame, std::string_view, std::string_view>;
    boost::unordered_flat_map<std::pair<std::uint32_t, std::uint32_t>, double> by_member_and_place;
    for (auto const& [at, weight] : weights) {
        if (weight > 0) {
            by_member_and_place[{at.first, job.members[at.first].labels[at.second].place}] +=
                weight;
        }
    }
    std::map<key, double> places;
    std::map<frame, double> frames;
    for (auto const& [at, weight] : by_member_and_place) {
        auto const& graph = job.members[at.first];
        auto const& [module, file, function, line, range] = graph.places[at.second];
        frame const own{graph.names[file], line, graph.names[function]};
        places[{own, graph.names[module], graph.names[range]}] += weight;
        frames[own] += weight;
    }
    if (places.empty()) {
        return {};
    }
    auto const [heaviest, module, range] =
        std::ranges::max_element(places, {}, [&](auto const& entry) {
            auto const& own = std::get<frame>(entry.first);
            return std::tuple{!std::get<0>(own).empty(), frames[own], entry.second};
        })->first;
    auto const [file, line, function] = heaviest;
    auto const if_any = [](std::string_view text) {
        return text.empty() ? std::nullopt : std::optional<std::string>{text};
    };
    return {if_any(module), if_any(file), line > 0 ? std::optional{line} : std::nullopt,
            if_any(range), if_any(function)};
}

/// By name: whether some range of that name holds the job's work, which is launching to a device,
/// or for a job without one, running operators.
inline std::vector<bool> names_with_work(rank_graph const& graph) {
    bool const has_device = std::ranges::any_of(graph.labels, &work_label::is_on_device);
    std::vector<bool> works(graph.labels.size());
    for (auto const& into : graph.edges) {
        if (into.kind != edge_kind::launch) {
            continue;
        }
        for (auto [first, part] = parts_of(graph, into.from.node); part-- > first;) {
            if (graph.part_labels[part] != graph.graph_launch) {
                works[graph.part_labels[part]] = true;
                break;
            }
        }
    }
    std::vector<bool> names(graph.names.size());
    for (auto id = graph.labels.size(); id-- > 0;) {
        auto const& label = graph.labels[id];
        if (works[id] || label.is_untraced || (!has_device && label.is_operator)) {
            names[label.name] = true;
            if (label.outer != no_label) {
                works[label.outer] = true;
            }
        }
    }
    return names;
}

/// By label: the outermost range around it that has none of the job's work and is long; else 0.
inline std::vector<symbol> chores_around(rank_graph const& graph) {
    constexpr double shortest_chore = 250'000;
    auto const has_work = names_with_work(graph);
    auto times = time_by_label(graph);
    for (auto id = graph.labels.size(); id-- > 0;) {
        if (auto const outer = graph.labels[id].outer; outer != no_label) {
            times[outer] += times[id];
        }
    }
    std::vector<symbol> chores;
    for (auto const& label : graph.labels) {
        bool const is_chore = is_dispatching(label) && label.calls > 0 && !has_work[label.name] &&
                              times[chores.size()] >= shortest_chore * label.calls;
        auto const around = label.outer == no_label ? 0 : chores[label.outer];
        chores.push_back(around == 0 && is_chore ? label.name : around);
    }
    return chores;
}

enum class host_use { none, launching, chore, untraced_pause };

struct path_part {
    path_kind kind = path_kind::kernel;
    host_use use = host_use::none;
    std::string_view name{};
    double time = 0; ///< In the mean step.
    label_weights labels{};
};

class step_splitter {
public:
    explicit step_splitter(job_graph const& job) : job_{&job} {
        for (auto const& graph : job.ranks()) {
            chores_.push_back(chores_around(graph));
            has_device_ |= std::ranges::any_of(graph.labels, &work_label::is_on_device);
            has_operators_ |= std::ranges::any_of(graph.labels, &work_label::is_operator);
        }
    }

    /// Greatest first. The parts add up to `step`.
    [[nodiscard]] std::vector<path_part> split(schedule const& times, step_numbers const& measured,
                                               nanoseconds step) const {
        std::map<std::tuple<path_kind, host_use, std::string_view>, path_part> parts;
        double total = 0;
        walk_path_within_steps(
            times, runs_of_steps(times, measured),
            [&](path_stretch const& stretch, nanoseconds time) {
                auto const one = part_of(stretch);
                auto& part = parts.try_emplace({one.kind, one.use, one.name}, one).first->second;
                auto const weight = static_cast<double>(time);
                part.time += weight;
                total += weight;
                if (stretch.label != no_label) {
                    part.labels[{stretch.member, stretch.label}] += weight;
                }
            });
        for (auto& entry : parts) {
            entry.second.time *= static_cast<double>(step) / std::max(total, 1.0);
        }
        return ranked_values(std::move(parts), &path_part::time);
    }

    [[nodiscard]] host_chore describe_chore(path_part const& chore) const {
        double inside = 0;
        double own = 0;
        std::set<std::int64_t> steps;
        for (std::uint32_t member = 0; member < job_->ranks().size(); ++member) {
            auto const& graph = job_->members[member];
            auto const name = graph.names.find(chore.name);
            std::vector<bool> is_inside;
            for (auto const& label : graph.labels) {
                is_inside.push_back(
                    !label.is_on_device &&
                    (label.name == name || (label.outer != no_label && is_inside[label.outer])));
            }
            for (node_id node = 0; node < graph.nodes.size(); ++node) {
                for (auto [part, last] = parts_of(graph, node); part < last; ++part) {
                    auto const label = graph.part_labels[part];
                    auto const time = is_inside[label] ? graph.part_times[part] : 0;
                    inside += static_cast<double>(time);
                    if (time > 0 && chore_in(member, label, time) == chore.name) {
                        own += static_cast<double>(time);
                        auto const step = graph.nodes[node].step;
                        steps.insert(step == no_step ? -1 : graph.steps[step].number);
                    }
                }
            }
        }
        return {std::string{chore.name}, std::llround(chore.time),
                inside > 0 ? 1 - own / inside : 0, steps.size() > 1};
    }

private:
    /// Empty if that much time in the label is no chore.
    [[nodiscard]] std::string_view chore_in(std::uint32_t member, label_id id,
                                            nanoseconds time) const {
        auto const& graph = job_->members[member];
        auto const& label = graph.labels[id];
        bool const pauses = time >= shortest_pause && is_dispatching(label) && !label.is_untraced &&
                            (has_device_ || !label.is_operator);
        auto const around = chores_[member][id];
        if (!has_device_ && !has_operators_) {
            return {}; // Nothing tells the job's work from a chore.
        }
        return graph.names[around == 0 && pauses ? label.short_name : around];
    }

    [[nodiscard]] path_part part_of(path_stretch const& stretch) const {
        auto const kind = stretch.kind;
        if (stretch.label == no_label) {
            return {kind, host_use::none,
                    kind == path_kind::latency ? "between kernels" : stretch.name};
        }
        auto const& label = job_->members[stretch.member].labels[stretch.label];
        if (kind == path_kind::kernel || kind == path_kind::copy || kind == path_kind::transfer) {
            bool const is_update = kind == path_kind::kernel && label.updates_weights;
            return {
                kind, host_use::none,
                enum_name(is_update ? kernel_category::optimizer : label.category).value_or("")};
        }
        if (kind != path_kind::host) {
            return {kind, host_use::none, stretch.name};
        }
        if (auto const chore = chore_in(stretch.member, stretch.label, length(stretch.span));
            !chore.empty()) {
            return {kind, host_use::chore, chore};
        }
        if (label.is_untraced && length(stretch.span) >= shortest_pause) {
            return {kind, host_use::untraced_pause, "long pauses in untraced code"};
        }
        return {kind, host_use::launching, has_device_ ? "launching kernels" : stretch.name};
    }

    job_graph const* job_;
    std::vector<std::vector<symbol>> chores_; // By member and label.
    bool has_device_ = false;
    bool has_operators_ = false;
};

} // namespace runlens::detail

#pragma once

// Gives a graph one label for each distinct device event and each distinct stack of host ranges.

#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/profiler_overhead.hpp>
#include <runlens/replay/detail/build/matrix_calls.hpp>
#include <runlens/replay/detail/build/work_index.hpp>
#include <runlens/trace/detail/recorder_frames.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens::detail {

class label_table {
public:
    label_table(interpreted_trace const& facts, rank_graph& graph)
        : facts_{&facts}, graph_{&graph}, matrix_calls_{facts}, profiler_cost_{facts.source},
          of_row_(event_count(facts.source), no_label), untraced_{add_host("(untraced code)")} {}

    /// For host time that is in no range of the trace.
    label_id add_host(std::string_view name) {
        auto const id = graph_->names.intern(name);
        return add({.is_untraced = true, .name = id, .short_name = id});
    }

    label_id of_work(queued_work const& work) {
        auto const& source = facts_->source;
        auto const row = work.event.row;
        bool const is_on_device = !source.device_events.empty();
        auto const category =
            is_on_device ? facts_->category_of(work.event) : kernel_category::communication;
        auto const call = is_matrix_work(category) ? matrix_calls_.of(work.event) : matrix_call{};
        auto const launch = of_range(work.event.launch);
        auto const& launching = graph_->labels[launch];
        bool const copies = category == kernel_category::memory;
        auto const kind = copies ? path_kind::copy : path_kind::kernel;
        work_label label{.kind = work.communicates ? path_kind::transfer : kind,
                         .category = category,
                         .is_on_device = is_on_device,
                         .updates_weights = category == kernel_category::optimizer ||
                                            facts_->phase_in(facts_->tree().parent[row]) ==
                                                training_phase::optimizer,
                         .format = call.format,
                         .launcher = copies ? launching.short_name : 0,
                         .place = launching.place,
                         .intensity = call.intensity,
                         .device = work.event.device};
        if (label.updates_weights && !copies) {
            label.launcher = graph_->places[label.place].range;
        }
        auto const [entry, is_new] = of_work_.try_emplace(
            work_key{source.events.name[row], static_cast<int>(category), label.updates_weights,
                     label.format ? static_cast<int>(*label.format) : -1, label.launcher,
                     label.place, label.intensity, label.device});
        if (is_new) {
            label.name = graph_->names.intern(name_at(source, row));
            label.short_name = graph_->names.intern(facts_->short_name_at(row));
            entry->second = add(label);
        }
        return entry->second;
    }

    /// `row` may be `no_event`. `outermost` is taken to be around the ranges of the row's thread.
    label_id of_range(event_row row, label_id outermost = no_label) {
        if (row == no_event) {
            return outermost == no_label ? untraced_ : outermost;
        }
        unlabelled_.clear();
        for (; row != no_event && of_row_[row] == no_label; row = facts_->host().parent(row)) {
            unlabelled_.push_back(row);
        }
        auto label = row == no_event ? outermost : of_row_[row];
        for (auto inner = unlabelled_.rbegin(); inner != unlabelled_.rend(); ++inner) {
            label = of_row_[*inner] = inside(label, *inner);
            ++graph_->labels[label].calls;
        }
        return label;
    }

    /// To be called when the graph has all its parts. Recording a range costs time on both sides of
    /// its edges, so half is taken from its own time and half from that of the range around it.
    void take_out_profiler() const {
        constexpr double least_left = 0.1;
        auto& labels = graph_->labels;
        auto const times = time_by_label(*graph_);
        std::vector<double> costs(labels.size());
        for (std::size_t id = 0; id < labels.size(); ++id) {
            auto const half = labels[id].calls * cost_of_call_[id] / 2;
            costs[id] += half;
            costs[labels[id].outer == no_label ? untraced_ : labels[id].outer] += half;
        }
        for (std::size_t id = 0; id < labels.size(); ++id) {
            auto const left = std::max(1 - costs[id] / std::max(times[id], 1.0), least_left);
            labels[id].unprofiled_share =
                names_recorder(graph_->names[labels[id].name]) ? 0 : static_cast<float>(left);
        }
    }

private:
    using work_key = std::tuple<symbol, int, bool, int, symbol, std::uint32_t, float, std::int64_t>;

    label_id add(work_label const& label, bool stands_for_its_parts = false, double cost = 0) {
        cost_of_call_.push_back(cost);
        stands_for_its_parts_.push_back(stands_for_its_parts);
        graph_->labels.push_back(label);
        return static_cast<label_id>(graph_->labels.size() - 1);
    }

    label_id inside(label_id outer, event_row row) {
        auto const name = intern_name(row);
        auto const place = place_in(outer, row, name);
        auto const [entry, is_new] = of_stack_.try_emplace(std::tuple{outer, name, place});
        if (!is_new) {
            return entry->second;
        }
        auto const activity = facts_->activity_in(row).kind;
        auto const own_name =
            activity == idle_cause::untraced_code ? graph_->labels[untraced_].name : name;
        auto const roles = facts_->source.roles[row];
        bool const is_a_part = outer != no_label && stands_for_its_parts_[outer];
        bool const loads = activity == idle_cause::data_loader ||
                           (is_a_part && graph_->labels[outer].kind == path_kind::data_loader);
        work_label const label{
            .kind = loads ? path_kind::data_loader : path_kind::host,
            .is_synchronizing = roles.has(event_role::synchronizing_call),
            .is_operator = facts_->host().roles(row).in_built_in_operator,
            .is_untraced = activity == idle_cause::untraced_code || names_phase(row),
            .name = name,
            .short_name = is_a_part ? graph_->labels[outer].short_name : own_name,
            .outer = outer,
            .place = place};
        return entry->second = add(label, is_a_part || facts_->stands_for_its_parts(row),
                                   profiler_cost_.of(row));
    }

    /// A range such as `backward` says no more of its own time than a step does.
    [[nodiscard]] bool names_phase(event_row row) const {
        auto const roles = facts_->source.roles[row];
        return roles.has(event_role::named_forward) || roles.has(event_role::named_backward) ||
               roles.has(event_role::named_optimizer) || roles.has(event_role::optimizer);
    }

    /// What the row does not tell is as in the range around it, which may be on another thread.
    std::uint32_t place_in(label_id outer, event_row row, symbol name) {
        auto const around = outer == no_label ? 0 : graph_->labels[outer].place;
        auto const own = facts_->place_of(row);
        bool const names_range = facts_->is_annotation(row) && !facts_->host().roles(row).is_step &&
                                 !facts_->host().roles(row).in_data_loader;
        if (!own.module && !own.file && !names_range) {
            return around;
        }
        auto place = graph_->places[around];
        place.range = names_range ? name : place.range;
        place.module = own.module ? graph_->names.intern(*own.module) : place.module;
        if (own.file) {
            place.file = graph_->names.intern(*own.file);
            place.function = graph_->names.intern(own.function);
            place.line = own.line.value_or(0);
        }
        auto const [entry, is_new] = of_place_.try_emplace(
            std::tuple{place.module, place.file, place.function, place.line, place.range},
            static_cast<std::uint32_t>(graph_->places.size()));
        if (is_new) {
            graph_->places.push_back(place);
        }
        return entry->second;
    }

    symbol intern_name(event_row row) {
        auto const [entry, is_new] = own_names_.try_emplace(facts_->source.events.name[row]);
        if (is_new) {
            entry->second = graph_->names.intern(facts_->common_name(row));
        }
        return entry->second;
    }

    interpreted_trace const* facts_;
    rank_graph* graph_;
    matrix_calls matrix_calls_;
    profiler_cost profiler_cost_;
    std::vector<label_id> of_row_;
    std::vector<bool> stands_for_its_parts_; // By label, as is the next.
    std::vector<double> cost_of_call_;
    label_id untraced_;
    std::vector<event_row> unlabelled_;
    boost::unordered_flat_map<symbol, symbol> own_names_; // From the trace's to the graph's.
    boost::unordered_flat_map<std::tuple<label_id, symbol, std::uint32_t>, label_id> of_stack_;
    boost::unordered_flat_map<work_key, label_id> of_work_;
    boost::unordered_flat_map<std::tuple<symbol, symbol, symbol, std::int64_t, symbol>,
                              std::uint32_t>
        of_place_;
};

} // namespace runlens::detail

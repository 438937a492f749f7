#pragma once

// Gives a graph one label for each distinct device event and each distinct stack of host ranges.

#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/replay/detail/build/work_index.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens::detail {

class label_table {
public:
    label_table(interpreted_trace const& facts, rank_graph& graph)
        : facts_{&facts}, graph_{&graph},
          of_row_(event_count(facts.source), no_label), untraced_{add_host("(untraced code)")} {}

    /// For host time that is in no range of the trace.
    label_id add_host(std::string_view name) {
        auto const id = graph_->names.intern(name);
        return add({.name = id, .short_name = id});
    }

    label_id of_work(queued_work const& work) {
        auto const& source = facts_->source;
        auto const row = work.event.row;
        bool const is_on_device = !source.device_events.empty();
        auto const category =
            is_on_device ? facts_->category_of(work.event) : kernel_category::communication;
        auto const [entry, is_new] = of_work_.try_emplace(
            std::tuple{source.events.name[row], static_cast<int>(category), work.event.device});
        if (is_new) {
            auto const kind =
                category == kernel_category::memory ? path_kind::copy : path_kind::kernel;
            entry->second = add({.kind = work.communicates ? path_kind::transfer : kind,
                                 .category = category,
                                 .is_on_device = is_on_device,
                                 .name = graph_->names.intern(name_at(source, row)),
                                 .short_name = graph_->names.intern(facts_->short_name_at(row)),
                                 .device = work.event.device});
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
        }
        return label;
    }

private:
    label_id add(work_label const& label, bool stands_for_its_parts = false) {
        stands_for_its_parts_.push_back(stands_for_its_parts);
        graph_->labels.push_back(label);
        return static_cast<label_id>(graph_->labels.size() - 1);
    }

    label_id inside(label_id outer, event_row row) {
        auto const name = intern_name(row);
        auto const [entry, is_new] = of_stack_.try_emplace(std::pair{outer, name});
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
            .is_annotation = facts_->is_annotation(row) && !facts_->host().roles(row).is_step &&
                             !roles.has(event_role::optimizer),
            .name = name,
            .short_name = is_a_part ? graph_->labels[outer].short_name : own_name,
            .outer = outer};
        return entry->second = add(label, is_a_part || facts_->stands_for_its_parts(row));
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
    std::vector<label_id> of_row_;
    std::vector<bool> stands_for_its_parts_; // By label.
    label_id untraced_;
    std::vector<event_row> unlabelled_;
    boost::unordered_flat_map<symbol, symbol> own_names_; // From the trace's to the graph's.
    boost::unordered_flat_map<std::pair<label_id, symbol>, label_id> of_stack_;
    boost::unordered_flat_map<std::tuple<symbol, int, std::int64_t>, label_id> of_work_;
};

} // namespace runlens::detail

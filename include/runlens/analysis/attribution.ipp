#pragma once

#include <runlens/analysis/attribution.hpp>
#include <runlens/analysis/detail/event_cells.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/no_range.hpp>
#include <runlens/analysis/detail/subtree_totals.hpp>
#include <runlens/core/detail/ranking.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/event_role.hpp>
#include <runlens/trace/symbol_table.hpp>
#include <runlens/trace/trace.hpp>

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

inline bool belongs_to(interpreted_trace const& facts, event_row row, code_grouping grouping) {
    if (grouping == code_grouping::by_module || grouping == code_grouping::by_module_class) {
        return has_role(facts.source, row, event_role::module);
    }
    return grouping == code_grouping::by_annotation ? facts.is_annotation(row)
                                                    : facts.host().roles(row).is_operator;
}

class code_tally {
public:
    code_tally(interpreted_trace const& facts, call_tree const& tree, code_grouping grouping)
        : facts_{&facts}, tree_{&tree}, grouping_{grouping}, own_(tree.parent.size()),
          backward_(tree.parent.size()) {
        for (auto const& work : facts.events) {
            own_[work.row] = facts.counted_time(work.row);
            if (auto const forward = tree.forward[work.row]; forward != no_event) {
                backward_[forward] = saturating_add(backward_[forward], own_[work.row]);
            }
        }
    }

    std::vector<code_time> tally() && {
        auto const inclusive = subtree_totals(*tree_, own_);
        auto const backward = subtree_totals(*tree_, std::move(backward_));
        std::vector<group*> groups(tree_->parent.size()); // The innermost around each row.
        std::vector<event_row> path;
        auto& none = groups_[{no_range_name, {}}];
        for (auto const row : tree_->preorder) {
            for (; !path.empty() && path.back() != tree_->parent[row]; path.pop_back()) {
                --groups[path.back()]->open;
            }
            groups[row] = path.empty() ? &none : groups[path.back()];
            if (belongs_to(*facts_, row, grouping_)) {
                groups[row] = &groups_[key_of(row)];
                add_call(*groups[row], row, inclusive[row], backward[row]);
            }
            ++groups[row]->open;
            path.push_back(row);
        }
        for (auto const& work : facts_->events) {
            bool const has_none = groups[work.row] == &none;
            auto& figures = has_none && is_by_operator()
                                ? groups_[{facts_->operator_name_of(work), {}}].figures
                                : groups[work.row]->figures;
            ++figures.device_events;
            figures.own_ns = saturating_add(figures.own_ns, own_[work.row]);
            figures.inclusive_ns = has_none ? figures.own_ns : figures.inclusive_ns;
        }
        return rows();
    }

private:
    using key = std::pair<std::string_view, std::optional<std::string_view>>;

    struct group {
        code_time figures{};
        std::size_t open = 0; ///< How many rows on the path from the root are in it.
    };

    [[nodiscard]] bool is_by_operator() const {
        return grouping_ == code_grouping::by_operator ||
               grouping_ == code_grouping::by_operator_and_shape;
    }

    void add_call(group& entry, event_row row, nanoseconds inclusive, nanoseconds backward) const {
        if (inclusive > 0 || facts_->in_scope(row)) {
            ++entry.figures.calls;
        }
        if (entry.open == 0) { // A range inside another of its name is already counted.
            entry.figures.inclusive_ns = saturating_add(entry.figures.inclusive_ns, inclusive);
            entry.figures.backward_ns = saturating_add(entry.figures.backward_ns, backward);
        }
    }

    [[nodiscard]] key key_of(event_row row) const {
        auto const& source = facts_->source;
        if (grouping_ == code_grouping::by_module_class) {
            auto const name = module_name_at(source, row);
            auto const end = name.find_last_not_of("0123456789");
            bool const is_numbered = end < name.size() - 1 && name[end] == '_';
            return {is_numbered ? name.substr(0, end) : name, std::nullopt};
        }
        return {grouping_ == code_grouping::by_module ? module_name_at(source, row)
                                                      : facts_->common_name(row),
                grouping_ == code_grouping::by_operator_and_shape ? shapes_text_at(source, row)
                                                                  : std::nullopt};
    }

    [[nodiscard]] std::vector<code_time> rows() const {
        std::map<key, code_time> used;
        for (auto const& [label, entry] : groups_) {
            if (entry.figures.inclusive_ns > 0 || entry.figures.backward_ns > 0 ||
                entry.figures.device_events > 0) {
                auto& row = used[label] = entry.figures;
                row.name = label.first;
                row.shapes = label.second;
            }
        }
        return ranked_values(std::move(used),
                             is_by_operator() ? &code_time::own_ns : &code_time::inclusive_ns);
    }

    interpreted_trace const* facts_;
    call_tree const* tree_;
    code_grouping grouping_;
    std::vector<nanoseconds> own_;
    std::vector<nanoseconds> backward_;
    std::map<key, group> groups_;
};

} // namespace detail

RUNLENS_INLINE std::vector<code_time>
device_time_by(code_grouping grouping, trace_context const& context, call_tree const& tree) {
    return detail::code_tally{context.interpreted(), tree, grouping}.tally();
}

RUNLENS_INLINE std::vector<kernel_origin> kernel_origins(trace_context const& context,
                                                         call_tree const& tree) {
    auto const& facts = context.interpreted();
    auto const& source = facts.source;
    auto const is_operator = [&](event_row row) { return tree.operators[row] == row; };
    auto const& inner = tree.operators;
    auto const outer = detail::enclosing(tree, detail::nesting::outermost, is_operator);
    auto const name = [&](event_row row) { return row == no_event ? 0 : source.events.name[row]; };

    std::map<std::tuple<symbol, symbol, std::string_view>, kernel_origin> origins;
    for (auto const& work : facts.events) {
        auto const label = facts.kernel_label(work.row);
        auto& origin = origins[{name(outer[work.row]), name(inner[work.row]), label}];
        if (origin.count++ == 0) {
            origin = {0, 1, detail::name_if_any(source, outer[work.row]),
                      detail::name_if_any(source, inner[work.row]), std::string{label}};
        }
        origin.total_ns = detail::saturating_add(origin.total_ns, facts.counted_time(work.row));
    }
    return detail::ranked_values(std::move(origins), &kernel_origin::total_ns);
}

} // namespace runlens

#pragma once

// Divides a trace's computation among the operator calls that it belongs to, each with its cost.

#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/subtree_totals.hpp>
#include <runlens/trace/detail/operations/operator_costs.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens::detail {

struct costed_call {
    event_row row =
        no_event; ///< The operator; or a device event that has none, or states its own cost.
    std::string_view name{};
    std::string_view shapes{};
    kernel_category category = kernel_category::other;
    bool is_counted = false; ///< A product, a convolution or attention, whose count may be unknown.
    bool is_in_whole_step = false;
    nanoseconds time = 0;
    operation_cost cost{};
};

class call_coster {
public:
    call_coster(interpreted_trace const& facts, call_tree const& tree)
        : facts_{&facts}, tree_{&tree}, costs_{facts.source},
          counted_(facts.source.symbols.size()) {
        for (symbol name = 0; name < counted_.size(); ++name) {
            counted_[name] = counted_category(facts.source.symbols[name]);
        }
    }

    /// Communication has no part in it. Without device events, the time is the host's.
    template <class Visit>
    void for_each_call(Visit visit, bool only_matrix_work = false) {
        auto const counted = counted_operators();
        if (facts_->source.device_events.empty()) {
            for (auto const row : tree_->preorder) {
                if (counted[row] == row && facts_->in_scope(row)) {
                    visit(host_call(row));
                }
            }
            return;
        }
        std::vector<launched_work> calls;
        boost::unordered_flat_map<event_row, std::size_t> place_of;
        for (auto const& work : facts_->events) {
            auto const category = facts_->category_of(work);
            if (category == kernel_category::communication ||
                (only_matrix_work && !is_matrix_work(category))) {
                continue;
            }
            auto const owner = owner_of(work, tree_->operators[work.row], counted[work.row]);
            launched_work const one{owner, work, category, facts_->counted_time(work.row)};
            if (owner == work.row) {
                visit(device_call(one));
            } else if (auto const [entry, is_new] = place_of.try_emplace(owner, calls.size());
                       is_new) {
                calls.push_back(one);
            } else {
                add_to(calls[entry->second], one);
            }
        }
        for (auto const& call : calls) {
            visit(device_call(call));
        }
    }

private:
    struct launched_work {
        event_row owner;
        device_event longest; ///< Computation goes before copies, whatever their lengths.
        kernel_category category;
        nanoseconds time;
    };

    [[nodiscard]] std::optional<kernel_category> counted_as(event_row row) const {
        return counted_[facts_->source.events.name[row]];
    }

    /// For each row, the outermost counted operator around it. Of two alike that nest it is the
    /// inner, which has this rank's shapes where the outer has a whole DTensor's.
    [[nodiscard]] std::vector<event_row> counted_operators() const {
        auto const& names = facts_->source.events.name;
        std::vector<event_row> found(tree_->parent.size(), no_event);
        std::vector<event_row> given_way;
        for (auto const row : tree_->preorder) {
            auto const above =
                tree_->parent[row] == no_event ? no_event : found[tree_->parent[row]];
            bool const counts = (above == no_event || names[above] == names[row]) &&
                                tree_->operators[row] == row && counted_as(row);
            found[row] = counts ? row : above;
            if (counts && above != no_event) {
                given_way.push_back(above);
            }
        }
        for (auto const row : given_way) {
            found[row] = no_event;
        }
        return found;
    }

    /// A counted operator has all that it launched, but for what other built-in operators did for
    /// it, such as adding a bias. A range that holds a whole compiled graph owns nothing.
    [[nodiscard]] event_row owner_of(device_event const& work, event_row innermost,
                                     event_row counted) {
        if (innermost == no_event ||
            facts_->source.internal.stated_costs.find(work.row) != nullptr) {
            return work.row;
        }
        if (counted != no_event && is_matrix_work(facts_->category_of(work))) {
            return counted;
        }
        if (counted_as(innermost)) {
            return counted;
        }
        return is_composite_operator(name_at(facts_->source, innermost)) ? work.row : innermost;
    }

    void add_to(launched_work& call, launched_work const& more) const {
        auto const weight = [&](launched_work const& one) {
            return std::pair{one.category != kernel_category::memory,
                             facts_->source.events.duration[one.longest.row]};
        };
        auto const time = saturating_add(call.time, more.time);
        call = weight(more) > weight(call) ? more : call;
        call.time = time;
    }

    [[nodiscard]] std::string_view shapes_at(event_row row) const {
        auto const call = costs_.call_at(row);
        return call.shapes == nullptr ? "" : facts_->source.symbols[call.shapes->text];
    }

    [[nodiscard]] costed_call host_call(event_row row) const {
        auto const& source = facts_->source;
        return {row,
                name_at(source, row),
                shapes_at(row),
                counted_as(row).value_or(kernel_category::other),
                true,
                is_whole(facts_->steps.step_at(source.events.start[row])),
                source.events.duration[row],
                costs_.counted(row, tree_->parent[row])};
    }

    costed_call device_call(launched_work const& work) {
        auto const& source = facts_->source;
        auto const kernel_format = format_of_kernel(work.longest.row);
        costed_call call{.row = work.owner,
                         .category = work.category,
                         .is_in_whole_step = is_whole(facts_->step_of(work.longest)),
                         .time = work.time};
        if (work.owner == work.longest.row) {
            call.name = facts_->short_name_at(work.owner);
            if (auto const* const stated = source.internal.stated_costs.find(work.owner)) {
                call.cost = {stated->flops, stated->bytes};
                call.is_counted = is_matrix_work(work.category);
            }
        } else {
            call.name = name_at(source, work.owner);
            call.shapes = shapes_at(work.owner);
            call.is_counted = counted_as(work.owner).has_value();
            call.category = counted_as(work.owner).value_or(work.category);
            call.cost = call.is_counted ? costs_.counted(work.owner, tree_->parent[work.owner])
                                        : cost_in_memory(costs_.call_at(work.owner), work.category,
                                                         kernel_format);
        }
        // Only the kernel's name shows that FP32 ran as TF32, or what an operator chose for itself.
        bool const ran_as_tf32 =
            call.cost.format == number_format::fp32 && kernel_format == number_format::tf32;
        if (!call.cost.format || ran_as_tf32 ||
            (!call.is_counted && is_matrix_work(call.category))) {
            call.cost.format = kernel_format;
        }
        return call;
    }

    std::optional<number_format> format_of_kernel(event_row row) {
        auto const [entry, is_new] = formats_.try_emplace(facts_->source.events.name[row]);
        if (is_new) {
            entry->second = format_in_kernel_name(name_at(facts_->source, row));
        }
        return entry->second;
    }

    interpreted_trace const* facts_;
    call_tree const* tree_;
    operator_costs costs_;
    std::vector<std::optional<kernel_category>> counted_; // By name.
    boost::unordered_flat_map<symbol, std::optional<number_format>> formats_;
};

} // namespace runlens::detail

#pragma once

// Which of PyTorch's operators have counted operations, and what one call of any operator costs.

#include <runlens/trace/detail/operations/matrix_costs.hpp>
#include <runlens/trace/detail/operations/memory_costs.hpp>
#include <runlens/trace/detail/operations/recurrent_costs.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The row of a table of operators; null if it has none of that name.
template <class Row, std::size_t Size>
Row const* operator_named(std::array<Row, Size> const& table, std::string_view name) {
    auto const* const row = std::ranges::find(table, name, &Row::name);
    return row == table.end() ? nullptr : row;
}

/// Before PyTorch 1.11 each backward pass of a convolution was an operator inside one of these.
inline bool holds_backward_passes(std::string_view name) {
    return is_any_of(name,
                     {"aten::cudnn_convolution_backward", "aten::miopen_convolution_backward"});
}

inline bool is_backward_pass(std::string_view name) {
    return (name.ends_with("_input") || name.ends_with("_weight")) &&
           holds_backward_passes(name.substr(0, name.rfind('_')));
}

/// Nothing for an operator whose operations are not counted. Those that are may hold one another,
/// and then only the outermost counts.
inline std::optional<kernel_category> counted_category(std::string_view name) {
    if (operator_named(product_operators, name) != nullptr ||
        operator_named(recurrent_operators, name) != nullptr) {
        return kernel_category::matmul;
    }
    if (is_any_of(name,
                  {"aten::convolution", "aten::_convolution", "aten::convolution_backward"}) ||
        is_backward_pass(name)) {
        return kernel_category::convolution;
    }
    return operator_named(attention_operators, name) != nullptr
               ? std::optional{kernel_category::attention}
               : std::nullopt;
}

class operator_costs {
public:
    explicit operator_costs(trace const& source) : source_{&source} {
        for (auto const row : source.shape_of.rows) {
            auto const name = name_at(source, row);
            if (holds_backward_passes(name)) {
                note_output(call_at(row), 0, 1);
            } else if (name == "aten::convolution_backward") {
                note_output(call_at(row), 1, 0);
            }
        }
    }

    [[nodiscard]] operator_call call_at(event_row row) const {
        auto const* const index = row == no_event ? nullptr : source_->shape_of.find(row);
        return {row == no_event ? "" : name_at(*source_, row),
                index == nullptr ? nullptr : &source_->shapes[*index], &source_->symbols};
    }

    /// `row` must have a `counted_category`. `outer` is the range around it.
    [[nodiscard]] operation_cost counted(event_row row, event_row outer) const {
        auto const call = call_at(row);
        if (auto const* const form = operator_named(attention_operators, call.name)) {
            return cost_of_attention(call, *form);
        }
        if (is_backward_pass(call.name)) {
            auto const both = call_at(outer);
            return holds_backward_passes(both.name)
                       ? cost_of_pass(both, 0, both.sizes(1), both.sizes(0), both.sizes(2))
                       : operation_cost{};
        }
        if (call.name == "aten::convolution_backward") {
            return cost_of_convolution_backward(call);
        }
        if (auto const* const form = operator_named(product_operators, call.name)) {
            return cost_of_product(call, *form);
        }
        if (auto const* const form = operator_named(recurrent_operators, call.name)) {
            return cost_of_recurrence(call, *form);
        }
        return cost_of_forward(call);
    }

private:
    using sizes = std::vector<std::int64_t>;

    static sizes copy_of(tensor_sizes view) { return {view.begin(), view.end()}; }

    /// An input and a weight that lead to two outputs, by two strides, tell nothing.
    void note_output(operator_call const& backward, std::size_t data, std::size_t gradient) {
        auto const output = copy_of(backward.sizes(gradient));
        auto& known =
            outputs_
                .try_emplace({copy_of(backward.sizes(data)), copy_of(backward.sizes(2))}, output)
                .first->second;
        if (known != output) {
            known.clear();
        }
    }

    /// Before PyTorch 2.1 strides were not recorded, but the backward pass shows the output's size.
    [[nodiscard]] operation_cost cost_of_forward(operator_call const& call) const {
        auto const cost = cost_of_convolution(call);
        auto const output = outputs_.find({copy_of(call.sizes(0)), copy_of(call.sizes(1))});
        if (cost.flops.value() || output == outputs_.end()) {
            return cost;
        }
        // Only a transposed convolution, which cannot be told from its settings here, grows.
        bool const may_be_transposed = output->second.empty() || call.sizes(0).empty() ||
                                       output->second.back() > call.sizes(0).back();
        return may_be_transposed
                   ? cost
                   : cost_of_pass(call, 0, output->second, call.sizes(0), call.sizes(1));
    }

    trace const* source_;
    std::map<std::pair<sizes, sizes>, sizes> outputs_; // By input and weight.
};

} // namespace runlens::detail

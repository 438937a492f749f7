#pragma once

// The operations of a recurrent layer: two for each weight and each position of its input.

#include <runlens/trace/detail/operations/operator_call.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace runlens::detail {

struct recurrent_operator {
    std::string_view name;
    std::size_t mode; ///< The place of the mode. The hidden size, any projection's size and the
                      ///< layers follow.
    bool has_projection;
    std::int64_t passes; ///< A backward pass has the gradients of both the input and the weights.
};

/// The places are those of PyTorch's `native_functions.yaml`.
inline constexpr auto recurrent_operators = std::to_array<recurrent_operator>({
    {"aten::_cudnn_rnn", 6, true, 1},
    {"aten::_cudnn_rnn_backward", 10, true, 2},
    {"aten::miopen_rnn", 5, false, 1},
    {"aten::miopen_rnn_backward", 10, false, 2},
});

inline operation_cost cost_of_recurrence(operator_call const& call,
                                         recurrent_operator const& form) {
    constexpr std::array<std::int64_t, 4> gates_by_mode{1, 1, 4, 3}; // ReLU, tanh, LSTM and GRU.
    constexpr std::size_t from_layers_to_bidirectional = 4;
    auto const setting = [&](std::size_t place) {
        return call.values(place).size() == 1 ? call.values(place).front() : -1;
    };
    auto const layers_at = form.mode + (form.has_projection ? 3 : 2);
    auto const mode = setting(form.mode);
    auto const input = call.sizes(0);
    operation_cost cost{.format = format_of_type(call.type(0))};
    if (mode < 0 || mode >= std::ssize(gates_by_mode) || input.size() < 2 ||
        setting(layers_at) < 1) {
        return cost;
    }
    tally const hidden = setting(form.mode + 1);
    tally const projected = form.has_projection ? setting(form.mode + 2) : 0;
    auto const output = projected.value() == 0 ? hidden : projected;
    auto const directions = tally{setting(layers_at + from_layers_to_bidirectional)} + 1;
    auto const weights_for = [&](tally width) {
        return directions * hidden *
               ((width + output) * gates_by_mode.at(static_cast<std::size_t>(mode)) + projected);
    };
    auto const weights =
        weights_for(input.back()) + weights_for(output * directions) * (setting(layers_at) - 1);
    auto const positions = elements_in(input.first(input.size() - 1));
    cost.flops = positions * weights * 2 * form.passes;
    cost.bytes =
        (call.bytes(0) + (weights + positions * output * directions) * call.element_size(0)) *
        form.passes;
    return cost;
}

} // namespace runlens::detail

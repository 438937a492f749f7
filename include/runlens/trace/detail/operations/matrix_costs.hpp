#pragma once

// The operations of products, convolutions and attention, as PyTorch's `FlopCounterMode` counts
// them.

#include <runlens/trace/detail/operations/operator_call.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace runlens::detail {

struct product_operator {
    std::string_view name;
    std::size_t left = 0; ///< The place of the first matrix. The second follows.
    std::optional<std::size_t> result_type{};   ///< The place of `out_dtype`.
    std::optional<std::int64_t> result_bytes{}; ///< Of an element, unless that says otherwise.
    bool is_grouped = false;
};

/// The places are those of PyTorch's `native_functions.yaml`.
inline constexpr auto product_operators = std::to_array<product_operator>({
    {"aten::mm", 0, 2},
    {"aten::bmm", 0, 2},
    {"aten::addmm", 1},
    {"aten::baddbmm", 1},
    {"aten::_addmm_activation", 1},
    {"aten::_int_mm", 0, {}, 4},
    {"aten::_scaled_mm", 0, 6, 2},
    {"aten::_scaled_mm_v2", 0, 9, 2},
    {"aten::_grouped_mm", 0, 4, {}, true},
    {"aten::_scaled_grouped_mm", 0, 7, 2, true},
    {"aten::_scaled_grouped_mm_v2", 0, {}, 2, true},
});

/// A recorded `out_dtype` is a number of `c10::ScalarType`.
inline tally width_of_result(operator_call const& call, product_operator const& form) {
    enum scalar_type { float16 = 5, float32 = 6, bfloat16 = 15, first_fp8 = 23, last_fp8 = 26 };
    auto const stated = form.result_type ? call.values(*form.result_type) : tensor_sizes{};
    auto const type = stated.size() == 1 ? stated.front() : -1;
    if (type == float16 || type == bfloat16 || type == float32) {
        return type == float32 ? 4 : 2;
    }
    if (type >= first_fp8 && type <= last_fp8) {
        return 1;
    }
    return form.result_bytes ? tally{form.result_bytes} : call.element_size(form.left);
}

/// In a grouped product, offsets divide a matrix of two dimensions among the other's groups, or
/// divide K if both have two. They are taken to cover all of it.
inline operation_cost cost_of_product(operator_call const& call, product_operator const& form) {
    auto const left = form.left;
    auto const a = call.sizes(left);
    auto const b = call.sizes(left + 1);
    operation_cost cost{.format = format_of_type(call.type(left))};
    if (a.size() < 2 || a.size() > 3 || b.size() < 2 || b.size() > 3 ||
        a.back() != b[b.size() - 2] ||
        (a.size() != b.size() ? !form.is_grouped : a.size() == 3 && a.front() != b.front())) {
        return cost;
    }
    auto const results =
        tally{a.size() + b.size() == 6 ? a.front() : 1} * a[a.size() - 2] * b.back();
    std::int64_t const values_in_element = cost.format == number_format::fp4 ? 2 : 1;
    cost.flops = results * a.back() * values_in_element * 2;
    bool const divides_k = form.is_grouped && a.size() + b.size() == 4;
    auto const offsets = call.sizes(call.name == "aten::_grouped_mm" ? 2 : 4);
    cost.bytes = call.bytes(left) + call.bytes(left + 1) +
                 results * width_of_result(call, form) * (divides_k ? elements_in(offsets) : 1);

    // cuBLAS asks for 16 bytes along the dimension that is contiguous in memory. Without strides
    // that is taken to be K.
    constexpr std::int64_t aligned_bytes = 16;
    auto const multiple = aligned_bytes / call.element_size(left).value().value_or(2);
    auto const contiguous = [&](std::size_t input) {
        auto const sizes = call.sizes(input);
        auto const strides = call.strides(input);
        return strides.empty() ? a.back() : sizes[sizes.size() - (strides.back() == 1 ? 1 : 2)];
    };
    cost.is_aligned = contiguous(left) % multiple == 0 && contiguous(left + 1) % multiple == 0 &&
                      b.back() % multiple == 0;
    return cost;
}

/// One pass of a convolution. `positions` is its output, or its input if it is transposed.
inline operation_cost cost_of_pass(operator_call const& call, std::size_t typed_input,
                                   tensor_sizes positions, tensor_sizes other,
                                   tensor_sizes weight) {
    operation_cost cost{.format = format_of_type(call.type(typed_input))};
    if (weight.size() > 2 && positions.size() == weight.size() && other.size() == weight.size() &&
        positions[1] == weight[0]) {
        cost.flops = elements_in(positions) * elements_in(weight.subspan(1)) * 2;
        cost.bytes = (elements_in(positions) + elements_in(other) + elements_in(weight)) *
                     call.element_size(typed_input);
    }
    return cost;
}

/// The output of `aten::convolution`; empty if its settings were not recorded.
inline std::vector<std::int64_t> convolution_output(operator_call const& call) {
    enum input : std::size_t {
        data,
        weight,
        stride = 3,
        padding,
        dilation,
        transposed,
        extra,
        groups
    };
    constexpr std::int64_t greatest_setting = 1 << 30; // Products of two cannot overflow.
    auto const x = call.sizes(data);
    auto const w = call.sizes(weight);
    if (x.size() < 3 || w.size() != x.size() || call.values(transposed).size() != 1) {
        return {};
    }
    bool const is_transposed = call.values(transposed).front() != 0;
    // One value stands for all dimensions.
    auto const setting = [&](input which, std::size_t dimension) -> std::int64_t {
        auto const values = call.values(which);
        return values.size() == 1 ? values[0]
                                  : (values.size() + 2 == x.size() ? values[dimension - 2] : -1);
    };
    std::vector output{x[0], is_transposed ? (tally{w[1]} * setting(groups, 2)).value().value_or(-1)
                                           : w[0]};
    for (std::size_t i = 2; i < x.size(); ++i) {
        auto const [least, greatest] =
            std::minmax({x[i], w[i], setting(stride, i) - 1, setting(padding, i),
                         setting(dilation, i), is_transposed ? setting(extra, i) : 0});
        if (least < 0 || greatest > greatest_setting) {
            return {};
        }
        auto const reach = setting(dilation, i) * (w[i] - 1) + 1 - 2 * setting(padding, i);
        output.push_back(is_transposed
                             ? (x[i] - 1) * setting(stride, i) + reach + setting(extra, i)
                             : (x[i] < reach ? -1 : (x[i] - reach) / setting(stride, i) + 1));
    }
    return output;
}

inline operation_cost cost_of_convolution(operator_call const& call) {
    constexpr std::size_t transposed = 6;
    auto const output = convolution_output(call);
    return !output.empty() && call.values(transposed).front() != 0
               ? cost_of_pass(call, 0, call.sizes(0), output, call.sizes(1))
               : cost_of_pass(call, 0, output, call.sizes(0), call.sizes(1));
}

/// Makes one pass for the input's gradient and one for the weight's, each if its mask says so.
inline operation_cost cost_of_convolution_backward(operator_call const& call) {
    enum input : std::size_t { gradient, data, weight, transposed = 7, mask = 10 };
    if (call.values(mask).size() < 2 || call.values(transposed).size() != 1) {
        return {.format = format_of_type(call.type(gradient))};
    }
    bool const is_transposed = call.values(transposed).front() != 0;
    auto cost = cost_of_pass(call, gradient, call.sizes(is_transposed ? data : gradient),
                             call.sizes(is_transposed ? gradient : data), call.sizes(weight));
    auto const passes = (call.values(mask)[0] != 0 ? 1 : 0) + (call.values(mask)[1] != 0 ? 1 : 0);
    cost.flops = cost.flops * passes;
    cost.bytes = cost.bytes * passes;
    return cost;
}

struct attention_operator {
    std::string_view name;
    bool is_backward; ///< Then a gradient comes before the query, the key and the value.
    bool
        has_heads_first; ///< The tensors are batch, heads, length, width; else length comes second.
    std::size_t causal;  ///< The place of the input that says so.
    /// The place of a sliding window's reach to the left, which that to the right follows.
    std::optional<std::size_t> window{};
    bool ends_at_last_key = false; ///< Else its causal mask is aligned to the first.
};

inline constexpr auto attention_operators = std::to_array<attention_operator>({
    {"aten::_scaled_dot_product_flash_attention", false, true, 4, {}, true},
    {"aten::_scaled_dot_product_flash_attention_backward", true, true, 11, {}, true},
    {"aten::_scaled_dot_product_flash_attention_for_cpu", false, true, 4},
    {"aten::_scaled_dot_product_flash_attention_for_cpu_backward", true, true, 7},
    {"aten::_scaled_dot_product_efficient_attention", false, true, 6},
    {"aten::_scaled_dot_product_efficient_attention_backward", true, true, 11},
    {"aten::_scaled_dot_product_cudnn_attention", false, true, 6},
    {"aten::_scaled_dot_product_cudnn_attention_backward", true, true, 14},
    {"aten::_flash_attention_forward", false, false, 8, 11, true},
    {"aten::_flash_attention_backward", true, false, 11, 15, true},
    {"aten::_efficient_attention_forward", false, false, 9},
    {"aten::_efficient_attention_backward", true, false, 14},
});

/// The share of the scores that masks leave: a band around the diagonal, which a causal mask ends
/// there and a sliding window narrows.
inline double unmasked_share(operator_call const& call, attention_operator const& form,
                             double queries, double keys) {
    constexpr std::int64_t mask_from_last_key = 2; // Of the efficient kernel's `custom_mask_type`.
    auto const reach = [&](std::optional<std::size_t> input) {
        auto const stated = input ? call.values(*input) : tensor_sizes{};
        return stated.size() == 1 && stated.front() >= 0 ? static_cast<double>(stated.front())
                                                         : queries + keys;
    };
    auto const area_to = [&](double edge) {
        auto const inside = std::clamp(edge, 0.0, keys);
        return inside * inside / 2 + keys * std::max(edge - keys, 0.0);
    };
    // How many scores have a key before the query's own place plus `shift`.
    auto const scores_before = [&](double shift) {
        return area_to(queries + shift) - area_to(shift);
    };
    auto const stated = call.values(form.causal);
    auto const mask = stated.size() == 1 ? stated.front() : 0;
    auto const diagonal = form.ends_at_last_key || mask == mask_from_last_key ? keys - queries : 0;
    auto const right =
        mask != 0 ? 0 : reach(form.window ? std::optional{*form.window + 1} : std::nullopt);
    return (scores_before(diagonal + right) - scores_before(diagonal - reach(form.window))) /
           (queries * keys);
}

/// Unknown for sequences of several lengths, whose lengths are not recorded. The backward pass
/// works out the scores again.
inline operation_cost cost_of_attention(operator_call const& call, attention_operator const& form) {
    std::size_t const first = form.is_backward ? 1 : 0;
    auto const query = call.sizes(first);
    auto const key = call.sizes(first + 1);
    auto const value = call.sizes(first + 2);
    operation_cost cost{.format = format_of_type(call.type(first))};
    bool const is_ragged = !form.has_heads_first && (!call.sizes(form.is_backward ? 6 : 4).empty());
    if (query.size() != 4 || key.size() != 4 || value.size() != 4 || query[3] != key[3] ||
        is_ragged) {
        return cost;
    }
    std::size_t const length = form.has_heads_first ? 2 : 1;
    auto const rows = elements_in(query.first(3));
    auto const widths =
        form.is_backward ? tally{query[3]} * 3 + tally{value[3]} * 2 : tally{query[3]} + value[3];
    cost.flops = rows * key[length] * widths * 2;
    cost.bytes = (call.bytes(first) + call.bytes(first + 1) + call.bytes(first + 2) +
                  rows * value[3] * call.element_size(first)) *
                 (form.is_backward ? 2 : 1);
    if (query[length] > 0 && key[length] > 0) {
        cost.useful_share = unmasked_share(call, form, static_cast<double>(query[length]),
                                           static_cast<double>(key[length]));
    }
    return cost;
}

} // namespace runlens::detail

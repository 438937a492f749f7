#pragma once

// The bytes of operators that memory bounds: their inputs and outputs, once each. Outputs are not
// recorded, so their sizes follow from the inputs'.

#include <runlens/trace/detail/operations/operator_call.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// The places of the inputs that are tensors.
inline std::vector<std::size_t> tensor_inputs(operator_call const& call) {
    std::vector<std::size_t> places;
    for (std::size_t input = 0; input < call.inputs(); ++input) {
        if (call.element_size(input).value()) {
            places.push_back(input);
        }
    }
    return places;
}

inline tally bytes_of_inputs(operator_call const& call, std::vector<std::size_t> const& places) {
    tally bytes = 0;
    for (auto const place : places) {
        bytes = bytes + call.bytes(place);
    }
    return bytes;
}

/// The inputs are broadcast against each other, and the result has the widest of their types.
inline tally bytes_of_result(operator_call const& call, std::vector<std::size_t> const& places,
                             std::string_view name) {
    std::vector<std::int64_t> sizes; // From the last dimension.
    std::int64_t width = 1;
    for (auto const place : places) {
        auto const own = call.sizes(place);
        sizes.resize(std::max(sizes.size(), own.size()), 1);
        for (std::size_t i = 0; i < own.size(); ++i) {
            sizes[i] = sizes[i] == 1 ? own[own.size() - 1 - i] : sizes[i];
        }
        width = own.empty() ? width : std::max(width, call.element_size(place).value().value_or(1));
    }
    bool const compares = is_any_of(name, {"eq", "ne", "lt", "le", "gt", "ge", "isnan", "isinf"});
    return elements_in(sizes) * (compares ? 1 : width);
}

/// `name` has no namespace.
inline tally bytes_of_elementwise(operator_call const& call, std::vector<std::size_t> places,
                                  std::string_view name) {
    auto const whole_first =
        elements_in(call.sizes(places.front())) * call.element_size(places.front());
    if (is_any_of(name,
                  {"fill_", "zero_", "normal_", "uniform_", "bernoulli_", "random_", "arange"})) {
        return whole_first;
    }
    if (name == "copy_") {
        return whole_first + call.bytes(1);
    }
    // A tensor that comes last, after other arguments, is where the result goes.
    if (places.size() > 1 && places.back() + 1 == call.inputs() &&
        places[places.size() - 2] + 1 < places.back()) {
        places.pop_back();
    }
    auto const mask = name == "native_dropout" ? elements_in(call.sizes(0)) : 0;
    return bytes_of_inputs(call, places) + bytes_of_result(call, places, name) + mask;
}

/// For `cat` and the `_foreach` operators. A list has no recorded type, so the kernel's name must
/// give it. The result is as large as the first list.
inline tally bytes_of_lists(operator_call const& call, std::optional<number_format> format,
                            bool writes_result) {
    tally elements = 0;
    for (std::size_t input = 0; input < call.inputs(); ++input) {
        for (auto const& sizes : call.shapes->inputs[input].tensors) {
            if (call.type(input) == "TensorList" && sizes.empty() &&
                call.shapes->inputs[input].tensors.size() == 1) {
                return {}; // Older profilers, and long lists, leave the sizes out.
            }
            if (call.type(input) == "TensorList") {
                elements = elements + elements_in(sizes) * (input == 0 && writes_result ? 2 : 1);
            }
        }
    }
    return format ? elements * bytes_of_format(*format) : tally{};
}

/// A look-up moves only the rows that its indices name, and not its whole table. `name` has no
/// namespace.
inline tally bytes_of_look_up(operator_call const& call, std::string_view name) {
    auto const table = call.sizes(0);
    if (table.empty()) {
        return {};
    }
    auto const row = elements_in(table.subspan(1)) * call.element_size(0);
    if (name == "index_select" && call.values(1).size() == 1 && call.values(1).front() == 0) {
        return call.bytes(2) + elements_in(call.sizes(2)) * row * 2;
    }
    if (name == "gather") {
        return call.bytes(2) + elements_in(call.sizes(2)) * call.element_size(0) * 2;
    }
    if (name == "embedding") {
        return call.bytes(1) + elements_in(call.sizes(1)) * row * 2;
    }
    if (is_any_of(name, {"_embedding_bag", "_embedding_bag_forward_only"})) {
        return call.bytes(1) + (elements_in(call.sizes(1)) + elements_in(call.sizes(2))) * row;
    }
    return name == "embedding_dense_backward" ? call.bytes(0) * 2 + call.bytes(1) : tally{};
}

/// Fused kernels and the operators of inference servers are handed their outputs as arguments.
/// Those that look things up in a table touch only a part of it.
inline bool takes_all_its_tensors(std::string_view name) {
    return (name.starts_with("triton_") || contains(name, "::")) &&
           !contains_any_of(name, {"autograd", "rotary", "rope", "cache", "embedding", "index",
                                   "gather", "scatter", "moe", "fbgemm"});
}

/// `category` and `kernel_format` are those of the call's longest device event.
inline operation_cost cost_in_memory(operator_call const& call, kernel_category category,
                                     std::optional<number_format> kernel_format) {
    constexpr std::string_view built_in = "aten::";
    auto const name = call.name.substr(call.name.starts_with(built_in) ? built_in.size() : 0);
    if (call.type(0) == "TensorList" && (name == "cat" || name.starts_with("_foreach_"))) {
        return {.bytes = bytes_of_lists(call, kernel_format, name != "_foreach_norm"),
                .format = kernel_format};
    }
    auto const places = tensor_inputs(call);
    if (places.empty()) {
        return {};
    }
    operation_cost cost{.format = format_of_type(call.type(places.front()))};
    bool const streams = category == kernel_category::elementwise ||
                         category == kernel_category::memory ||
                         category == kernel_category::optimizer;
    bool const normalizes = category == kernel_category::normalization;
    bool const reduces = category == kernel_category::reduction;
    if (!call.name.starts_with(built_in)) {
        if ((streams || normalizes || reduces) && places.size() > 1 &&
            takes_all_its_tensors(name)) {
            cost.bytes = bytes_of_inputs(call, places);
        }
    } else if (streams && !starts_with_any_of(name, {"_fused_", "_amp_", "_local_scalar"})) {
        cost.bytes = bytes_of_elementwise(call, places, name);
    } else if (category == kernel_category::indexing) {
        cost.bytes = bytes_of_look_up(call, name);
    } else if (normalizes) {
        cost.bytes = bytes_of_inputs(call, places) + call.bytes(places.front());
    } else if (reduces && !name.starts_with("nll_loss")) {
        cost.bytes = bytes_of_inputs(call, places);
    }
    return cost;
}

} // namespace runlens::detail

#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/detail/kernel_label.hpp>
#include <runlens/trace/short_name.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// Whether a function only launches the code that its template arguments name.
inline bool names_generic_kernel(std::string_view qualified) {
    auto const own = qualified.substr(qualified.rfind(':') + 1);
    return is_any_of(own, {"Kernel", "Kernel2", "kernel", "device_kernel", "kentry", "kernel_entry",
                           "reduce_kernel", "multi_tensor_apply_kernel"}) ||
           contains(own, "elementwise_kernel");
}

/// The names in a signature, less those that only qualify another, as namespaces do.
inline std::vector<std::string_view> unqualified_names(std::string_view text) {
    std::vector<std::string_view> names;
    while (!text.empty()) {
        auto const end = std::find_if_not(text.begin(), text.end(), is_identifier_char);
        std::string_view const word{text.begin(), end};
        text.remove_prefix(std::max<std::size_t>(word.size(), 1));
        if (!word.empty() && !is_digit(word.front()) && !text.starts_with("::")) {
            names.push_back(word);
        }
    }
    return names;
}

/// The same for a mangled symbol, where each name follows its length and a qualifier is followed
/// at once by another name.
inline std::vector<std::string_view> unqualified_mangled_names(std::string_view text) {
    std::vector<std::string_view> names;
    while (!text.empty()) {
        auto const digits = leading_digits(text);
        auto const size = parse_integer<std::size_t>(digits).value_or(0);
        text.remove_prefix(std::max<std::size_t>(digits.size(), 1));
        // A number that is a value or a back-reference ends in `E` or `_`.
        if (size > 1 && size <= text.size() && is_letter(text.front()) && text.front() != 'E') {
            auto const name = text.substr(0, size);
            text.remove_prefix(size);
            if (leading_digits(text).empty()) {
                names.push_back(name);
            }
        }
    }
    return names;
}

/// Whether a template argument says what a kernel does, unlike a type or an adapter.
inline bool tells_the_work(std::string_view name) {
    bool const is_type =
        is_any_of(name, {"anonymous", "namespace", "unnamed", "void", "bool", "true", "false",
                         "char", "short", "int", "long", "signed", "unsigned", "const", "float",
                         "double", "Half", "BFloat16", "complex"}) ||
        name.starts_with("Float8_");
    bool const is_adapter =
        starts_with_any_of(name, {"gpu_kernel_impl", "TensorList", "FusedOptimizerTensorList",
                                  "BinaryOp", "UnaryOp", "TernaryOp", "enable_sm"}) ||
        is_any_of(name, {"BinaryFunctor", "AUnaryFunctor", "BUnaryFunctor", "ReduceOp",
                         "func_wrapper_t"});
    return !is_type && !is_adapter;
}

/// Tensile's names run to hundreds of characters, and the tile is the last part that people read.
inline std::string_view up_to_tile_size(std::string_view name) {
    auto const tile = name.find("_MT");
    return tile == std::string_view::npos ? name : name.substr(0, name.find('_', tile + 1));
}

RUNLENS_INLINE std::string short_kernel_name(std::string_view name) {
    auto label = short_name(name);
    if (label.starts_with("Cijk_")) {
        return std::string{up_to_tile_size(label)};
    }
    bool const is_mangled = name.starts_with("_Z");
    if (!names_generic_kernel(label) || !(is_mangled || contains(name, "<"))) {
        return label;
    }
    auto const names = is_mangled ? unqualified_mangled_names(name) : unqualified_names(name);
    auto const own = std::find_if(names.begin(), names.end(), names_generic_kernel);
    auto const telling =
        own == names.end() ? own : std::find_if(own + 1, names.end(), tells_the_work);
    return telling == names.end() ? label : label.append("<").append(*telling).append(">");
}

} // namespace runlens::detail

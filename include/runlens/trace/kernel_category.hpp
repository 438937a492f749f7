#pragma once

/// @file
/// What sort of work a device event does, by its own name or by that of its operator.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/trace/kernel_type.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

namespace runlens {

/// A finer `kernel_type`. Forward and backward work share a category.
enum class kernel_category : std::uint8_t {
    matmul,        ///< Matrix products.
    convolution,   ///< Convolutions, their gradients and their helper kernels.
    attention,     ///< Fused kernels, such as FlashAttention's, are these.
    normalization, ///< Softmax is one too.
    elementwise,   ///< Activations, casts, fills and dropout are these.
    reduction,     ///< Pooling, losses, scans and sorts are too.
    indexing,      ///< Gathers, scatters, embeddings and changes of layout.
    optimizer,     ///< Any computation inside an optimizer's range is this.
    communication, ///< Collectives and other transfers between devices.
    memory,        ///< Copies and sets.
    other,         ///< No name tells what the computation is.
};

/// The category of a device event, by its name alone. In a trace, its operator counts too.
kernel_category categorize_kernel(std::string_view name, kernel_rules const& rules = {});

namespace detail {

/// For computation. A function's own name counts before the arguments of its template.
kernel_category category_of_kernel_name(std::string_view any_case);

constexpr bool is_matrix_work(kernel_category category) {
    return category == kernel_category::matmul || category == kernel_category::convolution ||
           category == kernel_category::attention;
}

/// Whether the operator stands for a whole graph, whose kernels have nothing to do with its inputs.
bool is_composite_operator(std::string_view name);

/// Nothing for an operator whose name does not tell.
std::optional<kernel_category> category_of_operator_name(std::string_view any_case);

} // namespace detail
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/kernel_category.ipp>
#endif

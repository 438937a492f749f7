#pragma once

// What a kernel's name tells of how PyTorch ran it, beyond its category.

#include <runlens/core/detail/ascii.hpp>

#include <string_view>

namespace runlens::detail {

/// PyTorch's own kernels, cuDNN's and MIOpen's.
inline bool is_batch_norm_kernel(std::string_view name) {
    return contains_any_of(name, {"batch_norm", "batchnorm", "BatchNorm", "bn_fw", "bn_bw"});
}

/// One that eager mode launches for a single operator.
inline bool is_eager_kernel(std::string_view name) {
    return (contains_any_of(name, {"at::native", "_ZN2at6native", "softmax_warp"}) ||
            is_batch_norm_kernel(name)) &&
           !contains(name, "Fused") && !name.starts_with("triton_");
}

inline bool is_compiled_kernel(std::string_view name) {
    return name.starts_with("triton_");
}

inline bool is_softmax_kernel(std::string_view name) {
    return contains_any_of(name, {"softmax", "SoftMax", "Softmax"});
}

inline bool is_loss_kernel(std::string_view name) {
    return contains_any_of(name, {"loss", "cross_entropy", "log_softmax", "LogSoftMax"});
}

inline bool is_exponential_kernel(std::string_view name) {
    return contains(name, "exp_kernel");
}

inline bool is_power_kernel(std::string_view name) {
    return contains(name, "pow_tensor");
}

inline bool is_division_kernel(std::string_view name) {
    return contains(name, "DivFunctor");
}

/// Whether a range is the step of one of PyTorch's optimizers that has no fused kernel for a GPU.
inline bool lacks_fused_form(std::string_view range) {
    return range.starts_with("Optimizer.step#") &&
           !contains_any_of(range, {"#Adam.", "#AdamW.", "#SGD."});
}

/// Nsight records a graph as one event unless it is asked for the nodes.
inline bool is_whole_graph(std::string_view name) {
    return name.starts_with("CUDA graph");
}

} // namespace runlens::detail

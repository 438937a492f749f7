#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/kernel_category.hpp>

#include <array>
#include <optional>
#include <span>
#include <string_view>

namespace runlens::detail {

struct category_words {
    kernel_category category;
    std::string_view words; ///< In small letters, with a space after each.
};

/// The first row with a word that the name contains decides, so the particular comes first.
inline constexpr auto words_in_kernel_names = std::to_array<category_words>({
    {kernel_category::indexing, "_and_cache store_kvcache embedding_backward embedding_codegen "},
    {kernel_category::optimizer,
     "adam multi_tensor_apply sgd lamb_ optimizer applymomentum foreach "},
    {kernel_category::attention,
     "flash fmha sdpa batchdecode batchprefill _mha mla_ mergestates sage_fwd sageattn gated_delta "
     "gemm_softmax_gemm "},
    {kernel_category::normalization, "attn_softmax attention_softmax masked_softmax "},
    {kernel_category::attention, "attention attn "},
    {kernel_category::convolution,
     "convol conv1d conv2d conv3d conv_ convfwd convbwd miopensp3 fprop dgrad wgrad "
     "winograd igemm_ scudnn implicit_gemm im2col d2col col2im fft2d flip_filter cgemm "},
    {kernel_category::matmul,
     "gemm gemv matmul cijk_ nvjet cublas cutlass::kernel splitk _mm_ bmm_ addmm fused_moe "
     "wvsplit marlin machete triton_tem "},
    {kernel_category::normalization,
     "layer_norm layernorm rms_norm rmsnorm batch_norm batchnorm bn_fw bn_bw group_norm "
     "groupnorm gammabeta rowwisemoments softmax bntraining l2_norm "},
    {kernel_category::elementwise, "rotary rope "},
    {kernel_category::indexing,
     "index indices _cache gather scatter embedding catarray concat transpose permute recat "
     "nchwtonhwc nhwctonchw swapdimension transdata formatting slice upsample routing get_rows "},
    {kernel_category::reduction,
     "reduc pool loss cross_entropy sort topk scan cumsum argmax lpnorm "},
    {kernel_category::elementwise,
     "elementwise pointwise fill dropout gelu relu silu swiglu act_and_mul quant cast "
     "optensor subtensorop scaletensor eigenmeta fusion copy tensormove _mul _add _div "
     "_sub slike cvt_ unary scale_f "},
});

/// These are sought in the name without its namespace.
inline constexpr auto words_in_operator_names = std::to_array<category_words>({
    {kernel_category::optimizer, "_fused_adam _fused_sgd _fused_adagrad "},
    {kernel_category::attention, "attention attn mha_ "},
    {kernel_category::convolution,
     "convolution conv1d conv2d conv3d conv_transpose conv_depthwise "},
    {kernel_category::normalization,
     "layer_norm rms_norm batch_norm group_norm instance_norm softmax "},
    {kernel_category::matmul, "gemm matmul "},
    {kernel_category::indexing, "embedding index gather scatter "},
    {kernel_category::reduction, "pool _loss cross_entropy "},
});

/// These must be the whole name, without its namespace.
inline constexpr auto whole_operator_names = std::to_array<category_words>({
    {kernel_category::matmul, "mm addmm bmm baddbmm addbmm mv addmv dot _scaled_mm _int_mm "
                              "_scaled_mm_v2 _grouped_mm _scaled_grouped_mm _addmm_activation "
                              "_cudnn_rnn _cudnn_rnn_backward miopen_rnn miopen_rnn_backward "},
    {kernel_category::reduction, "sum mean amax amin argmax argmin prod var std var_mean norm "
                                 "linalg_vector_norm any all cumsum sort topk "},
    {kernel_category::indexing, "cat stack roll flip nonzero "},
});

template <class Test>
std::optional<kernel_category> first_category_with(std::span<category_words const> table,
                                                   Test test) {
    for (auto [category, words] : table) {
        for (auto end = words.find(' '); end != std::string_view::npos; end = words.find(' ')) {
            if (test(words.substr(0, end))) {
                return category;
            }
            words.remove_prefix(end + 1);
        }
    }
    return std::nullopt;
}

/// Inductor names a kernel `triton_KIND_fused_` and the operators around it. Only a template
/// (`tem`) holds a product: the other kinds do what comes before or after one.
inline std::optional<kernel_category> category_of_inductor_kernel(std::string_view name) {
    bool const reduces = starts_with_any_of(name, {"triton_red", "triton_per", "triton_spl"});
    if (!reduces && !starts_with_any_of(name, {"triton_poi", "triton_for"})) {
        return std::nullopt;
    }
    if (contains_any_of(name, {"layer_norm", "rms_norm", "batch_norm", "group_norm", "softmax"})) {
        return kernel_category::normalization;
    }
    return reduces ? kernel_category::reduction : kernel_category::elementwise;
}

RUNLENS_INLINE kernel_category category_of_kernel_name(std::string_view any_case) {
    auto const name = to_lower(any_case);
    if (auto const fused = category_of_inductor_kernel(name)) {
        return *fused;
    }
    for (auto const text : {std::string_view{name}.substr(0, name.find('<')), {name}}) {
        auto const is_in_text = [&](std::string_view word) { return contains(text, word); };
        if (auto const category = first_category_with(words_in_kernel_names, is_in_text)) {
            return *category;
        }
    }
    return kernel_category::other;
}

RUNLENS_INLINE bool is_composite_operator(std::string_view name) {
    return starts_with_any_of(
        name, {"CompiledFunction", "Torch-Compiled Region", "## Call CompiledFxGraph"});
}

RUNLENS_INLINE std::optional<kernel_category> category_of_operator_name(std::string_view any_case) {
    auto const name = to_lower(any_case.substr(any_case.rfind(':') + 1));
    if (name.starts_with("triton_")) { // Inductor's operator has its kernel's full name.
        return category_of_kernel_name(name);
    }
    if (contains_any_of(name, {"rotary", "cache"})) {
        return std::nullopt; // These name what was looked up, and their kernels tell better.
    }
    auto const by_whole_name = first_category_with(
        whole_operator_names, [&](std::string_view word) { return name == word; });
    return by_whole_name ? by_whole_name
                         : first_category_with(words_in_operator_names, [&](std::string_view word) {
                               return contains(name, word);
                           });
}

} // namespace runlens::detail

namespace runlens {

RUNLENS_INLINE kernel_category categorize_kernel(std::string_view name, kernel_rules const& rules) {
    switch (classify_kernel(name, rules)) {
    case kernel_type::communication:
        return kernel_category::communication;
    case kernel_type::memory:
        return kernel_category::memory;
    default:
        return detail::category_of_kernel_name(name);
    }
}

} // namespace runlens

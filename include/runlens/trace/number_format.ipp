#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/number_format.hpp>

#include <optional>
#include <string_view>
#include <utility>

namespace runlens::detail {

RUNLENS_INLINE std::optional<number_format> format_of_type(std::string_view type) {
    if (is_any_of(type, {"float", "double"})) {
        return type == "float" ? number_format::fp32 : number_format::fp64;
    }
    if (is_any_of(type, {"c10::Half", "c10::BFloat16"})) {
        return type == "c10::Half" ? number_format::fp16 : number_format::bf16;
    }
    if (starts_with_any_of(type, {"c10::Float8", "c10::Float4"})) {
        return type.starts_with("c10::Float8") ? number_format::fp8 : number_format::fp4;
    }
    return type == "signed char" ? std::optional{number_format::int8} : std::nullopt;
}

/// cuBLAS gives a letter for each type, the input's first: `nvjet_tst_...`, or with the
/// architecture, `nvjet_sm100_qqtst_...`.
inline std::optional<number_format> format_of_nvjet(std::string_view name) {
    auto types = name.substr(name.find('_') + 1);
    types.remove_prefix(types.starts_with("sm") ? types.find('_') + 1 : 0);
    for (auto const& [letter, format] : {std::pair{'t', number_format::bf16},
                                         {'h', number_format::fp16},
                                         {'q', number_format::fp8},
                                         {'r', number_format::fp8},
                                         {'o', number_format::fp4}}) {
        if (types.starts_with(letter)) {
            return format;
        }
    }
    return std::nullopt;
}

RUNLENS_INLINE std::optional<number_format> format_in_kernel_name(std::string_view any_case) {
    auto const name = to_lower(any_case);
    if (name.starts_with("nvjet_")) {
        if (auto const format = format_of_nvjet(name)) {
            return format;
        }
    }
    // `Fp8KVCacheDataType` is the type of a setting, whichever value that has.
    if (contains_any_of(name, {"e4m3", "e5m2", "_f8"}) ||
        (contains(name, "fp8") && !contains(name, "fp8kvcachedatatype)0"))) {
        return number_format::fp8;
    }
    // Triton's `bf16xmxfp4` unpacks its weights, and multiplies in the wider format.
    if (contains_any_of(name, {"fp4", "e2m1", "f4gemm"}) && !contains(name, "16xmxfp4")) {
        return number_format::fp4;
    }
    if (contains_any_of(name, {"bf16", "bfloat16", "df16b", "_bbs_", "_bb_"})) {
        return number_format::bf16;
    }
    if (contains_any_of(name, {"f16", "fp16", "half", "hgemm", "_h884", "_h1688", "_h16816",
                               "_hhs_", "_s884"})) {
        return number_format::fp16;
    }
    if (contains_any_of(name, {"tf32", "xf32", "_s1688", "_s_mx_"})) {
        return number_format::tf32;
    }
    if (contains_any_of(name, {"dgemm", "<double", "_d884"})) {
        return number_format::fp64;
    }
    if (contains_any_of(name, {"sgemm", "scudnn", "<float", "f32", "fp32", "_sb_", "_s_b_"})) {
        return number_format::fp32;
    }
    return std::nullopt;
}

} // namespace runlens::detail

#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/kernel_type.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

namespace runlens {
namespace detail {

/// DeepEP's kernels are in namespaces such as `deep_ep::intranode` and `dpsk::ep::internode_ll`.
inline bool is_deep_ep_transfer(std::string_view name) {
    return contains_any_of(name, {"deep_ep::internode", "deep_ep::intranode", "dpsk::ep::internode",
                                  "dpsk::ep::intranode"});
}

/// The all-reduces that servers bring along, such as TensorRT-LLM's `twoShotAllReduceKernel` and
/// FlashInfer's `allreduce_fusion_kernel`. Inductor lists `all_reduce` in kernels that merely feed
/// one.
inline bool is_custom_all_reduce(std::string_view name) {
    if (!contains_any_of(name, {"reduce", "Reduce"}) || name.starts_with("triton_")) {
        return false;
    }
    auto letters = to_lower(name.substr(0, name.find('<')));
    std::erase(letters, '_');
    return contains(letters, "allreduce") &&
           contains_any_of(letters,
                           {"oneshot", "twoshot", "fusion", "fused", "lamport", "multimem"});
}

inline bool is_communication(std::string_view name, kernel_rules const& rules) {
    return starts_with_any_of(name, {"nccl", "rccl", "hccl", "hcom_"}) ||
           contains_any_of(name, {"ncclKernel", "ncclDev", "mscclKernel", "allreduce_fusion",
                                  "multimem_all_reduce", "one_shot_all_reduce",
                                  "two_shot_all_reduce", "cross_device_reduce"}) ||
           is_deep_ep_transfer(name) || is_custom_all_reduce(name) ||
           std::any_of(rules.communication.begin(), rules.communication.end(),
                       [&](auto const& part) { return !part.empty() && contains(name, part); });
}

RUNLENS_INLINE std::optional<bool> is_pageable(std::string_view name) {
    if (contains(name, "Pageable")) {
        return true;
    }
    if (contains_any_of(name, {"Pinned", "Device -> Device", "Memset"})) {
        return false;
    }
    return std::nullopt;
}

} // namespace detail

RUNLENS_INLINE kernel_type classify_kernel(std::string_view name, kernel_rules const& rules) {
    if (detail::is_communication(name, rules)) {
        return kernel_type::communication;
    }
    return detail::contains_any_of(name, {"Memcpy", "Memset"}) ? kernel_type::memory
                                                               : kernel_type::computation;
}

RUNLENS_INLINE std::string copy_kind(std::string_view name) {
    if (name.starts_with("Memset")) {
        return "Memset";
    }
    constexpr std::string_view example = "Memcpy DtoH";
    return std::string{name.starts_with("Memcpy") ? name.substr(0, example.size())
                                                  : "Memcpy Unknown"};
}

} // namespace runlens

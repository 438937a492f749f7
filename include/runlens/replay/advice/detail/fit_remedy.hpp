#pragma once

// The rules' remedies are PyTorch code for NVIDIA's devices. This fits them to any other job.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/replay/advice/advice_rule.hpp>

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// Whether the name of a device, a kernel or a row of the critical path holds one of `marks`.
inline bool shows_any_of(advice_evidence const& job, word_list marks) {
    auto const is_marked = [&](auto const& row) { return contains_any_of(row.name, marks); };
    auto const is_marked_device = [&](device_info const& device) {
        return contains_any_of(device.name.value_or(""), marks);
    };
    return std::ranges::any_of(job.summary.ranks.front().hardware, is_marked_device) ||
           std::ranges::any_of(job.kernels, is_marked) || std::ranges::any_of(job.path, is_marked);
}

/// A job that shows no sign of PyTorch is first told the same in plain words.
inline std::string fit_to_framework(std::string remedy, std::string_view rule,
                                    advice_evidence const& job) {
    static std::map<std::string_view, std::string> const plain_remedies{
        {"data_loader", "Load the next batch on another thread while this one runs"},
        {"mixed_precision", "Multiply in BF16, FP16 or TF32, as cublasGemmEx can"},
        {"cuda_graphs", "Capture the step with cudaStreamBeginCapture, and replay it"},
        {"fusion", "Join neighbouring elementwise kernels into one"},
        {"fused_attention", "Call a fused attention kernel from a library"},
        {"synchronization", "Copy with cudaMemcpyAsync, and wait only where a result is needed"},
        {"pinned_memory", "Allocate host buffers with cudaMallocHost"},
        {"overlap", "Start each collective early on a stream of its own, and wait for it late"}};
    auto const plain = plain_remedies.find(rule);
    if (plain == plain_remedies.end() || remedy.starts_with('#') ||
        shows_any_of(job, {"at::", "aten::", "_ZN2at", "triton_", "DataLoader", "c10d::"})) {
        return remedy;
    }
    return "# " + plain->second + ". In PyTorch:\n" + remedy;
}

/// Pairs of NVIDIA's words and those of the job's vendor. PyTorch calls AMD's devices `cuda` too.
inline std::vector<std::pair<std::string_view, std::string_view>>
vendor_words(advice_evidence const& job) {
    constexpr std::string_view clock_query = "nvidia-smi -q -d CLOCK,TEMPERATURE,PERFORMANCE";
    if (shows_any_of(job, {"Ascend", "aclnn", "hcom_"})) {
        return {
            {clock_query, "npu-smi info"},
            {"nccl-tests", "hccl_test"},
            {" (NCCL_DEBUG=INFO)", ""},
            {R"(autocast("cuda")", R"(autocast("npu")"},
            {R"(model = torch.compile(model, mode="reduce-overhead")  # or capture)", "# Capture"},
            {"torch.cuda.CUDAGraph", "torch.npu.NPUGraph"}};
    }
    if (shows_any_of(job, {"AMD", "Cijk_", "hipLaunch", "hipMemcpy", "__amd_rocclr"})) {
        return {{clock_query, "amd-smi metric --clock --temperature"},
                {"nccl-tests", "rccl-tests"},
                {"cublasGemmEx", "hipblasGemmEx"},
                {"cudaMallocHost", "hipHostMalloc"},
                {"cudaMemcpyAsync", "hipMemcpyAsync"},
                {"cudaStreamBeginCapture", "hipStreamBeginCapture"}};
    }
    return {};
}

inline std::string fit_remedy(std::string remedy, std::string_view rule,
                              advice_evidence const& job) {
    remedy = fit_to_framework(std::move(remedy), rule, job);
    for (auto const& [nvidias, own] : vendor_words(job)) {
        if (auto const place = remedy.find(nvidias); place != std::string::npos) {
            remedy.replace(place, nvidias.size(), own);
        }
    }
    return remedy;
}

} // namespace runlens::detail

#pragma once

// Every remedy of the built-in rules, worded for a platform. Code is PyTorch's. It adds to the
// user's own, and replaces none of it. tests/remedies runs all that a CPU can.

#include <runlens/core/detail/fmt.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// A vendor's names for what remedies mention. The defaults are NVIDIA's.
struct vendor_words {
    std::string_view device = "cuda";
    std::string_view clock_query = "nvidia-smi -q -d CLOCK,TEMPERATURE,PERFORMANCE";
    std::string_view link_test = "nccl-tests";
    std::string_view transport_hint = " (NCCL_DEBUG=INFO)";
    std::string_view capture_graph =
        "model = torch.compile(model, mode=\"reduce-overhead\")  # rounding changes a little\n"
        "# That compiles the model too. For the whole step, capture it in a torch.cuda.CUDAGraph.";
    std::string_view runtime = "cuda";
    std::string_view blas = "cublas";
    std::string_view pinned_allocator = "cudaMallocHost";
};

/// PyTorch calls AMD's devices `cuda` too.
inline constexpr vendor_words amd_words{.clock_query = "amd-smi metric --clock --temperature",
                                        .link_test = "rccl-tests",
                                        .runtime = "hip",
                                        .blas = "hipblas",
                                        .pinned_allocator = "hipHostMalloc"};

inline constexpr vendor_words ascend_words{.device = "npu",
                                           .clock_query = "npu-smi info",
                                           .link_test = "hccl_test",
                                           .transport_hint = "",
                                           .capture_graph =
                                               "# Capture the step in a torch.npu.NPUGraph"};

struct platform {
    vendor_words vendor{};
    bool is_pytorch = true;
};

/// `{name}` stands for that field of `vendor_words`, and `{workers}` for their number.
struct remedy {
    std::string_view lines{};
    std::string_view plain_words{}; ///< The same without PyTorch; empty if `lines` need none.
};

/// A job that shows no sign of PyTorch is first told the first remedy in plain words.
inline std::string word_remedies(std::vector<remedy> const& chosen, platform const& target,
                                 std::int64_t workers) {
    auto const& vendor = target.vendor;
    auto const for_vendor = [&](std::string_view pattern) {
        return fmt::format(
            fmt::runtime(pattern), fmt::arg("workers", workers), fmt::arg("device", vendor.device),
            fmt::arg("clock_query", vendor.clock_query), fmt::arg("link_test", vendor.link_test),
            fmt::arg("transport_hint", vendor.transport_hint),
            fmt::arg("capture_graph", vendor.capture_graph), fmt::arg("runtime", vendor.runtime),
            fmt::arg("blas", vendor.blas), fmt::arg("pinned_allocator", vendor.pinned_allocator));
    };
    std::vector<std::string> lines;
    for (auto const& one : chosen) {
        if (lines.empty() && !target.is_pytorch && !one.plain_words.empty()) {
            lines.push_back("# " + for_vendor(one.plain_words) + ". In PyTorch:");
        }
        lines.push_back(for_vendor(one.lines));
    }
    return fmt::format("{}", fmt::join(lines, "\n"));
}

namespace remedies {

inline constexpr std::string_view lower_precision =
    "Multiply in BF16, FP16 or TF32, as {blas}GemmEx can";
inline constexpr remedy autocast_bf16{
    "with torch.autocast(\"{device}\", dtype=torch.bfloat16):  # changes the numerics\n"
    "    ...  # the forward pass and the loss, but not the backward pass",
    lower_precision};
inline constexpr remedy autocast_fp16{
    "with torch.autocast(\"{device}\", dtype=torch.float16):  # changes the numerics\n"
    "    ...  # the forward pass and the loss; to train, add a torch.amp.GradScaler",
    lower_precision};
inline constexpr remedy tf32_products{
    R"(# Or, for less gain and less change: torch.set_float32_matmul_precision("high"))"};

inline constexpr std::string_view fuse = "Join neighbouring elementwise kernels into one";
inline constexpr remedy compile{
    "model.compile()  # rounding and dropout's masks change; the first steps are slow", fuse};
inline constexpr remedy fused_optimizer{
    "# Add to the arguments of torch.optim's Adam, AdamW or SGD. Rounding changes a little.\n"
    "fused=True,",
    fuse};
inline constexpr remedy fused_attention{
    "# Pass on your own mask, dropout and scale. Rounding changes a little.\n"
    "out = torch.nn.functional.scaled_dot_product_attention(q, k, v, attn_mask=mask)\n"
    "# In Transformers, load the model with attn_implementation=\"sdpa\".",
    "Call a fused attention kernel from a library"};
inline constexpr remedy pad_sizes{"size = (size + 63) // 64 * 64  # that layer's width, or the "
                                  "vocabulary; its weights change shape"};

inline constexpr std::string_view load_ahead =
    "Load the next batch on another thread while this one runs";
inline constexpr remedy add_workers{"# Add to your DataLoader's arguments:\n"
                                    "num_workers={workers}, persistent_workers=True,",
                                    load_ahead};
inline constexpr remedy double_workers{
    "# Double your DataLoader's num_workers, if there are cores to spare.", load_ahead};
inline constexpr remedy load_in_parallel{
    "# Give your DataLoader workers, or double its num_workers if there are cores to spare.",
    load_ahead};
inline constexpr remedy shard_iterable{
    "# Each worker repeats an IterableDataset, unless that splits itself by get_worker_info()."};

inline constexpr remedy graphs_in_server{
    "# Let the server capture graphs: turn off its eager mode, and cover this batch size."};
inline constexpr remedy capture_graph{
    "{capture_graph}", "Capture the step with {runtime}StreamBeginCapture, and replay it"};

inline constexpr std::string_view wait_less =
    "Copy with {runtime}MemcpyAsync, and wait only where a result is needed";
inline constexpr remedy copy_without_waiting{"x = x.to(device, non_blocking=True)  # only from the "
                                             "host to the device; leave the source as it is",
                                             wait_less};
inline constexpr remedy keep_sizes_static{
    "# The host must wait for a size that depends on the data. For x[mask].sum():\n"
    "total = torch.where(mask, x, 0).sum()",
    wait_less};
inline constexpr remedy wait_later{
    "# Keep the result on the device, or wait for it only after launching the work that follows."};
inline constexpr remedy read_results_seldom{
    "total += loss.detach()  # and call .item(), .cpu() or synchronize() only every N steps",
    wait_less};

inline constexpr std::string_view pin = "Allocate host buffers with {pinned_allocator}";
inline constexpr remedy pin_inputs{
    "# Add to your DataLoader's arguments, or call pin_memory() on a tensor that you reuse:\n"
    "pin_memory=True,",
    pin};
inline constexpr remedy pin_results{
    "host = torch.empty(x.shape, dtype=x.dtype, pin_memory=True)  # once\n"
    "host.copy_(x)  # in place of x.cpu(); the next copy overwrites it",
    pin};

inline constexpr remedy reuse_buffers{
    "# Reuse buffers. With PyTorch, call no empty_cache() in the loop, and set\n"
    "# PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True. In the first steps it is start-up."};
inline constexpr remedy profile_later_steps{
    "# This is usually start-up, such as loading or tuning kernels: profile later steps."};
inline constexpr remedy save_less_often{
    "# Save checkpoints less often, or with torch.distributed.checkpoint.async_save."};
inline constexpr remedy move_chore{"# Do it less often, on another thread, or before the loop."};

inline constexpr remedy overlap_gradients{
    "# Add to the arguments of DistributedDataParallel:\n"
    "bucket_cap_mb=10, gradient_as_bucket_view=True,\n"
    "# With FSDP, prefetch the next layer; elsewhere, use async_op=True and wait late.",
    "Start each collective early on a stream of its own, and wait for it late"};
inline constexpr remedy overlap_collectives{
    "# Start each collective with async_op=True, and wait for it late. With FSDP, prefetch the "
    "next layer.",
    "Start each collective early on a stream of its own, and wait for it late"};
inline constexpr remedy overlap_in_server{
    "# Use a smaller tensor-parallel degree, or the server's overlap of communication."};
inline constexpr remedy test_link{
    "# Test that link alone ({link_test}), and see which transport it uses{transport_hint}.\n"
    "# If only the first calls are slow, they set up the connection: profile later steps."};

inline constexpr remedy rebalance_stages{"# Move layers from its pipeline stage to the others."};
inline constexpr remedy compare_hosts{
    "# Compare its host with the others': CPU affinity, other processes, its shard of the data."};
inline constexpr remedy compare_devices{
    "{clock_query}  # on its server; and compare its batches' sizes"};

} // namespace remedies
} // namespace runlens::detail

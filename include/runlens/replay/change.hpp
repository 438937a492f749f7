#pragma once

/// @file
/// A change to a job, whose effect the replay predicts. docs/advising.md describes each kind.

#include <runlens/core/detail/build_mode.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace runlens {

/// What a change acts on, and so which of its fields matter.
enum class job_change_kind {
    kernel,        ///< Device events whose name contains `text` take `factor` times as long.
    host,          ///< So does the host's working time in ranges whose name contains `text`.
    category,      ///< So do the device events of the `kernel_category` that `text` names.
    communication, ///< So do transfers.
    rank,          ///< The work of `rank` takes the median of its peers' time.
    no_sync,       ///< Synchronising calls in ranges whose name contains `text` do not wait.
    graphs, ///< Each stretch of a step between synchronising calls costs the host one launch.
    // The rest are predicted by models of the operators, which apply in this order.
    batch,     ///< The batch is `factor` times as large.
    attention, ///< Attention runs in fused kernels.
    optimizer, ///< So does the optimizer.
    compile,   ///< Runs of PyTorch's light kernels are fused, as by `torch.compile`.
    device,    ///< The work runs on the listed GPU that `text` names.
    precision, ///< `text` is `bf16` or `fp16` for autocast, or `tf32` for products alone.
};

/// One supposition for the replay. `parse_change` makes one from text.
struct job_change {
    /// Fields that the kind does not use are ignored.
    job_change_kind kind = job_change_kind::kernel;
    std::string text{};    ///< A part of a name, or the whole name of a category.
    double factor = 1;     ///< From 0 to a million.
    std::int64_t rank = 0; ///< Only the kind `rank` uses it.

    /// Even the fields that the kind does not use must match.
    friend bool operator==(job_change const&, job_change const&) = default;
};

/// As `parse_change` reads it.
std::string to_string(job_change const& edit);

/// As `parse_changes` reads it.
std::string to_string(std::vector<job_change> const& changes);

/// Whether predicting it uses the operators' shapes. If no change does, a trace is read sooner with
/// `read_options::keep_shapes` off.
constexpr bool uses_shapes(job_change const& edit) {
    return edit.kind == job_change_kind::precision || edit.kind == job_change_kind::device;
}

/// Reads `kernel:gemm=0.5` and the like. The text may itself hold `:` and `=`.
job_change parse_change(std::string_view text);

/// Reads one change, or several with ` + ` between them.
std::vector<job_change> parse_changes(std::string_view text);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/replay/change.ipp>
#endif

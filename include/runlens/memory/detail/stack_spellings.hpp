#pragma once

// What PyTorch's call stacks say of an allocation.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/memory/detail/snapshot.hpp>
#include <runlens/trace/readers/detail/spellings/stack_frames.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace runlens::detail {

inline bool is_optimizer_frame(stack_frame const& frame) {
    return (contains(frame.file, "torch/optim/") && frame.function != "zero_grad") ||
           (frame.function == "step" && contains(frame.file, "optim"));
}

inline bool is_backward_frame(stack_frame const& frame) {
    return is_python(frame) ? is_any_of(frame.function, {"backward", "_engine_run_backward",
                                                         "unpack_hook", "recompute_fn"})
                            : contains(frame.function, "autograd::Engine::");
}

inline bool is_forward_frame(stack_frame const& frame) {
    return is_python(frame) ? is_any_of(frame.function, {"forward", "_call_impl"})
                            : contains(frame.function, "Impl::forward(");
}

/// Python starts its own threads, so any other that runs a library's code is autograd's.
inline bool starts_outside_python(std::span<stack_frame const> frames) {
    auto const root = std::find_if(frames.rbegin(), frames.rend(), is_python);
    return root != frames.rend() && contains(root->file, "-packages/torch/") &&
           !is_forward_frame(*root) && !is_optimizer_frame(*root);
}

/// The innermost frame that tells decides, but a forward pass within backward is backward.
inline memory_phase phase_of_stack(std::span<stack_frame const> frames) {
    if (std::ranges::any_of(frames, is_backward_frame) || starts_outside_python(frames)) {
        return memory_phase::backward;
    }
    for (auto const& frame : frames) {
        if (is_forward_frame(frame)) {
            return memory_phase::forward;
        }
        if (is_any_of(frame.function, {"closure", "training_step", "zero_grad"})) {
            return memory_phase::other;
        }
        if (is_optimizer_frame(frame)) {
            return memory_phase::optimizer;
        }
    }
    return memory_phase::other;
}

inline std::optional<memory_kind> purpose_of_stack(std::span<stack_frame const> frames,
                                                   memory_phase phase) {
    auto const innermost = std::ranges::find_if(frames, is_python);
    if (innermost != frames.end() && innermost->file.ends_with("nn/parallel/distributed.py") &&
        is_any_of(innermost->function, {"_ddp_init_helper", "_pre_forward"})) {
        return memory_kind::gradients; // The buckets.
    }
    for (auto const& frame : frames) {
        if (phase == memory_phase::optimizer &&
            is_any_of(frame.function, {"_init_group", "load_state_dict"})) {
            return memory_kind::optimizer;
        }
        bool const builds_module = contains_any_of(frame.file, {"torch/nn/modules/", "/fsdp/"}) &&
                                   is_any_of(frame.function, {"__init__", "_apply", "fully_shard"});
        if (phase == memory_phase::other &&
            (builds_module || frame.function == "from_pretrained")) {
            return memory_kind::parameters;
        }
    }
    return std::nullopt;
}

/// A stack does not name classes, so one of PyTorch's modules goes by its file, and any other by
/// its line.
inline std::optional<std::string> modules_within(std::span<stack_frame const> frames) {
    std::string layer;
    for (auto const& frame : frames) {
        auto const file = base_name(frame.file);
        if (frame.function != "forward") {
            continue;
        }
        if (!contains(frame.file, "/torch/")) {
            return fmt::format("{}:{}{}{}", file, frame.line, layer.empty() ? "" : " ", layer);
        }
        if (layer.empty() && contains(frame.file, "torch/nn/modules/")) {
            layer = "nn." + std::string{file.substr(0, file.rfind('.'))};
        }
    }
    return layer.empty() ? std::nullopt : std::optional{layer};
}

inline allocation_site site_of_stack(std::span<stack_frame const> frames) {
    auto const own = find_user_frame(frames);
    if (own == frames.end()) {
        return {.module = modules_within(frames)};
    }
    return {own->file, own->line, std::string{own->function},
            modules_within({frames.begin(), own})};
}

/// Less the site, which the reader numbers.
inline stack_facts facts_of_stack(std::span<stack_frame const> frames) {
    auto const phase = phase_of_stack(frames);
    bool const recomputes =
        phase == memory_phase::backward && std::ranges::any_of(frames, [](auto const& frame) {
            return frame.function == "forward" || frame.function == "recompute_fn";
        });
    return {!frames.empty(), phase, purpose_of_stack(frames, phase), recomputes};
}

} // namespace runlens::detail

#pragma once

// What a prediction of memory assumes, and why it may be declined.

#include <runlens/core/detail/fmt.hpp>

#include <cstdint>
#include <string>

namespace runlens::detail::memory_words {

inline constexpr char const* no_events =
    "the snapshot has no events; call torch.cuda.memory._record_memory_history() before the steps";
inline constexpr char const* no_stacks =
    "without stacks, activations cannot be told from the rest; record with "
    "_record_memory_history(context=\"all\", stacks=\"python\")";
inline constexpr char const* no_forward_pass =
    "the stacks show no forward pass; record a whole step, with a larger max_entries if need be";
inline constexpr char const* no_backward_pass =
    "checkpointing needs a backward pass, and the snapshot has none";
inline constexpr char const* no_parameters =
    "no block is known to be a parameter; start recording before the model is built";
inline constexpr char const* already_checkpointed = "the run already recomputes its activations";
inline constexpr char const* no_layers =
    "the stacks show no equal layers; say how many parts to recompute, as in checkpoint=4";
inline constexpr char const* beyond_any_device = "the sizes would be beyond any device";
inline constexpr char const* fit_unknown =
    "Whether that batch fits is not known. Give a folder that also holds a memory snapshot.";

inline constexpr char const* batch_scales =
    "Activations and temporaries grow in step with the batch, except those of a weight's size.";
inline constexpr char const* all_for_the_allocator =
    "All of that memory is PyTorch's. CUDA's context and NCCL's buffers come on top.";

inline std::string checkpointed(std::int64_t parts, std::int64_t layers) {
    return fmt::format("Each of {} keeps only its input, and is recomputed in the backward pass.",
                       parts > 0 ? fmt::format("{} equal parts", parts)
                                 : fmt::format("the {} layers", layers));
}

inline std::string sharded(std::int64_t ranks) {
    return fmt::format("Each of {} ranks keeps this batch and its share of the weights and their "
                       "state, and gathers two layers and one layer's gradients at a time.",
                       ranks);
}

} // namespace runlens::detail::memory_words

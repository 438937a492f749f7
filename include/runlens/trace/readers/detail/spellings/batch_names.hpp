#pragma once

// What vLLM, SGLang and TensorRT-LLM say of a batch in the name of its range.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/trace.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace runlens::detail {

/// The number that follows the first `label` in `text`.
inline std::optional<std::int64_t> count_after(std::string_view text, std::string_view label) {
    auto const at = text.find(label);
    return at == std::string_view::npos
               ? std::nullopt
               : parse_integer<std::int32_t>(leading_digits(text.substr(at + label.size())));
}

/// The number that comes just before the first `label` in `text`.
inline std::optional<std::int64_t> count_before(std::string_view text, std::string_view label) {
    auto const at = text.find(label);
    if (at == std::string_view::npos) {
        return std::nullopt;
    }
    text = text.substr(0, at);
    return parse_integer<std::int32_t>(text.substr(text.find_last_not_of("0123456789") + 1));
}

inline batch_details batch_of(std::optional<std::int64_t> prompts,
                              std::optional<std::int64_t> running,
                              std::optional<std::int64_t> tokens) {
    if (!prompts || !running || *prompts + *running == 0) {
        return {.tokens = tokens};
    }
    auto const with_prompts = *running == 0 ? serving_phase::prefill : serving_phase::mixed;
    return {*prompts == 0 ? serving_phase::decode : with_prompts, *prompts + *running, tokens};
}

/// Sampling, and the draft model of speculative decoding, run after the batch that they serve.
inline bool names_batch_part(std::string_view name) {
    return (name.starts_with("step[") && contains(name, "] ")) ||
           starts_with_any_of(name, {"step[DRAFT", "_sample_async", "gpu_model_runner: sample",
                                     "gpu_model_runner: draft"});
}

/// `step[DECODE bs=32]` or `step[EXTEND bs=15 toks=15360]`. How many drafted tokens a `VERIFY`
/// accepted is not said.
inline std::optional<batch_details> batch_by_mode(std::string_view name) {
    if (!name.starts_with("step[") || !contains(name, " bs=") || names_batch_part(name)) {
        return std::nullopt;
    }
    auto const mode = name.substr(0, name.find(' '));
    batch_details batch{.requests = count_after(name, " bs="),
                        .tokens = count_after(name, " toks=")};
    if (mode.ends_with("DECODE")) {
        batch.phase = serving_phase::decode;
        batch.tokens = batch.tokens ? batch.tokens : batch.requests;
    } else if (mode.ends_with("VERIFY")) {
        batch.phase = serving_phase::decode;
    } else if (contains_any_of(mode, {"EXTEND", "PREFILL"})) {
        batch.phase = serving_phase::prefill;
    } else if (mode.ends_with("MIXED")) {
        batch.phase = serving_phase::mixed;
    }
    return batch;
}

/// `[Executor] _forward_step 65: 1 ctx reqs, 888 ctx tokens, 3 gen reqs`. Earlier releases lack the
/// tokens, and the number.
inline std::optional<batch_details> batch_by_executor(std::string_view name) {
    if (!name.starts_with("[Executor] _forward_step")) {
        return std::nullopt;
    }
    auto const prompts = count_before(name, " ctx reqs");
    auto const running = count_before(name, " gen reqs");
    auto const prompt_tokens = prompts == 0 ? prompts : count_before(name, " ctx tokens");
    return batch_of(prompts, running,
                    prompt_tokens && running ? std::optional{*prompt_tokens + *running}
                                             : std::nullopt);
}

/// `execute_context_1(888)_generation_3(3)`: the requests of each phase, and their tokens. A longer
/// form has `(sq888sk...)`.
inline std::optional<batch_details> batch_by_context(std::string_view name) {
    if (!name.starts_with("execute_") || !contains(name, "context_") ||
        !contains(name, "_generation_")) {
        return std::nullopt;
    }
    auto const group_after = [&](std::string_view label) {
        auto const rest = name.substr(name.find(label));
        auto const group = rest.substr(0, rest.find('_', label.size()));
        return std::pair{count_after(group, label),
                         count_after(group, contains(group, "(sq") ? "(sq" : "(")};
    };
    auto const [prompts, prompt_tokens] = group_after("context_");
    auto const [running, new_tokens] = group_after("_generation_");
    return batch_of(prompts, running,
                    prompt_tokens && new_tokens ? std::optional{*prompt_tokens + *new_tokens}
                                                : std::nullopt);
}

/// `execute_new_2_cached_5`. A cached request may be in the midst of its prompt, so the tokens are
/// not known.
inline std::optional<batch_details> batch_by_age(std::string_view name) {
    if (!name.starts_with("execute_new_") || !contains(name, "_cached_")) {
        return std::nullopt;
    }
    return batch_of(count_after(name, "_new_"), count_after(name, "_cached_"), std::nullopt);
}

/// A trace's batches are those of the first spelling that it has. Some builds of SGLang put a range
/// named like vLLM's around their own, which also takes in the wait for the batch before.
inline constexpr std::array batch_spellings{
    batch_by_mode, // SGLang's `build_step_span_name`, and TensorRT-LLM's under PyTorch's profiler.
    batch_by_executor, // TensorRT-LLM's `PyExecutor._forward_step`, as an NVTX range.
    batch_by_context,  // vLLM's `Worker.annotate_profile`.
    batch_by_age,      // The same, in earlier releases.
};

} // namespace runlens::detail

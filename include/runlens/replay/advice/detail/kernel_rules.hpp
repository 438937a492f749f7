#pragma once

// Advice for a device that is busy, but with work that could be quicker.

#include <runlens/replay/advice/detail/evidence.hpp>
#include <runlens/replay/detail/models/kernel_list.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

/// For a rule that knows kernels by their names, and met none of those that it looks for.
inline rule_result none_among_kernels(advice_evidence const& job) {
    if (lacks_device_events(job)) {
        return cannot_tell(replay_wording::no_kernels);
    }
    auto const computing = kernels_where(job, [](kernel_use const& row) {
        return row.category != kernel_category::communication &&
               row.category != kernel_category::memory;
    });
    if (graphs_hide_kernels(job)) {
        return cannot_tell(replay_wording::kernels_in_graphs);
    }
    return 2 * kernels_of(job, kernel_category::other).time_ns > computing.time_ns
               ? cannot_tell(replay_wording::kernels_of_no_kind)
               : rule_result{};
}

inline rule_result advise_mixed_precision(advice_evidence const& job) {
    constexpr double most_in_no_format = 0.1;
    auto const time_in = [&](std::optional<number_format> format) {
        return kernels_where(job,
                             [&](kernel_use const& row) {
                                 return is_matrix_work(row.category) && row.format == format;
                             })
            .time_ns;
    };
    auto const in_fp32 = time_in(number_format::fp32);
    auto const in_tf32 = time_in(number_format::tf32);
    if (in_fp32 + in_tf32 == 0 || job.predates_matrix_units) {
        return time_in(std::nullopt) > most_in_no_format * static_cast<double>(job.step_ns)
                   ? cannot_tell(replay_wording::no_formats)
                   : none_among_kernels(job);
    }
    std::vector chosen{job.peaks.bf16 ? remedies::autocast_bf16 : remedies::autocast_fp16};
    if (job.peaks.tf32 > job.peaks.fp32 && in_fp32 > in_tf32) {
        chosen.push_back(remedies::tf32_products);
    }
    return {suggestion{
        fmt::format("Products, convolutions and attention run in {} for {}, on a device whose "
                    "16-bit matrix units are faster.",
                    in_tf32 > in_fp32 ? "TF32" : "FP32", part_of_step(job, in_fp32 + in_tf32)),
        remedy_for(job, chosen),
        "they keep their share of the roofline, and the model trains as well",
        {{job_change_kind::precision, job.peaks.bf16 ? "bf16" : "fp16"}}}};
}

/// Fewer kernels than this are not worth fusing.
inline constexpr double fewest_unfused_calls = 8;

inline std::string separate_kernels(advice_evidence const& job, kernel_use const& unfused) {
    return fmt::format("{:.0f} separate kernels of about {} each, which take {}.", unfused.calls,
                       format_duration(unfused.time_ns / unfused.calls),
                       part_of_step(job, unfused.time_ns));
}

/// A job whose compiled kernels outweigh the eager ones is compiled already.
inline rule_result advise_fusion(advice_evidence const& job) {
    auto const unfused = kernels_where(job, [](kernel_use const& row) {
        return is_light_work(row.category) && !row.updates_weights && is_eager_kernel(row.name);
    });
    auto const compiled =
        kernels_where(job, [](kernel_use const& row) { return is_compiled_kernel(row.name); });
    if (unfused.calls < fewest_unfused_calls || compiled.time_ns > unfused.time_ns) {
        return none_among_kernels(job);
    }
    return {suggestion{"Light operators launch " + separate_kernels(job, unfused),
                       remedy_for(job, {remedies::compile}),
                       "the model compiles whole, and each run of them costs what its longest does",
                       {{job_change_kind::compile}}}};
}

inline rule_result advise_fused_optimizer(advice_evidence const& job) {
    auto const unfused = kernels_where(job, [](kernel_use const& row) {
        return row.category != kernel_category::memory && row.updates_weights &&
               is_eager_kernel(row.name);
    });
    auto const all = kernels_where(job, [](kernel_use const& row) { return row.updates_weights; });
    if (unfused.calls < fewest_unfused_calls || 2 * unfused.time_ns < all.time_ns) {
        return none_among_kernels(job);
    }
    return {suggestion{"The optimizer launches " + separate_kernels(job, unfused),
                       remedy_for(job, {remedies::fused_optimizer}),
                       "the update passes over its tensors once",
                       {{job_change_kind::optimizer}}}};
}

inline rule_result advise_fused_attention(advice_evidence const& job) {
    auto const between =
        kernels_where(job, [](kernel_use const&) { return true; }).between_products_ns;
    if (between == 0) {
        return none_among_kernels(job);
    }
    return {suggestion{fmt::format("Attention runs as a product, a softmax and a product. The "
                                   "kernels between the products take {}.",
                                   part_of_step(job, between)),
                       remedy_for(job, {remedies::fused_attention}),
                       "those kernels go, and the products take as long as now",
                       {{job_change_kind::attention}}}};
}

/// Only products on the matrix units care, and only those that are far below the roofline are
/// blamed. The sizes of a batched product are lengths of sequences, which nobody can choose.
inline rule_result advise_alignment(advice_evidence const& job) {
    constexpr double low_share = 0.4;
    constexpr double speed_up = 1.5;
    auto const is_product = [](auto const& row) { return row.category == kernel_category::matmul; };
    auto const all = operator_time_where(job, is_product);
    if (kernels_of(job, kernel_category::matmul).calls == 0) {
        return none_among_kernels(job);
    }
    if (operator_time_where(job, [&](auto const& row) {
            return is_product(row) && row.aligned && row.roofline_share;
        }) <= all / 2) {
        return cannot_tell("most products have no shapes, or the device's peaks are unknown");
    }
    operator_efficiency const* worst = nullptr;
    auto const blamed = operator_time_where(job, [&](operator_efficiency const& row) {
        bool const is_blamed = row.aligned == false && !contains(row.name, "bmm") &&
                               row.roofline_share && *row.roofline_share < low_share &&
                               row.saving_ns > row.total_ns / 2 &&
                               row.dtype != number_format::fp32 && row.dtype != number_format::fp64;
        worst = is_blamed && (worst == nullptr || row.total_ns > worst->total_ns) ? &row : worst;
        return is_blamed;
    });
    if (worst == nullptr) {
        return {};
    }
    return {suggestion{
        fmt::format(
            "Products whose rows are no multiple of 8 take {}. The greatest is {} on {}, at {} of "
            "the roofline.",
            part_of_step(job, kernels_of(job, kernel_category::matmul).time_ns * blamed / all),
            worst->name, worst->shapes.value_or(""), format_percent(worst->roofline_share)),
        remedy_for(job, {remedies::pad_sizes}),
        "padded, they become 1.5 times as fast",
        {category_change(kernel_category::matmul, factor_for(blamed / all, speed_up))}}};
}

} // namespace runlens::detail

#pragma once

// Advice for a device that is busy, but with work that could be quicker.

#include <runlens/replay/advice/detail/evidence.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

inline bool has_efficiency(advice_evidence const& job) {
    return job.summary.ranks.front().efficiency.has_value();
}

/// For a rule that knows kernels by their names, and met none of those that it looks for.
inline rule_result none_among_kernels(advice_evidence const& job) {
    auto const computing = kernels_where(job, [](kernel_use const& row) {
        return row.category != kernel_category::communication &&
               row.category != kernel_category::memory;
    });
    if (graphs_hide_kernels(job)) {
        return cannot_tell(needs_graph_nodes);
    }
    return 2 * kernels_of(job, kernel_category::other).time_ns > computing.time_ns
               ? cannot_tell("most of the computation is in kernels of no known kind")
               : rule_result{};
}

/// Whether 16-bit products are much quicker than 32-bit ones. NVIDIA's are from capability 7, and
/// AMD's data-centre GPUs give theirs as 9.
inline std::optional<bool> has_matrix_units(rank_summary const& rank) {
    constexpr int first_capability = 7;
    auto const peaks = rank.utilization.value_or(step_utilization{}).peaks;
    if (peaks.fp32 && peaks.fp16) {
        return *peaks.fp16 > *peaks.fp32;
    }
    if (rank.hardware.empty() || !rank.hardware.front().compute_capability) {
        return std::nullopt;
    }
    return rank.hardware.front().compute_capability->front() >= first_capability;
}

/// How much of a category's critical work is in `format`, given the `share` of all its work that
/// is. Kernels whose names give no format divide what the others leave of that share.
inline double critical_share_in(advice_evidence const& job, kernel_category category,
                                number_format format, double share) {
    auto const time_in = [&](std::optional<number_format> named) {
        return kernels_where(job,
                             [&](kernel_use const& row) {
                                 return row.category == category &&
                                        format_in_kernel_name(row.name) == named;
                             })
            .time_ns;
    };
    auto const time = share * kernels_of(job, category).time_ns;
    auto const named_time = time_in(format);
    // The operators know better than a name, which may give only the format of the sums.
    auto const of_named = std::min(time / std::max(named_time, 1.0), 1.0);
    auto const of_unnamed =
        std::clamp((time - named_time) / std::max(time_in(std::nullopt), 1.0), 0.0, 1.0);
    return critical_share(job, category, [&](kernel_use const& row) {
        auto const named = format_in_kernel_name(row.name);
        if (!named) {
            return of_unnamed;
        }
        return named == format ? of_named : 0;
    });
}

inline rule_result advise_mixed_precision(advice_evidence const& job) {
    constexpr double from_fp32 = 3;
    constexpr double from_tf32 = 1.6;
    if (lacks_device_events(job) || !has_efficiency(job)) {
        return cannot_tell(lacks_device_events(job) ? needs_device_events
                                                    : "efficiency was not measured");
    }
    suggestion found;
    double in_fp32 = 0;
    double in_tf32 = 0;
    double in_no_format = 0;
    for (auto const category :
         {kernel_category::matmul, kernel_category::convolution, kernel_category::attention}) {
        auto const all =
            operator_time_where(job, [&](auto const& row) { return row.category == category; });
        auto const share_in = [&](std::optional<number_format> format) {
            return operator_time_where(job,
                                       [&](auto const& row) {
                                           return row.category == category && row.dtype == format;
                                       }) /
                   std::max(all, 1.0);
        };
        auto const fp32 = share_in(number_format::fp32);
        auto const tf32 = share_in(number_format::tf32);
        auto const time = kernels_of(job, category).time_ns;
        in_fp32 += fp32 * time;
        in_tf32 += tf32 * time;
        in_no_format += share_in(std::nullopt) * time;
        if (fp32 + tf32 > 0) {
            auto const saved =
                critical_share_in(job, category, number_format::fp32, fp32) * (1 - 1 / from_fp32) +
                critical_share_in(job, category, number_format::tf32, tf32) * (1 - 1 / from_tf32);
            found.changes.push_back(category_change(category, factor_for(saved, HUGE_VAL)));
        }
    }
    auto const& rank = job.summary.ranks.front();
    if (found.changes.empty() || has_matrix_units(rank) == false) {
        constexpr double most_in_no_format = 0.1;
        return in_no_format > most_in_no_format * static_cast<double>(job.step_ns)
                   ? cannot_tell("neither shapes nor kernels' names give the products' formats")
                   : none_among_kernels(job);
    }
    if (!has_matrix_units(rank)) {
        return cannot_tell("the device's model is unknown; give --device-model");
    }
    auto const peaks = rank.utilization.value_or(step_utilization{}).peaks;
    found.text =
        fmt::format("Products, convolutions and attention run in {} for {}, on a device whose "
                    "16-bit matrix units are faster.",
                    in_tf32 > in_fp32 ? "TF32" : "FP32", part_of_step(job, in_fp32 + in_tf32));
    std::vector chosen{peaks.bf16 ? remedies::autocast_bf16 : remedies::autocast_fp16};
    if (peaks.tf32 && in_fp32 > in_tf32) {
        chosen.push_back(remedies::tf32_products);
    }
    found.remedy = remedy_for(job, chosen);
    found.assumption = "FP32 kernels become 3 times as fast and TF32 ones 1.6 times, casts are "
                       "free, and the model trains as well";
    return {found};
}

/// Kernels that a compiler or a library has fused already are left out.
inline rule_result advise_fusion(advice_evidence const& job) {
    constexpr double speed_up = 2;
    constexpr double fewest_calls = 8;
    if (lacks_device_events(job)) {
        return cannot_tell(needs_device_events);
    }
    auto const is_unfused = [](kernel_use const& row) {
        return contains(row.name, "at::native") && !contains(row.name, "Fused");
    };
    auto const unfused_in = [&](kernel_category category) {
        return kernels_where(job, [&](kernel_use const& row) {
            return row.category == category && is_unfused(row);
        });
    };
    auto const all_unfused = unfused_in(kernel_category::elementwise).time_ns +
                             unfused_in(kernel_category::optimizer).time_ns;
    suggestion found{.assumption = "fusing halves their time"};
    std::vector<remedy> chosen;
    auto const add = [&](kernel_category category, char const* what, remedy const& fix) {
        auto const unfused = unfused_in(category);
        // A small part is not worth a remedy of its own beside a greater one.
        constexpr double least_part = 0.1;
        if (unfused.calls < fewest_calls || unfused.time_ns < least_part * all_unfused) {
            return;
        }
        found.text += fmt::format("{}{} {:.0f} separate kernels of about {} each, {}.",
                                  found.text.empty() ? "" : " ", what, unfused.calls,
                                  format_duration(unfused.time_ns / unfused.calls),
                                  part_of_step(job, unfused.time_ns));
        chosen.push_back(fix);
        found.changes.push_back(category_change(
            category, factor_for(critical_share(job, category, is_unfused), speed_up)));
    };
    add(kernel_category::elementwise, "Elementwise operators launch", remedies::compile);
    add(kernel_category::optimizer, "The optimizer launches", remedies::fused_optimizer);
    found.remedy = remedy_for(job, chosen);
    constexpr double least_share = 0.02;
    auto const none = none_among_kernels(job);
    bool const may_miss_most =
        none.cannot_tell && all_unfused < least_share * static_cast<double>(job.step_ns);
    return found.changes.empty() || may_miss_most ? none : rule_result{found};
}

inline rule_result advise_fused_attention(advice_evidence const& job) {
    constexpr double speed_up = 10;
    if (lacks_device_events(job)) {
        return cannot_tell(needs_device_events);
    }
    suggestion found{.remedy = remedy_for(job, {remedies::fused_attention}),
                     .assumption =
                         "nine tenths of that time goes, and the products take as long as now"};
    double between = 0;
    for (auto const category : {kernel_category::normalization, kernel_category::elementwise,
                                kernel_category::reduction}) {
        if (auto const all = kernels_of(job, category); all.between_products_ns > 0) {
            between += all.between_products_ns;
            auto const share = critical_share(job, category, [](kernel_use const& row) {
                return row.between_products_ns / std::max(row.time_ns, 1.0);
            });
            found.changes.push_back(category_change(category, factor_for(share, speed_up)));
        }
    }
    found.text = fmt::format("Attention runs as a product, a softmax and a product. The kernels "
                             "between the products take {}.",
                             part_of_step(job, between));
    return found.changes.empty() ? none_among_kernels(job) : rule_result{found};
}

/// Only products on the matrix units care, and only those that are far below the roofline are
/// blamed.
inline rule_result advise_alignment(advice_evidence const& job) {
    constexpr double low_share = 0.4;
    constexpr double speed_up = 1.5;
    auto const is_product = [](auto const& row) { return row.category == kernel_category::matmul; };
    auto const all = operator_time_where(job, is_product);
    if (kernels_of(job, kernel_category::matmul).calls == 0) {
        return lacks_device_events(job) ? cannot_tell(needs_device_events)
                                        : none_among_kernels(job);
    }
    if (operator_time_where(job, [&](auto const& row) {
            return is_product(row) && row.aligned && row.roofline_share;
        }) <= all / 2) {
        return cannot_tell("most products have no shapes, or the device's peaks are unknown");
    }
    operator_efficiency const* worst = nullptr;
    auto const blamed = operator_time_where(job, [&](operator_efficiency const& row) {
        bool const is_blamed = row.aligned == false && row.roofline_share &&
                               *row.roofline_share < low_share &&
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

#pragma once

// What becomes of a rank's kernels in another number format, with another batch or on another
// device. Each keeps the share of its roofline that it reached.

#include <runlens/analysis/detail/coefficients.hpp>
#include <runlens/analysis/detail/peaks_in_use.hpp>
#include <runlens/replay/detail/models/fusion_models.hpp>
#include <runlens/replay/detail/models/kernel_list.hpp>
#include <runlens/trace/detail/kernel_traits.hpp>

#include <optional>

namespace runlens::detail {

/// A device that lacks the format computes in its nearest. Fused attention in FP32 runs on the
/// matrix units, as three products in TF32.
inline std::optional<double> peak_in_effect(device_peaks const& peaks, number_format format,
                                            kernel_category category) {
    constexpr double products_for_fp32 = 3;
    auto const peak = peak_for(peaks, format);
    if (format == number_format::fp32 && category == kernel_category::attention && peaks.tf32) {
        return std::max(peak.value_or(0), *peaks.tf32 / products_for_fp32);
    }
    if (peak || format == number_format::fp64) {
        return peak;
    }
    return bytes_of_format(format) == 4 ? peaks.fp32 : peaks.fp16;
}

/// The least nanoseconds for a thousand of the kernel's operations and the memory that they need.
inline std::optional<double> roofline_time(modelled_kernel const& kernel, number_format format,
                                           device_peaks const& peaks) {
    constexpr double operations = 1000;
    auto const peak = peak_in_effect(peaks, format, kernel.label->category);
    if (!peak || !peaks.bandwidth) {
        return std::nullopt;
    }
    auto const intensity = kernel.label->intensity > 0
                               ? static_cast<double>(kernel.label->intensity)
                               : coefficients::usual_intensity;
    auto const bytes = operations / intensity * static_cast<double>(bytes_of_format(format));
    return 1 / *peak + bytes / *peaks.bandwidth;
}

inline void move_roofline(modelled_kernel& kernel, device_peaks const& from, number_format format,
                          device_peaks const& to) {
    auto const before = roofline_time(kernel, kernel.format.value_or(format), from);
    auto const after = roofline_time(kernel, format, to);
    if (before && after) {
        scale_work(kernel, *after / *before);
    }
    kernel.format = format;
}

inline bool is_32_bit(std::optional<number_format> format) {
    return format == number_format::fp32 || format == number_format::tf32;
}

inline void allow_tf32(kernel_list& kernels, device_peaks const& peaks) {
    for (auto& kernel : kernels) {
        if (kernel.format == number_format::fp32 &&
            kernel.label->category != kernel_category::attention) {
            move_roofline(kernel, peaks, number_format::tf32, peaks);
        }
    }
}

/// Products give 16-bit tensors, and light kernels keep them so, until one that autocast runs in
/// FP32. The next product must cast that tensor back. A compiler fuses the casts away.
inline void autocast(kernel_list& kernels, number_format format, device_peaks const& peaks) {
    constexpr double half_the_bytes = 0.5;
    constexpr double bytes_of_a_cast = 0.75; // Of a kernel that reads and writes in FP32.
    auto is_batch_norm = by_name(is_batch_norm_kernel);
    auto is_compiled = by_name(is_compiled_kernel);
    auto is_sensitive = by_name([](std::string_view name) {
        return is_exponential_kernel(name) || is_power_kernel(name) || is_loss_kernel(name);
    });
    bool is_narrow = false;
    bool fuses_casts = false;
    double wide_input_time = 0;
    for (auto& kernel : kernels) {
        auto const category = kernel.label->category;
        if (!computes(kernel) || kernel.label->updates_weights) {
            continue;
        }
        if (is_matrix_work(category)) {
            is_narrow = is_32_bit(kernel.format);
            if (is_narrow) {
                move_roofline(kernel, peaks, format, peaks);
            }
            if (is_narrow && !fuses_casts) {
                kernel.launches += coefficients::casts_per_product;
                kernel.time += coefficients::casts_per_product * coefficients::shortest_kernel +
                               bytes_of_a_cast * wide_input_time;
            }
            wide_input_time = 0;
        } else if (is_light_work(category)) {
            fuses_casts = kernel.is_fused || is_compiled(kernel);
            bool const widens = category == kernel_category::normalization ? !is_batch_norm(kernel)
                                                                           : is_sensitive(kernel);
            is_narrow = is_narrow && (fuses_casts || !widens);
            scale_work(kernel, is_narrow ? half_the_bytes : 1);
            wide_input_time = is_narrow ? 0 : kernel.time;
        }
    }
}

/// The weights are no more for a larger batch, so their update takes as long as before.
inline void scale_batch(kernel_list& kernels, double factor) {
    for (auto& kernel : kernels) {
        scale_work(kernel, kernel.label->updates_weights ? 1 : factor);
    }
}

/// Both devices must have a bandwidth. Copies stay, as most go through the link to the host.
inline void move_to_device(kernel_list& kernels, device_peaks const& from, device_peaks const& to) {
    for (auto& kernel : kernels) {
        if (kernel.format) {
            move_roofline(kernel, from, *kernel.format, to);
        } else if (computes(kernel)) {
            scale_work(kernel, from.bandwidth.value_or(1) / to.bandwidth.value_or(1));
        }
    }
}

} // namespace runlens::detail

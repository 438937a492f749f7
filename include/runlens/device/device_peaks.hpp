#pragma once

/// @file
/// What a device can do at best, by its vendor's figures.

#include <runlens/device/device_info.hpp>

#include <array>
#include <optional>
#include <string>

namespace runlens {

/// Dense matrix operations in 10^12 a second, and memory bandwidth in 10^9 bytes a second. A format
/// that the device has no figure for is unknown.
struct device_peaks {
    std::optional<double> fp64{}; ///< On matrix cores, where those have the format.
    std::optional<double> fp32{}; ///< Without TF32's rounding.
    std::optional<double> tf32{}; ///< For `fp32` products that may use TF32.
    std::optional<double> fp16{}; ///< Without sparsity, as all of these peaks are.
    std::optional<double> bf16{}; ///< Also a profile's one peak of no stated format.
    std::optional<double> fp8{};  ///< Older devices lack it.
    std::optional<double> int8{}; ///< For integer operations.
    /// The bandwidth of the device's own memory, in 10^9 bytes a second.
    std::optional<double> bandwidth{};
    std::string source{}; ///< The vendor's document; empty if nothing is known.
};

namespace detail {

inline constexpr std::array peak_fields{
    &device_peaks::fp64, &device_peaks::fp32, &device_peaks::tf32, &device_peaks::fp16,
    &device_peaks::bf16, &device_peaks::fp8,  &device_peaks::int8, &device_peaks::bandwidth};

/// Those of a listed model with the same compute capability. They tell how the device's formats
/// compare, but not how fast it is.
device_peaks peaks_of_architecture(device_info const& device);

/// Whether 16-bit products are known to be no quicker than 32-bit ones.
bool predates_matrix_units(device_info const& device);

} // namespace detail

/// Nothing is known of a model that the table lacks, of a variant of one, of a MIG slice, or of a
/// device whose count of multiprocessors is not its model's.
device_peaks peaks_of(device_info const& device);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/device/device_peaks.ipp>
#endif

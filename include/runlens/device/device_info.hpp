#pragma once

/// @file
/// What is known of a machine's GPUs. It needs no CUDA Toolkit; device/cuda.hpp fills it in.

#include <runlens/core/detail/build_mode.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens {

/// One GPU. What the source does not report is unknown.
struct device_info {
    std::int64_t id = 0;               ///< As the process sees it, after CUDA_VISIBLE_DEVICES.
    std::optional<std::string> name{}; ///< The model, such as `NVIDIA H100 80GB HBM3`.
    std::optional<std::array<int, 2>> compute_capability{}; ///< Major and minor.
    std::optional<std::int64_t> memory_bytes{};             ///< The total, and not what is free.
    /// The number of NVIDIA's SMs, or of AMD's compute units.
    std::optional<std::int64_t> multiprocessors{};
    /// The CUDA runtime reports it, and a trace does not.
    std::optional<std::int64_t> l2_cache_bytes{};
    /// The peak rate of the cores, and not the current one.
    std::optional<std::int64_t> clock_khz{};
    std::optional<std::int64_t> memory_clock_khz{}; ///< The peak rate of the memory.
    /// With the memory's clock, this width gives its bandwidth.
    std::optional<std::int64_t> memory_bus_bits{};
    std::optional<std::string> uuid{};        ///< `GPU-` or `MIG-`, and 32 hex digits.
    std::optional<std::string> pci_address{}; ///< `0000:3b:00.0`

    /// Every field must match, so two cards of one model differ.
    friend bool operator==(device_info const&, device_info const&) = default;
};

/// Whether GPUs were found, and if not, why.
enum class gpu_status {
    available,      ///< At least one device is visible.
    no_driver,      ///< No NVIDIA driver is installed.
    no_device,      ///< The runtime works, and sees no device.
    driver_too_old, ///< The driver does not support the program's CUDA runtime.
    failed          ///< The runtime gave some other error, which the reason quotes.
};

/// What `query_gpus` found on this machine.
struct gpu_inventory {
    gpu_status status = gpu_status::no_driver; ///< Unless it is `available`, there are no devices.
    std::string reason{};                      ///< Why there are no devices; empty if there are.
    std::vector<device_info> devices{};        ///< The visible GPUs, by id.
    std::optional<std::string> driver_version{}; ///< The newest CUDA that the driver supports.
    /// The program uses this version of CUDA, such as `12.4`.
    std::optional<std::string> runtime_version{};
    std::vector<std::string> arch_list{}; ///< What the caller was compiled for, such as `sm_90a`.
};

/// Reads a list such as `sm_80,sm_90a,compute_90`, or nvcc's `__CUDA_ARCH_LIST__`: `800,900`. That
/// macro names only virtual architectures, and each is taken to be built for its own `sm_`.
std::vector<std::string> parse_architectures(std::string_view list);

/// nvcc's flags for building those architectures.
std::string gencode_flags(std::vector<std::string> const& arch_list);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/device/device_info.ipp>
#endif

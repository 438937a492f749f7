#pragma once

// Asks the CUDA runtime about one device, or why there is none.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/device/device_info.hpp>

#include <cuda_runtime_api.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace runlens::detail {

/// 12040 gives `12.4`. The driver's version is 0 where there is none.
inline std::optional<std::string> cuda_version(cudaError_t (*query)(int*)) {
    int number = 0;
    if (query(&number) != cudaSuccess || number == 0) {
        return std::nullopt;
    }
    return std::to_string(number / 1000) + '.' + std::to_string(number % 1000 / 10);
}

inline std::optional<std::int64_t> cuda_attribute(cudaDeviceAttr attribute, int device) {
    int value = 0;
    if (cudaDeviceGetAttribute(&value, attribute, device) != cudaSuccess) {
        return std::nullopt;
    }
    return value;
}

/// The runtime tells a MIG instance from a whole GPU only by a name such as `A100 MIG 1g.5gb`.
inline std::string uuid_text(cudaUUID_t const& uuid, std::string_view device_name) {
    std::string text = contains(device_name, " MIG ") ? "MIG" : "GPU";
    std::size_t next = 0;
    for (int const group_bytes : {4, 2, 2, 2, 6}) {
        text += '-';
        for (int i = 0; i < group_bytes; ++i) {
            text += to_hex(static_cast<unsigned char>(uuid.bytes[next++]), 2);
        }
    }
    return text;
}

inline std::string pci_address(cudaDeviceProp const& properties) {
    std::array<char, 32> text{};
    static_cast<void>(std::snprintf(
        text.data(), text.size(), "%04x:%02x:%02x.0", static_cast<unsigned>(properties.pciDomainID),
        static_cast<unsigned>(properties.pciBusID), static_cast<unsigned>(properties.pciDeviceID)));
    return text.data();
}

/// CUDA 13 took the clocks out of `cudaDeviceProp`, so they are asked for as attributes.
inline device_info describe_cuda_device(int id, cudaDeviceProp const& properties) {
    std::string const name{properties.name, ::strnlen(properties.name, sizeof properties.name)};
    return {.id = id,
            .name = name,
            .compute_capability = std::array{properties.major, properties.minor},
            .memory_bytes = static_cast<std::int64_t>(properties.totalGlobalMem),
            .multiprocessors = properties.multiProcessorCount,
            .l2_cache_bytes = properties.l2CacheSize,
            .clock_khz = cuda_attribute(cudaDevAttrClockRate, id),
            .memory_clock_khz = cuda_attribute(cudaDevAttrMemoryClockRate, id),
            .memory_bus_bits = properties.memoryBusWidth,
            .uuid = uuid_text(properties.uuid, name),
            .pci_address = pci_address(properties)};
}

/// The runtime gives one code for no driver and for an old one; the driver's version tells which.
inline void explain_no_gpus(gpu_inventory& found, cudaError_t status) {
    found.devices.clear();
    if (status == cudaSuccess || status == cudaErrorNoDevice) {
        found.status = gpu_status::no_device;
        found.reason = "no CUDA device is visible";
    } else if (!found.driver_version) {
        found.status = gpu_status::no_driver;
        found.reason = "no NVIDIA driver is installed";
    } else if (status == cudaErrorInsufficientDriver) {
        found.status = gpu_status::driver_too_old;
        found.reason = "the NVIDIA driver is too old: it supports CUDA " + *found.driver_version +
                       ", and this program uses " + found.runtime_version.value_or("a newer one");
    } else {
        found.status = gpu_status::failed;
        found.reason = std::string{"CUDA failed: "} + cudaGetErrorString(status);
    }
}

} // namespace runlens::detail

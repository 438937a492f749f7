#pragma once

/// @file
/// Asks the CUDA runtime (12 or 13) what GPUs there are. The only header that needs the Toolkit. It
/// creates no context and leaves the current device alone.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/device/detail/cuda_queries.hpp>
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

namespace runlens {

/// The visible GPUs; or none, with the reason. `architectures` is as for `parse_architectures`.
inline gpu_inventory query_gpus(std::string_view architectures) {
    gpu_inventory found{.status = gpu_status::available,
                        .driver_version = detail::cuda_version(cudaDriverGetVersion),
                        .runtime_version = detail::cuda_version(cudaRuntimeGetVersion),
                        .arch_list = parse_architectures(architectures)};
    int count = 0;
    auto status = cudaGetDeviceCount(&count);
    for (int id = 0; status == cudaSuccess && id < count; ++id) {
        cudaDeviceProp properties{};
        status = cudaGetDeviceProperties(&properties, id);
        found.devices.push_back(detail::describe_cuda_device(id, properties));
    }
    if (status != cudaSuccess || count == 0) {
        detail::explain_no_gpus(found, status);
    }
    return found;
}

#define RUNLENS_DETAIL_QUOTE_LITERALLY(...) #__VA_ARGS__
#define RUNLENS_DETAIL_QUOTE(...) RUNLENS_DETAIL_QUOTE_LITERALLY(__VA_ARGS__)

/// With the architectures of the calling file: RUNLENS_CUDA_ARCHITECTURES if the build defines it,
/// as a string, else those that nvcc reports. Static, since the answer differs from file to file.
[[maybe_unused]] static inline gpu_inventory query_gpus() {
#if defined(RUNLENS_CUDA_ARCHITECTURES)
    return query_gpus(RUNLENS_CUDA_ARCHITECTURES);
#elif defined(__CUDA_ARCH_LIST__)
    return query_gpus(RUNLENS_DETAIL_QUOTE(__CUDA_ARCH_LIST__));
#else
    return query_gpus({});
#endif
}

} // namespace runlens

#pragma once

/// @file
/// Reads the hardware that a trace file describes.

#include <runlens/device/device_info.hpp>
#include <runlens/trace/trace.hpp>

#include <optional>
#include <string_view>
#include <vector>

namespace runlens {

/// The file's `deviceProperties`: every device of the machine, used or not.
std::vector<device_info> listed_devices(trace const& source);

namespace detail {

/// A real number that `deviceProperties` has under `key`; that of the last device which has one.
std::optional<double> listed_device_figure(trace const& source, std::string_view key);

} // namespace detail
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/listed_devices.ipp>
#endif

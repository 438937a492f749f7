#pragma once

/// @file
/// These options choose what an analysis covers and how it classes events.

#include <runlens/device/device_peaks.hpp>
#include <runlens/trace/idle_class.hpp>
#include <runlens/trace/kernel_type.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/time_interval.hpp>

#include <cstdint>
#include <optional>
#include <set>
#include <string>

namespace runlens {

/// Limits an analysis to the device events that pass every test given, and to the idle gap before
/// each of them. Time in which the device ran other events is neither busy nor idle.
struct trace_scope {
    /// Only events launched in the steps with these numbers count; if it is empty, all do.
    std::set<std::int64_t> steps{};
    /// Measured from the trace's first event. Events and gaps that cross its edges count in part.
    std::optional<interval> window{};
    /// The events launched, on any thread, during a host range of this name.
    std::string annotation{};
};

/// These settings hold for every analysis that is given the same `trace_context`.
struct analysis_options {
    kernel_rules rules{}; ///< Further kernels that count as communication.
    /// A queued event that waits less than this is in *kernel wait*; longer is *other*.
    nanoseconds kernel_wait_limit = default_kernel_wait_limit;
    /// Host ranges whose names start with this are steps. By default, see `step_source`.
    std::string step_marker{};
    trace_scope scope{}; ///< By default, the whole trace is analysed.
    /// Whether tables give kernels their short names, in place of their full ones.
    bool short_names = false;
    /// Kernel sequences are sought under host ranges whose names contain this. By default, under
    /// the outermost operators.
    std::string sequence_operator{};
    /// A launch queue this deep is full. NVIDIA's driver blocks the host at about 1,024.
    std::int64_t full_queue_depth = 1000;
    /// The peaks of this model, such as `MI300X`, replace those of the one that the trace names.
    std::string device_model{};
    device_peaks peaks{}; ///< Those that are given replace the model's.
};

} // namespace runlens

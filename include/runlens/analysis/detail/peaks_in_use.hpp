#pragma once

// The peaks to hold a trace's work against.

#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/device/device_peaks.hpp>
#include <runlens/trace/listed_devices.hpp>
#include <runlens/trace/number_format.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>

namespace runlens::detail {

inline std::optional<double> peak_for(device_peaks const& peaks,
                                      std::optional<number_format> format) {
    return format && format != number_format::fp4
               ? peaks.*peak_fields.at(static_cast<std::size_t>(*format))
               : std::nullopt;
}

/// A TPU's profile states one rate, for its matrix units' own format.
inline device_peaks stated_peaks(trace const& source) {
    auto const rate = listed_device_figure(source, "peak_teraflops_per_second");
    auto const bandwidth = listed_device_figure(source, "peak_hbm_bw_gigabytes_per_second");
    return {.bf16 = rate, .bandwidth = bandwidth, .source = rate || bandwidth ? "the profile" : ""};
}

/// The options' model, else the first device with events.
inline device_info device_in_use(interpreted_trace const& facts) {
    auto const listed = listed_devices(facts.source);
    if (!facts.options.device_model.empty() || listed.empty() || facts.events.empty()) {
        return {.name = facts.options.device_model};
    }
    auto const same = std::ranges::find(listed, facts.events.front().device, &device_info::id);
    return same == listed.end() ? listed.front() : *same;
}

/// By the device's model, else as the file states them. The options' own figures replace any.
inline device_peaks peaks_in_use(interpreted_trace const& facts) {
    auto const& options = facts.options;
    auto peaks = peaks_of(device_in_use(facts));
    peaks = peaks.source.empty() ? stated_peaks(facts.source) : peaks;
    bool is_overridden = false;
    for (auto const field : peak_fields) {
        if (options.peaks.*field > 0) {
            peaks.*field = options.peaks.*field;
            is_overridden = true;
        }
    }
    if (is_overridden) {
        peaks.source += peaks.source.empty() ? "as given" : ", and as given";
    }
    return peaks;
}

} // namespace runlens::detail

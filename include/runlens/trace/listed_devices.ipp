#pragma once

#include <runlens/trace/detail/natural_member.hpp>
#include <runlens/trace/listed_devices.hpp>

#include <array>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {

RUNLENS_INLINE std::vector<device_info> listed_devices(trace const& source) {
    using detail::natural_member;
    std::vector<device_info> devices;
    auto const* const listed = source.metadata.if_contains("deviceProperties");
    if (listed == nullptr || !listed->is_array()) {
        return devices;
    }
    for (auto const& entry : listed->get_array()) {
        device_info device{.id = natural_member(entry, "id").value_or(std::ssize(devices)),
                           .memory_bytes = natural_member(entry, "totalGlobalMem"),
                           .multiprocessors = natural_member(entry, "numSms")};
        auto const* const name =
            entry.is_object() ? entry.get_object().if_contains("name") : nullptr;
        if (name != nullptr && name->is_string() && !name->get_string().empty()) {
            device.name = std::string{name->get_string()};
        }
        auto const major = natural_member(entry, "computeMajor");
        auto const minor = natural_member(entry, "computeMinor");
        if (major && minor) {
            device.compute_capability =
                std::array{static_cast<int>(*major), static_cast<int>(*minor)};
        }
        devices.push_back(std::move(device));
    }
    return devices;
}

namespace detail {

RUNLENS_INLINE std::optional<double> listed_device_figure(trace const& source,
                                                          std::string_view key) {
    auto const* const listed = source.metadata.if_contains("deviceProperties");
    std::optional<double> found;
    for (std::size_t i = 0;
         listed != nullptr && listed->is_array() && i < listed->get_array().size(); ++i) {
        auto const* const device = listed->get_array()[i].if_object();
        auto const* const figure = device == nullptr ? nullptr : device->if_contains(key);
        if (figure != nullptr && figure->is_double() && figure->get_double() > 0) {
            found = figure->get_double();
        }
    }
    return found;
}

} // namespace detail
} // namespace runlens

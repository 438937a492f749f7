#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/error.hpp>
#include <runlens/device/device_info.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace runlens {

RUNLENS_INLINE std::vector<std::string> parse_architectures(std::string_view list) {
    std::vector<std::string> names;
    while (!list.empty()) {
        auto const end = std::min(list.find_first_of(",; "), list.size());
        auto const word = list.substr(0, end);
        list.remove_prefix(std::min(end + 1, list.size()));
        // nvcc writes ten times the architecture's number, which has at least two digits.
        constexpr std::int64_t least_listed = 100;
        auto const number = detail::parse_integer(word);
        if (number >= least_listed && *number % 10 == 0) {
            names.push_back("sm_" + std::to_string(*number / 10));
        } else if (detail::starts_with_any_of(word, {"sm_", "compute_"})) {
            names.emplace_back(word);
        } else if (!word.empty()) {
            throw error{error_code::invalid_argument,
                        "'" + std::string{word} +
                            "' is no architecture: expected sm_80, compute_80 or 800"};
        }
    }
    return names;
}

RUNLENS_INLINE std::string gencode_flags(std::vector<std::string> const& arch_list) {
    std::string flags;
    for (auto const& name : arch_list) {
        flags += flags.empty() ? "" : " ";
        flags += "-gencode arch=compute_" + name.substr(name.find('_') + 1) + ",code=" + name;
    }
    return flags;
}

} // namespace runlens

#pragma once

// Paths that differ only in their numbers, such as `version_9` and `version_10`.

#include <runlens/core/detail/ascii.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <tuple>

namespace runlens::detail {

inline std::string without_digits(std::filesystem::path const& path) {
    auto text = path.string();
    std::erase_if(text, is_digit);
    return text;
}

/// TensorBoard's writers name a folder for the time and the host, as in `Jan31_23-00-00_node7`.
/// This puts a number that grows with the time in its place.
inline std::filesystem::path with_dates_as_numbers(std::filesystem::path const& path) {
    constexpr std::string_view months = "JanFebMarAprMayJunJulAugSepOctNovDec";
    constexpr std::size_t month_size = 3;
    constexpr std::size_t time_size = std::string_view{"31_23-00-00"}.size();
    std::filesystem::path plain;
    for (auto const& part : path) {
        auto const& name = part.native();
        auto const month = months.find(name.substr(0, month_size));
        auto const time = name.substr(std::min(month_size, name.size()), time_size);
        bool const is_dated = month != std::string_view::npos && time.size() == time_size &&
                              without_digits(time) == "_--";
        plain /= is_dated ? std::to_string(10 + month / month_size) + time : name;
    }
    return plain;
}

/// Among such paths, the smaller number comes first.
struct natural_order {
    bool operator()(std::filesystem::path const& a, std::filesystem::path const& b) const {
        auto const rank = [](std::filesystem::path const& path) {
            auto const plain = with_dates_as_numbers(path);
            return std::tuple{without_digits(plain), plain.native().size(), plain, path};
        };
        return rank(a) < rank(b);
    }
};

} // namespace runlens::detail

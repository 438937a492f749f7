#pragma once

// Paths that differ only in their numbers, such as `version_9` and `version_10`.

#include <runlens/core/detail/ascii.hpp>

#include <filesystem>
#include <string>
#include <tuple>

namespace runlens::detail {

inline std::string without_digits(std::filesystem::path const& path) {
    auto text = path.string();
    std::erase_if(text, is_digit);
    return text;
}

/// Among such paths, the smaller number comes first.
struct natural_order {
    bool operator()(std::filesystem::path const& a, std::filesystem::path const& b) const {
        return std::tuple{without_digits(a), a.native().size(), a} <
               std::tuple{without_digits(b), b.native().size(), b};
    }
};

} // namespace runlens::detail

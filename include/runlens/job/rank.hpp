#pragma once

// Which rank a trace file belongs to.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/path.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

namespace runlens {

enum class rank_origin { distributed_info, path, order };

namespace detail {

inline std::optional<std::int64_t> rank_in_name(std::string_view any_case) {
    constexpr std::string_view word = "rank";
    auto const name = to_lower(any_case);
    for (auto at = name.find(word); at != std::string::npos; at = name.find(word, at + 1)) {
        auto rest = std::string_view{name}.substr(at + word.size());
        rest.remove_prefix(starts_with_any_of(rest, {"-", "_"}) ? 1 : 0);
        if (auto const rank = parse_integer<std::int32_t>(leading_digits(rest))) {
            return *rank;
        }
    }
    return std::nullopt;
}

} // namespace detail

/// The number after `rank`, `rank-` or `rank_` in the file's name, else in the nearest of its
/// folders that has one.
inline std::optional<std::int64_t> rank_in_path(std::filesystem::path const& file) {
    for (auto path = normalize_path(file).lexically_normal(); path.has_filename();
         path = path.parent_path()) {
        if (auto const rank = detail::rank_in_name(path.filename().string())) {
            return rank;
        }
    }
    return std::nullopt;
}

} // namespace runlens

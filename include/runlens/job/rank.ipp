#pragma once

#include <runlens/core/path.hpp>
#include <runlens/discover/detail/rank_names.hpp>
#include <runlens/job/rank.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>

namespace runlens {

RUNLENS_INLINE std::optional<std::int64_t> rank_in_path(std::filesystem::path const& file) {
    auto const name = file.filename().string();
    if (auto const rank = detail::tensor_rank_in_name(name); rank && !detail::rank_in_name(name)) {
        return rank;
    }
    for (auto path = normalize_path(file).lexically_normal(); path.has_filename();
         path = path.parent_path()) {
        if (auto const rank = detail::rank_in_name(path.filename().string())) {
            return rank;
        }
    }
    return std::nullopt;
}

} // namespace runlens

#pragma once

#include <runlens/config/detail/layout_source.hpp>
#include <runlens/config/read_layout.hpp>
#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/error.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

RUNLENS_INLINE std::optional<layout_dialect>
find_dialect(config const& settings, std::vector<layout_dialect> const& dialects) {
    std::optional<layout_dialect> best;
    std::ptrdiff_t best_count = -1;
    for (auto const& dialect : dialects) {
        auto const count =
            std::count_if(dialect.paths.begin(), dialect.paths.end(), [&](auto const& entry) {
                return detail::stored_path(settings, dialect, entry.first).has_value();
            });
        bool const is_evident = dialect.recognise ? dialect.recognise(settings) : count > 0;
        if (is_evident && count > best_count) {
            best = dialect;
            best_count = count;
        }
    }
    return best;
}

namespace detail {

RUNLENS_INLINE layout_dialect required_dialect(config const& settings,
                                               layout_options const& options) {
    if (auto dialect = find_dialect(settings, options.dialects)) {
        return *dialect;
    }
    std::vector<std::string> names;
    for (auto const& dialect : options.dialects) {
        names.push_back(dialect.name);
    }
    throw error{error_code::wrong_format,
                "no parallel layout found; nothing marks the config as one of " + joined(names) +
                    " (docs/layouts.md lists the marks, and how to add a dialect)",
                {.file = settings.where().file}};
}

} // namespace detail

RUNLENS_INLINE parallel_layout read_layout(config const& settings, layout_options const& options) {
    return detail::layout_in(settings, detail::required_dialect(settings, options),
                             options.world_size);
}

} // namespace runlens

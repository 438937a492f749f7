#pragma once

#include <runlens/config/detail/argument_list.hpp>
#include <runlens/config/detail/read_arguments.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE bool asks_for_help(int argc, char const* const* argv) {
    return std::any_of(argv + std::min(argc, 1), argv + argc, [](std::string_view argument) {
        return argument == "--help" || argument == "-h";
    });
}

inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE given_settings read_arguments(int argc, char const* const* argv,
                                             config const& defaults, load_options const& loading) {
    std::vector<std::string> const arguments(argv + std::min(argc, 1), argv + argc);
    auto const sorted = sort_arguments(arguments, defaults);
    config settings;
    for (auto const& file : sorted.files) {
        settings.merge(load_config(file, loading));
    }
    auto diagnostics = settings.diagnostics();
    for (auto const& assignment : sorted.overrides) {
        settings.apply_override(assignment);
    }
    return {std::move(settings), std::move(diagnostics)};
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens::detail

#pragma once

// Sorts a program's arguments into config files and overrides.

#include <runlens/config/config.hpp>

#include <span>
#include <string>
#include <vector>

namespace runlens::detail {

struct argument_list {
    std::vector<std::string> files{};
    std::vector<std::string> overrides{}; ///< Each is as `config::apply_override` takes it.
};

argument_list sort_arguments(std::span<std::string const> arguments, config const& defaults);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/config/detail/argument_list.ipp>
#endif

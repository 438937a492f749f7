#pragma once

/// @file
/// Tells computation, communication and copies apart by their names.

#include <runlens/core/detail/build_mode.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens {

/// Every device event has exactly one type. Breakdowns are made from these.
enum class kernel_type {
    computation,   ///< Whatever is neither of the others.
    communication, ///< A collective, or another transfer between devices.
    memory         ///< A copy or a set.
};

/// Additions to the built-in rules.
struct kernel_rules {
    /// A kernel whose name contains one of these is communication.
    std::vector<std::string> communication{};
};

namespace detail {

/// Whether a copy is to or from pageable memory; nothing if its name does not tell.
std::optional<bool> is_pageable(std::string_view name);

} // namespace detail

/// The type of a device event, by its name alone. The built-in rules take only names that are
/// certainly communication; docs/definitions.md lists them.
kernel_type classify_kernel(std::string_view name, kernel_rules const& rules = {});

/// What a memory kernel moves: `Memset`; `Memcpy DtoH` and the like; else `Memcpy Unknown`.
std::string copy_kind(std::string_view name);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/kernel_type.ipp>
#endif

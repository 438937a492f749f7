#pragma once

#include <runlens/core/detail/build_mode.hpp>

#include <string_view>

namespace runlens::detail {

/// The first top-level key of every trace that runlens exports.
inline constexpr std::string_view export_mark = "runlens_export";

} // namespace runlens::detail

#pragma once

// What runlens writes into its own files, so that it knows them again.

#include <runlens/core/detail/build_mode.hpp>

#include <string_view>

namespace runlens::detail {

/// The first top-level key of every trace that runlens exports.
inline constexpr std::string_view export_mark = "runlens_export";
/// The `kind` of every saved record.
inline constexpr std::string_view record_mark = "runlens_run_record";

} // namespace runlens::detail

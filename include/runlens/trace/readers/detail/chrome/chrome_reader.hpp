#pragma once

// Chrome's JSON trace format, as PyTorch, JAX, Ascend's profiler and others write it.

#include <runlens/trace/trace_reader.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

namespace runlens::detail {

inline constexpr std::string_view chrome_format = "chrome";

/// The rank of a file whose head has its `distributedInfo`, as Kineto's has.
std::optional<std::int64_t> rank_stated_at_start(trace_file const& file);

trace_reader chrome_reader();

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/readers/detail/chrome/chrome_reader.ipp>
#endif

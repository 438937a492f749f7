#pragma once

// The XPlane profiles of JAX and TensorFlow.

#include <runlens/trace/trace_reader.hpp>

#include <string_view>

namespace runlens::detail {

inline constexpr std::string_view xplane_format = "xplane";

trace_reader xplane_reader();

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/readers/detail/xplane/xplane_reader.ipp>
#endif

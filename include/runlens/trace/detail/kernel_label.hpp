#pragma once

// Short names for tables, which must keep unrelated kernels apart.

#include <runlens/core/detail/build_mode.hpp>

#include <string>
#include <string_view>

namespace runlens::detail {

/// `short_name`, but a generic kernel keeps the argument that tells what it does, as in
/// `at::native::reduce_kernel<MeanOps>`, and a `Cijk_` product ends at its tile size.
std::string short_kernel_name(std::string_view name);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/detail/kernel_label.ipp>
#endif

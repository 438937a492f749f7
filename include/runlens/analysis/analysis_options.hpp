#pragma once

#include <runlens/trace/idle_class.hpp>
#include <runlens/trace/kernel_type.hpp>
#include <runlens/trace/time.hpp>

namespace runlens {

struct analysis_options {
    kernel_rules rules{};
    /// A queued event that waits less than this is in *kernel wait*; longer is *other*.
    nanoseconds kernel_wait_limit = default_kernel_wait_limit;
};

} // namespace runlens

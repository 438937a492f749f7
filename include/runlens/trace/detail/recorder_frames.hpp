#pragma once

#include <runlens/core/detail/ascii.hpp>

#include <string_view>

namespace runlens::detail {

/// For a Python frame or its file. The hook of `runlens record` is no part of the job.
inline bool names_recorder(std::string_view name) {
    return contains_any_of(name, {"runlens_steps.py", "runlens_hook.py", "runlens_memory.py"});
}

} // namespace runlens::detail

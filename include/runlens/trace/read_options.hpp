#pragma once

/// @file
/// These options say what is kept of a trace file.

#include <runlens/core/limits.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace runlens {

/// By default a reader keeps all that the analyses use, and mends what it can.
struct read_options {
    /// Traces recorded `with_stack` are mostly Python frames; leaving them out saves memory.
    bool keep_python_frames = true;
    /// Keeps operators' input shapes, types and modules. Turning off this or the next two saves
    /// time and memory, and `summarize_traces` turns off those that its views do not use.
    bool keep_shapes = true;
    bool keep_links = true;       ///< Flows and sequence numbers, which a call tree needs.
    bool keep_allocations = true; ///< The arguments of `[memory]` events.
    /// Arguments to keep besides those listed in docs/definitions/files.md.
    std::vector<std::string> extra_arguments{};
    /// Ends a kernel that runs long past the next one on its stream where that one starts.
    bool clip_overruns = false;
    /// Makes the first diagnostic an error.
    bool strict = false;
    runlens::limits limits{}; ///< A file that passes one of them is an error.
    /// A large JSON file that is not compressed is read by this many threads. The result does not
    /// depend on it. Functions that take `job_options` set it themselves.
    std::size_t threads = 1;
};

} // namespace runlens

#pragma once

#include <runlens/core/limits.hpp>

#include <string>
#include <vector>

namespace runlens {

struct read_options {
    /// Traces recorded `with_stack` are mostly Python frames; leaving them out saves memory.
    bool keep_python_frames = true;
    // These three save time and memory when off. `summarize_traces` turns off what its views do not
    // use.
    bool keep_shapes = true;      ///< Operators' input shapes, types and modules.
    bool keep_links = true;       ///< Flows and sequence numbers, which a call tree needs.
    bool keep_allocations = true; ///< The arguments of `[memory]` events.
    /// Arguments to keep besides those listed in docs/traces.md.
    std::vector<std::string> extra_arguments{};
    /// Ends a kernel that runs long past the next one on its stream where that one starts.
    bool clip_overruns = false;
    /// Makes the first diagnostic an error.
    bool strict = false;
    runlens::limits limits{};
};

} // namespace runlens

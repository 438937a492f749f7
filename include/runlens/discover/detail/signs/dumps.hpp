#pragma once

// The signs of what PyTorch leaves when a run dies: memory snapshots and flight-recorder dumps.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/discover/detail/signs/clues.hpp>
#include <runlens/format/detail/pickle/opcodes.hpp>

namespace runlens::detail {

inline bool is_pickle(file_clues const& clues) {
    return starts_pickle(clues.file.head);
}

inline bool is_memory_snapshot(file_clues const& clues) {
    return is_pickle(clues) && contains_any_of(clues.file.head, {"segment_type", "device_traces"});
}

} // namespace runlens::detail

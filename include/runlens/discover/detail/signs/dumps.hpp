#pragma once

// The signs of what PyTorch leaves when a run dies: memory snapshots and flight-recorder dumps.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/discover/detail/signs/clues.hpp>
#include <runlens/format/detail/pickle/opcodes.hpp>

namespace runlens::detail {

inline bool is_pickle(file_clues const& clues) {
    return starts_pickle(clues.file.head);
}

/// The file ends before any sign of what it was to hold.
inline bool is_cut_pickle(file_clues const& clues) {
    auto const head = clues.file.head;
    bool const began_as_one =
        is_pickle(clues) ||
        (head.size() == 1 && head[0] == static_cast<char>(pickle_opcode::proto));
    return began_as_one && head.size() < file_head::head_bytes &&
           head.back() != static_cast<char>(pickle_opcode::stop);
}

inline bool is_memory_snapshot(file_clues const& clues) {
    return is_pickle(clues) && contains_any_of(clues.file.head, {"segment_type", "device_traces"});
}

/// A trace has a `pg_config` too, but opens with other keys.
inline bool is_flight_dump(file_clues const& clues) {
    bool const may_be_one =
        is_pickle(clues) ||
        opens_with_key(clues, {"entries", "version", "pg_config", "pg_status", "nccl_version",
                               "nccl_comm_state", "comm_lib_version"});
    return may_be_one && contains_any_of(clues.file.head, {"pg_config", "profiling_name"});
}

} // namespace runlens::detail

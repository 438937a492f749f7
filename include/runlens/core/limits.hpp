#pragma once

/// @file
/// These bounds keep damaged or hostile input from exhausting memory.

#include <runlens/core/error.hpp>

#include <cstddef>

namespace runlens {

/// Bounds on what an input may cost. They sit well above real use, and each can be raised.
struct limits {
    /// Arrays and objects inside one another.
    std::size_t nesting_depth = 256;
    /// One string that is kept, such as a kernel's name.
    std::size_t string_bytes = std::size_t{16} << 20U;
    /// One event, or one other entry of a trace, event or log file; and the text between two.
    std::size_t record_bytes = std::size_t{64} << 20U;
    /// Events and flow points of one trace. Rows are 32-bit, so 2^32 - 1 is the most.
    std::size_t events_per_trace = 1'000'000'000;
    /// The bytes that one byte of a compressed file may become, beyond the first 64 MiB. Traces
    /// pack about 20 to 1, and one pass of gzip cannot pass 1,032.
    std::size_t compression_ratio = 2000;
    /// An XPlane profile, which is read whole.
    std::size_t profile_bytes = std::size_t{2} << 30U;
    /// The text of a config, or of any other document that is read whole.
    std::size_t config_bytes = std::size_t{64} << 20U;
    /// What YAML aliases or `${...}` references may copy: its text, plus 64 for each value.
    std::size_t expansion_bytes = std::size_t{32} << 20U;
    /// The values that one byte of a pickle may stand for through shared references, beyond the
    /// first million. Memory snapshots reach about 3.
    std::size_t pickle_growth = 100;
    /// Traces times steps in a replay. Past it, each trace's first steps are replayed, at least
    /// five.
    std::size_t replayed_steps = 5120;
};

namespace detail {

[[noreturn]] void throw_past_limit(char const* name, std::size_t value, location where);

} // namespace detail
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/core/limits.ipp>
#endif

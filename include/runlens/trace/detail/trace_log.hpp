#pragma once

// Everything that a trace reader can say about a file, gathered into one diagnostic per kind.

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The names are the diagnostics' codes.
enum class trace_fault {
    truncated,
    corrupt_stream,
    trailing_data,
    bare_quote,
    control_character,
    bad_escape,
    bad_value,
    bad_punctuation,
    unreadable_text,
    invalid_utf8,
    bad_metadata,
    bad_event,
    negative_duration,
    zero_timestamp,
    unpaired_event,
    device_assumed,
    kernel_overrun,
    kernel_clipped,
    bad_row,
    log_not_read,
};

class trace_log {
public:
    explicit trace_log(std::string file) : file_{std::move(file)} {}

    /// Sets the byte offset that later notes refer to.
    void move_to(std::optional<std::uint64_t> byte) { byte_ = byte; }

    [[nodiscard, gnu::noinline]] location here() const { return {.file = file_, .byte = byte_}; }

    void note(trace_fault fault);

    /// Takes over what another log said of a later part of the file.
    void append(diagnostic const& later);

    /// In order of first appearance.
    [[nodiscard]] std::vector<diagnostic> const& diagnostics() const { return found_; }

private:
    std::string file_;
    std::optional<std::uint64_t> byte_;
    std::vector<diagnostic> found_;
};

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/detail/trace_log.ipp>
#endif

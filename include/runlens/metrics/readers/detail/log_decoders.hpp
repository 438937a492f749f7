#pragma once

// The parts of reading a log that differ from build to build.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/io/detail/decoder.hpp>
#include <runlens/metrics/readers/detail/database_request.hpp>

namespace runlens::detail {

/// A public function hands these down, so that no other function has two bodies in one program.
struct log_decoders {
    decoder decode = nullptr;
    database_log_reader read_database = nullptr;
};

inline namespace RUNLENS_DETAIL_FEATURES {

log_decoders built_log_decoders();

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/metrics/readers/detail/log_decoders.ipp>
#endif

#pragma once

// Reads each part of a run, holds the parts against each other, and joins them into a record.

#include <runlens/metrics/readers/detail/log_decoders.hpp>
#include <runlens/run/record/detail/run_reading.hpp>
#include <runlens/run/record/record_options.hpp>
#include <runlens/run/record/run_record.hpp>

#include <filesystem>

namespace runlens::detail {

run_record assemble_record(std::filesystem::path const& path, record_options const& options,
                           log_decoders decoders, config_parser parse,
                           timeline_sources* timeline = nullptr);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/run/record/detail/assemble_record.ipp>
#endif

#pragma once

/// @file
/// Saves and loads run records.

#include <runlens/config/config.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/run/record/run_record.hpp>

#include <filesystem>
#include <string>

namespace runlens {

/// JSON with a line for each row of its tables, and a final newline.
std::string record_json(run_record const& record);

/// Writes `record_json(record)` atomically.
void save_record(std::filesystem::path const& path, run_record const& record);

/// A record of an older schema is migrated. One of a newer schema is refused, with the code
/// `unsupported`. Keys that this release does not know are passed over, with a diagnostic.
run_record read_record(config const& stored);

/// Reads a JSON file, with the checks and the migration of `read_record`.
run_record load_record(std::filesystem::path const& path, limits const& bounds = {});

/// Whether `file` is `source`, which the record was read from, or one of the parts that the record
/// lists under it. An output may replace an earlier output, but none of these.
bool is_input_of(run_record const& record, std::filesystem::path const& source,
                 std::filesystem::path const& file);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/run/record_file.ipp>
#endif

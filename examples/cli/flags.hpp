#pragma once

// What commands use to declare their flags.

#include "arguments.hpp"

#include <CLI/CLI.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace cli {

/// CLI11's own range check prints its bounds as doubles.
CLI::Validator whole_number_from(std::int64_t least);

/// An option that takes one value each time, and may be given many times.
CLI::Option* add_repeatable(CLI::App& command, std::string const& name,
                            std::vector<std::string>& values, std::string const& value_name,
                            std::string const& help);

/// `--strict`, `--verbose` and `--limit`.
void add_checks(CLI::App& command, common_arguments& arguments);

/// The checks, and `--format` with each `output_format` up to `last_format`.
void add_common(CLI::App& command, common_arguments& arguments,
                output_format last_format = output_format::csv);

void add_threads(CLI::App& command, std::size_t& threads);

void add_trace_paths(CLI::App& command, std::vector<std::string>& paths);

/// The flags of every command that reads traces: which part of the job, and how it is read.
void add_reading(CLI::App& command, reading_arguments& arguments);

/// For a command whose answer rests on the device's peaks.
void add_peaks(CLI::App& command, reading_arguments& arguments);

void add_config_source(CLI::App& command, config_source& source);

} // namespace cli

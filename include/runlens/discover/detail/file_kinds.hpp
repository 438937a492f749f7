#pragma once

// The table of the kinds of files. A new kind is an enumerator and a row here, its reader, and that
// reader's entry in trace/readers/all_readers.ipp or metrics/readers/detail/source_reader.ipp.

#include <runlens/discover/detail/signs/clues.hpp>
#include <runlens/discover/detail/signs/dumps.hpp>
#include <runlens/discover/detail/signs/logs.hpp>
#include <runlens/discover/detail/signs/others.hpp>
#include <runlens/discover/detail/signs/traces.hpp>

#include <array>
#include <string_view>

namespace runlens::detail {

enum class file_kind {
    unknown,
    own_format, ///< A user's `trace_reader` recognises it.
    record,
    memory_snapshot,
    flight_dump,
    cut_pickle,
    other_pickle,
    event_file,
    wandb_log,
    mlflow_database,
    beside_database,
    mlflow_log,
    mlflow_note,
    profiler_database,
    nsight_report,
    xplane,
    rocprof_json,
    trace_export,
    chrome_trace,
    rocprof_csv,
    rocprof_part,
    description,
    own_output,
    other_events,
    json_lines,
    trainer_state,
    json_log,
    csv_log,
    rank_table,
    config,
    lfs_pointer,
    archive,
    damaged,
    empty,
};

/// What a file gives to a run.
enum class file_content {
    none,
    record,
    description,
    config,
    rank_table,
    log,
    trace,
    snapshot,
    dump
};

struct kind_row {
    file_kind kind = file_kind::unknown;
    file_content content = file_content::none;
    std::string_view called = "no kind of file that runlens knows"; ///< After "it is".
    bool (*sign)(file_clues const&) = nullptr;
    /// The `trace_reader` of that name reads it. A trace with none is read with a file beside it.
    std::string_view reader{};
    /// A file that is named so, and holds nothing known, is a damaged one and no stranger.
    std::string_view usual_suffix{};
};

/// A file is of the first kind whose sign it shows, so sure signs come before likely names.
inline constexpr auto file_kinds = std::to_array<kind_row>({
    {file_kind::record, file_content::record, "a saved record", is_record},
    {file_kind::memory_snapshot, file_content::snapshot, "a memory snapshot", is_memory_snapshot},
    {file_kind::flight_dump, file_content::dump, "a flight-recorder dump", is_flight_dump},
    {file_kind::cut_pickle, file_content::none, "a pickle that is cut short", is_cut_pickle},
    {file_kind::other_pickle, file_content::none, "a pickle of other data", is_pickle},
    {file_kind::event_file, file_content::log, "a TensorBoard event file", is_event_file},
    {file_kind::wandb_log, file_content::log, "a wandb log", is_wandb_log},
    {file_kind::mlflow_database, file_content::log, "MLflow's database", is_mlflow_database},
    {file_kind::beside_database, file_content::none, "a part of the database beside it",
     is_beside_database},
    {file_kind::mlflow_log, file_content::log, "a metric or a parameter of MLflow", is_mlflow_log},
    {file_kind::mlflow_note, file_content::none, "one of MLflow's notes on a run", is_mlflow_note},
    {file_kind::profiler_database, file_content::trace, "a SQLite database", is_database, "sqlite"},
    {file_kind::nsight_report, file_content::trace, "a report of Nsight Systems", is_nsight_report,
     "nsys-rep"},
    {file_kind::xplane, file_content::trace, "an XPlane profile", is_xplane, "xplane",
     ".xplane.pb"},
    {file_kind::rocprof_json, file_content::trace, "rocprofv3's JSON", is_rocprof_json,
     "rocprof-json"},
    {file_kind::trace_export, file_content::trace, "an export of runlens", is_trace_export,
     "chrome"},
    {file_kind::chrome_trace, file_content::trace, "a Chrome trace", is_chrome_trace, "chrome",
     "trace.json"},
    {file_kind::rocprof_csv, file_content::trace, "rocprofv3's table of kernels",
     is_rocprof_kernel_trace, "rocprof-csv", "kernel_trace.csv"},
    {file_kind::rocprof_part, file_content::trace, "a part of rocprofv3's recording",
     is_other_rocprof_part},
    {file_kind::description, file_content::description, "a run description", is_description},
    {file_kind::own_output, file_content::none, "output of runlens", is_own_output},
    {file_kind::other_events, file_content::none, "a list of events that runlens does not read",
     holds_other_events},
    {file_kind::json_lines, file_content::log, "a log in JSON Lines", is_json_lines_log},
    {file_kind::trainer_state, file_content::log, "the state of Hugging Face's Trainer",
     is_trainer_state},
    {file_kind::json_log, file_content::log, "a log in JSON", is_json_log},
    {file_kind::csv_log, file_content::log, "a log in CSV", is_csv_log},
    {file_kind::rank_table, file_content::rank_table, "a rank table", is_rank_table},
    {file_kind::config, file_content::config, "a config", is_config},
    {file_kind::lfs_pointer, file_content::none, "a Git LFS pointer; run `git lfs pull`",
     is_lfs_pointer},
    {file_kind::archive, file_content::none, "a zip, tar, bzip2 or xz archive; unpack it first",
     is_archive},
    {file_kind::damaged, file_content::none, "truncated or corrupt near its start", is_damaged},
    {file_kind::empty, file_content::none, "empty", is_empty_file},
});

} // namespace runlens::detail

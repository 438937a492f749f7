#pragma once

/// @file
/// What each kind of diagnostic means.

#include <runlens/core/detail/build_mode.hpp>

/// The values of `diagnostic::code`, which never change.
namespace runlens::diagnostic_code {

// Trace codes

/// The file ends early, as one still being written does. Its complete events or records are kept,
/// and the offset is where to resume.
inline constexpr char const* truncated = "truncated";
/// The compressed data fails its check. What was read may be wrong.
inline constexpr char const* corrupt_stream = "corrupt_stream";
/// Something follows the trace, such as a second one, and is not read.
inline constexpr char const* trailing_data = "trailing_data";
/// A string has a quotation mark that is not escaped, and is repaired.
inline constexpr char const* bare_quote = "bare_quote";
/// A string has a raw control character, and is repaired.
inline constexpr char const* control_character = "control_character";
/// A string has a backslash that JSON does not allow, and is repaired.
inline constexpr char const* bad_escape = "bad_escape";
/// A value is missing, or is a bare word such as `N/A`. It is kept as text.
inline constexpr char const* bad_value = "bad_value";
/// A comma or bracket is missing or extra, and is repaired.
inline constexpr char const* bad_punctuation = "bad_punctuation";
/// Text beyond repair is skipped, up to the next event.
inline constexpr char const* unreadable_text = "unreadable_text";
/// A name has bad bytes. They are printed as U+FFFD.
inline constexpr char const* invalid_utf8 = "invalid_utf8";
/// A top-level entry could not be parsed.
inline constexpr char const* bad_metadata = "bad_metadata";
/// An event has no usable `ph`, `ts` or `dur`, or a time beyond ±2^62 ns. It is left out.
inline constexpr char const* bad_event = "bad_event";
/// An event ends before it starts, and is left out.
inline constexpr char const* negative_duration = "negative_duration";
/// An event has the time 0, long before all others, and is left out.
inline constexpr char const* zero_timestamp = "zero_timestamp";
/// A record of Nsight or rocprofv3 lacks its times, or is cut short. It is left out.
inline constexpr char const* bad_row = "bad_row";
/// A compressed database has a write-ahead log beside it, which is read only with a plain one.
inline constexpr char const* log_not_read = "log_not_read";
/// A `B` or `E` event has no partner, and is left out.
inline constexpr char const* unpaired_event = "unpaired_event";
/// A device has no number, and is given the lowest free one.
inline constexpr char const* device_assumed = "device_assumed";
/// A kernel outlasts the next on its stream by over 100 ms.
inline constexpr char const* kernel_overrun = "kernel_overrun";
/// Such a kernel was ended where the next one starts.
inline constexpr char const* kernel_clipped = "kernel_clipped";
/// The trace holds no device work, and is not one of timed scopes.
inline constexpr char const* no_device_events = "no_device_events";
/// A chosen rank, step, window, annotation or marker matches nothing.
inline constexpr char const* nothing_selected = "nothing_selected";
/// A flag changes nothing with these files or other flags. It is only printed, and is never an
/// error.
inline constexpr char const* flag_unused = "flag_unused";
/// The trace cannot tell forward from backward for some device events.
inline constexpr char const* phase_unknown = "phase_unknown";
/// A collective call has no match on another rank, and is not judged.
inline constexpr char const* collectives_unmatched = "collectives_unmatched";
/// The traces name no process groups, and their collectives cannot all be of one.
inline constexpr char const* groups_mixed = "groups_mixed";
/// Work waits for itself, through damaged times or wrongly matched collectives. The replay drops
/// one such wait.
inline constexpr char const* replay_cycle = "replay_cycle";
/// A rank has no work, and is left out of the replay.
inline constexpr char const* replay_rank_empty = "replay_rank_empty";
/// A file found in a folder cannot be read, is of no known kind, or is no rank of the job.
inline constexpr char const* file_skipped = "file_skipped";
/// A file or a rank table states no rank, which is then taken from the order, or from the places in
/// the names of an incomplete set.
inline constexpr char const* rank_assumed = "rank_assumed";
/// Several processes launch work in one file, which is read as one rank.
inline constexpr char const* ranks_merged = "ranks_merged";
/// A folder, a log or MLflow's database holds several runs. The last is read, or a metric is from
/// an earlier one.
inline constexpr char const* several_runs = "several_runs";
/// Two files claim one rank. Each keeps its row.
inline constexpr char const* rank_repeated = "rank_repeated";
/// `--ranks` chose a few of many, and the others were not read. `--strict` lets this one pass.
inline constexpr char const* ranks_not_read = "ranks_not_read";
/// A folder, a list of files or a rank table lacks some ranks of the job.
inline constexpr char const* ranks_missing = "ranks_missing";

// Config codes

/// A key is repeated. The last one wins.
inline constexpr char const* duplicate_key = "duplicate_key";
/// A YAML tag is not known. The value is read without it, and keeps it when written as YAML.
inline constexpr char const* unknown_tag = "unknown_tag";
/// A YAML tag names a class or a function. The name is kept as data.
inline constexpr char const* tag_as_data = "tag_as_data";
/// Inside a dumped object, an alias leads back to what holds it. It is read as null.
inline constexpr char const* alias_cycle = "alias_cycle";
/// YAML has a no-break space where a space was meant. It is a part of the key or value.
inline constexpr char const* no_break_space = "no_break_space";
/// JSON has comments or trailing commas, or is written with Python's `Infinity` or `NaN`.
inline constexpr char const* lenient_json = "lenient_json";
/// An integer does not fit 64 bits, and is read as a double. It is written with all its digits.
inline constexpr char const* integer_rounded = "integer_rounded";
/// An override made a new key, which may be a slip.
inline constexpr char const* key_added = "key_added";
/// A `lenient_view` read a missing key as 0.
inline constexpr char const* key_missing = "key_missing";
/// A `${...}` is not closed, or leads nowhere, to `???` or to a resolver, and stays as text.
inline constexpr char const* reference_unresolved = "reference_unresolved";
/// YAML such as `no` or `010`, which PyYAML reads otherwise, is written to JSON or TOML.
inline constexpr char const* ambiguous_scalar = "ambiguous_scalar";
/// The output's format cannot hold a value. Such an output never replaces the input.
inline constexpr char const* value_lost = "value_lost";
/// The syntax cannot take a change, so the text is made anew. It never replaces the input.
inline constexpr char const* comments_lost = "comments_lost";
/// The framework's config has no key for that part of the layout.
inline constexpr char const* layout_not_stored = "layout_not_stored";
/// A change of other degrees changed the global batch.
inline constexpr char const* global_batch_changed = "global_batch_changed";

// Device and description codes

/// Two servers have one `server_id`. They are kept apart.
inline constexpr char const* server_repeated = "server_repeated";
/// A rank table's stated count is not what it lists.
inline constexpr char const* count_mismatch = "count_mismatch";
/// A rank table lists nothing.
inline constexpr char const* no_devices = "no_devices";
/// A `device_ip` is not an IP address. This is checked only on request.
inline constexpr char const* bad_address = "bad_address";
/// A launcher's variable cannot be used.
inline constexpr char const* bad_variable = "bad_variable";
/// The node count is the world size over this node's processes.
inline constexpr char const* node_count_assumed = "node_count_assumed";
/// A node has other GPUs, or another driver, than most.
inline constexpr char const* node_differs = "node_differs";
/// The driver is too old, or CUDA failed.
inline constexpr char const* gpus_unknown = "gpus_unknown";
/// No extension tells the format of the datasets.
inline constexpr char const* data_format_unknown = "data_format_unknown";
/// The datasets' extensions tell different formats.
inline constexpr char const* data_formats_differ = "data_formats_differ";

// Metric codes

/// A record fails its checksum, and is skipped.
inline constexpr char const* bad_checksum = "bad_checksum";
/// A record cannot be decoded, and is skipped.
inline constexpr char const* bad_record = "bad_record";
/// A line of a text log, or a row of a database, cannot be used.
inline constexpr char const* bad_line = "bad_line";
/// A line of a JSON Lines log is no row, or was cut just before a restart. No figure lacks it.
inline constexpr char const* stray_text = "stray_text";
/// Two columns of a CSV log have one name.
inline constexpr char const* column_repeated = "column_repeated";
/// A log ends with a row of nulls, which is not taken for NaN.
inline constexpr char const* closing_row = "closing_row";
/// A log counts its steps anew in each epoch. They are numbered on.
inline constexpr char const* steps_continued = "steps_continued";
/// A log was restarted, and the branch that it abandoned is left out.
inline constexpr char const* steps_replaced = "steps_replaced";
/// A column holds text as well as numbers. Its text is not counted.
inline constexpr char const* mixed_column = "mixed_column";
/// A metric config has no `aggregation_strategy`.
inline constexpr char const* aggregation_assumed = "aggregation_assumed";
/// A series has NaN or infinite points, which no average or median counts.
inline constexpr char const* non_finite_points = "non_finite_points";
/// A metric has no finite value.
inline constexpr char const* metric_left_out = "metric_left_out";
/// Two sources give one metric different values. Both are kept, with the source after an `@`.
inline constexpr char const* name_clash = "name_clash";
/// A config's summary takes in the event files of several folders.
inline constexpr char const* folders_joined = "folders_joined";

// Snapshot and dump codes

/// A snapshot lacks the frees of some blocks, as with `skip_actions`. They count as alive.
inline constexpr char const* snapshot_inconsistent = "snapshot_inconsistent";
/// A rank has several dumps, and the latest is used.
inline constexpr char const* dump_repeated = "dump_repeated";

// Record codes

/// Two parts of a run contradict each other.
inline constexpr char const* parts_disagree = "parts_disagree";
/// A stored record or description has a key that this release does not know.
inline constexpr char const* unknown_key = "unknown_key";
/// The config's parallel layout cannot run.
inline constexpr char const* layout_unknown = "layout_unknown";
/// Several ranks log other values for one metric. The lowest rank's are kept.
inline constexpr char const* rank_logs_left_out = "rank_logs_left_out";
/// Two files could equally be one part. The last by name is used.
inline constexpr char const* part_guessed = "part_guessed";
/// A step is cut short, and is left out of means and gates.
inline constexpr char const* short_last_step = "short_last_step";
/// A run of a history cannot be read.
inline constexpr char const* run_unread = "run_unread";
/// A run of a history hung, ran out of memory, or lost a part of its data.
inline constexpr char const* run_flawed = "run_flawed";
/// `record` could not record something. The command was not touched.
inline constexpr char const* not_recorded = "not_recorded";
/// Both runs of a comparison begin with long steps, which it leaves out.
inline constexpr char const* warm_up_left_out = "warm_up_left_out";

// Logging codes

/// The disk refused a write. Up to 16 MiB for each file waits in memory, and is tried again.
inline constexpr char const* write_failed = "write_failed";
/// More than that was waiting.
inline constexpr char const* records_lost = "records_lost";
/// A thread's queue was full, or the trace reached `most_file_bytes`, 1 GiB by default.
inline constexpr char const* scopes_dropped = "scopes_dropped";

} // namespace runlens::diagnostic_code

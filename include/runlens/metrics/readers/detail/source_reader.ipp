#pragma once

#include <runlens/core/detail/json_head.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/discover/detail/csv_form.hpp>
#include <runlens/discover/detail/file_names.hpp>
#include <runlens/discover/detail/identify.hpp>
#include <runlens/discover/detail/record_framing.hpp>
#include <runlens/io/detail/file_errors.hpp>
#include <runlens/io/detail/natural_order.hpp>
#include <runlens/io/detail/refused_request.hpp>
#include <runlens/metrics/detail/locations.hpp>
#include <runlens/metrics/detail/merge_runs.hpp>
#include <runlens/metrics/readers/detail/csv_log.hpp>
#include <runlens/metrics/readers/detail/database_request.hpp>
#include <runlens/metrics/readers/detail/event_file.hpp>
#include <runlens/metrics/readers/detail/json_document.hpp>
#include <runlens/metrics/readers/detail/json_lines.hpp>
#include <runlens/metrics/readers/detail/mlflow_store.hpp>
#include <runlens/metrics/readers/detail/profile_run.hpp>
#include <runlens/metrics/readers/detail/source_reader.hpp>
#include <runlens/metrics/readers/detail/wandb_log.hpp>
#include <runlens/trace/detail/decoded_traces.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/readers/detail/xplane/xplane_reader.hpp>
#include <runlens/trace/trace.hpp>
#include <runlens/trace/trace_reader.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// A file whose first record is damaged or unfinished is still known by its name.
inline bool could_be_events(std::string_view head, file_kind kind, bool verify_checksums) {
    bool const has_header = head.size() >= record_header_bytes;
    bool const has_likely_length =
        !has_header || head.substr(4, 4) == std::string_view{"\0\0\0\0", 4};
    return starts_event_record(head) || (has_likely_length && (kind == file_kind::event_file ||
                                                               (!verify_checksums && has_header)));
}

/// For a file that looks like no log, the format whose reader can best say what is wrong with it.
inline format_type likeliest_format(std::string_view head, std::string const& file) {
    if (without_leading_space(head).starts_with('{')) {
        return format_type::json_lines;
    }
    auto const form = csv_form_of(head);
    bool const is_table = is_named_as_table(plain_name(file)) || (form && form->has_steps);
    return is_table ? format_type::csv : format_type::json_lines;
}

/// The reader to give the file to.
inline format_type format_of_log(file_head const& file, file_kind kind, bool verify_checksums) {
    switch (kind) {
    case file_kind::wandb_log:
        return format_type::wandb;
    case file_kind::mlflow_log:
    case file_kind::mlflow_database:
    case file_kind::profiler_database: // The database may be MLflow's under another name.
        return format_type::mlflow;
    case file_kind::json_lines:
        return format_type::json_lines;
    case file_kind::trainer_state:
    case file_kind::json_log:
        return format_type::json;
    case file_kind::csv_log:
        return format_type::csv;
    case file_kind::xplane:
        return format_type::profile;
    default:
        return could_be_events(file.head, kind, verify_checksums)
                   ? format_type::tensorboard_summary
                   : likeliest_format(file.head, file.name);
    }
}

/// A profile holds metrics, and a database or a config may be a log under an unusual name.
inline bool may_hold_metrics(file_kind kind) {
    return row_of(kind).content == file_content::log || kind == file_kind::xplane ||
           kind == file_kind::profiler_database || kind == file_kind::config;
}

/// Whether the fault is the server's, and not that of one object.
inline bool is_outage(error const& failure, std::string const& file) {
    bool const is_of_content =
        failure.code() != error_code::io && failure.code() != error_code::invalid_argument;
    return is_remote(file) && !is_of_content &&
           dynamic_cast<refused_request const*>(&failure) == nullptr;
}

RUNLENS_INLINE source_reader::source_reader(metrics_options const& options,
                                            tag_filter const& filter, log_decoders decoders,
                                            std::vector<diagnostic>& diagnostics, tracked runs)
    : options_{&options}, filter_{&filter}, decoders_{decoders}, runs_{runs},
      diagnostics_{&diagnostics}, events_{{options, filter, log_shape::events}}, mlflow_{{options,
                                                                                          filter}} {
}

RUNLENS_INLINE void source_reader::expect(std::vector<std::string> const& files) {
    std::set<log_key> seen;
    for (auto const& file : files) {
        if (!seen.insert(log_key_of(file)).second) {
            numbered_.try_emplace(log_key_of(file));
        }
    }
}

RUNLENS_INLINE void source_reader::read(std::string const& file, file_choice choice,
                                        std::optional<format_type> wanted,
                                        std::optional<file_kind> kind) {
    try {
        read_file(file, choice, wanted, kind);
    } catch (error const& failure) {
        if (choice == file_choice::named || is_outage(failure, file)) {
            throw;
        }
        diagnostics_->push_back(
            {diagnostic_code::file_skipped, failure.what() + std::string{"; skipped"}});
    }
}

RUNLENS_INLINE std::vector<metric_run> source_reader::finish() {
    for (auto& [key, files] : numbered_) {
        join_numbered_files(std::move(files));
    }
    for (auto* const log : {&mlflow_, &events_}) {
        if (!log->files.empty()) {
            parts_.insert(parts_.begin(), log->run.finish(std::move(log->files), *diagnostics_));
        }
    }
    if (!parts_.empty()) {
        auto& merged = *whole_runs_.insert(whole_runs_.begin(), std::move(parts_.front()));
        for (auto part = std::next(parts_.begin()); part != parts_.end(); ++part) {
            merge_run(merged, std::move(*part), *diagnostics_);
        }
    }
    for (auto& run : whole_runs_) {
        keep_admitted(run, *filter_);
    }
    return std::move(whole_runs_);
}

RUNLENS_INLINE void source_reader::read_file(std::string const& file, file_choice choice,
                                             std::optional<format_type> wanted,
                                             std::optional<file_kind> known) {
    constexpr std::size_t window_bytes = std::size_t{256} << 10U;
    auto const name = input_name(file);
    auto const raw = open_location(file, *options_);
    auto const decoded = decoders_.decode(*raw, name, options_->limits);
    read_window input{*decoded, window_bytes};
    auto const start = with_head({name}, input);
    auto const kind = known ? *known : identify(start, input).kind;
    if (choice != file_choice::named && is_part_of_a_run(kind) && !may_hold_metrics(kind)) {
        return;
    }
    auto format = format_of_log(start, kind, options_->verify_checksums);
    if (wanted == format_type::json_lines && format == format_type::json) {
        format = format_type::json_lines;
    }
    if (wanted && format != wanted) {
        throw error{error_code::wrong_format,
                    "its content is not " + std::string{enum_name(*wanted).value_or("")},
                    {.file = name}};
    }
    bool const is_text = format == format_type::json_lines || format == format_type::csv;
    if (row_of(kind).content != file_content::log && is_text && choice == file_choice::plain_logs) {
        if (kind == file_kind::config) {
            return;
        }
        throw error{error_code::wrong_format,
                    kind == file_kind::unknown
                        ? "no metrics: it has no steps, and is not named as a log"
                        : why_not(kind, "a log"),
                    {.file = name}};
    }
    if (glances_ && input.peek(start.head.size() + 1).size() > start.head.size()) {
        has_left_some_ = true;
        if (is_text || format == format_type::tensorboard_summary) {
            memory_source head{start.head};
            read_window beginning{head, start.head.size()};
            read_as(format, beginning, file);
        }
    } else if (kind == file_kind::mlflow_database || kind == file_kind::profiler_database) {
        read_database(input, file);
    } else {
        read_as(format, input, file);
    }
}

RUNLENS_INLINE void source_reader::read_database(read_window& input, std::string const& file) {
    auto const name = input_name(file);
    database_request request{name, file, input, *options_, *filter_, runs_ == tracked::latest_run};
    if (is_remote(file)) {
        request.path.reset();
    }
    std::ranges::move(decoders_.read_database(request, *diagnostics_),
                      std::back_inserter(whole_runs_));
}

RUNLENS_INLINE void source_reader::read_as(format_type format, read_window& input,
                                           std::string const& file) {
    auto const name = input_name(file);
    switch (format) {
    case format_type::tensorboard_summary:
        events_.files.push_back({name, format});
        events_.run.begin_file();
        event_file_reader{name, *options_, events_.run, *diagnostics_}.read(input);
        break;
    case format_type::mlflow:
        mlflow_.files.push_back({name, format});
        read_mlflow_file(input, name, as_mlflow_file(file).value_or(mlflow_file{}),
                         options_->limits, mlflow_.run, *diagnostics_);
        break;
    case format_type::profile:
        read_profile(input, name);
        break;
    case format_type::csv:
    case format_type::json_lines:
        read_rows(format, input, file);
        break;
    case format_type::wandb:
        parts_.push_back(wandb_log_reader{name, *options_, *filter_, *diagnostics_}.read(input));
        break;
    case format_type::json: {
        auto content = read_json_document(input, name, *options_, *filter_, *diagnostics_);
        result_count_ += content.is_result ? 1 : 0;
        parts_.push_back(std::move(content.run));
        break;
    }
    }
}

RUNLENS_INLINE void source_reader::read_rows(format_type format, read_window& input,
                                             std::string const& file) {
    auto const numbered = numbered_.find(log_key_of(file));
    if (numbered == numbered_.end()) {
        read_rows(format, input, input_name(file), *options_, *filter_, parts_, *diagnostics_);
        return;
    }
    auto const whole = with_every_point(*options_);
    std::vector<diagnostic> found;
    read_rows(format, input, input_name(file), whole, {}, numbered->second, found);
    add_all_but_figures(*diagnostics_, found);
}

RUNLENS_INLINE void
source_reader::read_rows(format_type format, read_window& input, std::string const& name,
                         metrics_options const& options, tag_filter const& filter,
                         std::vector<metric_run>& logs, std::vector<diagnostic>& diagnostics) {
    if (format == format_type::csv) {
        logs.push_back(csv_log_reader{name, options, filter, diagnostics}.read(input));
        return;
    }
    auto content = json_lines_reader{name, options, filter, diagnostics}.read(input);
    std::ranges::move(content.runs,
                      std::back_inserter(content.has_run_per_line ? whole_runs_ : logs));
}

RUNLENS_INLINE void source_reader::join_numbered_files(std::vector<metric_run> files) {
    std::ranges::sort(files, natural_order{}, [](metric_run const& file) {
        return std::filesystem::path{file.sources.front().location};
    });
    std::vector<std::vector<metric_run>> logs;
    for (auto& file : files) {
        if (logs.empty() || !resumes(logs.back(), file)) {
            logs.emplace_back();
        }
        logs.back().push_back(std::move(file));
    }
    for (auto& log : logs) {
        parts_.push_back(join_files(std::move(log), *options_, *filter_, *diagnostics_));
    }
}

RUNLENS_INLINE void source_reader::read_profile(read_window& input, std::string const& name) {
    auto const source =
        only_trace(read_decoded_traces(input, {name}, {file_kind::xplane},
                                       {.keep_python_frames = false, .limits = options_->limits},
                                       {xplane_reader()}),
                   name);
    diagnostics_->insert(diagnostics_->end(), source.diagnostics.begin(), source.diagnostics.end());
    parts_.push_back(profile_run(source, *filter_));
}

} // namespace runlens::detail

#pragma once

// The signs of trainers' logs, and of files that look like logs.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/json_head.hpp>
#include <runlens/core/detail/logged_number.hpp>
#include <runlens/discover/detail/counter_names.hpp>
#include <runlens/discover/detail/csv_form.hpp>
#include <runlens/discover/detail/file_names.hpp>
#include <runlens/discover/detail/mlflow_paths.hpp>
#include <runlens/discover/detail/record_framing.hpp>
#include <runlens/discover/detail/signs/clues.hpp>
#include <runlens/discover/detail/signs/traces.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace runlens::detail {

inline bool is_event_file(file_clues const& clues) {
    return starts_event_record(clues.file.head) || contains(clues.name.string(), "tfevents");
}

inline bool is_wandb_log(file_clues const& clues) {
    return clues.file.head.starts_with(wandb_magic);
}

/// A database's tables are listed too far into it to tell it from a profiler's by its head.
inline bool is_mlflow_database(file_clues const& clues) {
    return is_database(clues) && has_word(clues.name, {"mlflow", "mlruns"});
}

/// SQLite's write-ahead log, or its index.
inline bool is_beside_database(file_clues const& clues) {
    auto const& file = clues.file.name;
    std::error_code absent;
    return (file.ends_with("-wal") || file.ends_with("-shm")) &&
           std::filesystem::exists(file.substr(0, file.rfind('-')), absent);
}

/// A parameter is any text. A metric's lines begin with a time and a value.
inline bool is_mlflow_log(file_clues const& clues) {
    auto const place = as_mlflow_file(clues.file.name).value_or(mlflow_file{});
    if (place.part != mlflow_part::metric) {
        return place.part == mlflow_part::parameter && !contains(clues.text, {"\0", 1});
    }
    auto const time = leading_digits(clues.text);
    auto const rest = std::string_view{clues.text}.substr(time.size());
    return rest.starts_with(' ') && plain_number(rest.substr(1, rest.find_first_of(" \n", 1) - 1));
}

inline bool is_mlflow_note(file_clues const& clues) {
    auto const place = as_mlflow_file(clues.file.name);
    return (place && place->part == mlflow_part::other) ||
           (clues.name == "meta.yaml" && contains(clues.text, "experiment_id:"));
}

/// Results start with their schema's number, and BigQuery rows with their job.
inline bool is_own_output(file_clues const& clues) {
    auto const header = std::string_view{clues.text}.substr(0, clues.text.find('\n'));
    bool const is_result =
        opens_with_key(clues, {"schema"}) && contains(clues.text, "\n ") &&
        !leading_digits(trim(std::string_view{clues.text}.substr(clues.text.find(':') + 1)))
             .empty();
    bool const is_page = header.starts_with('<') && contains(clues.text, "<title>runlens</title>");
    return is_result || is_page || opens_with_key(clues, {"job_uuid"}) ||
           (header.starts_with("rank,") && contains(header, "_ns")) ||
           starts_with_any_of(
               header, {"run,name,step,value,wall_time", "run,kind,name,value", "area,name,"});
}

/// Events have steps but no metrics, as in torchtitan's structured log.
inline bool holds_other_events(file_clues const& clues) {
    return has_key(clues.text, {"traceEvents", "log_type_name"}) ||
           (has_key(clues.text, {"ph"}) && has_key(clues.text, {"ts"}));
}

inline bool has_step_key(std::string_view json) {
    for (auto end = json.find("\":", 1); end != std::string_view::npos;
         end = json.find("\":", end + 1)) {
        auto const start = json.rfind('"', end - 1) + 1;
        if (is_step_or_epoch_name(json.substr(start, end - start))) {
            return true;
        }
    }
    return false;
}

/// The document's first key is a column, whose first key is the index 0.
inline bool is_pandas_table(std::string_view text) {
    auto const first_value = text.substr(std::min(text.find(':'), text.size()));
    return first_value.starts_with(R"(:{"0":)") && has_step_key(text);
}

inline bool is_array_of_objects(std::string_view text) {
    return text.starts_with('[') && trim(text.substr(1)).starts_with('{');
}

/// Datasets are JSON Lines too, so a log must have steps, or be named as one. Lines of other text
/// may come first.
inline bool is_json_lines_log(file_clues const& clues) {
    std::string_view const text = clues.text;
    if (is_array_of_objects(text)) {
        return false;
    }
    auto const first_object = text.starts_with('{') ? 0 : text.find("\n{");
    auto const rest = trim(text.substr(std::min(first_object, text.size())));
    auto const line = trim(rest.substr(0, rest.find('\n')));
    if (has_key(line, {"metrics"}) && has_key(line, {"dimensions"})) {
        return true;
    }
    if (is_any_of(clues.extension, {".jsonl", ".ndjson"})) {
        return is_named_as_log(clues.name) || has_step_key(rest);
    }
    if (!line.ends_with('}') || has_key(line, {"log_history"}) || is_pandas_table(line)) {
        return false;
    }
    if (clues.extension == ".json" && line.size() == rest.size()) { // The file may be a config.
        return contains_any_of(clues.file.head, {"\n", "\r"}) &&
               (has_key(line, {"step"}) || (is_named_as_log(clues.name) && has_step_key(line)));
    }
    return has_step_key(rest) || (first_object == 0 && is_named_as_log(clues.name));
}

inline bool is_trainer_state(file_clues const& clues) {
    return clues.text.starts_with('{') &&
           (clues.stem == "trainer_state" || has_key(clues.text, {"log_history"}));
}

inline bool is_json_log(file_clues const& clues) {
    if (is_array_of_objects(clues.text)) {
        return has_step_key(clues.text) ||
               (clues.extension != ".json" && is_named_as_log(clues.name));
    }
    bool const is_named =
        is_any_of(clues.stem, {"training_statistics", "test_statistics", "results", "metrics",
                               "history", "wandb-summary"}) ||
        clues.stem.ends_with("_results");
    return clues.text.starts_with('{') && (is_named || is_pandas_table(clues.text));
}

/// A table is a log under any name if it has steps. Under a log's name, its reader says what it
/// lacks.
inline bool is_csv_log(file_clues const& clues) {
    bool const may_be_table =
        is_named_as_table(clues.name) || is_any_of(clues.extension, {".txt", ".log", ".dat", ""});
    if (!may_be_table || clues.text.starts_with('{') || is_array_of_objects(clues.text)) {
        return false;
    }
    if (is_named_as_table(clues.name) && is_named_as_log(clues.name)) {
        return true;
    }
    auto const form = csv_form_of(clues.text);
    return form && form->has_steps &&
           std::ranges::any_of(form->header.fields, is_step_or_epoch_name);
}

} // namespace runlens::detail

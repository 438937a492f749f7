#pragma once

#include <runlens/core/detail/json_head.hpp>
#include <runlens/core/detail/redaction/secret_names.hpp>
#include <runlens/io/detail/sqlite_magic.hpp>
#include <runlens/metrics/detail/counter_names.hpp>
#include <runlens/metrics/readers/detail/csv_form.hpp>
#include <runlens/metrics/readers/detail/event_file.hpp>
#include <runlens/metrics/readers/detail/log_kind.hpp>
#include <runlens/metrics/readers/detail/mlflow_store.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace runlens::detail {

RUNLENS_INLINE std::filesystem::path plain_name(std::filesystem::path const& file) {
    std::filesystem::path const name = to_lower(file.filename().string());
    auto const plain = is_any_of(name.extension().string(), {".gz", ".zst"}) ? name.stem() : name;
    bool const was_rotated = plain.stem().has_extension() &&
                             plain.extension().string().size() <= 3 &&
                             consists_of(plain.extension().string(), ".0123456789");
    return was_rotated ? plain.stem() : plain;
}

RUNLENS_INLINE bool has_word(std::filesystem::path const& name, word_list wanted) {
    return std::ranges::any_of(words_of_name(name.stem().string()),
                               [&](auto const& word) { return is_any_of(word, wanted); });
}

inline bool is_named_as_log(std::filesystem::path const& name) {
    return has_word(name, {"metric", "metrics", "log", "logs", "result", "results", "events",
                           "progress", "history"});
}

RUNLENS_INLINE bool is_named_as_table(std::filesystem::path const& name) {
    return is_any_of(name.extension().string(), {".csv", ".tsv", ".tab"});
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

/// Its first key is a column, whose first key is the index 0.
inline bool is_pandas_table(std::string_view text) {
    auto const first_value = text.substr(std::min(text.find(':'), text.size()));
    return first_value.starts_with(R"(:{"0":)") && has_step_key(text);
}

/// Results start with their schema, and BigQuery rows with their job.
inline bool is_own_json(std::string_view text) {
    auto const first_key = trim(text.substr(1));
    return (first_key.starts_with("\"schema\":") && contains(text, "\n ")) ||
           first_key.starts_with("\"job_uuid\":");
}

inline bool is_own_table(std::string_view text) {
    auto const header = text.substr(0, text.find('\n'));
    return (header.starts_with("rank,") && contains(header, "_ns")) ||
           starts_with_any_of(
               header, {"run,name,step,value,wall_time", "run,kind,name,value", "area,name,"});
}

/// Datasets are JSON Lines too, so a log must have steps, or be named as one. Lines of other text
/// may come first.
inline bool is_json_lines_log(std::string_view text, bool has_line_break,
                              std::filesystem::path const& name) {
    auto const first_object = text.starts_with('{') ? 0 : text.find("\n{");
    auto const rest = trim(text.substr(std::min(first_object, text.size())));
    auto const line = trim(rest.substr(0, rest.find('\n')));
    if (has_key(line, {"metrics"}) && has_key(line, {"dimensions"})) {
        return true;
    }
    auto const extension = name.extension().string();
    if (is_any_of(extension, {".jsonl", ".ndjson"})) {
        return is_named_as_log(name) || has_step_key(rest);
    }
    if (!line.ends_with('}') || has_key(line, {"log_history"}) || is_pandas_table(line)) {
        return false;
    }
    if (extension == ".json" && line.size() == rest.size()) { // It may be a config.
        return has_line_break &&
               (has_key(line, {"step"}) || (is_named_as_log(name) && has_step_key(line)));
    }
    return has_step_key(rest) || (first_object == 0 && is_named_as_log(name));
}

inline log_kind kind_of_json_document(std::string_view text, std::filesystem::path const& name) {
    auto const stem = name.stem().string();
    if (text.starts_with('[')) {
        bool const has_rows =
            has_step_key(text) || (name.extension() != ".json" && is_named_as_log(name));
        return has_rows ? log_kind::json_document : log_kind::none;
    }
    if (stem == "trainer_state" || has_key(text, {"log_history"})) {
        return log_kind::trainer_state;
    }
    if (is_pandas_table(text)) {
        return log_kind::json_document;
    }
    bool const is_named = is_any_of(stem, {"training_statistics", "test_statistics", "results",
                                           "metrics", "history", "wandb-summary"}) ||
                          stem.ends_with("_results");
    return is_named ? log_kind::json_document : log_kind::none;
}

/// A table is a log under any name if it has steps. Under a log's name, its reader says what it
/// lacks.
inline bool is_csv_log(std::string_view text, std::filesystem::path const& name) {
    if (is_named_as_table(name) && is_named_as_log(name)) {
        return true;
    }
    if (!is_named_as_table(name) &&
        !is_any_of(name.extension().string(), {".txt", ".log", ".dat", ""})) {
        return false;
    }
    auto const form = csv_form_of(text);
    return form && form->has_steps &&
           std::ranges::any_of(form->header.fields, is_step_or_epoch_name);
}

inline bool is_mlflow_log(std::string_view head, std::string const& file) {
    auto const role = as_mlflow_file(file);
    if (!role || role->part == mlflow_part::other) {
        return false;
    }
    return role->part == mlflow_part::metric
               ? mlflow_point(head.substr(0, head.find_first_of("\r\n"))).has_value()
               : !contains(head, {"\0", 1});
}

RUNLENS_INLINE log_kind kind_of_log(std::string_view head, std::string const& file) {
    auto const name = plain_name(file);
    if (starts_event_record(head) || contains(name.string(), "tfevents")) {
        return log_kind::events;
    }
    if (head.starts_with(wandb_magic)) {
        return log_kind::wandb;
    }
    // A database's tables are listed too far into it to tell it from a profiler's by its head.
    if (head.starts_with(sqlite_magic)) {
        return has_word(name, {"mlflow", "mlruns"}) ? log_kind::mlflow_database : log_kind::none;
    }
    if (std::error_code absent; (file.ends_with("-wal") || file.ends_with("-shm")) &&
                                std::filesystem::exists(file.substr(0, file.rfind('-')), absent)) {
        return log_kind::beside_database;
    }
    if (is_mlflow_log(head, file)) {
        return log_kind::mlflow;
    }
    std::string lines{head};
    std::ranges::replace(lines, '\r', '\n');
    auto const text = without_leading_space(lines);
    if ((text.starts_with('{') && is_own_json(text)) || is_own_table(text)) {
        return log_kind::own_output;
    }
    // Traces have steps but no metrics, and so has torchtitan's log of events.
    if (has_key(text, {"traceEvents", "log_type_name"}) ||
        (has_key(text, {"ph"}) && has_key(text, {"ts"}))) {
        return log_kind::none;
    }
    if (text.starts_with('[') && trim(text.substr(1)).starts_with('{')) {
        return kind_of_json_document(text, name);
    }
    if (is_json_lines_log(text, contains(lines, "\n"), name)) {
        return log_kind::json_lines;
    }
    if (text.starts_with('{')) {
        return kind_of_json_document(text, name);
    }
    return is_csv_log(text, name) ? log_kind::csv : log_kind::none;
}

} // namespace runlens::detail

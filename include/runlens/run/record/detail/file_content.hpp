#pragma once

// Tells what a file is, by its first bytes and by the usual names.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/json_head.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/io/detail/decoder.hpp>
#include <runlens/metrics/readers/detail/log_kind.hpp>
#include <runlens/metrics/readers/detail/mlflow_store.hpp>
#include <runlens/run/record/run_record.hpp>
#include <runlens/trace/detail/decoded_traces.hpp>
#include <runlens/trace/readers/all_readers.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

enum class file_content {
    unknown,
    record,
    description,
    config,
    rank_table,
    events,
    metric_log,    ///< Any other log that is one file.
    mlflow_log,    ///< One metric or parameter.
    trainer_state, ///< Hugging Face's, which holds its log.
    trace,
};

struct file_type {
    file_content content = file_content::unknown;
    std::string trace_format{}; ///< The name of a trace's reader.
};

inline file_content content_of_log(log_kind kind) {
    switch (kind) {
    case log_kind::none:
    case log_kind::own_output:
    case log_kind::beside_database:
        return file_content::unknown;
    case log_kind::events:
        return file_content::events;
    case log_kind::mlflow:
        return file_content::mlflow_log;
    case log_kind::trainer_state:
        return file_content::trainer_state;
    default:
        return file_content::metric_log;
    }
}

inline file_content content_of_json(std::string_view head, std::filesystem::path const& name,
                                    log_kind log) {
    auto const stem = name.stem().string();
    if (stem == "description" || has_key(head, {"runlens_version", "ludwig_version"})) {
        return file_content::description;
    }
    if (has_key(head, {"server_list", "group_list", "rank_list"}) ||
        contains_any_of(stem, {"hccl", "rank_table", "ranktable"})) {
        return file_content::rank_table;
    }
    if (log != log_kind::none) {
        return content_of_log(log);
    }
    bool const is_config =
        contains_any_of(stem, {"config", "hparams", "hyperparameters", "params", "args"}) ||
        has_key(head, {"train_batch_size", "train_micro_batch_size_per_gpu", "parallel_config"});
    return is_config && !contains(stem, "tokenizer") ? file_content::config : file_content::unknown;
}

inline file_content content_of_yaml_or_toml(std::filesystem::path const& name) {
    if (name.stem() == "description") {
        return file_content::description;
    }
    bool const is_tooling = starts_with_any_of(
        name.string(), {".", "pyproject", "environment.", "conda", "docker-compose"});
    return is_tooling ? file_content::unknown : file_content::config;
}

/// For a file that is no record, no event file and no trace.
inline file_content content_of_text(std::string_view text, std::filesystem::path const& name,
                                    log_kind log) {
    auto const extension = name.extension().string();
    if (is_any_of(extension, {".yaml", ".yml", ".toml"})) {
        bool const is_mlflows = name == "meta.yaml" && contains(text, "experiment_id:");
        return is_mlflows ? file_content::unknown : content_of_yaml_or_toml(name);
    }
    // The lines of a text log often start with a time in brackets.
    bool const may_be_json =
        text.starts_with('{') || (text.starts_with('[') && extension != ".log");
    return may_be_json ? content_of_json(text, name, log) : content_of_log(log);
}

/// A record names its kind. A program that sorts keys may move that past the head, so a text whose
/// first key is a record's is searched further.
inline bool is_record(read_window& bytes) {
    auto const kind = '"' + std::string{run_record_kind} + '"';
    auto const head = without_leading_space(bytes.peek(trace_file::head_bytes));
    if (!head.starts_with('{')) {
        return false;
    }
    auto const first_key = trim(head.substr(1));
    bool const begins_as_one = std::ranges::any_of(field_names<run_record>, [&](auto key) {
        return first_key.starts_with('"' + std::string{key} + '"');
    });
    while (!contains(bytes.view(), kind)) {
        if (!begins_as_one || bytes.view().size() > limits{}.config_bytes || !bytes.extend()) {
            return false;
        }
    }
    return true;
}

inline file_type type_of_file(trace_file const& file, std::vector<trace_reader> const& readers) {
    auto const name = plain_name(file.name);
    auto const text = without_leading_space(file.head);
    auto const log = kind_of_log(file.head, file.name);
    if (log == log_kind::events || log == log_kind::wandb || log == log_kind::mlflow ||
        log == log_kind::mlflow_database) {
        return {content_of_log(log)};
    }
    if (auto const in_mlflow = as_mlflow_file(file.name);
        in_mlflow && in_mlflow->part == mlflow_part::other) {
        return {};
    }
    if (auto const reader = reader_of(file, readers)) {
        return {file_content::trace, reader->name};
    }
    if (auto const content = content_of_text(text, name, log); content != file_content::unknown) {
        return {content};
    }
    // What is named as a trace is read as one, so that the user learns what is wrong with it.
    for (auto const& reader : readers) {
        if (!reader.usual_suffix.empty() && name.string().ends_with(reader.usual_suffix)) {
            return {file_content::trace, reader.name};
        }
    }
    return {};
}

inline file_type look_into(std::filesystem::path const& path, decoder decode,
                           std::vector<trace_reader> const& readers) {
    auto file = trace_file_at(path);
    file_source bytes{path};
    auto const decoded = decode(bytes, file.name, {});
    read_window window{*decoded, trace_file::head_bytes};
    file.head = window.peek(trace_file::head_bytes).substr(0, trace_file::head_bytes);
    return is_record(window) ? file_type{file_content::record} : type_of_file(file, readers);
}

} // namespace runlens::detail

#pragma once

// Metrics in one JSON document: a list of rows, a column for each metric, or final results.

#include <runlens/core/detail/unicode.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/discover/detail/file_names.hpp>
#include <runlens/format/detail/json/json_value_parser.hpp>
#include <runlens/io/detail/read_all.hpp>
#include <runlens/metrics/detail/fault_counter.hpp>
#include <runlens/metrics/readers/detail/json_row.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

inline boost::json::value parse_document(byte_source& input, std::string const& file,
                                         limits const& bounds) {
    auto const text = read_all(input, "config_bytes", bounds.config_bytes, file);
    boost::system::error_code failure;
    auto document = json_value_parser{bounds}.parse(without_byte_order_mark(text), failure);
    if (failure) {
        throw error{
            error_code::wrong_format, "not valid JSON: " + failure.message(), {.file = file}};
    }
    return document;
}

inline bool is_list_of_numbers(boost::json::value const& value) {
    return value.is_array() && !value.get_array().empty() && value.get_array().front().is_number();
}

/// Each list of numbers is a series, with its positions as steps.
inline void add_listed_series(row_collector& log, boost::json::value const& value,
                              std::string const& name = {}) {
    if (value.is_object()) {
        for (auto const& member : value.get_object()) {
            add_listed_series(log, member.value(), nested_name(name, member.key()));
        }
    } else if (is_list_of_numbers(value)) {
        std::int64_t step = 0;
        for (auto const& item : value.get_array()) {
            log.add_at(step++, json_row(log, item, name));
        }
    }
}

/// Hugging Face's Trainer keeps its rows under `log_history`.
inline boost::json::array* rows_of(boost::json::value& document) {
    auto* const history =
        document.is_object() ? document.get_object().if_contains("log_history") : nullptr;
    return (history != nullptr ? *history : document).if_array();
}

/// pandas writes a table as `{column: {index: value}}` unless it is told otherwise.
inline bool is_table_by_columns(boost::json::object const& document) {
    auto const is_column = [](auto const& member) {
        return member.value().is_object() &&
               std::ranges::all_of(member.value().get_object(), [](auto const& cell) {
                   return parse_integer(cell.key()).has_value();
               });
    };
    return std::ranges::all_of(document, is_column) &&
           std::ranges::any_of(
               document, [](auto const& member) { return is_step_or_epoch_name(member.key()); });
}

inline void add_table_by_columns(row_collector& log, boost::json::object const& document) {
    std::map<std::int64_t, log_row> rows;
    for (auto const& column : document) {
        for (auto const& cell : column.value().get_object()) {
            if (!cell.value().is_null()) { // This stands for a cell that the row lacks.
                add_cells(rows[parse_integer(cell.key()).value_or(0)], log, cell.value(),
                          column.key());
            }
        }
    }
    for (auto& [index, row] : rows) {
        log.add(std::move(row));
    }
}

inline bool has_listed_series(boost::json::object const& document, std::string const& file) {
    auto const name = plain_name(file);
    return name.stem() == "training_statistics" || has_word(name, {"history"}) ||
           std::ranges::all_of(
               document, [](auto const& member) { return is_list_of_numbers(member.value()); });
}

struct json_document_content {
    metric_run run{};
    bool is_result = false; ///< The document has final figures, and no steps.
};

inline json_document_content read_json_document(byte_source& input, std::string const& file,
                                                metrics_options const& options,
                                                tag_filter const& filter,
                                                std::vector<diagnostic>& diagnostics) {
    auto document = parse_document(input, file, options.limits);
    row_collector log{options, filter};
    bool is_result = false;
    if (auto* const rows = rows_of(document)) {
        fault_counter faults{diagnostics};
        for (auto& row : *rows) {
            if (row.is_object()) {
                log.add(json_row(log, row));
            } else {
                faults.note(diagnostic_code::bad_line, {.file = file},
                            "a row is no JSON object; skipped");
            }
            row = nullptr; // The points take the place of the tree.
        }
    } else if (document.is_object() && is_table_by_columns(document.get_object())) {
        add_table_by_columns(log, document.get_object());
    } else if (document.is_object() && has_listed_series(document.get_object(), file)) {
        add_listed_series(log, document);
    } else if (document.is_object()) {
        is_result = true;
        auto const stem = plain_name(file).stem();
        for (auto const& member : document.get_object()) {
            if (stem != "wandb-summary" || !member.key().starts_with('_')) {
                auto const name =
                    nested_name(stem == "test_statistics" ? "test" : "", member.key());
                auto row = json_row(log, member.value(), name);
                if (stem == "wandb-summary") {
                    drop_wandb_media(row, log);
                }
                log.add_at(options.warmup_steps.value_or(0), row);
            }
        }
    }
    return {log.finish({file, format_type::json}, diagnostics), is_result};
}

} // namespace runlens::detail

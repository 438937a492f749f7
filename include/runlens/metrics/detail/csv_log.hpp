#pragma once

// A trainer's CSV log, such as Lightning's metrics.csv: a header, then a row for each step.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/metrics/detail/json_lines.hpp>
#include <runlens/metrics/detail/run_collector.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

inline bool is_named_as_csv(std::filesystem::path const& file) {
    auto const name = to_lower(file.filename().string());
    return name.ends_with(".csv") || name.ends_with(".csv.gz") || name.ends_with(".csv.zst");
}

/// Fields may be quoted, but may not span lines.
inline std::vector<std::string> split_csv_row(std::string_view line, char separator) {
    std::vector<std::string> fields(1);
    bool quoted = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
        if (line[at] == '"' && !(quoted && line.substr(at).starts_with("\"\""))) {
            quoted = !quoted;
        } else if (line[at] == separator && !quoted) {
            fields.emplace_back();
        } else {
            fields.back() += line[at];
            at += line[at] == '"' ? 1U : 0U;
        }
    }
    for (auto& field : fields) {
        field = std::string{trim(field)};
    }
    return fields;
}

/// Spreadsheets that divide fields by `;` write a decimal comma.
inline std::optional<double> csv_number(std::string text, char separator) {
    if (separator == ';') {
        std::replace(text.begin(), text.end(), ',', '.');
    }
    double number = 0;
    auto const [stop, status] = std::from_chars(text.data(), text.data() + text.size(), number);
    return status == std::errc{} && stop == text.data() + text.size() ? std::optional{number}
                                                                      : std::nullopt;
}

struct csv_header {
    char separator;
    std::vector<std::string> names;
    std::size_t step_column;
};

/// Nothing unless a column holds the step, or else the epoch.
inline std::optional<csv_header> read_csv_header(std::string_view line, location const& where) {
    line.remove_prefix(line.starts_with(utf8_byte_order_mark) ? utf8_byte_order_mark.size() : 0);
    if (contains(trim(line), "\r")) {
        throw error{error_code::wrong_format, "its lines end in CR alone; save it with LF or CRLF",
                    where};
    }
    std::vector<std::string_view> keys{step_keys.begin(), step_keys.end()};
    keys.emplace_back("epoch");
    for (char const separator : {',', ';', '\t'}) {
        auto const names = split_csv_row(line, separator);
        for (auto const key : keys) {
            auto const found = std::find_if(names.begin(), names.end(), [&](auto const& name) {
                return to_lower(name) == key;
            });
            if (found != names.end()) {
                return csv_header{separator, names,
                                  static_cast<std::size_t>(found - names.begin())};
            }
        }
    }
    return std::nullopt;
}

inline metric_run read_csv_log(read_window& input, std::string const& file,
                               metrics_options const& options, tag_filter const& filter,
                               std::vector<diagnostic>& diagnostics) {
    location where{.file = file, .line = 0};
    auto const next_row = [&] {
        std::optional<std::string_view> line;
        do {
            line = next_line(input, options.limits, where);
        } while (line && trim(*line).empty());
        return line;
    };
    auto const header = read_csv_header(next_row().value_or(""), where);
    if (!header) {
        throw error{error_code::wrong_format,
                    "no metrics: a CSV log needs a header with a `step` or `epoch` column", where};
    }
    run_collector run{options, filter};
    fault_counter faults{diagnostics};
    bool has_decimal_commas = false;
    bool has_points = false;
    std::vector<char> is_mixed(header->names.size());
    while (auto const line = next_row()) {
        auto const fields = split_csv_row(*line, header->separator);
        auto const number = fields.size() == header->names.size()
                                ? csv_number(fields[header->step_column], header->separator)
                                : std::nullopt;
        if (!number || !(std::abs(*number) < 0x1p63)) {
            faults.note("bad_line", where,
                        "it lacks a step, or has other columns than the header; skipped");
            continue;
        }
        for (std::size_t i = 0; i < fields.size(); ++i) {
            auto& column = run.tag(header->names[i]);
            if (fields[i].empty()) {
                continue;
            }
            if (auto const value = csv_number(fields[i], header->separator)) {
                has_decimal_commas = has_decimal_commas || contains(fields[i], ",");
                has_points = has_points || contains(fields[i], ".");
                run.add_point(column, {static_cast<std::int64_t>(*number), *value});
            } else {
                run.add_dimension(header->names[i], fields[i]);
            }
            if (column.point_count > 0 && column.text && !std::exchange(is_mixed[i], true)) {
                faults.note("bad_line", where,
                            "the column " + header->names[i] +
                                " holds text as well as numbers, such as '" + *column.text +
                                "'; its text is not counted");
            }
        }
    }
    if (has_decimal_commas && has_points) {
        throw error{error_code::wrong_format,
                    "its numbers have both `,` and `.`, so 1.234 is ambiguous; save it without "
                    "thousands separators",
                    {.file = file}};
    }
    faults.note_ending(input.fault(), file);
    return run.finish({{file, format_type::csv}}, diagnostics);
}

} // namespace runlens::detail

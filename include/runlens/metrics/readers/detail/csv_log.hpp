#pragma once

// A trainer's CSV log, such as Lightning's metrics.csv: a header, then a row for each step.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/discover/detail/csv_form.hpp>
#include <runlens/format/detail/logged_text.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/io/detail/csv_records.hpp>
#include <runlens/io/detail/read_window.hpp>
#include <runlens/metrics/detail/fault_counter.hpp>
#include <runlens/metrics/readers/detail/row_collector.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

class csv_log_reader {
public:
    csv_log_reader(std::string file, metrics_options const& options, tag_filter const& filter,
                   std::vector<diagnostic>& diagnostics)
        : where_{.file = std::move(file)}, options_{&options}, diagnostics_{&diagnostics},
          faults_{diagnostics}, rows_{options, filter, epoch_rows::at_their_epoch} {}

    metric_run read(read_window& input) && {
        form_ = form_at_start(input);
        csv_records records{input, where_.file, options_->limits, form_.separator};
        for (std::vector<std::string> fields; records.read_filled(fields);) {
            where_.line = records.where().line;
            if (records.end() == record_end::inside_quotes) {
                diagnostics_->push_back(
                    {diagnostic_code::bad_line,
                     located(where_, "a quote is never closed; the rest of the file is skipped")});
            } else if (records.end() == record_end::line_break || keeps_unended_row(fields)) {
                read_record(fields);
            }
        }
        faults_.note_ending(input.fault(), where_.file);
        return rows_.finish({where_.file, format_type::csv}, *diagnostics_);
    }

private:
    /// So many numbers show how a column is written.
    static constexpr std::size_t numbers_that_show_the_form = 10;

    struct written_size {
        std::size_t whole = 0;
        std::size_t fraction = 0;
    };

    struct csv_column {
        std::string name;
        symbol id = 0;
        bool counts = false; ///< The column holds steps or epochs.
        std::size_t numbers = 0;
        std::array<written_size, numbers_that_show_the_form> latest{}; ///< Of those numbers.
        bool has_small_fraction = false;                               ///< As `0,5`.
        bool has_dotted_number = false; ///< As `1.234`, where the decimal mark is a comma.
    };

    struct column_content {
        bool has_number = false;
        std::optional<std::string> text{};
    };

    /// How much follows the whole part of a number: its fraction and its exponent.
    static std::size_t fraction_size(std::string_view number) {
        return number.size() - std::min(number.find_first_of(".,eE"), number.size());
    }

    /// A header that is wider than the first part gets a second look.
    [[nodiscard]] csv_form form_at_start(read_window& input) const {
        for (std::size_t const size : {std::size_t{64} << 10U, std::size_t{4} << 20U}) {
            auto head = input.peek(size).substr(0, size);
            bool const is_whole = head.size() < size;
            if (!is_whole) {
                head = head.substr(0, head.find_last_of("\r\n") + 1); // A cut number would mislead.
            }
            if (auto const form = csv_form_of(head); form && (form->has_steps || is_whole)) {
                return *form;
            }
        }
        throw error{
            error_code::wrong_format,
            "no metrics: a CSV log needs a header with a `step` or `epoch` column, and rows "
            "below it",
            {.file = where_.file}};
    }

    void read_record(std::vector<std::string> const& fields) {
        if (where_.line == form_.header.line || is_later_header(fields)) {
            read_header(fields);
        } else if (where_.line > form_.header.line) {
            read_row(fields);
        }
    }

    /// A typed file may lack its last line break, but so does the log of a job that was killed.
    bool keeps_unended_row(std::vector<std::string> const& fields) {
        if (!ends_inside_a_number(fields)) {
            return true;
        }
        bool const is_sure = columns_.back().numbers >= numbers_that_show_the_form;
        faults_.note(diagnostic_code::truncated, where_,
                     is_sure ? "the file seems to end inside a number; the row is skipped"
                             : "the file may end inside a number, as its last row is short and "
                               "has no line break; the row is kept");
        return !is_sure;
    }

    /// Whether the last number is shorter than each of the latest above it: in its fraction, if
    /// they all have one.
    [[nodiscard]] bool ends_inside_a_number(std::vector<std::string> const& fields) const {
        if (fields.empty() || fields.size() != columns_.size() || columns_.back().numbers < 2 ||
            !consists_of(fields.back(), "0123456789+-.,eE")) {
            return false;
        }
        auto const& column = columns_.back();
        auto const above =
            std::span{column.latest}.first(std::min(column.numbers, column.latest.size()));
        auto const fraction = std::ranges::min(above, {}, &written_size::fraction).fraction;
        return fraction > 0
                   ? fraction_size(fields.back()) < fraction
                   : fields.back().size() < std::ranges::min(above, {}, &written_size::whole).whole;
    }

    /// A run that is appended to the file writes its own header, which may differ.
    [[nodiscard]] bool is_later_header(std::vector<std::string> const& fields) const {
        return !columns_.empty() && fields.size() >= 2 &&
               std::ranges::none_of(fields, is_number_either_way) && step_column(fields);
    }

    void read_header(std::vector<std::string> const& names) {
        columns_.clear();
        std::map<std::string, int> uses;
        for (auto name : names) {
            if (auto const use = ++uses[name]; use > 1 && !name.empty()) {
                auto const own_name = name + '#' + std::to_string(use);
                faults_.note(diagnostic_code::column_repeated, where_,
                             "two columns are named " + name + "; the later is kept as " +
                                 own_name);
                rows_.note_left_out(rows_.column(name), left_out_words::second_column);
                name = own_name;
            }
            columns_.push_back({name, rows_.column(name), counter_named(name).has_value()});
        }
    }

    /// Spreadsheets pad every row to the widest, so empty fields at the end do not count.
    [[nodiscard]] bool fits_header(std::vector<std::string> const& fields) const {
        for (auto i = std::min(fields.size(), columns_.size());
             i < std::max(fields.size(), columns_.size()); ++i) {
            if (!(i < fields.size() ? fields[i] : columns_[i].name).empty()) {
                return false;
            }
        }
        return true;
    }

    void read_row(std::vector<std::string> const& fields) {
        if (!fits_header(fields)) {
            faults_.note(diagnostic_code::bad_line, where_,
                         "it has other columns than the header; skipped");
            return;
        }
        log_row row;
        for (std::size_t i = 0; i < std::min(fields.size(), columns_.size()); ++i) {
            // A column with no name is the index that pandas and R write.
            if (fields[i].empty() || columns_[i].name.empty()) {
                continue;
            }
            auto const number = number_in(fields[i], columns_[i]);
            row.push_back(
                {columns_[i].id, number, number ? std::nullopt : std::optional{fields[i]}});
        }
        if (!rows_.has_counter(row)) {
            faults_.note(diagnostic_code::bad_line, where_, why_no_step(fields) + "; skipped");
            return;
        }
        rows_.name_the_value(row);
        for (auto const& cell : row) {
            note_if_mixed(cell);
        }
        rows_.add(std::move(row));
    }

    [[nodiscard]] std::string why_no_step(std::vector<std::string> const& fields) const {
        for (std::size_t i = 0; i < std::min(fields.size(), columns_.size()); ++i) {
            if (columns_[i].counts && !fields[i].empty()) {
                return "its step, " + sample_of(columns_[i].name, fields[i]) +
                       ", is no whole number";
            }
        }
        return "it lacks a step";
    }

    static std::string sample_of(std::string const& column, std::string const& text) {
        constexpr std::size_t longest_sample = 40;
        return '\'' + fit(redact_logged_text(column, text), longest_sample) + '\'';
    }

    void note_if_mixed(log_cell const& cell) {
        auto& content = contents_[cell.column];
        bool const was_mixed = content.has_number && content.text;
        content.has_number = content.has_number || cell.number;
        if (!content.text) {
            content.text = cell.text;
        }
        if (!was_mixed && content.has_number && content.text) {
            auto const name = rows_.name_of(cell.column);
            faults_.note(diagnostic_code::mixed_column, where_,
                         "the column " + name + " holds text as well as numbers, such as " +
                             sample_of(name, *content.text) + "; its text is not counted");
        }
    }

    [[noreturn]] void refuse_as_ambiguous(std::string const& field) const {
        throw error{error_code::wrong_format,
                    "the number " + field +
                        " is ambiguous, as `,` and `.` may each mark decimals or thousands here; "
                        "save the file with decimal points and no thousands marks",
                    where_};
    }

    /// With no other evidence a point is decimal, and a comma is what it usually is beside that
    /// separator.
    char decimal_mark_for(std::string const& field) {
        if (!form_.decimal_mark && contains_any_of(field, {",", "."}) &&
            is_number_either_way(field)) {
            bool const is_either = marked_number(field, '.') && marked_number(field, ',');
            if (!is_either) {
                form_.decimal_mark = marked_number(field, '.') ? '.' : ',';
            } else if (contains(field, ".") || form_.separator == ',') {
                form_.decimal_mark = '.';
            } else if (form_.separator == ';') {
                form_.decimal_mark = ',';
            } else {
                refuse_as_ambiguous(field);
            }
        }
        return form_.decimal_mark.value_or('.');
    }

    std::optional<double> number_in(std::string const& field, csv_column& column) {
        constexpr double least_with_thousands = 1000;
        char const mark = decimal_mark_for(field);
        auto const number = marked_number(field, mark);
        if (!number && form_.separator == ';' && is_number_either_way(field)) {
            refuse_as_ambiguous(field);
        }
        // A spreadsheet that expects commas leaves a number with a point as it was typed.
        if (number && mark == ',') {
            column.has_small_fraction |=
                contains(field, ",") && std::abs(*number) < least_with_thousands;
            column.has_dotted_number |= contains(field, ".") && plain_number(field);
            if (column.has_small_fraction && column.has_dotted_number) {
                refuse_as_ambiguous(field);
            }
        }
        if (number && std::isfinite(*number)) {
            column.latest.at(column.numbers++ % column.latest.size()) = {field.size(),
                                                                         fraction_size(field)};
        }
        return number ? number : number_in_other_form(field, column);
    }

    static std::optional<double> number_in_other_form(std::string const& field,
                                                      csv_column const& column) {
        if (is_spreadsheet_error(field)) {
            return std::numeric_limits<double>::quiet_NaN();
        }
        return column.counts ? count_out_of_total(field) : number_in_repr(field);
    }

    location where_;
    metrics_options const* options_;
    std::vector<diagnostic>* diagnostics_;
    fault_counter faults_;
    row_collector rows_;
    csv_form form_;
    std::vector<csv_column> columns_;
    std::map<symbol, column_content> contents_;
};

} // namespace runlens::detail

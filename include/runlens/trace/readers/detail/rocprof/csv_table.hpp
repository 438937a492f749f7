#pragma once

// One of rocprofv3's CSV files, read by the names of its columns.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/discover/detail/rocprof_files.hpp>
#include <runlens/io/detail/csv_records.hpp>
#include <runlens/trace/time.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// An integer, which a program that held it as a double may have written as `7.0` or `1.25E+2`.
/// Nothing if digits may have been lost on the way.
inline std::optional<std::int64_t> exact_integer(std::string_view text) {
    constexpr std::int64_t exact_in_a_double = std::int64_t{1} << 53U;
    auto const point = text.find('.');
    if (point == std::string_view::npos) {
        return parse_integer(text);
    }
    auto const fraction = leading_digits(text.substr(point + 1));
    auto const exponent = to_lower(text.substr(point + 1 + fraction.size()));
    auto const places = exponent.empty() ? std::optional<std::size_t>{0}
                        : exponent.starts_with("e+")
                            ? parse_integer<std::size_t>(exponent.substr(2))
                            : std::nullopt;
    if (!places || *places > fraction.size() ||
        fraction.find_first_not_of('0', *places) != std::string_view::npos) {
        return std::nullopt;
    }
    auto const value =
        parse_integer(std::string{text.substr(0, point)}.append(fraction.substr(0, *places)));
    return value < exact_in_a_double ? value : std::nullopt;
}

class csv_table {
public:
    /// Two of `known_columns` tell the header from what may stand above it. Names are in small
    /// letters.
    csv_table(byte_source& bytes, std::string file, word_list known_columns, limits const& bounds)
        : input_{bytes, window_bytes}, rows_{input_, std::move(file), bounds} {
        while (auto const line = peek_line()) {
            bool const is_header = count_columns(*line, known_columns) >= 2;
            auto const first = line->find_first_of(",;\t|");
            rows_.use_separator(first == std::string_view::npos ? ',' : (*line)[first]);
            rows_.read(names_);
            if (is_header) {
                std::ranges::transform(names_, names_.begin(), column_name_of);
                return;
            }
        }
        refuse("it has no header with the column " + std::string{*known_columns.begin()});
    }

    /// The column's place; past the last column if there is none of that name.
    [[nodiscard]] std::size_t column(std::string_view name) const {
        return static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin());
    }

    [[nodiscard]] std::size_t needed_column(std::string_view name) const {
        if (column(name) == names_.size()) {
            refuse("it has no column " + std::string{name});
        }
        return column(name);
    }

    /// Moves to the next row that has something in it, and is no repeated header.
    bool next() {
        while (rows_.read_filled(fields_)) {
            if (!std::ranges::equal(fields_, names_, {}, column_name_of)) {
                return true;
            }
        }
        return false;
    }

    /// A row that was cut short lacks fields, and its last may lack digits.
    [[nodiscard]] bool is_whole() const { return fields_.size() >= names_.size(); }

    [[nodiscard]] std::string_view text(std::size_t place) const {
        return place < std::min(fields_.size(), names_.size()) ? std::string_view{fields_[place]}
                                                               : "";
    }

    [[nodiscard]] std::optional<std::int64_t> number(std::size_t place) const {
        return exact_integer(text(place));
    }

    /// A time that a spreadsheet has rounded or reformatted is an error.
    [[nodiscard]] std::optional<nanoseconds> time(std::size_t place) const {
        auto const value = number(place);
        if (!value && !text(place).empty()) {
            refuse(names_[place] + " is '" + std::string{text(place)} +
                   "', and not whole nanoseconds; a spreadsheet rounds such numbers, so give the "
                   "file as rocprofv3 wrote it");
        }
        return value;
    }

    [[noreturn]] void refuse(std::string const& why) const {
        throw error{error_code::wrong_format, why, rows_.where()};
    }

private:
    static constexpr std::size_t window_bytes = std::size_t{256} << 10U;

    /// The start of the next line, which is enough for a header; nothing after the last.
    std::optional<std::string_view> peek_line() {
        constexpr std::size_t longest_header = 4096;
        auto const text = input_.peek(longest_header);
        return text.empty() ? std::nullopt
                            : std::optional{text.substr(0, text.find_first_of("\r\n"))};
    }

    read_window input_;
    csv_records rows_;
    std::vector<std::string> names_;
    std::vector<std::string> fields_;
};

} // namespace runlens::detail

#pragma once

// The records of a CSV file. libcsv would do this, but a program that reads traces does not link
// it.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/unicode.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/io/detail/read_window.hpp>

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// A line ends in LF, CR or both. A field in quotes may hold those, the separator and quotes.
class csv_records {
public:
    csv_records(byte_source& bytes, std::string file, limits const& bounds)
        : input_{bytes, window_bytes}, bounds_{bounds}, where_{.file = std::move(file)} {
        if (input_.peek(utf8_byte_order_mark.size()).starts_with(utf8_byte_order_mark)) {
            input_.consume(utf8_byte_order_mark.size());
        }
    }

    void use_separator(char separator) { separator_ = separator; }

    /// The start of the next line, which is enough for a header; nothing after the last.
    std::optional<std::string_view> peek_line() {
        constexpr std::size_t longest_header = 4096;
        auto const text = input_.peek(longest_header);
        return text.empty() ? std::nullopt
                            : std::optional{text.substr(0, text.find_first_of("\r\n"))};
    }

    /// Gives the fields, less their quotes and the white space around them. False after the last.
    bool read(std::vector<std::string>& fields) {
        fields.clear();
        if (!next_byte()) {
            return false;
        }
        where_.line = line_;
        start_ = input_.offset();
        do {
            auto field = read_field();
            if (contains(field, no_break_space)) {
                boost::replace_all(field, no_break_space, " ");
            }
            fields.emplace_back(trim(field));
            check_size(fields.size() * sizeof(std::string));
        } while (take(separator_));
        take('\r');
        take('\n');
        ++line_;
        return true;
    }

    /// Where the last record began.
    [[nodiscard]] location const& where() const { return where_; }

private:
    static constexpr std::size_t window_bytes = std::size_t{256} << 10U;
    static constexpr std::string_view no_break_space = "\xC2\xA0"; ///< Spreadsheets leave these.

    std::optional<char> next_byte() {
        auto const text = input_.peek(1);
        return text.empty() ? std::nullopt : std::optional{text.front()};
    }

    bool take(char wanted) {
        bool const is_next = next_byte() == wanted;
        input_.consume(is_next ? 1 : 0);
        return is_next;
    }

    void check_size(std::uint64_t bytes) const {
        if (bytes > bounds_.record_bytes) {
            throw_past_limit("record_bytes", bounds_.record_bytes, where_);
        }
    }

    /// Moves the text before the next of `stops` to `field`.
    void append_until(std::string& field, std::string_view stops) {
        for (bool is_done = false; !is_done && next_byte();) {
            auto const text = input_.view();
            auto const part = text.substr(0, text.find_first_of(stops));
            field += part;
            is_done = part.size() < text.size();
            input_.consume(part.size());
            check_size(input_.offset() - start_);
        }
    }

    /// rocprofv3 does not double the quotes in a range's name, so a single one ends a field only
    /// where nothing else follows it.
    std::string read_field() {
        std::string const ends{separator_, '\r', '\n'};
        std::string field;
        while (take(' ')) {
            check_size(input_.offset() - start_);
        }
        if (!take('"')) {
            append_until(field, ends);
            return field;
        }
        bool has_single_quotes = false;
        for (append_until(field, "\""); take('"'); append_until(field, "\"")) {
            std::string after;
            if (has_single_quotes || !take('"')) {
                while (take(' ')) {
                    after += ' ';
                    check_size(after.size());
                }
                if (contains(ends, std::string(1, next_byte().value_or('\n')))) {
                    break;
                }
                has_single_quotes = true;
            }
            field += '"' + after;
        }
        line_ += static_cast<std::uint64_t>(std::ranges::count(field, '\n'));
        return field;
    }

    read_window input_;
    limits bounds_;
    location where_;
    char separator_ = ',';
    std::uint64_t line_ = 1;
    std::uint64_t start_ = 0;
};

} // namespace runlens::detail

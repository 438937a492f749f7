#pragma once

// The one CSV parser, for trainers' logs and for rocprofv3's tables. rocprofv3 does not double the
// quotes in a range's name, which CSV libraries take for a field that never ends.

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

enum class record_end { line_break, end_of_file, inside_quotes };

/// A line ends in LF, CR or both. A field in quotes may hold those, the separator and quotes.
class csv_records {
public:
    csv_records(read_window& input, std::string file, limits const& bounds, char separator = ',')
        : input_{&input}, most_bytes_{bounds.record_bytes}, where_{.file = std::move(file)},
          separator_{separator} {}

    void use_separator(char separator) { separator_ = separator; }

    /// Gives the fields, less their quotes and the white space around them. False after the last.
    bool read(std::vector<std::string>& fields) {
        // Files that were joined may each have a byte order mark.
        if (input_->peek(utf8_byte_order_mark.size()).starts_with(utf8_byte_order_mark)) {
            input_->consume(utf8_byte_order_mark.size());
        }
        if (!next_byte()) {
            return false;
        }
        where_.line = line_;
        start_ = input_->offset();
        end_ = record_end::end_of_file;
        std::size_t count = 0;
        do {
            check_size(++count * sizeof(std::string));
            fields.resize(std::max(fields.size(), count));
            read_field(fields[count - 1]);
        } while (take(separator_));
        fields.resize(count);
        if (bool const has_return = take('\r'); take('\n') || has_return) {
            end_ = record_end::line_break;
        }
        ++line_;
        return true;
    }

    /// Like `read`, but passes over records with nothing in them.
    bool read_filled(std::vector<std::string>& fields) {
        while (read(fields)) {
            if (!std::ranges::all_of(fields, &std::string::empty)) {
                return true;
            }
        }
        return false;
    }

    /// Where the last record began.
    [[nodiscard]] location const& where() const { return where_; }

    /// How the last record ended.
    [[nodiscard]] record_end end() const { return end_; }

private:
    std::optional<char> next_byte() {
        auto const text = input_->peek(1);
        return text.empty() ? std::nullopt : std::optional{text.front()};
    }

    bool take(char wanted) {
        bool const is_next = next_byte() == wanted;
        input_->consume(is_next ? 1 : 0);
        return is_next;
    }

    [[nodiscard]] bool ends_a_field(char c) const {
        return c == separator_ || c == '\n' || c == '\r';
    }

    void check_size(std::uint64_t bytes) const {
        if (bytes > most_bytes_) {
            throw_past_limit("record_bytes", most_bytes_, where_);
        }
    }

    /// Moves the text before the next byte that `stops` to `field`.
    template <class Stops>
    void append_until(std::string& field, Stops stops) {
        for (bool is_done = false; !is_done && next_byte();) {
            auto const text = input_->view();
            auto const size =
                static_cast<std::size_t>(std::ranges::find_if(text, stops) - text.begin());
            field.append(text.data(), size);
            is_done = size < text.size();
            input_->consume(size);
            check_size(input_->offset() - start_);
        }
    }

    void append_blanks(std::string& field) {
        append_until(field, [&](char c) { return !is_space(c) || ends_a_field(c); });
    }

    void read_field(std::string& field) {
        field.clear();
        if (next_byte() <= ' ') {
            append_blanks(field);
        }
        if (take('"')) {
            append_quoted(field);
        } else {
            append_until(field, [&](char c) { return ends_a_field(c); });
        }
        if (contains(field, no_break_space)) {
            boost::replace_all(field, no_break_space, " ");
        }
        if (auto const trimmed = trim(field); trimmed.size() < field.size()) {
            field = std::string{trimmed};
        }
    }

    /// A single quote ends the field only where nothing else follows it. Once one has not, the
    /// field is known not to double its quotes.
    void append_quoted(std::string& field) {
        for (bool doubles_quotes = true;;) {
            append_until(field, [](char c) { return c == '"'; });
            if (!take('"')) {
                end_ = record_end::inside_quotes;
                break;
            }
            auto const size = field.size();
            field += '"';
            if (doubles_quotes && take('"')) {
                continue;
            }
            append_blanks(field);
            if (ends_a_field(next_byte().value_or('\n'))) {
                field.resize(size);
                break;
            }
            doubles_quotes = false;
        }
        line_ += static_cast<std::uint64_t>(std::ranges::count(field, '\n'));
    }

    read_window* input_;
    std::size_t most_bytes_;
    location where_;
    char separator_;
    record_end end_ = record_end::line_break;
    std::uint64_t line_ = 1;
    std::uint64_t start_ = 0;
};

} // namespace runlens::detail

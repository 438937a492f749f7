#pragma once

// Splits CSV text into rows, with libcsv.

#include <runlens/core/detail/ascii.hpp>

#include <csv.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

struct csv_row {
    /// Less their quotes and the white space around them.
    std::vector<std::string> fields{};
    std::uint64_t line = 1;
};

/// Takes the text in parts, which may end anywhere. Rows with nothing in them are left out.
class csv_splitter {
public:
    explicit csv_splitter(char separator) {
        // The buffer grows by this much at a time, so a small step would be slow for a long field.
        constexpr std::size_t growth_bytes = std::size_t{1} << 20U;
        csv_init(&parser_, CSV_REPALL_NL);
        csv_set_delim(&parser_, static_cast<unsigned char>(separator));
        csv_set_blk_size(&parser_, growth_bytes);
    }

    csv_splitter(csv_splitter const&) = delete;
    csv_splitter& operator=(csv_splitter const&) = delete;
    ~csv_splitter() { csv_free(&parser_); }

    /// Gives the rows that end in `text`.
    std::vector<csv_row> split(std::string_view text) {
        unfinished_bytes_ += text.size();
        csv_parse(&parser_, text.data(), text.size(), end_field, end_row, this);
        return std::exchange(rows_, {});
    }

    /// The memory that the row which has not ended takes, to within one part. Each field counts,
    /// since even an empty one costs many times its text.
    [[nodiscard]] std::size_t unfinished_bytes() const {
        return unfinished_bytes_ + row_.fields.size() * sizeof(std::string);
    }

    [[nodiscard]] std::uint64_t unfinished_line() const { return row_.line; }

private:
    static void end_field(void* bytes, std::size_t size, void* splitter) {
        auto& self = *static_cast<csv_splitter*>(splitter);
        std::string_view const text{static_cast<char const*>(bytes), size};
        self.line_ += static_cast<std::uint64_t>(std::ranges::count(text, '\n'));
        self.row_.fields.emplace_back(trim(text));
    }

    static void end_row(int ending, void* splitter) {
        auto& self = *static_cast<csv_splitter*>(splitter);
        bool const completes_crlf = ending == '\n' && self.ended_in_cr_ && self.row_.fields.empty();
        self.ended_in_cr_ = ending == '\r';
        self.line_ += completes_crlf ? 0 : 1;
        self.unfinished_bytes_ = 0;
        auto row = std::exchange(self.row_, {.line = self.line_});
        if (!std::ranges::all_of(row.fields, &std::string::empty)) {
            self.rows_.push_back(std::move(row));
        }
    }

    csv_parser parser_{};
    std::vector<csv_row> rows_;
    csv_row row_;
    std::uint64_t line_ = 1;
    std::size_t unfinished_bytes_ = 0;
    bool ended_in_cr_ = false;
};

} // namespace runlens::detail

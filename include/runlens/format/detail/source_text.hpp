#pragma once

// The text of a document that people edit: its encoding, its lines, and errors that show them.

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/format/detail/document.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace runlens::detail {

/// Turns a file's bytes, in UTF-8 or UTF-16, into UTF-8 without a byte order mark.
std::string to_plain_utf8(std::string_view bytes);

struct source_text {
    std::string_view text;
    std::shared_ptr<std::string const> file;
};

/// Turns byte offsets into lines and columns, in linear time if they are asked for in order.
class line_counter {
public:
    explicit line_counter(source_text const& source) : source_{source} {}

    annotation at(std::size_t offset);

private:
    source_text source_;
    std::size_t offset_ = 0;
    std::uint32_t line_ = 1;
    std::uint32_t column_ = 1;
};

[[noreturn]] void throw_syntax(source_text const& source, annotation const& place,
                               std::string const& message);

void require_utf8(source_text const& source);

diagnostic integer_rounded(annotation const& place);

void check_nesting(std::size_t depth, limits const& bounds, annotation const& place);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/detail/source_text.ipp>
#endif

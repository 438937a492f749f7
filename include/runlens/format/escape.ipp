#pragma once

#include <runlens/core/detail/unicode.hpp>
#include <runlens/format/detail/quoting.hpp>
#include <runlens/format/escape.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace runlens {

RUNLENS_INLINE std::string printable(std::string_view text) {
    return detail::defuse_controls(text, {});
}

namespace detail {

RUNLENS_INLINE std::string fit(std::string_view name, std::size_t width) {
    auto text = printable(name);
    auto const size = count_characters(text);
    if (size <= width) {
        return text;
    }
    auto const tail = width / 3;
    auto const head = width - tail - 1;
    std::string fitted;
    std::size_t index = 0;
    for_each_character(text, [&](decoded_character c) {
        if (index < head || index >= size - tail) {
            append_utf8(fitted, c.code);
        } else if (index == head) {
            fitted += "…";
        }
        ++index;
    });
    return fitted;
}

} // namespace detail
} // namespace runlens

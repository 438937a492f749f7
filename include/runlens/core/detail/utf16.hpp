#pragma once

// UTF-16 files, as Windows tools write them. Boost.Nowide decodes code units and knows nothing of
// files, so the byte order is told here, for configs and for streams alike.

#include <runlens/core/detail/unicode.hpp>

#include <boost/endian/conversion.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace runlens::detail {

using byte_order = boost::endian::order;

/// Gives nothing unless `bytes` start with a UTF-16 byte order mark.
inline std::optional<byte_order> utf16_order_by_mark(std::string_view bytes) {
    if (bytes.starts_with("\xFE\xFF")) {
        return byte_order::big;
    }
    if (bytes.starts_with("\xFF\xFE")) {
        return byte_order::little;
    }
    return std::nullopt;
}

/// Converts as much of `bytes` as holds whole characters, and returns how many bytes that was. A
/// lone surrogate becomes U+FFFD, and the character after it is kept.
inline std::size_t append_utf16_as_utf8(std::string& out, std::string_view bytes,
                                        byte_order order) {
    std::u16string units(bytes.size() / sizeof(char16_t), u'\0');
    bytes.copy(reinterpret_cast<char*>(units.data()), units.size() * sizeof(char16_t));
    for (auto& unit : units) {
        unit = boost::endian::conditional_reverse(unit, order, byte_order::native);
    }

    auto at = units.begin();
    while (at != units.end()) {
        auto next = at;
        auto const code = utf16_codec::decode(next, units.end());
        if (code == boost::nowide::utf::incomplete) {
            break;
        }
        append_utf8(out, code);
        at = code == boost::nowide::utf::illegal ? at + 1 : next;
    }
    return static_cast<std::size_t>(at - units.begin()) * sizeof(char16_t);
}

} // namespace runlens::detail

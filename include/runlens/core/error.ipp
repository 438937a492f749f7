#pragma once

#include <runlens/core/detail/redaction/find_secrets.hpp>
#include <runlens/core/detail/redaction/messages.hpp>
#include <runlens/core/detail/redaction/redact_text.hpp>
#include <runlens/core/error.hpp>

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

namespace runlens {

RUNLENS_INLINE std::string to_string(location const& where) {
    std::string text = where.file;
    auto const append = [&text](char const* separator, std::string const& part) {
        text += (text.empty() ? "" : separator) + part;
    };
    if (where.line) {
        append(":", std::to_string(*where.line));
        if (where.column) {
            append(":", std::to_string(*where.column));
        }
    } else if (where.byte) {
        append(": ", "byte " + std::to_string(*where.byte));
    }
    if (!where.key_path.empty()) {
        append(": ", where.key_path);
    }
    return text;
}

RUNLENS_INLINE std::string located(location const& where, std::string const& message) {
    auto const place = to_string(where);
    return place.empty() ? message : place + ": " + message;
}

namespace detail {

RUNLENS_INLINE location redact_location(location where) {
    where.file = redact_text(where.file, text_kind::label);
    where.key_path = redact_text(where.key_path, text_kind::label);
    return where;
}

} // namespace detail

RUNLENS_INLINE error::error(error_code code, std::string const& message, location where)
    : std::runtime_error{detail::redact_message(located(where, message))}, code_{code},
      parts_{std::make_shared<parts const>(
          parts{detail::redact_location(std::move(where)), detail::redact_message(message)})} {}

} // namespace runlens

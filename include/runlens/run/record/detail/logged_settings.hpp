#pragma once

// The text that a run logged, as a record keeps it.

#include <runlens/core/detail/crc32c.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/format/detail/json/json_value_parser.hpp>
#include <runlens/format/detail/logged_text.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/json.hpp>
#include <runlens/run/description/redact.hpp>

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

using settings_map = std::map<std::string, std::string>;

/// Text that is cut ends in a checksum of the whole, so that a diff sees a change in what was cut.
inline std::string shortened_setting(std::string_view text) {
    constexpr std::size_t longest = 500;
    auto const shown = fit(text, longest);
    return shown == printable(text) ? shown : fmt::format("{} #{:08x}", shown, crc32c(text));
}

inline void add_setting(settings_map& settings, std::string const& name,
                        boost::json::value const& value) {
    if (value.is_object() && !value.get_object().empty()) {
        for (auto const& member : value.get_object()) {
            add_setting(settings, name + '/' + std::string{member.key()}, member.value());
        }
    } else {
        auto text =
            value.is_string() ? std::string{value.get_string()} : to_json(value, {.indent = 0});
        settings[name] = shortened_setting(redact_logged_text(name, std::move(text)));
    }
}

/// Redacted and cut short. Hugging Face logs all of its arguments as one JSON text, which becomes a
/// setting for each key, so that a diff can name what changed.
inline settings_map logged_settings(settings_map const& dimensions, limits const& bounds) {
    settings_map settings;
    json_value_parser parser{bounds};
    for (auto const& [name, text] : dimensions) {
        boost::system::error_code failure;
        auto const parsed = text.starts_with('{') ? parser.parse(text, failure) : nullptr;
        add_setting(settings, name, parsed.is_object() ? redact_tree(parsed) : string_value(text));
    }
    return settings;
}

} // namespace runlens::detail

#pragma once

// Keeps a page's data small enough to open at once, and harmless inside a script element.

#include <runlens/format/escape.hpp>
#include <runlens/format/json.hpp>

#include <boost/json/value.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// With no `<` in it, nothing in the data can end its element. Scripts only ever set it as text.
inline std::string inert_json(boost::json::value const& data) {
    std::string inert;
    for (char const c : to_json(data, {.indent = 0, .non_finite_as_null = true})) {
        c == '<' ? inert += "\\u003c" : inert += c;
    }
    return inert;
}

inline void shorten_long_texts(boost::json::value& value) {
    constexpr std::size_t longest = 2000;
    if (auto* const members = value.if_object()) {
        for (auto& member : *members) {
            shorten_long_texts(member.value());
        }
    } else if (auto* const items = value.if_array()) {
        std::for_each(items->begin(), items->end(), shorten_long_texts);
    } else if (value.is_string() && value.get_string().size() > longest) {
        value = string_value(fit(value.get_string(), longest));
    }
}

/// A list, or a tree of settings, that a page can do without in part.
struct cuttable_part {
    std::string name;
    boost::json::value* value = nullptr;
    std::size_t bytes = 0;
    std::size_t whole_size = 0;
};

/// Every member of `holder` that is a list or a tree, but for the one named `except`.
inline void add_cuttable_parts(std::vector<cuttable_part>& parts, boost::json::value& holder,
                               std::string_view except = {}) {
    if (auto* const members = holder.if_object()) {
        for (auto& member : *members) {
            if (auto& value = member.value(); value.is_structured() && member.key() != except) {
                parts.push_back({member.key(), &value, inert_json(value).size(),
                                 value.is_array() ? value.get_array().size() : 0});
            }
        }
    }
}

/// Cuts the largest part, again and again, until all fit. A list loses its end, since the greatest
/// rows come first; a tree goes whole. It gives `[name, rows kept, rows in all]` for each cut part.
inline boost::json::array cut_to_fit(std::vector<cuttable_part> parts, std::size_t most_bytes) {
    auto const total = [&] {
        std::size_t bytes = 0;
        for (auto const& part : parts) {
            bytes += part.bytes;
        }
        return bytes;
    };
    boost::json::object cuts;
    while (total() > most_bytes) {
        auto& largest = *std::ranges::max_element(parts, {}, &cuttable_part::bytes);
        auto* const rows = largest.value->if_array();
        if (rows != nullptr) {
            rows->resize(rows->size() * 3 / 4);
        } else {
            *largest.value = nullptr;
        }
        largest.bytes = inert_json(*largest.value).size();
        cuts[largest.name] = {largest.name, rows != nullptr ? rows->size() : 0, largest.whole_size};
    }
    boost::json::array listed;
    for (auto const& cut : cuts) {
        listed.push_back(cut.value());
    }
    return listed;
}

/// What is left of 5 MB for the data, after the scripts and the sentences.
inline constexpr std::size_t most_page_data_bytes = 4'750'000;

} // namespace runlens::detail

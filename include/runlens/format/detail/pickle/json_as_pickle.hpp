#pragma once

// PyTorch writes the same dump as a pickle or as JSON, so one reader of documents serves both.

#include <runlens/core/detail/json_head.hpp>
#include <runlens/format/detail/json/json_value_parser.hpp>
#include <runlens/format/detail/pickle/pickle_document.hpp>
#include <runlens/io/detail/read_all.hpp>

#include <boost/json/value.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace runlens::detail {

inline pickle_value add_json(boost::json::value const& value, pickle_document& document) {
    if (auto const* const text = value.if_string()) {
        return document.add_text(*text);
    }
    if (auto const* const flag = value.if_bool()) {
        return document.add_integer(*flag ? 1 : 0);
    }
    if (!value.is_structured()) {
        boost::system::error_code is_not_whole;
        auto const number = value.to_number<std::int64_t>(is_not_whole);
        return is_not_whole ? pickle_value{} : document.add_integer(number);
    }
    std::vector<pickle_value> items;
    if (auto const* const members = value.if_object()) {
        for (auto const& member : *members) {
            items.push_back(document.add_text(member.key()));
            items.push_back(add_json(member.value(), document));
        }
    } else {
        for (auto const& item : value.get_array()) {
            items.push_back(add_json(item, document));
        }
    }
    auto const made =
        document.add_container(value.is_object() ? pickle_kind::dict : pickle_kind::list);
    document.append(made, items);
    return made;
}

inline void read_json_as_pickle(byte_source& bytes, std::string const& name, limits const& bounds,
                                pickle_document& document) {
    auto const text = read_all(bytes, "config_bytes", bounds.config_bytes, name);
    boost::system::error_code failure;
    json_value_parser parser{bounds};
    auto const value = parser.parse(without_leading_space(text), failure);
    if (failure) {
        throw error{
            error_code::syntax, "the JSON is cut short or corrupt: " + failure.message(), {name}};
    }
    document.root = add_json(value, document);
}

} // namespace runlens::detail

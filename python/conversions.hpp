#pragma once

// From keywords to the tool's arguments, and from its results to Python's own types.

#include "answers.hpp"

#include <runlens/core/reflect.hpp>

#include <boost/json/value.hpp>
#include <nanobind/nanobind.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace python {

namespace nb = nanobind;

/// Bytes that are not UTF-8 become U+FFFD, as in all of runlens' output.
inline nb::object to_python_text(std::string_view text) {
    auto* const decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace");
    if (decoded == nullptr) {
        throw nb::python_error{};
    }
    return nb::steal(decoded);
}

inline nb::object to_python(boost::json::value const& value) {
    switch (value.kind()) {
    case boost::json::kind::object: {
        nb::dict members;
        for (auto const& member : value.get_object()) {
            members[to_python_text(member.key())] = to_python(member.value());
        }
        return members;
    }
    case boost::json::kind::array: {
        nb::list items;
        for (auto const& item : value.get_array()) {
            items.append(to_python(item));
        }
        return items;
    }
    case boost::json::kind::string:
        return to_python_text(value.get_string());
    case boost::json::kind::int64:
        return nb::cast(value.get_int64());
    case boost::json::kind::uint64:
        return nb::cast(value.get_uint64());
    case boost::json::kind::double_:
        return nb::cast(value.get_double());
    case boost::json::kind::bool_:
        return nb::cast(value.get_bool());
    default:
        return nb::none();
    }
}

/// Text comes as bytes, since a file's name need not be UTF-8.
inline void assign(std::string& field, nb::handle value) {
    auto const text = nb::cast<nb::bytes>(value);
    field.assign(text.c_str(), text.size());
}

template <class Number>
requires std::is_arithmetic_v<Number>
void assign(Number& field, nb::handle value) {
    field = nb::cast<Number>(value);
}

template <class Value>
void assign(std::optional<Value>& field, nb::handle value) {
    assign(field.emplace(), value);
}

inline void assign(std::vector<std::string>& field, nb::handle value) {
    for (auto const item : nb::cast<nb::list>(value)) {
        assign(field.emplace_back(), item);
    }
}

/// A copy, which shares the traces, since it is released without the GIL.
inline void assign(std::shared_ptr<cli::loaded_job const>& field, nb::handle value) {
    field = std::make_shared<cli::loaded_job>(nb::cast<cli::loaded_job const&>(value));
}

/// Sets each field, at any depth, that a keyword names.
template <class Arguments>
void apply_keywords(Arguments& arguments, nb::dict const& keywords) {
    runlens::for_each_field(arguments, [&]<class Field>(std::string_view name, Field& field) {
        if constexpr (runlens::reflectable<Field>) {
            apply_keywords(field, keywords);
        } else if constexpr (requires { assign(field, nb::handle{}); }) {
            std::string const keyword{name};
            try {
                if (keywords.contains(keyword.c_str())) {
                    assign(field, keywords[keyword.c_str()]);
                }
            } catch (nb::cast_error const&) {
                throw nb::type_error((keyword + ": the value has the wrong type or range").c_str());
            }
        }
    });
}

} // namespace python

#pragma once

// A stored format is a list of its objects and their keys. It stands apart from the structs that
// hold the data, so a struct may gain a field, or change their order, and no file changes.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/reflect.hpp>

#include <boost/json/value.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

struct stored_object {
    /// Such as `profile.steps`. The items of a list have the list's path, and `*` stands for the
    /// keys of a map.
    std::string_view path;
    std::string_view keys; ///< In the order in which they are written, with spaces between.
};

/// What a format does not list, such as a user's config, is stored as it is.
using stored_format = std::span<stored_object const>;

/// Removes the first word from `words`, and gives it.
constexpr std::string_view take_word(std::string_view& words) {
    auto const word = words.substr(0, words.find(' '));
    words.remove_prefix(std::min(word.size() + 1, words.size()));
    return word;
}

constexpr bool lists_word(std::string_view words, std::string_view wanted) {
    while (!words.empty()) {
        if (take_word(words) == wanted) {
            return true;
        }
    }
    return false;
}

/// Not constexpr, so that reaching it stops the compiler, with this name in the message.
inline void a_stored_key_has_no_field_in_its_struct() {}

/// An object that is read into a `Struct`, which must have a field for each key.
template <class Struct>
consteval stored_object stored_in(std::string_view path, std::string_view keys) {
    for (auto rest = keys; !rest.empty();) {
        auto const& fields = field_names<Struct>;
        if (std::find(fields.begin(), fields.end(), take_word(rest)) == fields.end()) {
            a_stored_key_has_no_field_in_its_struct();
        }
    }
    return {path, keys};
}

inline std::string path_below(std::string const& path, std::string_view key) {
    return path.empty() ? std::string{key} : path + '.' + std::string{key};
}

/// Calls `visit(object, listed)` for each object in `value` that the format lists, outermost first.
template <class Value, class Visit>
void for_each_stored_object(Value& value, stored_format format, std::string const& path,
                            Visit const& visit) {
    auto const leads_on = [&](stored_object const& listed) {
        return listed.path.starts_with(path);
    };
    if (std::none_of(format.begin(), format.end(), leads_on)) {
        return;
    }
    if (value.is_array()) {
        for (auto& item : value.get_array()) {
            for_each_stored_object(item, format, path, visit);
        }
    } else if (value.is_object()) {
        auto const listed = std::ranges::find(format, path, &stored_object::path);
        bool const is_map = listed == format.end();
        if (!is_map) {
            visit(value.get_object(), *listed);
        }
        for (auto& member : value.get_object()) {
            if (member.value().is_structured()) {
                for_each_stored_object(member.value(), format,
                                       path_below(path, is_map ? "*" : member.key()), visit);
            }
        }
    }
}

/// `value` with only the format's keys, in the format's order.
inline boost::json::value in_stored_form(boost::json::value value, stored_format format) {
    for_each_stored_object(value, format, "", [](auto& object, stored_object const& listed) {
        boost::json::object stored;
        for (auto keys = listed.keys; !keys.empty();) {
            auto const key = take_word(keys);
            if (auto* const member = object.if_contains(key)) {
                stored.emplace(key, std::move(*member));
            }
        }
        object = std::move(stored);
    });
    return value;
}

/// One diagnostic for the keys of a file that the format lacks, or none. A later release may have
/// added them.
inline std::vector<diagnostic> note_unknown_keys(boost::json::value const& value,
                                                 stored_format format, std::string const& file) {
    std::vector<diagnostic> found;
    for_each_stored_object(value, format, "", [&](auto const& object, stored_object const& listed) {
        for (auto const& member : object) {
            if (lists_word(listed.keys, member.key())) {
                continue;
            }
            if (!found.empty()) {
                ++found.front().count;
                continue;
            }
            location const where{.file = file,
                                 .key_path = path_below(std::string{listed.path}, member.key())};
            found.push_back(
                {diagnostic_code::unknown_key, located(where, "this runlens does not know the key, "
                                                              "and does not use it")});
        }
    });
    return found;
}

} // namespace runlens::detail
